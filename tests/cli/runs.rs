//! Runs into a file that are killed, interrupted, doubled or starved of disk.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use crate::{Sandbox, eventually};

const SOLVE: &str = "pusher solve --deterministic --output results --resume";

/// The tests may have inherited SIGINT as ignored, which no shell can undo.
const HEED_SIGINT: &str = r#"perl -e '$SIG{INT} = "DEFAULT"; exec @ARGV'"#;

/// A sandbox with `boards`, and their results in `expected`.
fn prepare() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.out(
        "pusher generate --count 4000 > boards && pusher solve boards --deterministic > expected",
    );
    sandbox
}

/// Starts a run that is sent `share` quarters of the boards, and then waits for more.
fn start(sandbox: &Sandbox, share: usize) -> Child {
    let mut child = sandbox
        .command(&format!("exec {HEED_SIGINT} {SOLVE} 2> log"))
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let (boards, before) = (sandbox.read("boards"), sandbox.read("results").len());
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(&boards.as_bytes()[..boards.len() / 4 * share])
        .unwrap();
    eventually(|| sandbox.read("results").len() > before);
    child
}

fn assert_resumes(sandbox: &Sandbox) {
    assert!(sandbox.exits(0, &format!("{SOLVE} < boards")).err.contains("resumed"));
    assert!(sandbox.read("results") == sandbox.read("expected"));
}

#[test]
fn a_run_killed_again_and_again_resumes() {
    let sandbox = prepare();
    for share in 1..4 {
        let mut child = start(&sandbox, share);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert!(
        sandbox
            .exits(2, &format!("pusher generate --seed 1 --count 4000 2> /dev/null | {SOLVE}"))
            .err
            .contains("other input")
    );
    assert_resumes(&sandbox);
}

#[test]
fn ctrl_c_kills_the_process_by_its_signal_and_resumes() {
    let sandbox = prepare();
    let mut child = start(&sandbox, 2);
    let _still_open = child.stdin.take();
    sandbox.out(&format!("kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert!(sandbox.read("log").starts_with("interrupted after"));
    assert_resumes(&sandbox);
}

#[test]
fn two_runs_cannot_write_one_file() {
    let sandbox = prepare();
    let mut child = start(&sandbox, 1);
    for line in [SOLVE, "pusher solve --output results --force"] {
        assert!(sandbox.exits(2, &format!("{line} < boards")).err.contains("another run"));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_resumes(&sandbox);
}

#[test]
fn a_write_that_fails_is_an_error_and_leaves_a_file_that_resumes() {
    let sandbox = prepare();
    let ran = sandbox.exits(2, &format!("trap '' XFSZ; ulimit -f 40; {SOLVE} < boards"));
    assert!(ran.err.starts_with("pusher: results: "), "{}", ran.err);
    assert_resumes(&sandbox);
}

#[test]
fn nothing_is_overwritten_without_force_and_input_never() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "3 1 ..a");
    for flags in ["data/sample.txt", "data/sample.txt --resume", "mine --force"] {
        sandbox.exits(2, &format!("pusher solve {flags} --output mine"));
        assert_eq!(sandbox.read("mine"), "3 1 ..a");
    }
    sandbox.out("pusher solve data/sample.txt --output mine --force");
    assert_eq!(sandbox.read("mine"), crate::SAMPLE_ANSWER);
}

#[test]
fn a_pipe_that_ended_at_any_byte_of_a_board_resumes() {
    for format in ["judge", "grid", "line", "jsonl"] {
        let sandbox = Sandbox::new();
        sandbox.out(&format!(
            "pusher generate --size 5x3 --blocks 4 --count 3 --format {format} > boards
             pusher solve boards --deterministic > expected"
        ));
        for bytes in (20..sandbox.read("boards").len()).step_by(3) {
            sandbox.run(&format!("rm -f results; head -c {bytes} boards | {SOLVE}"));
            // The second time, the log has been corrected.
            sandbox
                .out(&format!("cat boards | {SOLVE} && {SOLVE} < boards && cmp results expected"));
        }
        sandbox.exits(2, &format!("pusher generate --count 3 | {SOLVE}"));
    }
}

#[test]
fn the_total_timeout_holds_while_a_resume_waits_for_its_input() {
    let sandbox = prepare();
    sandbox.out(&format!("cat boards | {SOLVE}"));
    let line = format!("exec {SOLVE} --total-timeout 0.1 2> log");
    let mut child = sandbox.command(&line).stdin(Stdio::piped()).spawn().unwrap();
    let _still_open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert_resumes(&sandbox);
}

#[test]
fn resume_searches_the_boards_that_were_cut_off_and_no_others() {
    let sandbox = Sandbox::new();
    for format in ["judge", "csv"] {
        let solve =
            format!("pusher solve fixtures/endless.txt --format {format} -o {format} --resume");
        sandbox.exits(3, &format!("{solve} --total-timeout 0.3"));
        assert!(sandbox.read(format).contains("unknown"));
        assert!(!sandbox.exits(3, &format!("{solve} --max-nodes 9")).err.contains("resumed"));
        assert!(sandbox.exits(3, &solve).err.contains("(1 resumed)"));
    }
}

#[test]
fn a_new_file_gets_the_format_of_its_name_and_an_old_one_keeps_its_own() {
    let sandbox = Sandbox::new();
    let solve = |flags: &str| format!("pusher solve data/sample.txt {flags}");
    for flags in ["-o a.CSV", "-o b.jsonl", "-o c.csv --format jsonl", "-o c.csv --resume"] {
        sandbox.out(&solve(flags));
    }
    assert!(sandbox.read("a.CSV").starts_with("index,"));
    assert!(sandbox.read("b.jsonl").starts_with('{') && sandbox.read("c.csv").starts_with('{'));
    assert!(sandbox.exits(2, &solve("-o d.csv.gz")).err.contains("not compressed"));
}
