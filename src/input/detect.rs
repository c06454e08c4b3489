//! Tells the format from the first lines, reading no further than the first board needs anyway.

use super::board_format::BoardFormat;
use super::line::{is_markup, is_row_list};
use super::sheet::Sheet;
use super::table::BoardTable;
use super::text::{could_be_row, is_blank, is_dotted, is_fence, is_integer, labelled_size, words};
use super::tidy::Tidy;

const MAX_LINES: usize = 300;

/// What is known of a file apart from its text.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub chosen: Option<BoardFormat>,
    /// Whether its name says that it is a sheet.
    pub is_sheet: bool,
    /// Whether its lines end with a carriage return, as a spreadsheet's do and ours do not.
    pub has_returns: bool,
}

/// Passes the header of a table of boards, if the first line that is not blank is one.
pub fn find_table(tidy: &mut Tidy, hints: Hints) -> Option<BoardTable> {
    let mut ahead = tidy.ahead();
    while ahead.skip_blank() || ahead.skip_comment() {}
    let line = ahead.scanner.head();
    if hints.chosen.is_some() || is_json(line) {
        return None;
    }
    let table = BoardTable::of(line)?;
    ahead.scanner.take_line();
    tidy.scanner = ahead.scanner;
    Some(table)
}

/// Gives the format, and tells `tidy` of the sheet if it is a grid from a spreadsheet.
pub fn detect(tidy: &mut Tidy, hints: Hints) -> BoardFormat {
    if let Some(format) = hints.chosen.filter(|&format| format != BoardFormat::Grid) {
        return format;
    }
    let (mut ahead, mut found) = (tidy.ahead(), None);
    let (mut has_rows, mut has_dots, mut numbers) = (false, false, 0);
    for _ in 0..MAX_LINES {
        while ahead.skip_comment() {}
        let text = Some(ahead.scanner.head()).filter(|text| !is_fence(text)).unwrap_or_default();
        let leading = words(text).take(2).take_while(|word| is_integer(word)).count();
        numbers = if leading > 0 { numbers + leading } else { 0 };
        // After something that is clearly a row, only a whole size outweighs it: a stray comma or
        // digit in a grid is an error in that grid.
        found = match () {
            _ if numbers >= 2 => Some(BoardFormat::Judge),
            _ if text.starts_with("Case") && labelled_size(text).is_some() => {
                Some(BoardFormat::Judge)
            }
            _ if has_dots => text.is_empty().then_some(BoardFormat::Grid),
            _ if numbers == 1 && words(text).count() == 1 => Some(BoardFormat::Judge),
            _ if is_json(text) => Some(BoardFormat::Jsonl),
            // Only a later row tells whether an empty one is part of a board.
            _ if text.chars().all(|c| matches!(c, ',' | ';')) => None,
            _ if find_sheet(tidy, ahead.ahead(), hints) => Some(BoardFormat::Grid),
            _ if is_markup(text) || text.contains("board=") || is_row_list(text) => {
                Some(BoardFormat::Line)
            }
            _ => None,
        };
        if found.is_some() || ahead.scanner.take_line().is_none() {
            break;
        }
        let row = text.split('#').next().unwrap_or_default();
        let begins_with_cell =
            words(row).next().is_some_and(|it| it.len() == 1 && could_be_row(it));
        has_rows |= could_be_row(text) || begins_with_cell;
        has_dots |= is_dotted(row) && !row.contains(',');
    }
    let otherwise = if has_rows || has_dots { BoardFormat::Grid } else { BoardFormat::Judge };
    hints.chosen.or(found).unwrap_or(otherwise)
}

/// A title may stand in brackets too.
fn is_json(text: &str) -> bool {
    let listed = text.strip_prefix('[').map(|rest| rest.trim_start_matches(is_blank));
    let begins_item = |rest: &str| rest.is_empty() || rest.starts_with(['{', '"', ']']);
    text.starts_with('{') || listed.is_some_and(begins_item)
}

/// Whether a sheet begins at the line `ahead`, and not something else that looks the same.
fn find_sheet(tidy: &mut Tidy, mut ahead: Tidy, hints: Hints) -> bool {
    let number = ahead.scanner.line;
    let line = ahead.scanner.take_line().unwrap_or_default();
    let Some(sheet) = Sheet::of(line) else { return false };
    let fields: Vec<_> = sheet.fields(line).collect();
    let is_sheet = match sheet.separator {
        // One cell and one tab may be a grid of one column, indented.
        '\t' => hints.is_sheet || fields.len() > 2 || !fields.contains(&""),
        // The `line` format writes a board of one column in the same way.
        ',' if hints.chosen.is_none() && !fields[..fields.len() - 1].contains(&"") => {
            let next = (hints.is_sheet || hints.has_returns).then(|| ahead.take_row()).flatten();
            let is_alike = next.is_some_and(|next| {
                Sheet::of(next.text).is_some() && sheet.fields(next.text).count() == fields.len()
            });
            if is_alike && !hints.is_sheet {
                let cause = "read as a sheet, with a cell between commas; for boards of one column, \
                             give --input-format line";
                tidy.warn(number, cause);
            }
            is_alike
        }
        _ => true,
    };
    tidy.sheet = is_sheet.then_some(sheet);
    is_sheet
}
