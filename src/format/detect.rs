//! Tells the format from the first lines, reading no further than the first board needs anyway.

use super::board_format::BoardFormat;
use super::line::{is_markup, is_row_list};
use super::lines::{Line, LineReader};
use super::text::{could_be_row, is_dotted, is_integer, words};

const MAX_LINES: usize = 300;
const MAX_BYTES: usize = 1 << 16;

pub fn detect(lines: &mut LineReader) -> BoardFormat {
    let mut seen: Vec<Line> = Vec::new();
    let (mut rows, mut dotted, mut numbers, mut bytes) = (false, false, 0, 0);
    let mut found = None;
    while found.is_none() && seen.len() < MAX_LINES && bytes < MAX_BYTES {
        let next =
            if seen.last().is_none_or(Line::is_blank) { lines.next_filled() } else { lines.next() };
        let Some(line) = next else { break };
        let text = line.text.as_str();
        let leading = words(text).take(2).take_while(|word| is_integer(word)).count();
        numbers = if leading > 0 { numbers + leading } else { 0 };
        // After something that is clearly a row, only a whole header outweighs it: a stray comma
        // or digit in a grid is a fault in that grid.
        found = match () {
            _ if line.overlong && seen.is_empty() => Some(overlong_format(text)),
            _ if numbers >= 2 => Some(BoardFormat::Judge),
            _ if dotted => line.is_blank().then_some(BoardFormat::Grid),
            _ if numbers == 1 && words(text).count() == 1 => Some(BoardFormat::Judge),
            _ if text.starts_with('{') => Some(BoardFormat::Jsonl),
            _ if is_markup(text) || text.contains("board=") || is_row_list(text) => {
                Some(BoardFormat::Line)
            }
            _ => None,
        };
        rows |= could_be_row(text);
        dotted |= is_dotted(text) && !text.contains(',');
        bytes += text.len();
        seen.push(line);
    }
    let listed = seen.first().is_some_and(|line| line.text.starts_with('['));
    seen.into_iter().rev().for_each(|line| lines.unread(line));
    found.unwrap_or(match () {
        _ if listed => BoardFormat::Jsonl,
        _ if rows || dotted => BoardFormat::Grid,
        _ => BoardFormat::Judge,
    })
}

/// An overlong first line is refused at once, so its start has to decide.
fn overlong_format(start: &str) -> BoardFormat {
    match () {
        _ if start.starts_with(['{', '[']) => BoardFormat::Jsonl,
        _ if is_markup(start) || start.contains(',') => BoardFormat::Line,
        _ => BoardFormat::Judge,
    }
}
