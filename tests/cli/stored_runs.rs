//! Every command reads a result file together with its log, and a refusal changes neither.

use crate::{Sandbox, eventually, json_lines};

/// Runs a line that must exit 2 and leave `r` and its side files as they are. Gives its message.
#[track_caller]
fn refusal(sandbox: &Sandbox, line: &str) -> String {
    let before = sandbox.out("cksum r*");
    let message = sandbox.exits(2, line).err;
    assert_eq!(sandbox.out("cksum r*"), before, "{line}");
    message
}

#[test]
fn every_command_sees_the_answers_of_a_killed_retry() {
    let sandbox = Sandbox::new();
    sandbox.out("pusher convert fixtures/endless.txt > b; pusher generate --count 40 >> b");
    for format in ["judge", "jsonl", "csv"] {
        sandbox.exits(3, &format!("pusher solve b -o r --force --format {format} --max-nodes 1"));
        let mut retry =
            sandbox.command("exec pusher solve b -o r --retry-unknown 2> log").spawn().unwrap();
        eventually(|| sandbox.run("pusher verify b r").err.starts_with("40 right, 0 wrong"));
        retry.kill().and_then(|()| retry.wait()).unwrap();
        assert_eq!(sandbox.read("r").matches("unknown").count(), 41);

        let merged = sandbox.exits(2, "pusher merge r > merged").err;
        assert!(
            merged.contains("not finished") && merged.contains("40 solved, 1 unknown"),
            "{merged}"
        );
        assert!(sandbox.exits(3, "pusher verify b merged").err.starts_with("40 right"));
        let picked = sandbox.out("pusher convert b --results r --status solved --format line");
        assert_eq!(picked.lines().count(), 40);
        sandbox.out("pusher show b --answers r --index 7");
        sandbox.exits(3, "pusher solve b -o r --resume --max-nodes 0");
        assert_eq!(sandbox.read("r"), sandbox.read("merged"));
    }
}

#[test]
fn a_shard_that_was_cut_off_is_named_and_gets_its_estimate_when_resumed() {
    let sandbox = Sandbox::new();
    sandbox.out("cp fixtures/log-version-1/* .");
    assert!(sandbox.exits(2, "pusher merge cut-off.txt").err.contains("not finished"));
    let estimate = sandbox.out("pusher inspect fixtures/endless.txt");
    let estimate = format!("{:.2}", json_lines(&estimate)[0]["log10_nodes"].as_f64().unwrap());
    for flags in ["--format jsonl", "--format csv --with board", "--format csv --with hardness"] {
        let solve = format!("pusher solve fixtures/endless.txt -o r {flags}");
        sandbox.exits(3, &format!("{solve} --force --total-timeout 0.3"));
        assert!(sandbox.exits(2, "pusher merge r").err.contains("not finished"));
        let before = sandbox.read("r");
        assert_eq!(before.contains(&estimate), flags.contains("hardness"));

        // This search finds a worse game, so the stored row stays.
        sandbox.exits(3, &format!("{solve} --resume --max-nodes 0"));
        let after = sandbox.out("pusher merge r");
        let without = |row: &str| row.replace(&estimate, "").replace(",\"log10_nodes\":", "");
        assert!(after.contains(&estimate) && without(&after) == without(&before), "{after}");
        let field = sandbox.out("cut -d , -f 13 r");
        assert!(flags.contains("jsonl") || field == format!("log10_nodes\n{estimate}\n"));
    }
}

#[test]
fn the_advice_on_a_damaged_row_keeps_every_other() {
    let sandbox = Sandbox::new();
    sandbox.out("pusher generate --count 9 > b; pusher generate --count 9 --kind near-miss >> b");
    for (format, damaged, lines) in [("judge", 8, "7,9"), ("jsonl", 3, "3"), ("csv", 4, "4")] {
        for damage in ["X", "\""] {
            sandbox.exits(1, &format!("pusher solve b -o r --force --format {format}"));
            sandbox.out(&format!("sed -i '{damaged}s/^/{damage}/' r"));
            let message = refusal(&sandbox, "pusher solve b -o r --resume");
            let first = lines.split(',').next().unwrap();
            assert!(message.starts_with(&format!("pusher: r:{first}: ")), "{message}");
            assert!(!message.contains("--force"), "{message}");

            let row = message.split('`').nth(1).unwrap();
            sandbox.out(&format!("sed -i '{lines}c {row}' r"));
            let mended = sandbox.exits(3, "pusher solve b -o r --resume --max-nodes 0").err;
            assert!(mended.contains("8 solved, 9 unsolvable, 1 unknown"), "{mended}");
            sandbox.exits(1, "pusher solve b -o r --retry-unknown");
            sandbox.out("pusher verify b r --check-unsolvable");
        }
    }
}

