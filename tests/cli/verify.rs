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
            "no answer to replay for 1 board, from board 1 on: 1 unsolvable, 0 unknown\n",
        ),
        ("0\n0\nR\n0\n1\nRX\n", 2, ""),
        ("0\n0\nR\n0\n1\nrl\n", 2, ""),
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
        ("0 0 R\n0 2 L", "", 1, "board 0: its result is missing\n"),
        ("0 0 R\n0 2 L", "--check-unsolvable", 0, ""),
        (
            "-1 -1 unsolvable\n0 0 R",
            "--check-unsolvable",
            1,
            "board 2: false unsolvable: it printed nothing, but 0 2 L solves the board\n",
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

#[test]
fn results_may_come_in_any_order_but_only_once() {
    let sandbox = Sandbox::new();
    sandbox.out("pusher generate --count 3000 > b; pusher solve b --format jsonl | sort > r");
    sandbox.out("pusher verify b r && pusher verify b - < r");
    let doubled = sandbox.exits(1, "head -n 1 r | cat r - | pusher verify b -");
    assert!(doubled.err.contains("3000 right, 1 wrong"), "{}", doubled.err);
}

#[test]
fn a_closed_pipe_does_not_make_wrong_answers_right() {
    let sandbox = Sandbox::new();
    sandbox.out("pusher generate --count 20000 --answers good > b; sed s/U/D/ good > bad");
    let ran = sandbox.run("(pusher verify b bad; echo exit $? >&2) | head -n 1");
    assert_eq!(ran.err, "exit 1\n");
}
