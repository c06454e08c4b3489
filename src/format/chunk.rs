//! A run of boards on its way to whoever parses them.
#![allow(dead_code, reason = "the pipeline is moving to chunks")]

use super::record::Record;

pub struct Chunk(Vec<Record>);

impl Chunk {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The index of one of its boards.
    pub fn index(&self, at: usize) -> u64 {
        self.0[at].index
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let cells =
            |record: &Record| record.board.as_ref().map_or(256, |board| board.piles().len());
        self.0.iter().map(|record| size_of::<Record>() + cells(record)).sum()
    }

    /// Keeps the first `at` boards, and gives the rest.
    pub fn split_off(&mut self, at: usize) -> Self {
        Self(self.0.split_off(at))
    }
}

impl From<Vec<Record>> for Chunk {
    fn from(records: Vec<Record>) -> Self {
        Self(records)
    }
}

impl IntoIterator for Chunk {
    type Item = Record;
    type IntoIter = std::vec::IntoIter<Record>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