#[test]
fn results_that_the_log_has_lost_are_kept_only_if_they_are_borne_out() {
    let sandbox = Sandbox::new();
    sandbox
        .out("pusher generate --count 5 --kind near-miss > b; pusher generate --count 5 > other");
    sandbox.exits(1, "pusher solve b -o r && cp r whole");
    let results = sandbox.read("r");
    for log in ["head -n 1 r.meta", "head -c 9 r.meta", "true"] {
        sandbox.out(&format!("{log} > cut; mv cut r.meta"));
        for flags in ["other", "b --max-nodes 0"] {
            let message = refusal(&sandbox, &format!("pusher solve {flags} -o r --resume"));
            assert!(message.contains("does not bear it out"), "{message}");
        }
        assert!(sandbox.exits(1, "pusher solve b -o r --resume").err.contains("(5 resumed)"));
        assert_eq!(sandbox.read("r"), results);
    }
    for log in ["{\"vers", "X\"version\":2}\n{\"boards\":5,\"hash\":7}\n"] {
        sandbox.write("r.meta", log);
        sandbox.exits(1, "pusher solve b -o r --force");
    }
}

#[test]
fn a_log_is_ignored_once_its_file_has_been_rewritten() {
    let sandbox = Sandbox::new();
    sandbox.out("pusher generate --count 30 > b; pusher generate --count 15 --seed 1 > other");
    sandbox
        .out("pusher generate --count 30 --kind near-miss > lost; cp fixtures/log-version-2/k* .");
    for (first, boards, format) in [
        ("pusher solve b --shard 1/2 -o r --force", "b", "judge"),
        ("pusher solve b --shard 2/2 -o r --force", "other", "judge"),
        ("pusher solve lost --shard 2/2 -o r --force", "lost", "judge"),
        ("pusher solve b -o r --force --format csv", "other", "csv"),
        ("cp killed.csv.meta r.meta", "other", "jsonl"),
    ] {
        sandbox.run(&format!("{first}; pusher solve {boards} --format {format} > r"));
        let said = sandbox.exits(0, &format!("pusher verify {boards} r --check-unsolvable")).err;
        assert!(said.starts_with("r.meta: warning: ignored"), "{said}");
        let pick = format!("pusher convert {boards} --results r --status solved,unsolvable");
        assert_eq!(sandbox.out(&pick), sandbox.read(boards));
    }
    assert!(sandbox.exits(2, "pusher merge r").err.contains("it holds results"));
}

#[test]
fn input_may_be_packed_or_spelled_anew_but_not_changed() {
    let sandbox = Sandbox::new();
    sandbox.out(
        "pusher generate --count 8 > b; gzip < b > b.gz; pusher convert b --format grid > grid",
    );
    sandbox.out("cat b data/sample.txt > longer; pusher solve b --shard 1/2 -o r");
    for boards in ["b.gz", "grid"] {
        let said =
            sandbox.exits(0, &format!("pusher solve {boards} --shard 1/2 -o r --resume")).err;
        assert!(said.contains("(4 resumed)"), "{said}");
    }
    assert!(
        refusal(&sandbox, "pusher solve longer --shard 1/2 -o r --resume").contains("other input")
    );
}

