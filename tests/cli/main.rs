//! The `pusher` command, run as a process. Most tests are shell lines, so they need Unix.
#![cfg(unix)]

mod bench;
mod browser;
mod convert;
mod data_set;
mod generate;
mod hard_boards;
mod manual;
mod own_files;
mod runs;
mod shards;
mod show;
mod solve;
mod stored_runs;
mod stress;
mod tables;
mod verify;

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SAMPLE_ANSWER: &str = "4\n1\nUDU\n";

/// An empty folder with links to `data`, `scripts` and `fixtures`, and `pusher` on the path.
struct Sandbox(TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for (name, target) in
            [("data", "data"), ("scripts", "scripts"), ("fixtures", "tests/fixtures")]
        {
            std::os::unix::fs::symlink(Path::new(ROOT).join(target), sandbox.0.path().join(name))
                .unwrap();
        }
        sandbox
    }

    fn command(&self, line: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_pusher")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command
            .args(["-c", line])
            .current_dir(self.0.path())
            .env("PATH", path)
            .stdin(Stdio::null());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // A signal counts as a shell counts it.
        let code = output.status.code().or(output.status.signal().map(|signal| 128 + signal));
        Ran { code: code.unwrap(), out, err }
    }

    /// Runs a line that must exit with `code`.
    #[track_caller]
    fn exits(&self, code: i32, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.code, code, "{line}\n{}{}", ran.out, ran.err);
        ran
    }

    /// The output of a line that must succeed.
    #[track_caller]
    fn out(&self, line: &str) -> String {
        self.exits(0, line).out
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Waits for something that must happen. The deadline only keeps a failure from hanging.
#[track_caller]
fn eventually(mut happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened");
}
