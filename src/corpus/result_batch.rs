//! The results of some boards in a row, as they travel from a worker to the output.
//!
//! A board's *ticket* counts from 0 the boards that a run works on. Results go out in that order.

use serde::{Deserialize, Serialize};

use crate::input::Record;
use crate::search::Outcome;
use crate::stored::Rows;

#[derive(Default, Serialize, Deserialize)]
pub struct ResultBatch {
    /// Of the first board.
    #[serde(skip)]
    pub ticket: u64,
    /// They have no text if the results are `outcomes`.
    #[serde(flatten)]
    pub rows: Rows,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<(Option<Record>, Option<Outcome>)>,
}

impl ResultBatch {
    pub fn at(ticket: u64) -> Self {
        Self { ticket, ..Self::default() }
    }

    pub fn boards(&self) -> u64 {
        self.rows.tally.total()
    }

    /// Whether the `next` results can be added to it.
    pub fn leads_to(&self, next: &Self) -> bool {
        self.ticket + self.boards() == next.ticket && self.rows.error.is_none()
    }

    pub fn append(&mut self, next: Self) {
        self.rows.append(&next.rows);
        self.outcomes.extend(next.outcomes);
    }
}
