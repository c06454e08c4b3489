//! What we write is read again, also after a spreadsheet, pandas or R has saved it.

use serde_json::json;

use crate::{Sandbox, json_lines};

#[test]
fn a_table_with_boards_gives_back_its_boards_and_ids() {
    let sandbox = Sandbox::new();
    let ids = ["007", "true", "=1+1", "a,\"b\"\n# c"];
    let awkward = ids.iter().zip([
        json!(["..a"]),
        json!(["a", ".", "."]),
        json!(["."]),
        json!(["b..", "..."]),
    ]);
    let lines = awkward.map(|(id, rows)| format!("{}\n", json!({"id": id, "rows": rows})));
    sandbox.write("b", &lines.collect::<String>().repeat(1000));
    sandbox.out("pusher solve b --with board,hardness -o table.csv");
    assert!(sandbox.out("pusher convert table.csv --format jsonl") == sandbox.read("b"));
    assert!(
        sandbox
            .exits(0, "pusher verify - table.csv < table.csv")
            .err
            .starts_with("4000 right, 0 wrong")
    );

    // In a folder of boards it is a copy of them, and so is skipped.
    let said = sandbox.exits(0, "mkdir c; cp b table.csv c; pusher solve c").err;
    assert!(said.contains("table.csv: warning: skipped") && said.contains("4000 boards"), "{said}");
}

#[test]
fn a_table_is_read_as_other_programs_save_it() {
    let sandbox = Sandbox::new();
    for saved in [
        "\u{FEFF}Index;ID;Rows\r\n0;7;..a,...\r\n;;\r\n",
        "\"\",\"index\",\"id\",\"rows\"\n\"1\",0,7,\"..a,...\"",
        "id\trows\n7\t..a,...\n",
        ",index,id,rows\n0,0,7,\"['..a', '...']\"\n",
        r#"[{"index":0,"id":7,"status":"solved","limit":null,"rows":"..a,..."}]"#,
    ] {
        sandbox.write("t", saved);
        let board = json_lines(&sandbox.out("pusher convert t --format jsonl")).remove(0);
        assert_eq!(
            (&board["id"], &board["rows"]),
            (&json!("7"), &json!(["..a", "..."])),
            "{saved}"
        );
    }
    sandbox.write(
        "t",
        r#"{"id":true,"status":"solved","rows":"..a"} {"id":7.0,"status":"solved","rows":"..a"}"#,
    );
    sandbox.out("pusher solve t");
}

#[test]
fn a_row_that_holds_no_board_is_named_and_costs_no_other() {
    let sandbox = Sandbox::new();
    for (row, cause) in
        [("1,", "--with board"), ("1,\"..a", "does not fit"), ("1,.?", "not a cell")]
    {
        sandbox.write("t", &format!("index,rows\n0,..a\n{row}\n2,a..\n"));
        let ran = sandbox.exits(2, "pusher convert t --format grid");
        assert!(ran.err.starts_with("t:3: ") && ran.err.contains(cause), "{}", ran.err);
        assert_eq!(ran.out, "..a\n\na..\n");
    }
    sandbox.write("t", r#"{"index":{"0":0},"id":{"0":"x"},"rows":{"0":"..a"}}"#);
    assert!(sandbox.exits(2, "pusher convert t").err.contains("orient=\"records\""));
    sandbox.write("r", r#"[{"index":0,"status":"unsolvable"}]"#);
    assert!(sandbox.exits(2, "pusher verify data/sample.txt r").err.contains("lines=True"));
}

#[test]
fn numbers_and_ids_that_were_rewritten_are_read_or_the_cause_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("r", "index,status\n1e+05,unknown\n\"1,5e+07\",unknown\n");
    let said = sandbox.exits(2, "pusher merge r").err;
    assert!(said.contains("0 to 99999 are") && said.contains("100001 to 14999999 are"), "{said}");

    let pick = |id: &str, saved: &str| {
        sandbox.write("b", &json!({"id": id, "rows": ["..a"]}).to_string());
        sandbox.write("r", &format!("index,id,status,row,col,moves\n0,{saved},solved,0,0,R\n"));
        sandbox.run("pusher convert b --results r --status solved")
    };
    for (id, saved) in [
        ("007", "7"),
        ("true", "True"),
        ("T", "TRUE"),
        ("100000", "1e+05"),
        ("-7", "-7.0"),
        ("7", "007"),
    ] {
        assert_eq!(pick(id, saved).code, 0, "{id}");
    }
    for (id, saved) in [("1-2", "02-Jan"), ("7", "8"), ("true", "False")] {
        let ran = pick(id, saved);
        assert!(
            ran.code == 2 && ran.err.starts_with("pusher: r:2: ") && ran.err.contains("as text"),
            "{}",
            ran.err
        );
    }
}
