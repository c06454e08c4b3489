//! Boards on their way from the input to a batch.

use crate::input::{Batch, Chunk, Notes};
use crate::puzzle::Board;
use crate::stored::hashes;

pub enum Incoming<'a> {
    Text(Box<Chunk>),
    /// Text that a resumed run has read ahead.
    Parsed(Box<Parsed>),
    Records(Batch),
    Boards(&'a [Board]),
}

pub struct Parsed {
    pub batch: Batch,
    /// If it came from text, and so has no indices yet.
    pub notes: Option<Notes>,
    /// If it came from text, and the run has a log.
    pub hashes: Vec<u64>,
}

impl Incoming<'_> {
    /// Text is parsed into the memory of a `spare` batch, and hashed if the run `has_log`.
    pub fn parse(self, spare: &mut Batch, has_log: bool) -> Parsed {
        let batch = match self {
            Self::Text(chunk) => {
                let mut batch = std::mem::take(spare);
                let notes = Some(chunk.parse(&mut batch));
                let hashes = if has_log { hashes(&batch) } else { Vec::new() };
                return Parsed { batch, notes, hashes };
            }
            Self::Parsed(parsed) => return *parsed,
            Self::Records(records) => records,
            Self::Boards(boards) => Batch::of_boards(boards),
        };
        Parsed { batch, notes: None, hashes: Vec::new() }
    }
}
