use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::{ROOT, SAMPLE_ANSWER, Sandbox, json_lines};

fn forms(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(format!("{ROOT}/tests/fixtures/forms/{folder}")).unwrap();
    let paths: Vec<_> = entries
        .map(|entry| format!("fixtures/forms/{folder}/{}", entry.unwrap().file_name().display()))
        .collect();
    assert!(paths.len() >= 8);
    paths
}

#[test]
fn every_spelling_of_the_sample_gives_its_answer() {
    let sandbox = Sandbox::new();
    for path in forms("same") {
        assert_eq!(sandbox.out(&format!("pusher solve {path}")), SAMPLE_ANSWER, "{path}");
        let pack =
            if ["gz", "xz", "zst"].iter().any(|it| path.ends_with(it)) { "cat" } else { "gzip" };
        assert_eq!(
            sandbox.out(&format!("{pack} < {path} | pusher solve")),
            SAMPLE_ANSWER,
            "{path}"
        );
    }
}

#[test]
fn every_stream_of_a_packed_file_is_read_or_the_cause_is_named() {
    let sandbox = Sandbox::new();
    for packed in ["packed.txt.xz", "packed.txt.zst"] {
        let line = format!("cd fixtures/forms/same; cat {packed} {packed} | pusher solve");
        assert_eq!(sandbox.out(&line), SAMPLE_ANSWER.repeat(2));
    }
    let padded = sandbox.exits(2, "(gzip < data/sample.txt; head -c 99 /dev/zero) | pusher solve");
    assert!(padded.out.starts_with(SAMPLE_ANSWER) && padded.err.contains("gzip"));
}

#[test]
fn unpacking_counts_against_the_memory_of_every_command_that_has_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("answer", SAMPLE_ANSWER);
    // Each of these files has a window of 256 MiB.
    for line in [
        "solve fixtures/long-window.zst",
        "solve fixtures/long-window.xz -o r --resume",
        "count fixtures/long-window.xz",
        "show fixtures/long-window.xz",
        "show data/sample.txt --answers fixtures/long-window-answer.zst",
        "verify fixtures/long-window.xz answer",
        "verify data/sample.txt fixtures/long-window-answer.zst",
        "bench fixtures/long-window.zst --runs 1",
    ] {
        let said = sandbox.exits(2, &format!("pusher {line} --memory 500")).err;
        assert!(said.contains("250 MiB it may: raise --memory"), "{line}: {said}");
        sandbox.out(&format!("pusher {line} --memory 512"));
    }
    sandbox.exits(2, "pusher solve --memory 2000 < fixtures/long-window.xz");
    sandbox.out("pusher solve --memory 2048 < fixtures/long-window.xz");
    for command in ["convert", "inspect", "stress", "merge"] {
        let said = sandbox.exits(2, &format!("pusher {command} fixtures/longest-window.zst")).err;
        assert!(said.contains("unpack it first") && !said.contains("--memory"), "{said}");
    }
}

#[test]
fn broken_input_is_refused_with_file_line_and_cause() {
    let sandbox = Sandbox::new();
    for path in forms("refused") {
        let ran = sandbox.exits(2, &format!("pusher solve --quiet {path}"));
        let (line, cause) =
            ran.err.strip_prefix(&format!("{path}:")).unwrap().split_once(": ").unwrap();
        assert!(line.parse::<u32>().is_ok() && cause.len() > 20, "{}", ran.err);
        assert!(ran.out.contains("-1\n-1\ninvalid\n"));
    }
    assert!(sandbox.exits(2, "pusher solve nowhere.txt").err.contains("nowhere.txt"));
}

