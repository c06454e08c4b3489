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
    assert_eq!(pick("--index 2-"), "a.. .b.\n");
    sandbox.write("listed", "\u{FEFF}3\r\n\r\n0, 1\r\n");
    assert_eq!(pick("--index @listed"), "..a .a. .b.\n");
    sandbox.write("listed", "1\nindex\n");
    assert!(sandbox.exits(2, "pusher convert b --index @listed").err.contains("listed:2"));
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

#[test]
fn results_select_only_their_own_boards() {
    let sandbox = Sandbox::new();
    sandbox.write("b", "3 1 .a.  3 1 ..a");
    let pick = |boards: &str, results: &str| {
        format!(
            "pusher convert {boards} --results {results} --status solved,unsolvable --format grid"
        )
    };
    sandbox.out("pusher solve b --shard 2/2 -o shard && cp shard bare");
    assert_eq!(sandbox.out(&pick("b", "shard")), "..a\n");

    sandbox.write("x", r#"{"id":"x","rows":[".a."]}"#);
    sandbox.write("y", r#"{"id":"y","rows":[".a."]}"#);
    sandbox.run("pusher solve x --format csv > named; pusher solve x -o logged; echo .b. > z");
    for (boards, results) in [("b", "bare"), ("y", "named"), ("z", "logged")] {
        let ran = sandbox.exits(2, &pick(boards, results));
        assert!(ran.out.is_empty() && ran.err.contains("other input"), "{}", ran.err);
    }
    sandbox.exits(2, "pusher show y --answers named");
}

#[test]
fn a_result_that_is_left_over_is_refused_with_a_log_and_without() {
    let sandbox = Sandbox::new();
    sandbox.write("b", "3 1 ..a");
    sandbox.out("pusher solve b -o logged.csv && pusher solve b --format csv > bare.csv");
    for results in ["logged.csv", "bare.csv"] {
        let pick = format!("pusher convert b --results {results} --status solved");
        sandbox.out(&pick);
        sandbox.out(&format!("row=$(tail -n 1 {results}) && echo $row >> {results}"));
        assert!(sandbox.exits(2, &pick).err.contains("board 0 is doubled"), "{results}");
    }
}

#[test]
fn results_are_read_as_a_spreadsheet_pandas_or_r_has_saved_them() {
    let sandbox = Sandbox::new();
    sandbox.write("b", "{\"id\":\"007\",\"rows\":[\"..a\"]}\n{\"id\":\"=a\",\"rows\":[\".a.\"]}");
    for saved in [
        "\u{FEFF}index;id;status;seconds;row;col;moves\r\n0;7;solved;0,5;0;0;R\r\n1;'=a;unsolvable;0;;;\r\n;;;;;;\r\n",
        "Index, Status, Row, Col, Moves\n0, solved, 0, 0, R\n1, unsolvable, , ,\n",
        ",index,id,status,row,col,moves\n1,1,'=a,unsolvable,,,\n0,0,7.0,solved,0.0,0.0,R\n",
        "\"index\"\t\"status\"\t\"row\"\t\"col\"\t\"moves\"\n0\t\"solved\"\t0\t0\t\"R\"\n1\tunsolvable\tNA\tNA\tNA",
    ] {
        sandbox.write("r", saved);
        sandbox.out("pusher verify b r --check-unsolvable");
        assert_eq!(
            sandbox.out("pusher convert b --results r --status solved --format grid"),
            "..a\n"
        );
    }
}
