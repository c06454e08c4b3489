//! When a failed pass is followed by *repairs*: narrow passes that start from its best game.

use super::hindsight::Hindsight;
use crate::position::Word;
use crate::search::solver::Task;

/// With more blocks for each line, a game's moves depend too much on their order to be reused.
const SPARSE_UP_TO: usize = 3;

const SERIES: Series = Series { count: 8, narrowing: 48, least_width: 16 };
const FINE_SERIES: Series = Series { count: 2, narrowing: 1, least_width: 1 };

/// The repairs of one pass.
struct Series {
    count: usize,
    /// How many times narrower they are than the pass.
    narrowing: usize,
    /// Narrower ones are not worth their set-up.
    least_width: usize,
}

pub struct Repairs {
    series: Series,
    width: usize,
    due: usize,
    hindsight: Option<Hindsight>,
}

impl Repairs {
    pub fn new<W: Word>(task: &Task<W>) -> Self {
        let sparse = task.root.blocks() <= SPARSE_UP_TO * task.root.lines();
        let series = if task.fine_grained { FINE_SERIES } else { SERIES };
        let series = Series { count: if sparse { series.count } else { 0 }, ..series };
        Self { series, width: 0, due: 0, hindsight: None }
    }

    /// The work of a pass's repairs, as a share of its own.
    pub fn share(&self) -> f64 {
        self.series.count as f64 / self.series.narrowing as f64
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn are_due(&self) -> bool {
        self.due > 0
    }

    /// Follows a fresh pass of `width`.
    pub fn begin(&mut self, width: usize, hindsight: impl FnOnce() -> Option<Hindsight>) {
        let Series { count, narrowing, least_width } = self.series;
        self.width = width / narrowing;
        self.hindsight = (count > 0 && self.width >= least_width).then(hindsight).flatten();
        self.due = if self.hindsight.is_some() { count } else { 0 };
    }

    /// What the next repair starts from, if there is to be one.
    pub fn take(&mut self, even_if_not_due: bool) -> Option<Hindsight> {
        let wanted = self.are_due() || even_if_not_due;
        self.due = self.due.saturating_sub(1);
        self.hindsight.take().filter(|_| wanted)
    }

    /// Takes back the hindsight after a repair that failed.
    pub fn resume(&mut self, hindsight: Hindsight) {
        self.hindsight = Some(hindsight);
    }
}