#[test]
fn a_bad_board_is_invalid_in_its_place_unless_the_run_fails_fast() {
    let statuses = |flags| {
        let line = format!(
            "pusher solve fixtures/forms/refused/bad-between-good.txt --format jsonl {flags}"
        );
        json_lines(&Sandbox::new().exits(2, &line).out)
            .iter()
            .map(|result| result["status"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(statuses(""), ["solved", "invalid", "solved"]);
    assert_eq!(statuses("--fail-fast"), ["solved", "invalid"]);
}

#[test]
fn the_exit_code_is_the_first_of_invalid_unknown_unsolvable_and_solved() {
    let sandbox = Sandbox::new();
    let mut input = String::new();
    for (board, code) in [("", 0), ("3 1 ..a", 0), ("3 1 .a.", 1), ("7 1 a..a..a", 3), ("3 1 ?", 2)]
    {
        input = format!("{board} {input}");
        sandbox.exits(code, &format!("echo '{input}' | pusher solve --max-nodes 1"));
    }
    for flags in
        ["--edge off", "--timeout -1", "--timeout nan", "--shard 3/2", "--memory 0", "--resume"]
    {
        sandbox.exits(2, &format!("pusher solve data/sample.txt {flags}"));
    }
}

#[test]
fn json_results_have_the_promised_fields() {
    let ran = Sandbox::new().exits(
        2,
        "pusher solve fixtures/release-0.1/boards.jsonl --format jsonl --edge stay --max-nodes 2",
    );
    let mut results = json_lines(&ran.out);
    for result in &mut results {
        let fields = result.as_object_mut().unwrap();
        assert!(
            fields.remove("seconds").unwrap().is_f64() && fields.remove("nodes").unwrap().is_u64()
        );
        assert_eq!(fields.remove("edge").unwrap(), "stay");
    }
    let error = "fixtures/release-0.1/boards.jsonl:2: '?' is not a cell: use '.' or a letter";
    let expected = [
        json!({"index": 0, "id": "a \"b\"\né\u{1b}[2J", "status": "solved", "row": 0, "col": 0, "moves": "R"}),
        json!({"index": 1, "status": "invalid", "error": error}),
        json!({"index": 2, "status": "unsolvable", "reason": "stranded", "cells": [[0, 1]]}),
        json!({"index": 3, "status": "solved", "row": 0, "col": 0, "moves": ""}),
        json!({"index": 4, "id": "sample", "status": "unknown", "limit": "nodes", "left": 1, "log10_nodes": 0.78, "best": {"row": 3, "col": 1, "moves": "DU"}}),
    ];
    assert_eq!(results, expected);
}

#[test]
fn a_piped_board_is_answered_before_the_next_is_sent() {
    for board in ["3\n1\n..a\n", "..a\n\n", "x=3&y=1&board=..a\n", "{\"rows\":[\"..a\"]}\n"] {
        let sandbox = Sandbox::new();
        let mut child = sandbox
            .command("exec pusher solve -q")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let mut lines = BufReader::new(output).lines().map(Result::unwrap);
        for _ in 0..3 {
            input.write_all(board.as_bytes()).unwrap();
            assert_eq!(lines.by_ref().take(3).collect::<Vec<_>>(), ["0", "0", "R"]);
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn standard_error_has_one_summary_line_and_no_bar_when_piped() {
    let sandbox = Sandbox::new();
    let err = sandbox.exits(1, "echo 3 1 ..a 3 1 .a. | pusher solve").err;
    assert!(
        err.starts_with("2 boards in ")
            && err.ends_with(": 1 solved, 1 unsolvable\n")
            && err.lines().count() == 1,
        "{err}"
    );
    assert_eq!(sandbox.exits(0, "pusher solve data/sample.txt --quiet").err, "");
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    for command in ["solve", "count", "convert"] {
        let run = format!("pusher {command}; echo exit $? >&2");
        let ran = Sandbox::new().run(&format!("yes '3 1 ..a' 2> /dev/null | ({run}) | head -n 1"));
        assert_eq!((ran.out.lines().count(), ran.err.as_str()), (1, "exit 0\n"));
    }
}

#[test]
fn an_id_stays_text_in_every_output() {
    let sandbox = Sandbox::new();
    let id = "\"q\"\n\u{1b}[2J\u{9b}\u{202e}</title><script>";
    sandbox.write("b", &format!("{}\n", json!({"id": id, "rows": ["..a"]})));
    sandbox.write("wrong", "0 0 L");
    sandbox.out("pusher solve b --format jsonl --output r && pusher show b --svg s --html h");

    for line in ["cat r", "pusher merge r", "pusher count b", "pusher convert b --format jsonl"] {
        assert_eq!(json_lines(&sandbox.out(line))[0]["id"], id, "{line}");
    }
    for line in [
        "cat r s h",
        "pusher count b",
        "pusher convert b --format jsonl",
        "pusher show b",
        "pusher verify b wrong",
    ] {
        let ran = sandbox.run(line);
        assert!(
            ran.out.contains("[2J")
                && !(ran.out + &ran.err).contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{line}"
        );
    }
    assert!(!sandbox.out("cat s h").contains("</title><script>"));
}

#[test]
fn convert_goes_round_every_format_without_loss() {
    let sandbox = Sandbox::new();
    let original = sandbox.out("pusher convert fixtures/truth.jsonl | tee judge");
    let round = "pusher convert judge --format line | pusher convert --format grid | pusher convert --format jsonl | pusher convert";
    assert_eq!(sandbox.out(round), original);
    assert_eq!(sandbox.out("pusher convert judge --format line").lines().count(), 2000);
}

#[test]
fn count_prints_its_fields_and_exits_3_only_when_cut_short() {
    let sandbox = Sandbox::new();
    let counted = |code, flags| {
        json_lines(
            &sandbox.exits(code, &format!("echo 7 1 ...a... 3 1 .a. | pusher count {flags}")).out,
        )
    };
    let none = json!({"index": 1, "answers": 0, "routes": 0, "complete": true});
    assert_eq!(
        counted(0, ""),
        [json!({"index": 0, "answers": 4, "routes": 2, "complete": true}), none]
    );
    assert_eq!(
        counted(0, "--limit 1 --list")[0]["list"],
        json!([{"row": 0, "col": 5, "moves": "L"}])
    );
    assert_eq!(counted(3, "--max-nodes 0")[0]["complete"], false);
}
