//! Takes a text apart in steps, each of which reads one board or passes something untidy.
//!
//! Between two steps its whole state is one small value, so parsing can go on in another thread.

use std::cell::Cell;
use std::sync::Arc;

use super::batch::Batch;
use super::board_format::BoardFormat;
use super::decode::binary_kind;
use super::detect::{Hints, detect, find_table};
use super::error::InputError;
use super::line::{self, Page};
use super::numbering::Notes;
use super::rectangle::Clean;
use super::scanner::Scanner;
use super::sheet::Sheet;
use super::table::BoardTable;
use super::text::is_cell;
use super::tidy::Tidy;
use super::{grid, jsonl, judge};
use crate::puzzle::Board;

#[derive(Clone, Default)]
pub struct Parser {
    pub hints: Hints,
    /// The lines that have been passed.
    pub lines: u64,
    /// Set once the file has proved not to be text.
    pub is_over: bool,
    is_inside_line: bool,
    format: Option<BoardFormat>,
    sheet: Option<Sheet>,
    /// If the file is a table, it has no `format`.
    table: Option<Arc<BoardTable>>,
    /// Of the last board.
    width: usize,
    has_boards: bool,
    /// After an error, all up to the start of the next board belongs to the bad one.
    is_recovering: bool,
    /// In `line` input.
    page: Option<Page>,
    follows_first_column: bool,
    /// The line on which a JSON list began that has not ended.
    open_list: Option<u64>,
}

impl Parser {
    pub fn new(hints: Hints) -> Self {
        Self { hints, ..Self::default() }
    }

    /// Takes the steps that begin in the first `length` bytes of `text`. The rest is only looked at.
    pub fn parse(&mut self, text: &str, length: usize, batch: &mut Batch, notes: &mut Notes) {
        let mut at = 0;
        while at < length && !self.is_over {
            at += self.take_step(&text[at..], batch, notes).0;
        }
    }

    /// Takes the steps that no further text could change, and gives the bytes that they pass.
    pub fn pass_settled(&mut self, text: &str, scratch: &mut Batch) -> usize {
        let mut at = 0;
        while at < text.len() && !self.is_over {
            let mut next = self.clone();
            match next.take_step(&text[at..], scratch, &mut Notes::default()) {
                (passed, false) => (*self, at) = (next, at + passed),
                _ => break,
            }
        }
        at
    }

    /// Gives the bytes that the step passes, and whether it has met the end of the `text`.
    #[inline]
    fn take_step(&mut self, text: &str, batch: &mut Batch, notes: &mut Notes) -> (usize, bool) {
        if let Some(passed) = self.read_clean(text, batch) {
            return (passed, false);
        }
        let line = self.lines + 1;
        let is_line_start = !self.is_inside_line;
        let has_run_out = &Cell::new(false);
        let scanner = Scanner { rest: text, line, is_line_start, has_run_out };
        let mut tidy = Tidy { scanner, sheet: self.sheet, width: self.width, warnings: Vec::new() };
        self.read_untidy(&mut tidy, batch, notes);
        let Tidy { scanner, sheet, width, warnings } = tidy;
        self.lines = scanner.line - 1;
        self.is_inside_line = !scanner.is_line_start;
        (self.sheet, self.width) = (sheet, width);
        notes.warnings.extend(warnings);
        (text.len() - scanner.rest.len(), has_run_out.get())
    }

