//! No board holds up another, every run can be made to end, and every verdict says why.

use std::process::Child;

use serde_json::json;

use crate::{Sandbox, eventually, json_lines};

const EASY: usize = 3100;

/// 100 easy boards, three that never end, and 3000 easy ones.
fn mixed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.out(
        "pusher generate --count 100 > boards; pusher convert fixtures/endless.txt > endless
         cat endless endless endless >> boards; pusher generate --count 3000 --seed 1 >> boards",
    );
    sandbox
}

fn start(sandbox: &Sandbox, line: &str) -> Child {
    sandbox.command(&format!("exec {line}")).spawn().unwrap()
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn unordered_gives_every_easy_board_and_a_hard_one_is_named() {
    let sandbox = mixed();
    for threads in [1, 2] {
        let flags = format!("--threads {threads} --unordered --format jsonl");
        let child = start(&sandbox, &format!("pusher solve boards {flags} > out{threads} 2> log"));
        eventually(|| sandbox.read(&format!("out{threads}")).matches('\n').count() == EASY);
        if threads == 2 {
            let said = ["board 100 is hard", "--timeout", "3100 of 3103 done"];
            eventually(|| said.iter().all(|words| sandbox.read("log").contains(words)));
        }
        kill(child);
    }
    for flags in ["", "--format jsonl --output out"] {
        sandbox.exits(2, &format!("pusher solve boards --unordered {flags}"));
    }
}

#[test]
fn a_solvable_hard_board_finishes_among_hopeless_ones_on_one_thread() {
    let sandbox = Sandbox::new();
    sandbox.out(
        "pusher convert fixtures/endless.txt > endless
         pusher generate --size 25x25 --fill 0.55 --max-pile 9 > hard
         cat endless endless hard endless > boards",
    );
    let child = start(&sandbox, "pusher solve boards --threads 1 --unordered --format jsonl > out");
    eventually(|| sandbox.read("out").ends_with('\n'));
    kill(child);
    let result = &json_lines(&sandbox.read("out"))[0];
    assert!(result["index"] == 2 && result["status"] == "solved", "{result}");
    assert!(result["nodes"].as_u64() > Some(100_000), "the board is not hard: {result}");
}

#[test]
fn under_a_total_timeout_hard_boards_make_room_for_those_that_wait() {
    let sandbox = Sandbox::new();
    // So little memory holds about five of them.
    let solve = "pusher solve boards --threads 1 --memory 1 --format jsonl -o results --resume";
    sandbox.out(
        "pusher convert fixtures/endless.txt > endless
         for copy in 1 2 3 4 5 6 7 8 9 10 11 12; do cat endless; done > boards; echo 3 1 ..a >> boards",
    );
    sandbox.exits(3, &format!("{solve} --total-timeout 4"));
    let results = json_lines(&sandbox.read("results"));
    assert!(results.len() == 13 && results[12]["status"] == "solved", "{results:?}");

    // They count as cut off, and so are searched again.
    let ran = sandbox.exits(3, &format!("{solve} --max-nodes 100"));
    assert!(ran.err.contains("(1 resumed)"), "{}", ran.err);
}

#[test]
fn results_that_wait_survive_a_kill_and_are_not_searched_again() {
    let sandbox = mixed();
    let solve = "pusher solve boards --threads 1 --format jsonl --output results --resume";
    let child = start(&sandbox, solve);
    let has_last = |text: String| text.matches("solved").count() == 3000 && text.ends_with('\n');
    eventually(|| has_last(sandbox.read("results.meta")));
    kill(child);
    assert_eq!(sandbox.read("results").lines().count(), 100);

    // Under this limit, a board that was searched again would be unknown.
    let ran = sandbox.exits(3, &format!("{solve} --max-nodes 0"));
    assert!(
        ran.err.contains("(3100 resumed)") && ran.err.contains("3100 solved, 3 unknown"),
        "{}",
        ran.err
    );
    assert!(ran.err.contains("other settings: pusher "), "{}", ran.err);
    assert!(
        json_lines(&sandbox.read("results"))
            .iter()
            .zip(0..)
            .all(|(it, index)| it["index"] == index)
    );
    assert!(!sandbox.read("results.meta").contains("solved"));
}

#[test]
fn a_total_timeout_ends_the_run_with_a_file_that_resumes() {
    let sandbox = mixed();
    let solve = "pusher solve boards --format jsonl --output results --resume";
    for seconds in [0.0, 0.05, 0.5] {
        sandbox.exits(3, &format!("{solve} --total-timeout {seconds}"));
    }
    sandbox.exits(3, &format!("{solve} --timeout 0.1 --retry-unknown"));
    assert!(
        sandbox.exits(3, "pusher verify boards results").err.starts_with("3100 right, 0 wrong")
    );
    let endless = sandbox
        .exits(3, "yes '3 1 ..a' 2> /dev/null | pusher solve --total-timeout 0.2 > /dev/null");
    assert!(endless.err.starts_with("out of time after"), "{}", endless.err);
    sandbox.out("pusher solve data/sample.txt --total-timeout 100");
}

#[test]
fn an_unknown_board_has_a_size_and_a_best_game_that_show_plays() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.exits(3, "pusher solve fixtures/endless.txt --max-nodes 20000 --format jsonl -o r");
    let result = &json_lines(&sandbox.read("r"))[0];
    assert!(result["log10_nodes"].as_f64() > Some(12.0), "{}", ran.err);
    let (best, left) = (&result["best"], &result["left"]);
    sandbox.write("best", &best.to_string());
    let replayed = sandbox.exits(1, "pusher verify fixtures/endless.txt best").out;
    assert!(replayed.ends_with(&format!("blocks are left: {left}\n")), "{replayed}");

    for source in ["--answers r", "--max-nodes 20000"] {
        let out = sandbox
            .exits(
                3,
                &format!("pusher show fixtures/endless.txt {source} --steps --svg s --html h"),
            )
            .out;
        assert!(out.matches('@').count() > 20 && !out.contains("Wrong"));
        assert!(
            [out, sandbox.read("s"), sandbox.read("h")].iter().all(|text| text.contains("unknown"))
        );
    }
}

