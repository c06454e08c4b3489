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
