#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pusherboy_fuzz::check_boards(bytes, None));