#[test]
fn inspect_solve_and_show_give_the_same_reason() {
    let sandbox = Sandbox::new();
    sandbox.write("b", "5 3 a..a. ..... ....a");
    let facts = json!({
        "index": 0, "file": "b", "line": 1, "width": 5, "height": 3, "blocks": 3, "piles": 3,
        "tallest": 1, "log10_nodes": 0.7, "reason": "stranded", "cells": [[2, 4]],
    });
    assert_eq!(json_lines(&sandbox.out("pusher inspect b")), std::slice::from_ref(&facts));
    for flags in ["", "--max-nodes 0", "--strategy beam"] {
        let result =
            &json_lines(&sandbox.exits(1, &format!("pusher solve b --format jsonl {flags}")).out)
                [0];
        assert_eq!([&result["reason"], &result["cells"]], [&facts["reason"], &facts["cells"]]);
    }
    let out = sandbox.exits(1, "pusher show b --steps --svg s").out;
    assert!(
        out.contains(". . . . a  < column 4") && out.contains("stranded: row 2, column 4"),
        "{out}"
    );
    assert!(sandbox.read("s").contains(r#"<circle cx="180" cy="100""#));
    sandbox.exits(2, "echo 3 1 ..? | pusher inspect");
}

#[test]
fn a_count_that_cannot_finish_has_the_answer_that_solve_finds() {
    let line = "pusher generate --size 25x25 --blocks 300 | pusher count --max-nodes 3000000 --deterministic";
    let count = &json_lines(&Sandbox::new().exits(3, line).out)[0];
    assert!(count["answers"].as_u64() >= Some(1) && count["complete"] == false, "{count}");
}
