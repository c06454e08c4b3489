//! No command destroys or reads back its own files, or passes off a stale result.

use crate::{SAMPLE_ANSWER, Sandbox, json_lines};

#[test]
fn no_output_is_the_input_by_any_name() {
    let sandbox = Sandbox::new();
    sandbox.out("mkdir folder; cp data/sample.txt folder/w; ln folder/w hard; ln -s folder/w soft");
    let board = sandbox.read("hard");
    for line in [
        "pusher show hard --html hard",
        "pusher show folder --svg soft",
        "pusher show data/sample.txt --answers hard --svg soft",
        "pusher show data/sample.txt --svg new --html ./new",
        "pusher solve -o hard --force < hard",
        "pusher solve folder/w -o hard --force",
        "pusher solve folder -o folder/w --force",
        "pusher solve hard >> soft",
        "pusher convert hard >> hard",
        "pusher bench hard --per-board soft",
        "pusher merge hard >> hard",
    ] {
        sandbox.exits(2, line);
        assert_eq!(sandbox.read("hard"), board, "{line}");
    }
}

#[test]
fn what_else_is_in_a_corpus_folder_is_no_board() {
    let sandbox = Sandbox::new();
    sandbox.out("mkdir c; cp data/sample.txt c/s.txt; echo Levels > c/README.md; mkfifo c/pipe");
    sandbox.out("pusher solve c --format jsonl > c/a.jsonl && pusher solve c > c/b.txt");
    sandbox.out("pusher solve c -o c/c.txt && pusher inspect c --format csv > c/d.csv");
    let ran = sandbox.exits(0, "pusher solve c");
    assert_eq!(ran.out, SAMPLE_ANSWER);
    for name in ["README.md", "pipe", "a.jsonl", "b.txt", "d.csv"] {
        assert!(ran.err.contains(&format!("c/{name}: warning: skipped")), "{}", ran.err);
    }
}

#[test]
fn a_retry_takes_up_what_an_interrupted_retry_left_unknown() {
    let sandbox = Sandbox::new();
    for format in ["judge", "jsonl", "csv"] {
        let solve = format!("pusher solve data/speed/large.txt --format {format} -o {format}");
        sandbox.exits(3, &format!("{solve} --max-nodes 1"));
        sandbox.out(&format!("head -c 700 {format} > {format}.retry && {solve} --retry-unknown"));
        sandbox.out(&format!(
            "pusher verify data/speed/large.txt {format} && test ! -e {format}.retry"
        ));
        let runs = json_lines(&sandbox.read(&format!("{format}.meta")));
        let limits: Vec<_> = runs
            .iter()
            .filter_map(|line| line.get("run"))
            .map(|run| run["max_nodes"].as_u64())
            .collect();
        assert_eq!(limits, [Some(1), None]);
    }
}

#[test]
fn merge_refuses_foreign_shards_and_keeps_neither_of_two_verdicts() {
    let sandbox = Sandbox::new();
    let shard = |boards: &str, number| {
        format!(
            "echo {boards} | pusher solve --format jsonl --shard {number}/2 --force -o s{number}"
        )
    };
    sandbox.out(&format!("{} && {}", shard("3 1 ..a 3 1 a..", 1), shard("3 1 ..a 3 1 a..", 2)));
    sandbox.out("pusher merge s1 s2");
    sandbox.out(&shard("3 1 ..b 3 1 a..", 2));
    assert!(sandbox.exits(2, "pusher merge s1 s2").err.contains("other input"));

    sandbox.write("no", r#"{"index":0,"status":"unsolvable"}"#);
    let ran = sandbox.exits(2, "cp s1 yes; pusher merge no yes");
    assert!(
        ran.out.is_empty() && ran.err.contains("solved here and unsolvable elsewhere"),
        "{}",
        ran.err
    );
}

#[test]
fn merge_takes_more_shards_than_files_can_be_open() {
    let sandbox = Sandbox::new();
    for index in 0..1100 {
        sandbox.write(
            &format!("s{index}"),
            &format!("{{\"index\":{index},\"status\":\"unsolvable\"}}\n"),
        );
    }
    assert_eq!(sandbox.out("ulimit -n 64; pusher merge s[0-9]*").lines().count(), 1100);
}

#[test]
fn shards_and_reports_of_release_0_1_open_whole() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.out("pusher merge fixtures/release-0.1/shard-*").lines().count(), 5);
    let line = "cd fixtures/release-0.1; pusher bench boards.jsonl --threads 2 --runs 1 --compare bench.json";
    assert!(sandbox.exits(2, line).out.contains("vs earlier"));
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_parallel_script_prints_nothing_from_a_folder_of_other_input() {
    let sandbox = Sandbox::new();
    sandbox.out("scripts/parallel.sh 2 shards data/speed/large.txt");
    let ran = sandbox.exits(2, "scripts/parallel.sh 2 shards data/sample.txt");
    assert!(ran.out.is_empty() && ran.err.contains("other input"), "{}", ran.err);
    let with_bad_board =
        sandbox.exits(2, "scripts/parallel.sh 2 new fixtures/release-0.1/boards.jsonl");
    assert_eq!(with_bad_board.out.lines().count(), 5);
}
