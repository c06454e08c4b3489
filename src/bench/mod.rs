//! Times solvers on corpora, and judges all that they claim.
//!
//! ```
//! use pusherboy::Options;
//! use pusherboy::bench::{Bench, Report};
//!
//! let options = Options::new();
//! let mut report = Report::new(&options);
//! let boards = pusherboy::parse("3 1 ..a  3 1 .a.")?;
//! report.rows.push(Bench::new(options).runs(2).measure("tiny", &boards)?);
//! assert_eq!((report.rows[0].solved, report.rows[0].unsolvable), (1, 1));
//! println!("{report}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Comparison`] runs several solvers in turns, on a [`Corpus`] of any length.

mod comparison;
mod competitor;
mod corpus;
mod csv;
mod marks;
mod measurement;
mod referee;
mod report;
mod row;
mod runner;
mod scorecard;
mod table;
mod usage;

use std::io;

pub use comparison::{Comparison, Standing};
pub use competitor::Competitor;
pub use corpus::Corpus;
pub use csv::BoardCsv;
pub use report::{Limits, Report};
pub use row::{BoardResult, Incident, Row, Score, Timing};

use crate::external::ExternalSolver;
use crate::format::Record;
use crate::puzzle::Board;
use crate::search::Options;

/// How a corpus is timed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Bench {
    options: Options,
    runs: usize,
    each_board: bool,
}

impl Bench {
    /// Three runs under `options`.
    pub fn new(options: Options) -> Self {
        Self { options, runs: 3, each_board: false }
    }

    /// How often each corpus is solved; at least once.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs: runs.max(1), ..self }
    }

    /// Gives each board a process of its own, as a timeout does, so that each has a time.
    pub fn each_board(self, each_board: bool) -> Self {
        Self { each_board, ..self }
    }

    /// Times this library on boards that are in memory.
    pub fn measure(&self, corpus: &str, boards: &[Board]) -> io::Result<Row> {
        let own = Competitor::own("pusher", self.options.strategy, self.options.threads);
        self.measure_one(corpus, boards, own)
    }

    /// Times another solver as a whole process, and judges its claims.
    ///
    /// One process gets the whole corpus. If it cannot take that, or there is a timeout, each board
    /// gets a process of its own, whose start-up is part of its time.
    pub fn measure_external(
        &self,
        corpus: &str,
        boards: &[Board],
        solver: &ExternalSolver,
    ) -> io::Result<Row> {
        self.measure_one(corpus, boards, Competitor::external(&solver.command, solver.clone()))
    }

    /// Prepares to time `competitors` on `corpus`.
    pub fn compare<'a>(
        &'a self,
        corpus: &'a Corpus,
        competitors: impl IntoIterator<Item = &'a Competitor>,
    ) -> Comparison<'a> {
        Comparison::new(&self.options, self.runs, self.each_board, corpus, competitors)
    }

    fn measure_one(&self, name: &str, boards: &[Board], competitor: Competitor) -> io::Result<Row> {
        let records = (0..).zip(boards).map(|(index, board)| Record::new(index, board.clone()));
        let corpus = Corpus::new(name, records)?;
        let mut comparison = self.compare(&corpus, [&competitor]);
        comparison.run(|_| Ok(()))?;
        Ok(comparison.standings().remove(0).row)
    }
}
