//! Several solvers on one corpus.

use std::io;
use std::time::Duration;

use super::competitor::Competitor;
use super::corpus::Corpus;
use super::measurement::{Attempt, Measurement};
use super::row::{BoardResult, Row, Timing};
use super::runner::Runner;
use super::scorecard::Scorecard;
use crate::search::Options;

/// Our own process keeps to the timeout by itself. Letting it end shows by how much it overshoots.
const OWN_GRACE: Duration = Duration::from_secs(1);
/// For the few tiny boards that show whether a solver reads more than one.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

/// Solvers that take turns, run by run, so that a drift in the machine's speed affects all alike.
///
/// On Linux, it resets this process's record of its peak memory before each run.
///
/// ```
/// use pusherboy::bench::{Bench, Competitor, Corpus};
/// use pusherboy::format::Input;
/// use pusherboy::{Options, Strategy};
///
/// let corpus = Corpus::new("sample", Input::new(["data/sample.txt"])?.records())?;
/// let solvers = [Strategy::Dfs, Strategy::Beam].map(|it| Competitor::own(it.name(), it, 1));
/// let bench = Bench::new(Options::new());
/// let mut comparison = bench.compare(&corpus, &solvers);
/// comparison.run(|result| Ok(println!("{} {:?}", result.solver, result.seconds)))?;
/// assert_eq!(comparison.standings()[1].row.solved, 1);
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use]
pub struct Comparison<'a> {
    runner: Runner<'a>,
    runs: usize,
    entrants: Vec<Entrant<'a>>,
}

/// How one competitor did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// Its place among those that were compared, from 0.
    pub competitor: usize,
    /// Its row of the report.
    pub row: Row,
    /// Seconds, and how many boards of the median run were decided in about that time.
    pub decided: Vec<(f64, u64)>,
}

struct Entrant<'a> {
    competitor: &'a Competitor,
    /// Its options, if it is this library.
    own: Option<Options>,
    timing: Timing,
    card: Scorecard,
}

type Observer<'a> = &'a mut dyn FnMut(&BoardResult) -> io::Result<()>;

impl<'a> Comparison<'a> {
    pub(super) fn new(
        options: &'a Options,
        runs: usize,
        each_board: bool,
        corpus: &'a Corpus,
        competitors: impl IntoIterator<Item = &'a Competitor>,
    ) -> Self {
        let each_board = each_board || options.timeout.is_some() || corpus.boards() < 2;
        let entrant = |competitor: &'a Competitor| Entrant {
            competitor,
            own: competitor.options(options),
            timing: match competitor.process {
                None => Timing::Search,
                Some(_) if each_board => Timing::EachBoard,
                Some(_) => Timing::Process,
            },
            card: Scorecard::default(),
        };
        let entrants = competitors.into_iter().map(entrant).collect();
        Self { runner: Runner::new(options, corpus), runs, entrants }
    }

    /// Makes all runs, and hands each board's result to `each` while no clock runs.
    ///
    /// If it is [cancelled](crate::Cancel), the runs that were finished still have standings.
    pub fn run(&mut self, mut each: impl FnMut(&BoardResult) -> io::Result<()>) -> io::Result<()> {
        for round in 1..=self.runs {
            for entrant in &mut self.entrants {
                while entrant.card.runs.len() < round {
                    if let Some(failure) = entrant.run_once(&mut self.runner, &mut each)? {
                        entrant.go_board_by_board(failure, &mut self.runner, &mut each)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// One for each competitor that has finished a run.
    pub fn standings(&self) -> Vec<Standing> {
        let standing = |(at, entrant): (usize, &Entrant)| {
            let Entrant { competitor, own, timing, card } = entrant;
            let other = competitor.process.as_ref().filter(|_| own.is_none());
            let row = Row {
                corpus: self.runner.corpus.name.clone(),
                solver: competitor.name.clone(),
                command: other.map(|solver| solver.command.clone()),
                strategy: own.as_ref().map(|options| options.strategy),
                threads: own.as_ref().map(Options::thread_count),
                timing: Some(*timing),
                ..card.row(self.runner.options.timeout)?
            };
            let decided = card.median_run()?.decided.buckets().collect();
            Some(Standing { competitor: at, row, decided })
        };
        self.entrants.iter().enumerate().filter_map(standing).collect()
    }
}

impl Entrant<'_> {
    /// Adds a run, or gives the failure of a process that had all boards.
    fn run_once(&mut self, runner: &mut Runner, each: Observer) -> io::Result<Option<Attempt>> {
        let Self { competitor, own, timing, card } = self;
        let (corpus, run) = (runner.corpus, card.runs.len() + 1);
        let threads = own.as_ref().map(Options::thread_count);
        let mut measurement = Measurement::default();
        let sink = &mut |attempt: Attempt| {
            measurement.add(&attempt);
            card.note(&attempt, run)?;
            each(&BoardResult {
                corpus: &corpus.name,
                solver: &competitor.name,
                threads,
                timing: *timing,
                run,
                index: attempt.label.index,
                id: attempt.label.id.as_deref(),
                status: attempt.score,
                seconds: attempt.elapsed.map(|time| time.as_secs_f64()),
                cpu_seconds: attempt.cpu.map(|time| time.as_secs_f64()),
                nodes: attempt.nodes,
                detail: &attempt.detail,
            })
        };
        let cost = match &competitor.process {
            None => runner.search(own.as_ref().unwrap_or(runner.options), sink)?,
            Some(solver) if *timing == Timing::EachBoard => {
                let grace = if own.is_some() { OWN_GRACE } else { Duration::ZERO };
                runner.each_board(solver, grace, sink)?
            }
            Some(solver) => match runner.process(solver, sink)? {
                Ok(cost) => cost,
                Err(failure) => return Ok(Some(failure)),
            },
        };
        card.runs.push(Measurement { cost, ..measurement });
        Ok(None)
    }

    /// Starts its runs again with a process for each board, which shows the boards at fault.
    ///
    /// If none is, the failure still counts, unless the solver was written for a single board.
    fn go_board_by_board(
        &mut self,
        mut failure: Attempt,
        runner: &mut Runner,
        each: Observer,
    ) -> io::Result<()> {
        let run = self.card.runs.len() + 1;
        self.card.runs.clear();
        self.timing = Timing::EachBoard;
        self.run_once(runner, each)?;
        if !self.card.has_failed()
            && let Some(solver) = &self.competitor.process
            && solver.takes_several(PROBE_TIMEOUT, &runner.options.cancel)?
        {
            failure.detail += " (here or later, when one process had all boards)";
            self.card.note(&failure, run)?;
        }
        Ok(())
    }
}
