use serde_json::json;

use crate::{Sandbox, json_lines};

#[test]
fn selects_by_index_and_by_status_in_any_result_format() {
    let sandbox = Sandbox::new();
    sandbox.write("b", "3 1 ..a  3 1 .a.  3 1 a..  3 1 .b.");
    let pick = |flags: &str| {
        sandbox.out(&format!("pusher convert b --format grid {flags}")).replace("\n\n", " ")
    };
    assert_eq!(pick("--index 3,0-1"), "..a .a. .b.\n");
    for format in ["judge", "jsonl", "csv"] {
        sandbox.exits(1, &format!("pusher solve b --format {format} > r"));
        assert_eq!(pick("--results r --status unsolvable"), ".a. .b.\n");
    }
    assert!(sandbox.exits(2, "pusher convert b --index 4").err.contains("no board 4"));
    let foreign = sandbox.exits(2, "pusher convert data/sample.txt --results r --status solved");
    assert!(foreign.err.contains("other input"));
}

#[test]
fn distinct_drops_all_seven_symmetric_copies_and_nothing_else() {
    let copies = "ab.,... .ba,... ...,ab. ...,.ba a.,b.,.. .a,.b,.. ..,b.,a. ..,.b,.a";
    let line =
        format!("printf '%s\\n' {copies} ab,..,.. | pusher convert --distinct --format line");
    assert_eq!(Sandbox::new().out(&line), "ab.,...\nab,..,..\n");
}

#[test]
fn a_json_board_keeps_its_other_fields() {
    let sandbox = Sandbox::new();
    let board = json!({"id": "x", "rows": ["..a"], "by": {"name": "é\u{202e}", "tags": [1, 2.50]}});
    sandbox.write("b", &serde_json::to_string_pretty(&[&board, &board]).unwrap());
    assert_eq!(json_lines(&sandbox.out("pusher convert b --format jsonl")), [board.clone(), board]);
}

#[test]
fn csv_has_the_scalar_fields_of_jsonl_and_ids_that_stay_text() {
    let sandbox = Sandbox::new();
    let ids = ["=1+1", "007", "a,\"b\"\n# c"];
    let boards = ids
        .iter()
        .zip(["..a", ".a.", "?"])
        .map(|(id, row)| format!("{}\n", json!({"id": id, "rows": [row]})));
    sandbox.write("b", &boards.collect::<String>());
    for command in ["solve", "inspect"] {
        let [jsonl, table] = ["jsonl", "csv"]
            .map(|format| sandbox.exits(2, &format!("pusher {command} b --format {format}")).out);
        let rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize();
        let rows: Vec<std::collections::HashMap<String, String>> =
            rows.map(Result::unwrap).collect();
        assert!(
            rows.iter().map(|row| &row["id"]).eq(["'=1+1", ids[1], ids[2]])
                && table.contains("\"007\"")
        );
        for (object, row) in json_lines(&jsonl).iter().zip(&rows) {
            let is_compared = |name: &&String| {
                !["id", "seconds", "cells", "log10_nodes"].contains(&name.as_str())
            };
            for name in object.as_object().unwrap().keys().filter(is_compared) {
                assert_eq!(
                    row[name],
                    object[name].as_str().map_or(object[name].to_string(), String::from)
                );
            }
        }
    }
}
