//! One board a line: rows between commas, the game's query string, or a page that holds one.

use std::borrow::Cow;
use std::collections::VecDeque;

use html_escape::decode_html_entities;

use super::error::LineError;
use super::lines::LineReader;
use super::raw_lines::Line;
use super::record::Parsed;
use super::text::{could_be_row, excerpt, is_blank, is_cell, is_dotted, might_be_row};
use crate::puzzle::Board;

#[derive(Default)]
pub struct LineParser {
    /// The user chose this format, so a line without commas cannot be part of a grid.
    chosen: bool,
    lines_read: u64,
    boards_read: u64,
    /// The lines so far that could also be the rows of a sheet.
    columns_read: u64,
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
    text.strip_prefix('<').is_some_and(|rest| rest.contains(['>', ' ', '!']) && !is_row_list(rest))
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
                Err(error) => return Some((error.line, Err(error.cause))),
            };
            if self.page.is_some() || (self.boards_read == 0 && is_markup(text)) {
                let new_page = || Page { first_line: line.number, ..Page::default() };
                self.page.get_or_insert_with(new_page).scan(&line);
            } else if text.contains("board=") {
                return Some((line.number, read_query(&decode_html_entities(unquote(text)))));
            } else if !self.skips_as_title(text, lines) {
                let board = self.read_list(unquote(text));
                let is_column =
                    !self.chosen && board.as_ref().is_ok_and(|board| board.width() == 1);
                self.columns_read += u64::from(is_column);
                if is_column && self.columns_read == 2 && self.boards_read == 1 {
                    let cause = "each line is read as a board of one column; for a sheet, with a cell \
                                 between commas, give --input-format grid";
                    lines.warn(line.number, cause);
                }
                return Some((line.number, board));
            } else if might_be_row(text) || text.contains('=') {
                lines.warn_of_skipping(&line, "a title");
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
        let text = decode_html_entities(&line.text);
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

fn read_rows(list: &str) -> Result<Board, String> {
    let rows =
        list.strip_suffix(',').unwrap_or(list).split(',').map(|row| row.trim_matches(is_blank));
    Board::from_rows(&rows.collect::<Vec<_>>()).map_err(|error| error.to_string())
}
