//! JSON objects: one a line, or spread over lines, alone or in a list.

use serde_json::value::RawValue;

use super::batch::Batch;
use super::error::InputError;
use super::json;
use super::line;
use super::rectangle::{Clean, Rectangle};
use super::scanner::Scanner;
use super::table::NO_BOARD;
use super::text::is_integer;
use crate::puzzle::Board;

/// The end of a longer line is not looked for, since a whole list may stand on one.
const LONGEST_CLEAN: usize = 1 << 12;

/// The board on the first line of `text`, if that has only its rows, perhaps after an id that has no
/// escapes. As in Python's JSON, a space may follow each colon and comma.
#[inline]
pub fn clean(text: &str) -> Option<Clean<'_>> {
    let line = &text[..memchr::memchr(b'\n', &text.as_bytes()[..text.len().min(LONGEST_CLEAN)])?];
    let mut rest = line.strip_prefix('{')?.strip_suffix("\"]}")?;
    let mut id = None;
    if let Some(value) = after(rest, "\"id\":") {
        let (own, others) = value.strip_prefix('"')?.split_once('"')?;
        let is_plain =
            own.bytes().fold(true, |is_plain, byte| is_plain & (byte >= b' ') & (byte != b'\\'));
        (id, rest) = (Some(is_plain.then_some(own)?), after(others, ",")?);
    }
    let rows = after(rest, "\"rows\":")?.strip_prefix("[\"")?;
    let rectangle = Rectangle::of(rows.as_bytes(), b"\",\"")
        .or_else(|| Rectangle::of(rows.as_bytes(), b"\", \""))?;
    Some(Clean { id, rectangle, start: json::offset(rows, text), length: line.len() + 1, lines: 1 })
}

#[inline(always)]
fn after<'a>(text: &'a str, token: &str) -> Option<&'a str> {
    text.strip_prefix(token).map(|rest| rest.strip_prefix(' ').unwrap_or(rest))
}

/// Adds the board of the object at the `scanner`, or the reason why that object is no board. It fails,
/// and passes one character, if there is no object.
pub fn read(scanner: &mut Scanner, batch: &mut Batch) -> Result<(), InputError> {
    let start = *scanner;
    let is_comment = |line: &str| line.trim_start().starts_with('#');
    let length = read_object(start, batch).or_else(|error| {
        if !start.rest.lines().nth(error.line().saturating_sub(1)).is_some_and(is_comment) {
            return Err(error);
        }
        // Comments inside the object become spaces, so that every offset stays as it is.
        let blank =
            |line: &str| if is_comment(line) { " ".repeat(line.len()) } else { line.into() };
        let rest = start.rest.split('\n').map(blank).collect::<Vec<_>>().join("\n");
        read_object(Scanner { rest: &rest, ..start }, batch)
    });
    scanner
        .advance(*length.as_ref().unwrap_or(&start.rest.chars().next().map_or(0, char::len_utf8)));
    length.map(drop).map_err(|error| {
        // More of the text may mend an error at its very end, such as half a number, or one in the
        // indent of what turns out to be a comment.
        let line = start.rest.split_inclusive('\n').nth(error.line().saturating_sub(1));
        let end = line.map(|line| json::offset(line, start.rest) + error.column());
        let is_indent = line.is_some_and(|line| line.trim().is_empty() && !line.ends_with('\n'));
        let is_at_end =
            error.is_eof() || is_indent || end.is_none_or(|end| end >= start.rest.len());
        start.has_run_out.set(start.has_run_out.get() || is_at_end);
        start.error(json::cause(&error, start.head()))
    })
}

fn read_object(start: Scanner, batch: &mut Batch) -> serde_json::Result<usize> {
    let (mut id, mut rows, mut has_others, mut is_doubled) = (None, None, false, false);
    let mut is_result = false;
    let length = json::read_object(start.rest, |name, value| match name {
        "id" => is_doubled |= id.replace(value.get()).is_some(),
        "rows" => is_doubled |= rows.replace(value.get()).is_some(),
        _ => (has_others, is_result) = (true, is_result || name == "status"),
    })?;
    let [id, rows] = [id, rows].map(|value| value.filter(|value| *value != "null"));
    // In a table of results, pandas may have made `7.0` of the id "7", or `true` of "true".
    let is_id = |id: &str| {
        id.starts_with('"') || is_integer(id) || (is_result && !id.starts_with(['[', '{']))
    };
    let board = match rows {
        _ if is_doubled => Err("\"id\" or \"rows\" is given twice".into()),
        Some(rows) if rows.starts_with('{') => {
            Err("this is a table by columns: in pandas, save it with orient=\"records\"".into())
        }
        _ if !id.is_none_or(is_id) => Err("\"id\" must be a string or a whole number".into()),
        None if is_result => Err(NO_BOARD.into()),
        Some(rows) if rows.starts_with('"') => line::read_rows(&json::text(rows)),
        _ => read_list(rows),
    };
    let id = id.filter(|id| is_id(id) && !is_doubled).map(json::text);
    batch.add(start.line, board.map_err(|cause| start.error(cause)));
    batch.name(id.as_deref(), has_others.then(|| &start.rest[..length]));
    Ok(length)
}

fn read_list(list: Option<&str>) -> Result<Board, String> {
    let rows: Option<Vec<&RawValue>> = list.and_then(|list| serde_json::from_str(list).ok());
    let rows = rows.filter(|rows| rows.iter().all(|row| row.get().starts_with('"')));
    let rows = rows
        .ok_or("\"rows\" must be a list of strings")?
        .into_iter()
        .map(|row| json::text(row.get()));
    Board::from_rows(&rows.collect::<Vec<_>>()).map_err(|error| error.to_string())
}