    /// Whether parsing can begin at the start of `text` without all that is before the `line` above.
    /// It can at a clean board, which is read in the same way after a good board and a bad one.
    pub fn can_begin_at(&self, line: &[u8], text: &[u8], scratch: &mut Batch) -> bool {
        let is_ordinary = self.has_boards && self.open_list.is_none();
        let ends_with_cell = line.last().is_some_and(|&byte| is_cell(byte.into()));
        let is_plain = |&byte: &u8| is_cell(byte.into()) || byte.is_ascii_digit() || byte == b' ';
        let follows_board = match self.format.filter(|_| is_ordinary) {
            Some(BoardFormat::Judge) => ends_with_cell && line.iter().all(is_plain),
            Some(BoardFormat::Grid) => line.is_empty(),
            Some(BoardFormat::Line) => true,
            Some(BoardFormat::Jsonl) => {
                return line.starts_with(b"{") && line.ends_with(b"}") && text.starts_with(b"{");
            }
            None => false,
        };
        follows_board
            && str::from_utf8(text).is_ok_and(|it| self.after(0).read_clean(it, scratch).is_some())
    }

    /// The parser at a place where it [can begin](Self::can_begin_at), so many `lines` further on.
    pub fn after(&self, lines: u64) -> Self {
        Self {
            lines: self.lines + lines,
            is_inside_line: false,
            is_recovering: false,
            ..self.clone()
        }
    }

    /// The parser after so many `lines` that were refused unread.
    pub fn after_refusing(&self, lines: u64) -> Self {
        Self { is_recovering: true, open_list: None, ..self.after(lines) }
    }

    /// The fast path: reads a board that is written as we write it. Gives its bytes.
    #[inline]
    fn read_clean(&mut self, text: &str, batch: &mut Batch) -> Option<usize> {
        let Clean { id, rectangle, start, length, lines } = match self.format? {
            _ if self.is_recovering || self.sheet.is_some() || self.page.is_some() => None,
            BoardFormat::Judge => judge::clean(text.as_bytes()),
            BoardFormat::Grid => grid::clean(text.as_bytes()),
            BoardFormat::Line => line::clean(text.as_bytes()),
            BoardFormat::Jsonl => jsonl::clean(text),
        }?;
        rectangle.read(&text.as_bytes()[start..], &mut batch.boards).then(|| {
            batch.label(0, self.lines + 1);
            batch.name(id, None);
            (self.lines, self.is_inside_line) = (self.lines + lines, false);
            self.width = rectangle.width;
            self.has_boards = true;
            self.follows_first_column = false;
            length
        })
    }

    fn read_untidy(&mut self, tidy: &mut Tidy, batch: &mut Batch, notes: &mut Notes) {
        let start = tidy.scanner;
        if let Some(table) = &self.table {
            if !tidy.skip_comment() {
                table.read(&mut tidy.scanner, batch);
            }
            return;
        }
        let Some(format) = self.format else {
            if let Some(kind) = binary_kind(start.head()) {
                self.add(1, Err(InputError::new(1, format_args!("this is {kind}"))), batch);
                self.is_over = true;
            } else if !tidy.skip_comment() {
                self.table = find_table(tidy, self.hints).map(Arc::new);
                self.format = self.table.is_none().then(|| detect(tidy, self.hints));
            }
            return;
        };
        if tidy.skip_comment() {
            return;
        } else if self.is_recovering {
            self.is_recovering = self.skip_bad(format, tidy);
            return;
        } else if tidy.skip_blank() || self.skip_heading(format, tidy, notes) {
            return;
        }
        let board = match format {
            BoardFormat::Judge => judge::read(tidy),
            BoardFormat::Grid => Some(grid::read(tidy)),
            BoardFormat::Line => self.read_line(tidy, batch),
            BoardFormat::Jsonl => self.read_json(&mut tidy.scanner, batch).err().map(Err),
        };
        if let Some(board) = board {
            // In a grid with too many blocks, the blank line at its end has been passed too.
            let has_ended = matches!(&board, Err(error) if error.line + 1 < tidy.scanner.line);
            self.is_recovering = board.is_err() && !(format == BoardFormat::Grid && has_ended);
            self.add(start.line, board, batch);
        }
    }

