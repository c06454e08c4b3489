//! The results of some boards in a row, as they travel from a worker to the output.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::tally::Tally;
use crate::format::Record;
use crate::search::Status;

/// What a run makes of its results: text, or the results themselves. It may have to wait on disk.
pub trait Output: Default + Send + Serialize + DeserializeOwned + 'static {}

impl<T: Default + Send + Serialize + DeserializeOwned + 'static> Output for T {}

/// A *place* counts the boards of one run from 0. With shards, it differs from the index.
#[derive(Default, Serialize, Deserialize)]
pub struct Piece<O> {
    /// The place of the first board.
    pub start: u64,
    pub tally: Tally,
    /// Whether an earlier run found these results.
    #[serde(skip)]
    pub is_resumed: bool,
    /// The last board, if it could not be read. Such a board ends its piece, as it may end the run.
    pub invalid: Option<Record>,
    pub output: O,
}

impl<O: Default> Piece<O> {
    pub fn at(start: u64) -> Self {
        Self { start, ..Self::default() }
    }

    /// The place after the last board.
    pub fn end(&self) -> u64 {
        self.start + self.tally.total()
    }

    pub fn count(&mut self, record: &Record, status: Status) {
        self.tally.add(status);
        if record.board.is_err() {
            self.invalid = Some(record.clone());
        }
    }

    /// Gives the results so far, if there are any, and goes on after them.
    pub fn cut(&mut self) -> Option<Self> {
        (self.tally.total() > 0).then(|| std::mem::replace(self, Self::at(self.end())))
    }
}

/// Results as they will be written.
#[derive(Default, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Text(#[serde(serialize_with = "as_string")] pub Vec<u8>);

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

fn as_string<S: serde::Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&String::from_utf8_lossy(bytes))
}
