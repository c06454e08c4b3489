use serde_json::Value;

use crate::{Sandbox, json_lines};

const SOLVE: &str = "pusher solve fixtures/truth.jsonl --format jsonl --deterministic";

/// Results without the fields that `--deterministic` leaves free.
fn fixed(text: &str) -> Vec<Value> {
    let mut results = json_lines(text);
    for result in &mut results {
        result.as_object_mut().unwrap().retain(|name, _| name != "nodes" && name != "seconds");
    }
    results
}

fn three_shards() -> Sandbox {
    let sandbox = Sandbox::new();
    (1..=3).for_each(|shard| {
        _ = sandbox.exits(1, &format!("{SOLVE} --shard {shard}/3 --output s{shard}"))
    });
    sandbox
}

#[test]
fn merged_shards_equal_an_unsharded_run() {
    let sandbox = three_shards();
    assert_eq!(json_lines(&sandbox.read("s2"))[1]["index"], 4);
    assert_eq!(fixed(&sandbox.out("pusher merge s3 s1 s2")), fixed(&sandbox.exits(1, SOLVE).out));
}

#[test]
fn shards_merge_in_every_format_but_not_in_two() {
    let sandbox = Sandbox::new();
    for format in ["judge", "csv"] {
        let solve = format!("pusher solve data/speed/large.txt --format {format}");
        sandbox
            .out(&format!("{solve} --shard 1/2 -o {format}1 && {solve} --shard 2/2 -o {format}2"));
        sandbox.out(&format!(
            "pusher merge {format}2 {format}1 | pusher verify data/speed/large.txt -"
        ));
    }
    assert!(sandbox.exits(2, "pusher merge judge1 csv2").err.contains("another format"));
}

#[test]
fn merge_reports_missing_and_doubled_boards() {
    let sandbox = three_shards();
    assert!(sandbox.exits(2, "pusher merge s1 s3").err.contains("667 missing, 0 doubled"));
    let doubled = sandbox.exits(2, "pusher merge s1 s2 s3 s3");
    assert!(doubled.err.contains("0 missing, 666 doubled"));
    assert_eq!(doubled.out.lines().count(), 2000);
    // The last board leaves no gap behind it, so only the other shards' .meta files can tell.
    assert!(
        sandbox
            .exits(2, "sed '$d' s2 > short && pusher merge s1 short s3")
            .err
            .contains("board 1999 is missing")
    );
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_gnu_parallel_script_gives_the_results_of_one_run_and_resumes() {
    let sandbox = Sandbox::new();
    let script = "scripts/parallel.sh 3 'my shards' fixtures/truth.jsonl --deterministic";
    let first = sandbox.out(script);
    assert_eq!(fixed(&first), fixed(&sandbox.exits(1, SOLVE).out));
    assert_eq!(sandbox.out(script), first);
    sandbox.exits(2, "scripts/parallel.sh 2 other nowhere.txt");
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_gnu_parallel_script_takes_the_flags_of_solve_and_thousands_of_paths() {
    let sandbox = Sandbox::new();
    let script = "scripts/parallel.sh 2 shards fixtures/release-0.1/boards.jsonl -q --threads 2";
    for flags in ["--format csv", "--format=csv --force", "--format csv --retry-unknown --resume"] {
        let ran = sandbox.exits(2, &format!("{script} {flags}"));
        assert!(
            ran.out.starts_with("index,") && ran.out.matches("solved").count() == 3,
            "{}",
            ran.err
        );
    }
    assert!(sandbox.exits(2, &format!("{script} -o mine")).err.contains("cannot be given"));

    let name = "a name that is long enough for 5000 of them to overflow one argument";
    sandbox.write(name, "3 1 ..a");
    let paths = format!("yes '{name}' | head -n 5000 | tr '\\n' '\\0'");
    let out = sandbox.out(&format!("{paths} | xargs -0 -s 900000 scripts/parallel.sh 2 many"));
    assert_eq!(json_lines(&out)[4999]["index"], 4999);
}
