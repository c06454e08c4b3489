#![no_main]

use pusherboy::format::BoardFormat;
use pusherboy_fuzz::check_boards;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check_boards(bytes, Some(BoardFormat::Grid)));
