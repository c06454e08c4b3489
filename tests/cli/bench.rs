use serde_json::Value;

use crate::Sandbox;

#[test]
fn sweeps_threads_beside_another_solver_and_compares_with_an_earlier_report() {
    let sandbox = Sandbox::new();
    sandbox.write("corpus", "3 1 ..a  3 1 .a.  3 1 a..");
    let bench = "pusher bench corpus --runs 2 --threads 1,2 --solver 'pusher solve -q'";
    let report: Value =
        serde_json::from_str(&sandbox.out(&format!("{bench} --format json | tee earlier")))
            .unwrap();
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    assert!(!report["cpu"].as_str().unwrap().is_empty());
    let rows = report["rows"].as_array().unwrap();
    assert_eq!(
        rows.iter().map(|row| row["threads"].as_u64()).collect::<Vec<_>>(),
        [Some(1), Some(2), None]
    );
    for row in rows {
        assert_eq!([&row["solved"], &row["unsolvable"], &row["wrong"]], [2, 1, 0]);
        assert_eq!(row["run_seconds"].as_array().unwrap().len(), 2);
    }

    let table = sandbox.out(&format!("{bench} --compare earlier"));
    assert!(
        ["boards/s", "nodes/s", "spread", "p99", "vs earlier"]
            .iter()
            .all(|heading| table.contains(heading)),
        "{table}"
    );
    assert_eq!(table.lines().filter(|line| line.ends_with('x')).count(), 3);
}

#[test]
fn wrong_answers_of_another_solver_are_not_counted_as_solved() {
    let ran =
        Sandbox::new().exits(1, "pusher bench data/sample.txt --format json --solver 'echo 0 0 U'");
    let row = &serde_json::from_str::<Value>(&ran.out).unwrap()["rows"][1];
    assert_eq!([&row["solved"], &row["wrong"]], [0, 1]);
}

#[test]
fn every_claim_of_every_run_is_judged_and_the_first_board_is_named() {
    let sandbox = Sandbox::new();
    let once = "echo >> runs; test $(wc -l < runs) = 2 && echo 0 0 U || pusher solve -q";
    for (code, solver, field, said) in [
        (1, "true", "wrong_answers", "false unsolvable"),
        (1, once, "wrong_answers", "wrong answer"),
        (1, "kill -SEGV $$", "crashes", "crash"),
        (0, "sleep 60", "timeouts", "timeout"),
    ] {
        let timeout = if field == "timeouts" { 0.1 } else { 60.0 };
        let line = format!(
            "pusher bench data/sample.txt --format json --timeout {timeout} --solver '{solver}'"
        );
        let report: Value = serde_json::from_str(&sandbox.exits(code, &line).out).unwrap();
        let (row, first) = (&report["rows"][1], &report["rows"][1]["incidents"][0]);
        assert_eq!([&row[field], &row["solved"], &first["index"]], [1, 0, 0], "{row}");
        assert!(
            first["detail"].as_str().unwrap().contains(said)
                && report["limits"]["timeout_seconds"] == timeout
        );
    }
}

#[test]
fn one_command_writes_the_table_the_rows_and_the_plot_with_names_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("corpus", r#"{"id":"=id","rows":["..a"]}"#);
    let bench = "pusher bench corpus --runs 2 --timeout 60 --strategy auto,dfs --whole-process \
        --solver 'pusher solve -q' --name '=a|<b>' --solver 'echo 0 0 R' --per-board rows --plot plot";
    let table = sandbox.out(&format!("{bench} --format markdown"));
    assert!(
        ["pusher dfs", r"=a\|\<b\>", "PAR-2", "CPU", "memory"].iter().all(|it| table.contains(it)),
        "{table}"
    );
    let rows = sandbox.read("rows");
    assert!(
        rows.starts_with("corpus,solver,run,index,id,status,seconds") && rows.lines().count() == 9
    );
    assert!(rows.contains("corpus,'=a|<b>,2,0,'=id,solved,"), "{rows}");
    assert!(sandbox.read("plot").contains("=a|&lt;b&gt; (1)"));
    assert_eq!(sandbox.out(&format!("{bench} --format csv")).lines().count(), 5);
}

#[test]
fn an_interruption_keeps_the_rows_that_have_finished() {
    let line = "exec pusher bench data/sample.txt --format json --solver 'kill $PPID; sleep 60'";
    let report: Value = serde_json::from_str(&Sandbox::new().exits(128 + 15, line).out).unwrap();
    assert!(report["interrupted"] == true && report["rows"][0]["solved"] == 1);
}
