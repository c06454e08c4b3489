//! One run over a corpus, in each of the three timings.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use super::corpus::{Corpus, Entry, Label};
use super::measurement::{Attempt, Cost};
use super::referee::{Referee, score_of};
use super::row::Score;
use super::usage;
use crate::external::{Claims, ExternalSolver, Fault, Usage};
use crate::puzzle::Board;
use crate::search::{Limit, Options, Outcome, Solver, Status};

/// The part of the memory that holds boards, which are read before the clock starts.
const BATCH_SHARE: usize = 16;

/// Takes each board's attempt, while no clock runs.
pub type Sink<'a> = &'a mut dyn FnMut(Attempt) -> io::Result<()>;

pub struct Runner<'a> {
    pub options: &'a Options,
    pub corpus: &'a Corpus,
    referee: Referee,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Options, corpus: &'a Corpus) -> Self {
        Self { options, corpus, referee: Referee::new(options) }
    }

    /// Searches in this process, a batch at a time.
    pub fn search(&mut self, options: &Options, sink: Sink) -> io::Result<Cost> {
        let (mut cost, mut nodes) = (Cost::default(), 0);
        let mut entries = self.corpus.entries()?.peekable();
        let solver = Solver::new(options.clone());
        usage::reset_peak();
        while entries.peek().is_some() {
            let (labels, boards) = batch(&mut entries, options.memory / BATCH_SHARE)?;
            let (cpu, started) = (usage::cpu(), Instant::now());
            let outcomes = solver.solve_all(&boards);
            cost.elapsed += started.elapsed();
            cost.cpu =
                usage::cpu().zip(cpu).map(|(to, from)| cost.cpu.unwrap_or_default() + to - from);

            for (label, outcome) in labels.into_iter().zip(outcomes) {
                if outcome.limit() == Some(Limit::Cancelled) {
                    return Err(ErrorKind::Interrupted.into());
                }
                let (score, elapsed, visited) =
                    (own_score(&outcome), outcome.elapsed(), outcome.nodes());
                if score.is_decided() {
                    self.referee.learn(&label, score)?;
                }
                nodes += visited;
                let scored = if score == Score::Timeout {
                    score_of(&Fault::Hang)
                } else {
                    (score, String::new())
                };
                let attempt = Attempt::untimed(label, scored);
                sink(Attempt { elapsed: Some(elapsed), nodes: Some(visited), ..attempt })?;
            }
        }
        Ok(Cost { nodes: Some(nodes), peak: usage::peak(), ..cost })
    }

    /// Starts a process for each board, and kills it `grace` after the timeout.
    pub fn each_board(
        &mut self,
        solver: &ExternalSolver,
        grace: Duration,
        sink: Sink,
    ) -> io::Result<Cost> {
        let Options { timeout, edge, ref cancel, .. } = *self.options;
        let patience = timeout.map(|timeout| timeout.saturating_add(grace));
        let mut total = Usage::default();
        let mut peak_is_bound = false;
        for entry in self.corpus.entries()? {
            let entry = entry?;
            usage::reset_peak();
            let reply = solver.ask([Ok(&entry.board)], patience, cancel)?;
            let Usage { elapsed, cpu, peak } = reply.usage;
            total.elapsed += elapsed;
            total.cpu += cpu;
            if peak > total.peak {
                (total.peak, peak_is_bound) = (peak, may_be_inherited(peak));
            }
            let mut scored = match reply.claims {
                Ok(mut claims) => {
                    self.referee.score(&entry, claims.next_for(&entry.board, edge))?
                }
                Err(fault) => score_of(&fault),
            };
            if scored.0 < Score::Timeout && timeout.is_some_and(|timeout| elapsed >= timeout) {
                scored = score_of(&Fault::Hang);
            }
            let attempt = Attempt::untimed(entry.label, scored);
            sink(Attempt { elapsed: Some(elapsed), cpu: Some(cpu), ..attempt })?;
        }
        Ok(process_cost(total, peak_is_bound))
    }

    /// Starts one process for all boards.
    ///
    /// If it fails in a way that does not show which boards are at fault, nothing reaches `sink`,
    /// and the inner error is the failure, laid on the likeliest board.
    pub fn process(
        &mut self,
        solver: &ExternalSolver,
        sink: Sink,
    ) -> io::Result<Result<Cost, Attempt>> {
        let boards = self.corpus.entries()?.map(|entry| entry.map(|entry| entry.board));
        usage::reset_peak();
        let reply = solver.ask(boards, None, &self.options.cancel)?;
        let cost = process_cost(reply.usage, may_be_inherited(reply.usage.peak));
        let mut claims = match reply.claims {
            Ok(claims) => claims,
            Err(fault) => {
                let reached = self.corpus.entries()?.take(reply.printed as usize + 1).last();
                let entry = reached.ok_or(ErrorKind::InvalidData)??;
                return Ok(Err(Attempt::untimed(entry.label, score_of(&fault))));
            }
        };
        if !claims.are_complete() {
            // Among gaps, one wrong answer would put the blame on the boards after it too.
            let mut first_wrong = None;
            self.score_all(&mut claims, &mut |attempt| {
                if attempt.score == Score::Wrong {
                    first_wrong.get_or_insert(attempt);
                }
                Ok(())
            })?;
            if let Some(attempt) = first_wrong {
                return Ok(Err(attempt));
            }
            claims = claims.rewound()?;
        }
        self.score_all(&mut claims, sink)?;
        Ok(Ok(cost))
    }

    fn score_all(&mut self, claims: &mut Claims, sink: Sink) -> io::Result<()> {
        self.corpus.entries()?.try_for_each(|entry| {
            let entry = entry?;
            let claim = claims.next_for(&entry.board, self.options.edge);
            let scored = self.referee.score(&entry, claim)?;
            sink(Attempt::untimed(entry.label, scored))
        })
    }
}

/// The next boards, up to about `bytes` with their results.
fn batch(
    entries: &mut impl Iterator<Item = io::Result<Entry>>,
    bytes: usize,
) -> io::Result<(Vec<Label>, Vec<Board>)> {
    let (mut labels, mut boards, mut size) = (Vec::new(), Vec::new(), 0);
    while size <= bytes
        && let Some(Entry { label, board }) = entries.next().transpose()?
    {
        size += size_of::<(Label, Board, Outcome)>() + 2 * board.piles().len();
        size += label.id.as_ref().map_or(0, String::len);
        boards.push(board);
        labels.push(label);
    }
    Ok((labels, boards))
}

fn own_score(outcome: &Outcome) -> Score {
    match (outcome.status(), outcome.limit()) {
        (Status::Solved, _) => Score::Solved,
        (Status::Unsolvable, _) => Score::Unsolvable,
        (_, Some(Limit::Timeout)) => Score::Timeout,
        _ => Score::Unknown,
    }
}

fn process_cost(Usage { elapsed, cpu, peak }: Usage, peak_is_bound: bool) -> Cost {
    Cost { elapsed, cpu: Some(cpu), nodes: None, peak: Some(peak), peak_is_bound }
}

/// Whether a child's peak may be no more than what Linux carried over from this process.
fn may_be_inherited(peak: u64) -> bool {
    // The kernel's counts of resident pages lag a little.
    usage::peak().is_some_and(|own| peak <= own + (1 << 20))
}
