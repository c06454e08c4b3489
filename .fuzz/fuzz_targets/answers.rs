#![no_main]

use pusherboy::format::AnswerReader;
use pusherboy::{Board, EdgeRule, Status, verify};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let board: Board = "a..b.,.....,c..a.".parse().unwrap();
    let answers = AnswerReader::new("fuzz", std::io::Cursor::new(bytes.to_vec()));
    for answer in answers.take(pusherboy_fuzz::MOST_RECORDS).flatten() {
        assert!(answer.solution.is_none() || answer.status == Status::Solved);
        if let Some(solution) = answer.solution {
            let right = verify(&board, &solution, EdgeRule::Forbid).is_ok();
            assert!(!right || solution.moves().len() == board.blocks());
        }
    }
});
