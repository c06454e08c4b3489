//! The contest's format: width, height and rows, with any white space between.

use super::error::InputError;
use super::rectangle::{Clean, Rectangle};
use super::text::{could_be_row, excerpt, is_integer, is_size};
use super::tidy::Tidy;
use crate::puzzle::{Board, BoardError};

/// The board at the start of `text`, if a line feed or a space follows each of its words.
#[inline]
pub fn clean(text: &[u8]) -> Option<Clean<'static>> {
    let (width, rest, first_break) = clean_side(text)?;
    let (height, rows, second_break) = clean_side(rest)?;
    let start = text.len() - rows.len();
    let rectangle = Rectangle::new(width, height, 1)?;
    let is_lines = rectangle.has_gaps(rows, b"\n");
    let is_ended = *rows.get(rectangle.length())? == b'\n';
    let lines = first_break + second_break + if is_lines { height as u64 } else { 1 };
    let length = start + rectangle.length() + 1;
    let is_clean = is_ended && (is_lines || rectangle.has_gaps(rows, b" "));
    is_clean.then_some(Clean { id: None, rectangle, start, length, lines })
}

/// A width or a height, what follows it, and the line feeds between the two.
#[inline(always)]
fn clean_side(text: &[u8]) -> Option<(usize, &[u8], u64)> {
    let digits = text.iter().take(3).take_while(|byte| byte.is_ascii_digit()).count();
    let side = text[..digits].iter().fold(0, |side, digit| 10 * side + usize::from(digit - b'0'));
    let (&gap, rest) = text[digits..].split_first()?;
    (matches!(gap, b'\n' | b' ') && text[0] != b'0').then_some((side, rest, (gap == b'\n').into()))
}

/// Reads a board. `None` at the zeros with which contests often end their input.
pub fn read(tidy: &mut Tidy) -> Option<Result<Board, InputError>> {
    let first = tidy.word();
    let scanner = tidy.scanner;
    let mut ahead = tidy.ahead();
    let (mut numbers, mut are_zeros) = (0, true);
    while numbers < 4 && is_integer(ahead.word()) {
        numbers += 1;
        are_zeros &= ahead.take_word() == "0";
    }
    let is_over = numbers < 4 && ahead.word().is_empty();
    if is_over && are_zeros {
        tidy.scanner = ahead.scanner;
        return None;
    }
    let cause = match numbers {
        _ if is_over || numbers == 4 => {
            "expected a width, a height and then rows, which have '.' and letters for cells, not digits"
                .into()
        }
        2 => return Some(read_sized(tidy)),
        0 => {
            let (found, is_after_board) = (scanner.head(), tidy.width > 0);
            let hint = match is_after_board && could_be_row(found) {
                true => " (has the board above more rows than its height says?)",
                false => "",
            };
            format!("expected a board's width and height, found {}{hint}", excerpt(found))
        }
        _ => format!(
            "{} stands alone, but a board begins with two numbers: width and height",
            excerpt(first)
        ),
    };
    tidy.take_word();
    Some(Err(scanner.error(cause)))
}

fn read_sized(tidy: &mut Tidy) -> Result<Board, InputError> {
    let first = tidy.scanner;
    let width = side(tidy, "width");
    let height = side(tidy, "height");
    let (width, height, mut piles) = (width?, height?, Vec::new());
    tidy.width = width;
    let mut last = tidy.scanner;
    for row in 0..height {
        if tidy.word().is_empty() || is_size(tidy.word()) {
            return Err(last.error(format!("the board ends after {row} of its {height} rows")));
        }
        last = tidy.scanner;
        Board::read_row(&tidy.take_cells(), width, &mut piles).map_err(|error| {
            let is_swapped =
                row == 0 && error == BoardError::RowLength { expected: width, found: height };
            let hint =
                if is_swapped { " (the width comes first: are the two swapped?)" } else { "" };
            last.error(format_args!("{error}{hint}"))
        })?;
    }
    Board::new(width, height, piles).map_err(|error| first.error(error))
}

fn side(tidy: &mut Tidy, name: &str) -> Result<usize, InputError> {
    let word = tidy.take_word();
    let side = word.parse().ok().filter(|side| (1..=Board::MAX_SIDE).contains(side));
    let cause = || format!("the {name} must be from 1 to 128, not {}", excerpt(word));
    side.ok_or_else(|| tidy.scanner.error(cause()))
}
