//! The results of some boards in a row, as they travel from a worker to the output.
//!
//! A *place* counts the boards of one run from 0. With shards, it differs from the index.

use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::tally::Tally;
use crate::input::{InputError, Record};
use crate::search::Outcome;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ResultBatch {
    /// The place of the first board.
    pub start: u64,
    pub tally: Tally,
    /// The results that are kept from an earlier run.
    pub resumed: u64,
    /// Why the last board could not be read. Such a board ends its result batch, as it may end the run.
    pub error: Option<InputError>,
    /// The places of the boards that are unknown only because the run's time was up.
    pub cut_off: Vec<u64>,
    /// Whether it changes what an earlier run has stored.
    pub is_revision: bool,
    /// The bytes of the result file that already hold results for these boards.
    pub replaces: Option<Range<u64>>,
    /// The results as rows, or else as outcomes.
    #[serde(serialize_with = "as_string", deserialize_with = "from_string")]
    pub output: Vec<u8>,
    pub outcomes: Vec<(Option<Record>, Option<Outcome>)>,
}

impl ResultBatch {
    pub fn at(start: u64) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn places(&self) -> Range<u64> {
        self.start..self.start + self.tally.total()
    }
}

fn as_string<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&String::from_utf8_lossy(bytes))
}

fn from_string<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
    String::deserialize(from).map(String::into_bytes)
}
