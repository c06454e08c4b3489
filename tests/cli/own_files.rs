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
fn a_file_of_a_folder_is_not_overwritten_for_having_bad_boards() {
    let sandbox = Sandbox::new();
    sandbox.out("mkdir c; cp data/sample.txt c/a; echo '3 1 .?.' > c/b");
    for line in ["show c --svg c/b", "bench c --per-board c/b", "solve c -o c/b --force"] {
        sandbox.exits(2, &format!("pusher {line}"));
        assert_eq!(sandbox.read("c/b"), "3 1 .?.\n");
    }
    let show = "pusher show c --svg c/picture --html c/page";
    sandbox.out(&format!("{show} && {show}"));
}

#[test]
fn other_people_s_side_files_are_left_alone_and_hide_nothing() {
    let sandbox = Sandbox::new();
    sandbox.out("for side in retry pending meta; do echo mine > r.$side; done");
    sandbox.exits(2, "pusher solve data/sample.txt -o r --force");
    let solve = "pusher solve data/sample.txt -o r --retry-unknown";
    sandbox.out(&format!("mv r.meta kept && {solve} && {solve}"));
    assert_eq!(sandbox.out("cat r.retry r.pending kept"), "mine\n".repeat(3));

    sandbox.out(r#"mkdir c; cp data/sample.txt c/b; echo '{"version":1}' > c/b.meta"#);
    assert!(sandbox.run("pusher solve c").out.starts_with(SAMPLE_ANSWER));
}

#[test]
fn a_link_upwards_is_named_and_a_dangling_one_is_invalid_in_its_place() {
    let sandbox = Sandbox::new();
    sandbox.out("mkdir -p c/d; cp data/sample.txt c/a; ln -s nowhere c/b; cp c/a c/c");
    let ran = sandbox.exits(2, "ln -s .. c/d/up; ln -s .. c/up; pusher solve c --format jsonl");
    let statuses = json_lines(&ran.out).into_iter().map(|result| result["status"].clone());
    assert_eq!(statuses.collect::<Vec<_>>(), ["solved", "invalid", "solved"]);
    assert!(
        ["c/d/up: warning", "c/up: warning"].iter().all(|it| ran.err.contains(it)),
        "{}",
        ran.err
    );
}

/// Resumes the run of a fixture, on 12 boards of which only the second is hard.
fn resume_fixture(sandbox: &Sandbox, results: &str, resumed: usize) {
    // Under this limit, a board that was searched again would be unknown.
    let solve = format!("pusher solve boards.txt -o {results} --resume --max-nodes 0");
    let err = sandbox.exits(3, &solve).err;
    assert!(err.contains(&format!("({resumed} resumed)")), "{results}: {err}");
    assert!(err.contains("11 solved, 1 unknown"), "{results}: {err}");
    assert!(sandbox.exits(3, &solve).err.contains("(12 resumed)"));
    let verified = sandbox.exits(3, &format!("pusher verify boards.txt {results}"));
    assert!(verified.err.contains("11 right"));
}

/// Each of these was left by release 0.2, so a change to its hash or its lines shows here.
#[test]
fn half_finished_runs_with_a_log_of_version_2_resume() {
    let sandbox = Sandbox::new();
    sandbox.out("cp fixtures/log-version-1/boards.txt fixtures/log-version-2/* .");
    resume_fixture(&sandbox, "killed.csv", 11);
    resume_fixture(&sandbox, "cut-off.jsonl", 11);
}

/// Each of these was left by commit 2eb9ac3.
#[test]
fn half_finished_runs_with_a_log_of_version_1_resume() {
    let sandbox = Sandbox::new();
    sandbox.out("cp fixtures/log-version-1/* .");
    resume_fixture(&sandbox, "killed.csv", 11);
    resume_fixture(&sandbox, "retried.jsonl", 12);
    resume_fixture(&sandbox, "cut-off.txt", 11);
    sandbox.exits(1, "ls | grep -e pending -e retry");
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

#[test]
#[ignore = "needs GNU parallel"]
fn the_parallel_script_refuses_a_pipe_and_lets_parallel_talk() {
    let sandbox = Sandbox::new();
    assert!(sandbox.exits(2, "scripts/parallel.sh 2 a - < data/sample.txt").err.contains("pipe"));
    let out = sandbox.out("PARALLEL=--verbose scripts/parallel.sh 2 b data/sample.txt");
    assert_eq!(json_lines(&out).len(), 1);
}

#[test]
fn the_slurm_script_succeeds_only_if_its_shard_is_finished() {
    let sandbox = Sandbox::new();
    let query = "SLURM_CPUS_PER_TASK=1 SLURM_ARRAY_TASK_ID=1 bash scripts/slurm.sh 1 s fixtures/endless.txt";
    sandbox.exits(2, &format!("{query} --total-timeout 0.1"));
    sandbox.out(&format!("{query} --max-nodes 9"));
    sandbox.exits(2, &format!("PUSHER=false {query}"));
}
