//! One board a line: rows between commas, the game's query string, or a page that holds one.

use std::collections::VecDeque;

use super::error::LineError;
use super::lines::{Line, LineReader};
use super::record::Parsed;
use super::text::{could_be_row, excerpt, is_blank, is_cell, is_dotted};
use crate::puzzle::Board;

#[derive(Default)]
pub struct LineParser {
    /// The user chose this format, so a line without commas cannot be part of a grid.
    chosen: bool,
    lines_read: u64,
    boards_read: u64,
    page: Option<Page>,
}

#[derive(Default)]
struct Page {
    first_line: u64,
    /// A page names its level once for each kind of browser.
    last_query: String,
    queries: VecDeque<(u64, String)>,
}

/// Whether a line belongs to a web page. Without a value after it, the word could be part of a row.
pub fn is_markup(text: &str) -> bool {
    let sets_level = |(_, after): (&str, &str)| after.contains('=');
    text.starts_with('<')
        || text.to_ascii_lowercase().split_once("flashvars").is_some_and(sets_level)
}

/// Whether a line is rows between commas, perhaps with a slip in one, rather than a sentence.
pub fn is_row_list(text: &str) -> bool {
    let plain = text.chars().all(|c| is_cell(c) || c == ',');
    text.contains(',') && (plain || is_dotted(text.trim_start_matches(['"', '\''])))
}

impl LineParser {
    pub fn new(chosen: bool) -> Self {
        Self { chosen, ..Self::default() }
    }

    pub fn next(&mut self, lines: &mut LineReader) -> Option<Parsed> {
        let (line, board) = self.read(lines)?;
        self.boards_read += 1;
        Some(Parsed::new(line, board.map_err(|cause| LineError::new(line, cause))))
    }

    fn read(&mut self, lines: &mut LineReader) -> Option<(u64, Result<Board, String>)> {
        loop {
            if let Some((number, query)) =
                self.page.as_mut().and_then(|page| page.queries.pop_front())
            {
                return Some((number, read_query(&query)));
            }
            let Some(line) = lines.next_filled() else {
                let page = self.page.take().filter(|_| self.boards_read == 0)?;
                return Some((
                    page.first_line,
                    Err("the page holds no level (x=, y= and board=)".into()),
                ));
            };
            self.lines_read += 1;
            let text = match line.whole() {
                Ok(text) => text,
                Err(fault) => return Some((fault.line, Err(fault.cause))),
            };
            if self.page.is_some() || (self.boards_read == 0 && is_markup(text)) {
                let new_page = || Page { first_line: line.number, ..Page::default() };
                self.page.get_or_insert_with(new_page).scan(&line);
            } else if text.contains("board=") {
                return Some((line.number, read_query(&unescape(unquote(text)))));
            } else if !self.skips_as_title(text, lines) {
                return Some((line.number, self.read_list(unquote(text))));
            }
        }
    }

    fn skips_as_title(&self, text: &str, lines: &mut LineReader) -> bool {
        let is_board = is_row_list(text) || is_dotted(text) || (self.chosen && could_be_row(text));
        self.lines_read == 1
            && !is_board
            && lines.next_filled().map(|next| lines.unread(next)).is_some()
    }

    fn read_list(&self, text: &str) -> Result<Board, String> {
        if !self.chosen && could_be_row(text) {
            return Err(
                "a lone row could be part of a grid: write it as x=WIDTH&y=1&board=ROW".into()
            );
        }
        read_rows(text)
    }
}

impl Page {
    fn scan(&mut self, line: &Line) {
        if line.text.to_ascii_lowercase().contains("<html") {
            self.last_query.clear();
        }
        let text = unescape(&line.text);
        for piece in text.split(|c| matches!(c, '"' | '\'' | '<' | '>') || is_blank(c)) {
            let has = |name| parameters(piece).any(|(key, _)| key == name);
            if has("board") && (has("x") || has("y")) && piece != self.last_query {
                self.last_query = piece.into();
                self.queries.push_back((line.number, piece.into()));
            }
        }
    }
}

/// As a spreadsheet or a shell quotes a value with commas.
fn unquote(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

/// Undoes the escapes that pages and URLs give to the characters of a level.
fn unescape(text: &str) -> String {
    let escapes = [
        ("&amp;", "&"),
        ("&#38;", "&"),
        ("&quot;", "\""),
        ("%2C", ","),
        ("%2c", ","),
        ("%2E", "."),
        ("%2e", "."),
    ];
    escapes.iter().fold(text.into(), |text: String, (escape, plain)| text.replace(escape, plain))
}

fn parameters(query: &str) -> impl Iterator<Item = (&str, &str)> {
    // A question mark ends an address, but inside a board it is a fault to report.
    let address = query.split_once('?').filter(|(address, _)| !address.contains('='));
    let pairs =
        address.map_or(query, |(_, rest)| rest).split('&').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.trim_matches(is_blank), value.trim_matches(is_blank)))
}

fn read_query(query: &str) -> Result<Board, String> {
    let value = |name: &str| {
        let mut values = parameters(query).filter(|(key, _)| *key == name);
        match (values.next(), values.next()) {
            (_, Some(_)) => Err(format!("{name}= is given twice")),
            (first, None) => Ok(first.map(|(_, value)| value)),
        }
    };
    let board = read_rows(value("board")?.ok_or("the line has no board= parameter")?)?;
    for (name, side, what) in [("x", board.width(), "columns"), ("y", board.height(), "rows")] {
        if let Some(given) = value(name)?.filter(|given| given.parse() != Ok(side)) {
            return Err(format!(
                "{name}= says {}, but the board has {side} {what}",
                excerpt(given)
            ));
        }
    }
    Ok(board)
}

fn read_rows(list: &str) -> Result<Board, String> {
    let rows =
        list.strip_suffix(',').unwrap_or(list).split(',').map(|row| row.trim_matches(is_blank));
    Board::from_rows(&rows.collect::<Vec<_>>()).map_err(|error| error.to_string())
}
