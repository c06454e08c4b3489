//! No line that might be part of a board is dropped without a word.

use std::sync::{Arc, Mutex};

use pusherboy::Board;
use pusherboy::format::{BoardFormat, Input};

use crate::board;
use crate::formats::write;

/// Each board or the cause of its error, and the lines that were warned about.
type Reading = (Vec<Result<Board, String>>, Vec<u64>);

fn read(name: &str, text: &str) -> Reading {
    read_as(None, name, text)
}

fn read_as(format: Option<BoardFormat>, name: &str, text: &str) -> Reading {
    let (folder, warned) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let (path, lines) = (folder.path().join(name), Arc::clone(&warned));
    std::fs::write(&path, text).unwrap();
    let input =
        Input::new([path]).unwrap().on_warning(move |it| lines.lock().unwrap().extend(it.line));
    let boards = input
        .format(format)
        .records()
        .map(|record| record.board.map_err(|error| error.cause().to_owned()));
    (boards.collect(), warned.lock().unwrap().clone())
}

#[test]
fn after_any_slip_of_one_character_no_row_or_board_is_silently_lost() {
    let boards = ["ab.,.c.,d..", "a..b", "a.,bc", ".,a,.", "..a..,....b"].map(board);
    let cells = |boards: &[Board]| boards.iter().map(|board| board.piles().len()).sum::<usize>();
    let mut failures = Vec::new();
    for (&format, first) in
        BoardFormat::ALL.iter().flat_map(|it| (0..4).map(move |first| (it, first)))
    {
        let boards = [&boards[first..=first], &boards[2..]].concat();
        let text = write(&boards, format);
        for (at, replaced) in (0..text.len()).flat_map(|at| [(at, 0), (at, 1)]) {
            for slip in ["", " ", "\n", "\t", "#", "_", "7", ",", ";", "<", "[", "X"] {
                let text = [&text[..at], slip, &text[at + replaced..]].concat();
                let (found, warned) = read("boards", &text);
                let read: Vec<_> = found.iter().flatten().cloned().collect();
                let is_told = read.len() < found.len() || !warned.is_empty();
                let has_lost_cells = !is_told && cells(&read) + 1 < cells(&boards);
                // A slip can make the first line a board of another format, which has to be answered
                // before the next is read. Then the rest is refused, until the format is named.
                let has_lost_last = at <= text.len() / 5
                    && read.last() != boards.last()
                    && !(found.last().is_some_and(Result::is_err)
                        && read_as(Some(format), "boards", &text)
                            .0
                            .pop()
                            .and_then(Result::ok)
                            .as_ref()
                            == boards.last());
                failures.extend(
                    (has_lost_cells || has_lost_last).then(|| format!("{text:?} gave {found:?}")),
                );
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn doubtful_lines_get_a_warning_and_plain_ones_none() {
    for (text, rows, warned) in [
        ("..a..\n#....\n..a..\n", "..a..,..a..", &[2][..]),
        ("# a comment\n..a..\n#note to self\n..a..\n", "..a..,..a..", &[]),
        ("Sample\n\n..a\n", "..a", &[1]),
        ("My levels\nPart 1 of 2\n..a\n", "..a", &[]),
        ("Level #2\n..a..\n", "..a..", &[1]),
        ("a..b. # first row\n.....\n", "a..b.,.....", &[]),
        ("2\n3 1\n..a\n", "..a", &[1]),
        ("1\nCase #1: 3 1 \n. . a # the row\n0 0\n", "..a", &[]),
        ("\t\t\n\tb\t\n", "...,.b.", &[]),
        ("My level;;\n;;\n.;a;.\n", ".a.", &[]),
        (".,a,.\n", ".,a,.", &[]),
        ("Level\n..a..\n.....\n", "..a..,.....", &[1]),
        ("LEVEL\n.....\n..a..\n", ".....,..a..", &[1]),
        ("Easy\n..a..\n", "..a..", &[1]),
        ("level\n..a..\n", "level,..a..", &[1]),
        ("A;B;C\n.;.;.\n.;.;A\n", "...,..a", &[1]),
        ("BZ...\n.....\n", "bz...,.....", &[]),
    ] {
        assert_eq!(read("boards", text), (vec![Ok(board(rows))], warned.to_vec()), "{text:?}");
    }
}

#[test]
fn the_name_tells_a_sheet_from_boards_of_one_column() {
    let text = ".,.,a\nb,.,.\n";
    assert_eq!(read("level.csv", text), (vec![Ok(board("..a,b.."))], vec![]));
    assert_eq!(read("level.txt", text), (vec![Ok(board(".,.,a")), Ok(board("b,.,."))], vec![2]));
}

#[test]
fn what_stays_refused_gets_one_message_and_costs_no_other_board() {
    for (bad, cause) in [
        ("3 3\n100\n120\n003\n", "digits"),
        ("3x2\n...\n..a\n\n", "width and height"),
        ("3 x ..a\n", "stands alone"),
        ("0 2\n...\n...\n", "from 1 to 128"),
    ] {
        let (found, _) = read("boards", &format!("3 1\na..\n{bad}3\n1\n..a\n"));
        let is_named = matches!(&found[..], [_, Err(error), _] if error.contains(cause));
        assert!(is_named && found[2] == Ok(board("..a")), "{found:?}");
    }
    for (text, cause) in
        [("PK\x03\x04\n..a\n\n..a\n", "archive"), ("[{\"rows\":\n[\"a\"]},\n", "no end")]
    {
        let errors: Vec<_> = read("boards", text).0.into_iter().filter_map(Result::err).collect();
        assert!(errors.len() == 1 && errors[0].contains(cause), "{errors:?}");
    }
}
