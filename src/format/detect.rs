//! Tells the format from the first lines, reading no further than the first board needs anyway.

use super::board_format::BoardFormat;
use super::line::{is_markup, is_row_list};
use super::lines::LineReader;
use super::raw_lines::Line;
use super::sheet::Sheet;
use super::text::{could_be_row, is_blank, is_dotted, is_integer, labelled_size, words};

const MAX_LINES: usize = 300;
const MAX_BYTES: usize = 1 << 16;

/// The format, unless one is `chosen`, and the sheet if it is a grid from a spreadsheet.
pub fn detect(lines: &mut LineReader, chosen: Option<BoardFormat>) -> (BoardFormat, Option<Sheet>) {
    if let Some(format) = chosen.filter(|&format| format != BoardFormat::Grid) {
        return (format, None);
    }
    let mut seen: Vec<Line> = Vec::new();
    let (mut rows, mut dotted, mut numbers, mut bytes) = (false, false, 0, 0);
    let (mut found, mut sheet) = (None, None);
    while found.is_none() && seen.len() < MAX_LINES && bytes < MAX_BYTES {
        let Some(line) = lines.next() else { break };
        // A line of tabs may be an empty row of a sheet.
        if line.is_blank() && line.with_tabs.is_none() && seen.last().is_none_or(Line::is_blank) {
            continue;
        }
        let text = line.text.as_str();
        let leading = words(text).take(2).take_while(|word| is_integer(word)).count();
        numbers = if leading > 0 { numbers + leading } else { 0 };
        let is_labelled = labelled_size(text).is_some_and(|(label, _)| label.starts_with("Case"));
        sheet = if dotted { None } else { sheet_of(&line, lines, chosen.is_some()) };
        // After something that is clearly a row, only a whole header outweighs it: a stray comma
        // or digit in a grid is an error in that grid.
        found = match () {
            _ if line.overlong && seen.is_empty() => Some(overlong_format(text)),
            _ if numbers >= 2 || is_labelled => Some(BoardFormat::Judge),
            _ if dotted => line.is_blank().then_some(BoardFormat::Grid),
            _ if numbers == 1 && words(text).count() == 1 => Some(BoardFormat::Judge),
            // Only a later row tells whether an empty one is part of a board.
            _ if text.chars().all(|c| matches!(c, ',' | ';')) => None,
            _ if sheet.is_some() => Some(BoardFormat::Grid),
            _ if is_json(text) => Some(BoardFormat::Jsonl),
            _ if is_markup(text) || text.contains("board=") || is_row_list(text) => {
                Some(BoardFormat::Line)
            }
            _ => None,
        };
        let row = text.split('#').next().unwrap_or_default();
        rows |= could_be_row(text)
            || words(row).next().is_some_and(|word| word.len() == 1 && could_be_row(word));
        dotted |= is_dotted(row) && !row.contains(',');
        bytes += text.len();
        seen.push(line);
    }
    seen.into_iter().rev().for_each(|line| lines.unread(line));
    let otherwise = if rows || dotted { BoardFormat::Grid } else { BoardFormat::Judge };
    (chosen.or(found).unwrap_or(otherwise), sheet)
}

/// A title may stand in brackets too.
fn is_json(text: &str) -> bool {
    let listed = text.strip_prefix('[').map(|rest| rest.trim_start_matches(is_blank));
    text.starts_with('{') || listed.is_some_and(|rest| rest.starts_with(['{', '"', ']']))
}

/// The sheet that begins with `line`, unless the line is something else that looks the same.
fn sheet_of(line: &Line, lines: &mut LineReader, is_grid: bool) -> Option<Sheet> {
    let sheet = Sheet::of(line).filter(|_| !line.is_blank())?;
    let name = lines.name.to_ascii_lowercase();
    let is_named = name.split('.').skip(1).any(|suffix| matches!(suffix, "csv" | "tsv"));
    let fields: Vec<_> = sheet.fields(line).collect();
    let is_sheet = match sheet.separator {
        // One cell and one tab may be a grid of one column, indented.
        '\t' => is_named || fields.len() > 2 || !fields.contains(&""),
        // The `line` format writes a board of one column in the same way, but never with CRLF.
        ',' if !is_grid && !fields[..fields.len() - 1].contains(&"") => {
            let next = (is_named || lines.raw.ended_with_return()).then(|| lines.next())??;
            let is_alike =
                Sheet::of(&next).is_some() && sheet.fields(&next).count() == fields.len();
            lines.unread(next);
            if is_alike && !is_named {
                let cause = "read as a sheet, with a cell between commas; for boards of one column, \
                             give --input-format line";
                lines.warn(line.number, cause);
            }
            is_alike
        }
        _ => true,
    };
    is_sheet.then_some(sheet)
}

/// An overlong first line is refused at once, so its start has to decide.
fn overlong_format(start: &str) -> BoardFormat {
    match () {
        _ if start.starts_with(['{', '[']) => BoardFormat::Jsonl,
        _ if is_markup(start) || start.contains(',') => BoardFormat::Line,
        _ => BoardFormat::Judge,
    }
}
