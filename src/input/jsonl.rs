//! JSON objects: one a line, or spread over lines, alone or in a list.

use serde_json::value::RawValue;

use super::batch::Batch;
use super::error::InputError;
use super::json;
use super::rectangle::{Clean, Rectangle};
use super::scanner::Scanner;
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
    let length = json::read_object(start.rest, |name, value| match name {
        "id" => is_doubled |= id.replace(value).is_some(),
        "rows" => is_doubled |= rows.replace(value).is_some(),
        _ => has_others = true,
    })?;
    let id = match id.map(RawValue::get).filter(|id| *id != "null") {
        _ if is_doubled => Err("\"id\" or \"rows\" is given twice"),
        Some(id) if !id.starts_with('"') && !is_integer(id) => {
            Err("\"id\" must be a string or a whole number")
        }
        id => Ok(id.map(json::text)),
    };
    let board = id.as_ref().map_err(|&cause| cause.into()).and_then(|_| read_rows(rows));
    batch.add(start.line, board.map_err(|cause| start.error(cause)));
    batch.name(id.ok().flatten().as_deref(), has_others.then(|| &start.rest[..length]));
    Ok(length)
}

fn read_rows(list: Option<&RawValue>) -> Result<Board, String> {
    let rows: Option<Vec<&RawValue>> = list.and_then(|list| serde_json::from_str(list.get()).ok());
    let rows = rows.filter(|rows| rows.iter().all(|row| row.get().starts_with('"')));
    let rows = rows
        .ok_or("\"rows\" must be a list of strings")?
        .into_iter()
        .map(|row| json::text(row.get()));
    Board::from_rows(&rows.collect::<Vec<_>>()).map_err(|error| error.to_string())
}
