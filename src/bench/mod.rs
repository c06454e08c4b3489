//! Times solvers on corpora.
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

mod report;
mod table;

use std::io;
use std::time::{Duration, Instant};

pub use report::{Report, Row};

use crate::corpus::Run;
use crate::external::{ExternalSolver, Reply};
use crate::format::Record;
use crate::puzzle::{Board, verify};
use crate::search::{Options, Status};
use report::Lap;

/// How a corpus is timed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Bench {
    options: Options,
    runs: usize,
}

impl Bench {
    /// Three runs under `options`.
    pub fn new(options: Options) -> Self {
        Self { options, runs: 3 }
    }

    /// How often each corpus is solved; at least once.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs: runs.max(1), ..self }
    }

    /// Times this library on boards that are in memory.
    pub fn measure(&self, corpus: &str, boards: &[Board]) -> io::Result<Row> {
        let laps = (0..self.runs).map(|_| self.own_lap(boards)).collect::<io::Result<_>>()?;
        Ok(Row::new(corpus, "pusher", Some(self.options.thread_count()), laps))
    }

    /// Times another solver as a whole process, and replays its answers.
    ///
    /// One process gets the whole corpus. If that does not give a result for every board, or there
    /// is a timeout, each board gets a process of its own, whose start-up is part of its time.
    pub fn measure_external(
        &self,
        corpus: &str,
        boards: &[Board],
        solver: &ExternalSolver,
    ) -> io::Result<Row> {
        let mut together = self.options.timeout.is_none();
        let mut laps = Vec::new();
        while laps.len() < self.runs {
            let group = if together { boards.len().max(1) } else { 1 };
            match self.external_lap(boards, group, solver)? {
                Some(lap) => laps.push(lap),
                None => together = false,
            }
        }
        Ok(Row::new(corpus, &solver.command, None, laps))
    }

    fn own_lap(&self, boards: &[Board]) -> io::Result<Lap> {
        let records: Vec<_> =
            (0..).zip(boards).map(|(index, board)| Record::new(index, board.clone())).collect();
        let (mut nodes, mut times) = (0, Vec::with_capacity(boards.len()));
        let started = Instant::now();
        let tally = Run::new(self.options.clone()).solve(records, |_, outcome| {
            nodes += outcome.map_or(0, |outcome| outcome.nodes());
            times.extend(outcome.map(|outcome| outcome.elapsed()));
            Ok(())
        })?;
        Ok(Lap { time: started.elapsed(), nodes: Some(nodes), times, tally, wrong: 0 })
    }

    /// `None` if a group of several boards did not get a result each.
    fn external_lap(
        &self,
        boards: &[Board],
        group: usize,
        solver: &ExternalSolver,
    ) -> io::Result<Option<Lap>> {
        let mut lap = Lap {
            time: Duration::ZERO,
            nodes: None,
            times: Vec::new(),
            tally: Default::default(),
            wrong: 0,
        };
        for boards in boards.chunks(group) {
            let (reply, time) = solver.ask(boards, self.options.timeout, &self.options.cancel)?;
            lap.time += time;
            lap.times.extend((group == 1).then_some(time));
            match reply {
                Reply::Claims(claims) => {
                    for (board, claim) in boards.iter().zip(claims) {
                        match claim.map(|answer| verify(board, &answer, self.options.edge)) {
                            Ok(Ok(())) => lap.tally.add(Status::Solved),
                            Err(status @ (Status::Unsolvable | Status::Unknown)) => {
                                lap.tally.add(status)
                            }
                            _ => lap.wrong += 1,
                        }
                    }
                }
                _ if group > 1 => return Ok(None),
                Reply::Hung => lap.tally.add(Status::Unknown),
                Reply::Garbled(_) | Reply::Crashed(_) => lap.wrong += 1,
            }
        }
        Ok(Some(lap))
    }
}