    /// Passes a count, a label or a title, in the formats and places that may have one.
    fn skip_heading(&self, format: BoardFormat, tidy: &mut Tidy, notes: &mut Notes) -> bool {
        let line = tidy.scanner.line;
        let may_count = format == BoardFormat::Judge && !self.has_boards;
        if may_count && let Some(count) = tidy.take_count() {
            notes.count = Some((line, count.into()));
            return true;
        }
        match format {
            BoardFormat::Judge if tidy.skip_label() => true,
            BoardFormat::Line if self.has_boards || self.page.is_some() => false,
            BoardFormat::Jsonl => false,
            _ => tidy.skip_title(format, self.hints.chosen.is_some()),
        }
    }

    /// Passes some of a bad board. Gives `false` once there is no more of it.
    fn skip_bad(&self, format: BoardFormat, tidy: &mut Tidy) -> bool {
        match format {
            BoardFormat::Judge => {
                tidy.skip_blank()
                    || tidy.skip_label()
                    || (!tidy.is_at_size() && !tidy.take_word().is_empty())
            }
            BoardFormat::Grid => tidy.take_row().is_some_and(|row| !row.is_blank()),
            BoardFormat::Line => false,
            BoardFormat::Jsonl => {
                let scanner = &mut tidy.scanner;
                let may_begin = scanner.is_line_start || self.open_list.is_some();
                let begins = may_begin && scanner.rest.starts_with('{');
                if !begins {
                    scanner.advance(usize::from(scanner.rest.starts_with('{')));
                    let bytes = scanner.until(|c| c == '{' || c == '\n').len();
                    scanner.advance(bytes + usize::from(scanner.rest[bytes..].starts_with('\n')));
                }
                !begins
            }
        }
    }

    fn read_line(
        &mut self,
        tidy: &mut Tidy,
        batch: &mut Batch,
    ) -> Option<Result<Board, InputError>> {
        let (number, text) = (tidy.scanner.line, tidy.scanner.take_line()?);
        let error = |cause| InputError::new(number, cause);
        if self.page.is_some() || (!self.has_boards && line::is_markup(text)) {
            let levels = self.page.get_or_insert_with(|| Page::new(number)).levels(text);
            levels.into_iter().for_each(|level| self.add(number, level.map_err(error), batch));
            return None;
        }
        let board = line::read(text, self.hints.chosen.is_some()).map_err(error);
        let is_column = board.as_ref().is_ok_and(|board| board.width() == 1)
            && !text.contains("board=")
            && self.hints.chosen.is_none();
        if is_column && self.follows_first_column {
            let cause = "each line is read as a board of one column; for a sheet, with a cell \
                         between commas, give --input-format grid";
            tidy.warn(number, cause);
        }
        self.follows_first_column = is_column && !self.has_boards;
        Some(board)
    }

    fn read_json(&mut self, scanner: &mut Scanner, batch: &mut Batch) -> Result<(), InputError> {
        match scanner.rest.as_bytes()[0] {
            // Only the first list is watched for its end, so that later text can be cut anywhere.
            b'[' if self.open_list.is_none() => {
                self.open_list = Some(scanner.line).filter(|_| !self.has_boards);
            }
            b']' => self.open_list = None,
            b',' => {}
            _ => return jsonl::read(scanner, batch).map(|()| self.has_boards = true),
        }
        scanner.advance(1);
        Ok(())
    }

    fn add(&mut self, line: u64, board: Result<Board, InputError>, batch: &mut Batch) {
        batch.add(line, board);
        self.has_boards = true;
    }

    /// What is wrong if the file ends here.
    pub fn unfinished(&self) -> Option<InputError> {
        let page = self.page.as_ref().filter(|_| !self.has_boards).map(|page| page.first_line);
        let list = self.open_list.filter(|_| !self.is_recovering);
        let no_level = |line| InputError::new(line, "the page holds no level (x=, y= and board=)");
        let no_end = |line| {
            InputError::new(line, "the list that begins here has no end: is the file cut short?")
        };
        page.map(no_level).or(list.map(no_end))
    }
}
