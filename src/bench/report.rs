use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::corpus::Tally;
use crate::puzzle::EdgeRule;
use crate::search::{Options, Status, Strategy, thread_count};

/// Measurements, and what they were made on. It displays as a table and serialises as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this crate.
    pub version: String,
    /// The processor's name, or its architecture where the system does not tell.
    pub cpu: String,
    /// The cores that the process may use.
    pub cores: usize,
    /// The rule in force.
    pub edge: EdgeRule,
    /// This library's strategy.
    pub strategy: Strategy,
    /// One for each corpus, solver and thread count.
    pub rows: Vec<Row>,
}

/// One solver on one corpus. Rates and counts are those of the run with the median time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The corpus's name.
    pub corpus: String,
    /// `pusher`, or another solver's command.
    pub solver: String,
    /// Not known for another solver.
    pub threads: Option<usize>,
    /// The size of the corpus.
    pub boards: u64,
    /// Boards with an answer that passed replay.
    pub solved: u64,
    /// Boards said to be unsolvable.
    pub unsolvable: u64,
    /// Boards that reached a limit.
    pub unknown: u64,
    /// Boards on which another solver crashed or gave a wrong answer.
    pub wrong: u64,
    /// The time of each run.
    pub run_seconds: Vec<f64>,
    /// The slowest run less the fastest, over the median.
    pub spread: f64,
    /// Boards over the time of the run.
    pub boards_per_second: f64,
    /// Not known for another solver.
    pub nodes_per_second: Option<f64>,
    /// The time of the median board. The times of single boards are not known when another solver
    /// takes them all in one process.
    pub median_seconds: Option<f64>,
    /// The time within which 99% of the boards were done.
    pub p99_seconds: Option<f64>,
    /// The time of the slowest board.
    pub worst_seconds: Option<f64>,
    /// Boards a second over those of an earlier report; see [`Report::compare`].
    pub versus_earlier: Option<f64>,
}

/// One run over a corpus.
pub(super) struct Lap {
    pub time: Duration,
    pub nodes: Option<u64>,
    pub times: Vec<Duration>,
    pub tally: Tally,
    pub wrong: u64,
}

impl Report {
    /// An empty report about this machine.
    pub fn new(options: &Options) -> Self {
        let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            cpu: model.map_or(std::env::consts::ARCH, |(_, name)| name.trim()).into(),
            cores: thread_count(0),
            edge: options.edge,
            strategy: options.strategy,
            rows: Vec::new(),
        }
    }

    /// Sets [`Row::versus_earlier`] where `earlier` has the same corpus, size, solver and threads.
    pub fn compare(&mut self, earlier: &Self) {
        for row in &mut self.rows {
            let same = earlier
                .rows
                .iter()
                .find(|other| other.key() == row.key() && other.boards_per_second > 0.0);
            row.versus_earlier = same.map(|other| row.boards_per_second / other.boards_per_second);
        }
    }
}

impl Row {
    pub(super) fn new(
        corpus: &str,
        solver: &str,
        threads: Option<usize>,
        mut laps: Vec<Lap>,
    ) -> Self {
        let run_seconds = laps.iter().map(|lap| lap.time.as_secs_f64()).collect();
        laps.sort_by_key(|lap| lap.time);
        let range = laps[laps.len() - 1].time - laps[0].time;
        let Lap { time, nodes, mut times, tally, wrong } = laps.swap_remove(laps.len() / 2);
        let (seconds, boards) = (time.as_secs_f64().max(1e-9), tally.total() + wrong);
        times.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (times.len() * percent).div_ceil(100).checked_sub(1)?;
            Some(times[rank].as_secs_f64())
        };
        Self {
            corpus: corpus.into(),
            solver: solver.into(),
            threads,
            boards,
            solved: tally.of(Status::Solved),
            unsolvable: tally.of(Status::Unsolvable),
            unknown: tally.of(Status::Unknown),
            wrong,
            run_seconds,
            spread: range.as_secs_f64() / seconds,
            boards_per_second: boards as f64 / seconds,
            nodes_per_second: nodes.map(|nodes| nodes as f64 / seconds),
            median_seconds: percentile(50),
            p99_seconds: percentile(99),
            worst_seconds: percentile(100),
            versus_earlier: None,
        }
    }

    fn key(&self) -> (&str, u64, &str, Option<usize>) {
        (&self.corpus, self.boards, &self.solver, self.threads)
    }
}
