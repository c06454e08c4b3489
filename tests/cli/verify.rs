use crate::Sandbox;

#[test]
fn accepts_both_result_formats() {
    for format in ["judge", "jsonl"] {
        let line = format!(
            "pusher solve data/speed/large.txt --format {format} | pusher verify data/speed/large.txt -"
        );
        assert!(Sandbox::new().exits(0, &line).err.contains("150 right, 0 wrong"));
    }
}

#[test]
fn says_which_move_of_which_board_is_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write("boards", "3 1 ..a  4 1 a..a");
    let cases = [
        (
            "0\n0\nR\n0\n1\nRR\n",
            1,
            "answers:4: board 1: move 2 (R from row 0, column 3) is illegal: there is no pile that way\n",
        ),
        ("0\n0\nR\n", 1, "board 1: its result is missing\n"),
        (
            "0\n0\nR\n-1\n-1\nunsolvable\n",
            3,
            "answers:4: board 1: no answer to replay: unsolvable\n",
        ),
        ("0\n0\nR\n0\n1\nRX\n", 2, ""),
    ];
    for (answers, code, complaint) in cases {
        sandbox.write("answers", answers);
        assert_eq!(sandbox.exits(code, "pusher verify boards answers").out, complaint);
    }
}

#[test]
fn claims_of_unsolvable_are_searched_and_a_gap_spoils_no_later_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("boards", "3 1 .a.  3 1 ..a  3 1 a..");
    for (answers, flags, code, said) in [
        (
            "0 0 R\n0 2 L",
            "",
            1,
            "board 0: its result is missing, so the later answers are out of step\n",
        ),
        ("0 0 R\n0 2 L", "--check-unsolvable", 0, ""),
        (
            "-1 -1 unsolvable\n0 0 R",
            "--check-unsolvable",
            1,
            "board 2: it is left out, but 0 2 L solves it\n",
        ),
    ] {
        sandbox.write("answers", answers);
        assert_eq!(sandbox.exits(code, &format!("pusher verify boards answers {flags}")).out, said);
    }
    sandbox.exits(
        3,
        "pusher verify fixtures/endless.txt /dev/null --check-unsolvable --max-nodes 999",
    );
}