#[test]
fn a_pipe_that_ended_after_its_last_board_resumes() {
    let sandbox = Sandbox::new();
    sandbox.write("list", r#"[{"rows":["..a"]},{"rows":["a.."]}]"#);
    sandbox.out("pusher convert list | gzip > packed");
    for (boards, shard) in
        [("packed", "1/1"), ("packed", "1/2"), ("packed", "3/3"), ("list", "1/1")]
    {
        let solve = format!("pusher solve --shard {shard}");
        sandbox.exits(2, &format!("head -c -1 {boards} | {solve} -o r --force"));
        sandbox
            .out(&format!("for _ in 1 2; do cat {boards} | {solve} -o r --resume || exit; done"));
        assert_eq!(sandbox.read("r"), sandbox.out(&format!("{solve} {boards}")));
    }
}

#[test]
fn merge_says_when_it_cannot_compare_the_input_of_shards() {
    let sandbox = Sandbox::new();
    sandbox.out("cp fixtures/release-0.1/shard* .; pusher generate --count 5 > other");
    sandbox.out("pusher solve other --shard 2/2 -o new.jsonl");
    let said = sandbox.exits(0, "pusher merge -q shard-1.jsonl new.jsonl").err;
    assert!(said.starts_with("new.jsonl: warning: its input cannot be compared"), "{said}");

    // Release 0.1 hashed the bytes of input that was in files.
    let merge = |hash: &str| {
        sandbox.run(&format!(
            r#"cp fixtures/release-0.1/shard* .; sed -i 's/null/"1d"/' shard-1.jsonl.meta
               sed -i 's/null/"{hash}"/' shard-2.jsonl.meta; pusher merge -q shard-?.jsonl"#
        ))
    };
    assert_eq!((merge("1d").code, &*merge("1d").err), (0, ""));
    assert!(merge("2e").code == 2 && merge("2e").err.contains("other input"));
}

#[test]
fn a_torn_row_does_not_take_the_answer_to_an_empty_board_with_it() {
    let sandbox = Sandbox::new();
    sandbox.write("b", "3 1 ...  3 1 .a.");
    sandbox.exits(1, "pusher solve b -o r");
    sandbox.out("sed -i '$d' r.meta");
    sandbox.write("r", "0\n0\n\n-");
    assert_eq!(sandbox.exits(2, "pusher merge r").out, "0\n0\n\n");
    assert!(sandbox.exits(1, "pusher solve b -o r --resume").err.contains("(1 resumed)"));
}

#[test]
fn a_list_of_any_length_is_read_back() {
    let sandbox = Sandbox::new();
    sandbox.write("b", "3 1 ..a  3 1 a..");
    sandbox.out("pusher count b --list -o r");
    // A board with so many routes takes seconds to count, and white space is as good.
    sandbox.write("r", &sandbox.read("r").replacen('[', &format!("[{}", " ".repeat(9 << 20)), 1));
    let long = sandbox.read("r");
    assert!(sandbox.exits(0, "pusher count b --list -o r --resume").err.contains("(2 resumed)"));
    assert!(sandbox.read("r") == long && sandbox.out("pusher merge r") == long);
}

#[test]
#[cfg(target_os = "linux")]
fn runs_keep_to_the_rules_of_windows_and_smb() {
    let sandbox = Sandbox::new();
    sandbox.out(
        "cc -shared -fPIC -o strict.so fixtures/strict_files.c -ldl; cp fixtures/log-version-1/* .",
    );
    let solve = "LD_PRELOAD=$PWD/strict.so pusher solve boards.txt --max-nodes 999";
    for flags in ["-o new", "-o new --retry-unknown", "-o retried.jsonl --resume", "-o new --force"]
    {
        let said = sandbox.exits(3, &format!("{solve} {flags}")).err;
        assert!(said.contains("11 solved, 1 unknown"), "{flags}: {said}");
    }
    assert_eq!(sandbox.read("retried.jsonl").matches("solved").count(), 11);
    // The rules are in force.
    sandbox.exits(1, "LD_PRELOAD=$PWD/strict.so mv boards.txt new < new");
    sandbox.exits(1, "LD_PRELOAD=$PWD/strict.so sync -d new");
    sandbox.exits(1, "LD_PRELOAD=$PWD/strict.so perl -e 'open F, \"<new\"; flock F, 2; open G, \"<new\"; exit !sysread G, $_, 1'");
}
