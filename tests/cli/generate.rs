use crate::Sandbox;

#[test]
fn the_corpora_in_data_are_what_their_commands_make() {
    let sandbox = Sandbox::new();
    sandbox.out("PUSHER=pusher scripts/make-data.sh made");
    for folder in ["speed", "ladder", "varied"] {
        assert_eq!(sandbox.out(&format!("diff -r made/{folder} data/{folder}")), "");
    }
}

#[test]
fn planted_answers_pass_verify_in_every_format() {
    for format in ["judge", "grid", "line", "jsonl"] {
        let generate = format!(
            "pusher generate --size 30x12 --blocks 80 --count 20 --format {format} --answers a > b"
        );
        assert!(
            Sandbox::new()
                .exits(0, &format!("{generate} && pusher verify b a --edge forbid"))
                .err
                .starts_with("20 right")
        );
    }
}

#[test]
fn impossible_requests_exit_2_with_their_cause() {
    let cases = [
        ("--size 3x3 --blocks 999", "do not fit"),
        ("--size 129x3", "128"),
        ("--size 10", "such as 25x20"),
        ("--edge forbid --over-edge 0.5", "forbid"),
        ("--kind random --answers a", "no planted answers"),
    ];
    for (flags, cause) in cases {
        let ran = Sandbox::new().exits(2, &format!("pusher generate {flags}"));
        assert!(ran.out.is_empty() && ran.err.contains(cause), "{flags}: {}", ran.err);
    }
}
