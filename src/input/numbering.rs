//! What needs the batches of an input in order: their indices, and the warnings about each file.

use super::batch::Batch;
use super::error::{InputError, Warning, WarningHandler};
use super::text::excerpt;

/// A file that has more usually has the same one for every board.
const MOST_WARNINGS: usize = 20;

/// What the parser has found in a chunk beside its boards.
#[derive(Default)]
pub struct Notes {
    pub(super) warnings: Vec<InputError>,
    /// The number of boards that the file says it has, after its line.
    pub(super) count: Option<(u64, String)>,
    pub(super) ends_file: bool,
    /// The share of all the input that has been read with it, if that is known.
    pub(super) share_read: Option<f64>,
}

#[derive(Default)]
pub struct Numbering {
    on_warning: WarningHandler,
    /// The boards so far.
    pub boards: u64,
    share_read: Option<f64>,
    /// Of the file that is being read: the index of its first board, its count and its warnings.
    first: u64,
    count: Option<(u64, String)>,
    warnings: usize,
}

impl Numbering {
    pub fn new(on_warning: WarningHandler) -> Self {
        Self { on_warning, ..Self::default() }
    }

    /// How many boards there will be, at a guess from the share of the input that has been read.
    pub fn estimate(&self) -> Option<u64> {
        self.share_read
            .filter(|&share| share > 0.0)
            .map(|share| (self.boards as f64 / share) as u64)
    }

    /// Gives the boards of the next batch their indices, and passes on its warnings.
    pub fn number(&mut self, batch: &mut Batch, notes: Notes) {
        let Notes { mut warnings, count, ends_file, share_read } = notes;
        self.share_read = share_read;
        batch.number_from(self.boards);
        self.boards += batch.len() as u64;
        self.count = self.count.take().or(count);
        let boards = self.boards - self.first;
        if let Some((line, count)) = self.count.take_if(|_| ends_file)
            && count.parse() != Ok(boards)
        {
            let count = excerpt(&count);
            let cause = format!("{count} is read as the number of boards, but there are {boards}");
            warnings.push(InputError::new(line, cause));
        }
        for InputError { line, mut cause, .. } in
            warnings.into_iter().take(MOST_WARNINGS - self.warnings)
        {
            self.warnings += 1;
            if self.warnings == MOST_WARNINGS {
                cause += "; further warnings about this file are not shown";
            }
            let file = batch.file.as_deref().unwrap_or_default().into();
            self.on_warning.0(&Warning { file, line: Some(line), cause });
        }
        if ends_file {
            (self.first, self.warnings) = (self.boards, 0);
        }
    }
}
