//! One board a line: rows between commas, the game's query string, or a page that holds one.

use std::borrow::Cow;

use html_escape::decode_html_entities;

use super::rectangle::{Clean, Rectangle};
use super::text::{could_be_row, excerpt, is_blank, is_cell, is_dotted};
use crate::puzzle::Board;

/// The board on the first line of `text`, if that is only rows and commas, and surely no sheet.
#[inline]
pub fn clean(text: &[u8]) -> Option<Clean<'static>> {
    let end = memchr::memchr(b'\n', text)?;
    let rectangle = Rectangle::of(&text[..end], b",").filter(|it| it.width > 1 && it.height > 1)?;
    Some(Clean { id: None, rectangle, start: 0, length: end + 1, lines: 1 })
}

/// Reads a line. Unless it `has_lone_rows`, a line without commas could be part of a grid.
pub fn read(line: &str, has_lone_rows: bool) -> Result<Board, String> {
    let line = unquote(line.trim_matches(is_blank));
    if line.contains("board=") {
        read_query(&decode_html_entities(line))
    } else if !has_lone_rows && could_be_row(line) {
        Err("a lone row could be part of a grid: write it as x=WIDTH&y=1&board=ROW".into())
    } else {
        read_rows(line)
    }
}

/// Whether a line belongs to a web page. Without a value after it, the word could be part of a row.
pub fn is_markup(text: &str) -> bool {
    let sets_level = |(_, after): (&str, &str)| after.contains('=');
    text.strip_prefix('<').is_some_and(|rest| rest.contains(['>', ' ', '!']) && !is_row_list(rest))
        || text.to_ascii_lowercase().split_once("flashvars").is_some_and(sets_level)
}

/// Whether a line is rows between commas, perhaps with a slip in one, rather than a sentence.
pub fn is_row_list(text: &str) -> bool {
    let plain = text.chars().all(|c| is_cell(c) || c == ',');
    text.contains(',') && (plain || is_dotted(text.trim_start_matches(['"', '\''])))
}

/// A saved page of the game.
#[derive(Clone)]
pub struct Page {
    pub first_line: u64,
    /// A page names its level once for each kind of browser.
    last_query: String,
}

impl Page {
    pub fn new(first_line: u64) -> Self {
        Self { first_line, last_query: String::new() }
    }

    /// Reads the levels that the next `line` of the page names.
    pub fn levels(&mut self, line: &str) -> Vec<Result<Board, String>> {
        if line.to_ascii_lowercase().contains("<html") {
            self.last_query.clear();
        }
        let (text, mut levels) = (decode_html_entities(line), Vec::new());
        for piece in text.split(|c| matches!(c, '"' | '\'' | '<' | '>') || is_blank(c)) {
            let has = |name| parameters(piece).any(|(key, _)| key == name);
            if has("board") && (has("x") || has("y")) && piece != self.last_query {
                self.last_query = piece.into();
                levels.push(read_query(piece));
            }
        }
        levels
    }
}

/// As a spreadsheet or a shell quotes a value with commas.
fn unquote(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

fn parameters(query: &str) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
    // A question mark ends an address, but inside a board it is an error to report.
    let address = query.split_once('?').filter(|(address, _)| !address.contains('='));
    form_urlencoded::parse(address.map_or(query, |(_, rest)| rest).as_bytes())
}

fn read_query(query: &str) -> Result<Board, String> {
    let value = |name: &str| {
        let mut values = parameters(query).filter(|(key, _)| key.trim_matches(is_blank) == name);
        match (values.next(), values.next()) {
            (_, Some(_)) => Err(format!("{name}= is given twice")),
            (first, None) => Ok(first.map(|(_, value)| value.trim_matches(is_blank).to_owned())),
        }
    };
    let board = read_rows(&value("board")?.ok_or("the line has no board= parameter")?)?;
    for (name, side, what) in [("x", board.width(), "columns"), ("y", board.height(), "rows")] {
        if let Some(given) = value(name)?.filter(|given| given.parse() != Ok(side)) {
            return Err(format!(
                "{name}= says {}, but the board has {side} {what}",
                excerpt(&given)
            ));
        }
    }
    Ok(board)
}

/// Rows between commas.
pub fn read_rows(list: &str) -> Result<Board, String> {
    let rows =
        list.strip_suffix(',').unwrap_or(list).split(',').map(|row| row.trim_matches(is_blank));
    Board::from_rows(&rows.collect::<Vec<_>>()).map_err(|error| error.to_string())
}
