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
