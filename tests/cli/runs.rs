//! Runs into a file that are killed, interrupted, doubled or starved of disk.

use std::io::Write;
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
fn ctrl_c_exits_130_and_resumes() {
    let sandbox = prepare();
    let mut child = start(&sandbox, 2);
    let _still_open = child.stdin.take();
    sandbox.out(&format!("kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(130));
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
