//! One thread of a run: it parses, searches and formats, and lets no board hold up another.
//!
//! A board that outlasts its first slice of time is *hard*. New boards get half of the time whenever
//! there are any, even in the middle of a hard board's search. Hard boards share the rest in slices
//! that grow with what they have had: half for the first of them, which the output waits for, and half
//! for whichever has had the least.

use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::event::SlowBoard;
use super::incoming::Incoming;
use super::query::{Form, Found, Query};
use super::queue::{Job, Open, Queue, Ticketed};
use super::result_batch::ResultBatch;
use super::sequencer::Sequencer;
use crate::input::{Batch, Record, RecordRef, Shard};
use crate::puzzle::Boards;
use crate::results::Row;
use crate::search::{Limit, Limits, Outcomes, Progress, Request, Solver, Status, hardness};

/// Long enough that setting a board aside costs little of it.
const FIRST_SLICE: Duration = Duration::from_millis(20);
/// Long enough that losing the transposition table at its end costs little.
const LONGEST_SLICE: Duration = Duration::from_secs(4);
/// A board that has had so much time is reported.
const LONG_SEARCH: Duration = Duration::from_secs(5);

pub enum Message {
    Results(ResultBatch),
    LongSearch(Record),
}

/// What the workers of a run share.
pub struct Shared<'a, 'b> {
    pub query: &'a Query,
    pub form: Form,
    pub solver: &'a Solver,
    pub limits: Limits<'a>,
    pub queue: &'a Queue<'b>,
    pub sequencer: Mutex<Sequencer>,
    /// If the run has a result file, whose log needs each board's hash and its place in this shard.
    pub logged_shard: Option<Shard>,
}

pub struct Worker<'a, 'b> {
    shared: &'a Shared<'a, 'b>,
    /// Gives whether the message was taken.
    out: &'a dyn Fn(Message) -> bool,
    /// Its hard board, for the observer.
    slow: &'a Mutex<Option<SlowBoard>>,
    /// When new boards are next owed time.
    new_due: Instant,
    /// Kept from batch to batch for their memory.
    spare: Batch,
    outcomes: Outcomes,
    is_done: bool,
}

/// Where the result of a board comes from.
enum Origin<'a> {
    /// The board could not be read.
    Invalid,
    Batch(&'a Outcomes, usize),
    Alone(Box<Found>),
}

impl<'a, 'b> Worker<'a, 'b> {
    pub fn new(
        shared: &'a Shared<'a, 'b>,
        out: &'a dyn Fn(Message) -> bool,
        slow: &'a Mutex<Option<SlowBoard>>,
    ) -> Self {
        let (spare, outcomes) = Default::default();
        Self { shared, out, slow, new_due: Instant::now(), spare, outcomes, is_done: false }
    }

    /// Works until no job is left. If the run ends earlier, the error is an interruption.
    pub fn run(mut self) -> io::Result<()> {
        let Shared { solver, queue, .. } = *self.shared;
        let _permit = solver.acquire();
        // The time given to the least served of the hard boards, and to the first.
        let (mut given, mut has_finished) = ([Duration::ZERO; 2], false);
        loop {
            let (started, wants_first) = (Instant::now(), given[1] < given[0]);
            match queue.next(solver, has_finished, started >= self.new_due, wants_first) {
                Some(Job::Open(board)) if board.elapsed() >= FIRST_SLICE => {
                    given[usize::from(wants_first)] += self.work_on_board(board)?;
                }
                Some(job) => self.work_on_new(job)?,
                None => break,
            }
            has_finished = true;
        }
        self.is_done = true;
        Ok(())
    }

    fn work_on_new(&mut self, job: Job) -> io::Result<()> {
        let started = Instant::now();
        match job {
            Job::Parse(number, incoming) => self.parse(number, incoming)?,
            Job::Batch(boards) => self.work_on_batch(boards)?,
            Job::Open(board) => _ = self.work_on_board(board)?,
        }
        self.new_due = Instant::now() + started.elapsed();
        Ok(())
    }

    fn parse(&mut self, number: u64, incoming: Incoming) -> io::Result<()> {
        let parsed = incoming.parse(&mut self.spare, self.shared.logged_shard.is_some());
        self.shared.sequencer.lock().push(number, parsed, self.shared.queue)
    }

    /// Searches the boards of a batch together, and queues those that stay open.
    fn work_on_batch(&mut self, Ticketed { ticket, batch }: Ticketed) -> io::Result<()> {
        let Shared { query, solver, limits, queue, .. } = *self.shared;
        let mut found = query.search_batch(solver, &batch.boards, limits, &mut self.outcomes);
        let hardness = self.hardness(&batch.boards);

        let mut results = ResultBatch::at(ticket);
        let mut open = Vec::new();
        for (at, ticket) in (0..batch.len()).zip(ticket..) {
            let record = batch.get(at);
            let origin = match record.board {
                Err(_) => Ok(Origin::Invalid),
                Ok(_) if !found.is_empty() => {
                    found[at].take().map(|found| Origin::Alone(found.into())).ok_or(None)
                }
                Ok(_) if self.outcomes[at].status != Status::Unknown => {
                    Ok(Origin::Batch(&self.outcomes, at))
                }
                Ok(board) => {
                    let outcome = self.outcomes.get(at, board, solver.options().edge);
                    outcome
                        .map(|outcome| Origin::Alone(Found::Outcome(outcome).into()))
                        .map_err(Some)
                }
            };
            let hardness = hardness.get(at).copied().filter(|_| record.board.is_ok());
            match origin {
                Ok(origin) => self.add(&mut results, record, origin, hardness),
                Err(search) => {
                    open.push(Open { ticket, batch: batch.select([at]), hardness, search });
                    self.send(std::mem::replace(&mut results, ResultBatch::at(ticket + 1)))?;
                }
            }
            if results.rows.error.is_some() {
                self.send(std::mem::replace(&mut results, ResultBatch::at(ticket + 1)))?;
            }
        }
        queue.add_open(open);
        self.spare = batch;
        self.send(results)
    }

    /// Searches a board for a slice, or if it is hard, for as long as no other waits. Gives the time.
    fn work_on_board(&mut self, open: Open) -> io::Result<Duration> {
        let Shared { query, solver, limits, queue, .. } = *self.shared;
        let (had, Open { ticket, batch, hardness, search }) = (open.elapsed(), open);
        let (record, is_hard) = (batch.get(0), had >= FIRST_SLICE);
        let slice_end = if is_hard { had + had.min(LONGEST_SLICE) } else { FIRST_SLICE };
        let (mut has_had, mut meanwhile) = (had, Ok(()));
        let mut poll = |Progress { elapsed, left, proof, .. }| {
            if std::mem::replace(&mut has_had, elapsed) < LONG_SEARCH && elapsed >= LONG_SEARCH {
                (self.out)(Message::LongSearch(record.to_record()));
            }
            if is_hard {
                *self.slow.lock() = Some(SlowBoard { index: record.index, elapsed, left, proof });
                if meanwhile.is_ok()
                    && queue.has_new.load(Relaxed)
                    && Instant::now() >= self.new_due
                {
                    meanwhile = queue.take_new().map_or(Ok(()), |job| self.work_on_new(job));
                }
            }
            let is_over = elapsed >= slice_end && (!is_hard || queue.has_hard.load(Relaxed));
            if is_over || meanwhile.is_err() { Request::Suspend } else { Request::Continue }
        };
        let board = record.board.expect("only boards are left open").to_board();
        let result = query.search(solver, &board, limits, search, &mut poll);
        self.slow.lock().take_if(|_| is_hard);
        meanwhile?;
        match result {
            Ok(found) if found.limit() == Some(Limit::Cancelled) => Err(ErrorKind::Interrupted)?,
            Ok(found) => {
                let mut results = ResultBatch::at(ticket);
                let is_cut_off = found.limit() == Some(Limit::Timeout) && limits.is_late();
                self.add(&mut results, record, Origin::Alone(found.into()), hardness);
                if is_cut_off {
                    results.rows.cut_off = results.rows.span().collect();
                }
                self.send(results)?;
            }
            Err(search) => {
                if search.elapsed() < slice_end {
                    // Nobody asked it to stop, so it waits for memory that another board holds.
                    solver.release_while(|| std::thread::sleep(FIRST_SLICE / 10));
                }
                queue.set_aside(Open { ticket, batch, hardness, search: Some(search) });
            }
        }
        Ok(has_had - had)
    }

    /// Of each board, if the query asks for it.
    fn hardness(&self, boards: &Boards) -> Vec<f64> {
        let is_wanted = matches!(self.shared.query, Query::Solve { hardness: true, .. });
        if is_wanted { hardness(boards, self.shared.solver.options().edge) } else { Vec::new() }
    }

    /// Adds the result of a board to a result batch.
    #[inline(always)]
    fn add(
        &self,
        results: &mut ResultBatch,
        record: RecordRef,
        origin: Origin,
        hardness: Option<f64>,
    ) {
        let edge = self.shared.solver.options().edge;
        let status = match &origin {
            Origin::Invalid => Status::Invalid,
            Origin::Batch(outcomes, at) => outcomes[*at].status,
            Origin::Alone(found) => found.status(),
        };
        results.rows.tally.add(status);
        if let Some(shard) = self.shared.logged_shard {
            results.rows.add_place(shard.place_of(record.index));
        }
        if let Err(error) = record.board {
            results.rows.error = Some(error.clone());
        }
        let table = match &self.shared.form {
            Form::Rows(table) => table,
            Form::Outcomes { has_records } => {
                let outcome = match (origin, record.board) {
                    (Origin::Batch(outcomes, at), Ok(board)) => outcomes.get(at, board, edge).ok(),
                    (Origin::Alone(found), _) => found.into_outcome(),
                    _ => None,
                };
                return results.outcomes.push((has_records.then(|| record.to_record()), outcome));
            }
        };
        let mut row = Row { edge: Some(edge), ..Row::default() };
        row.set_record(record);
        if matches!(self.shared.query, Query::Inspect | Query::Solve { board: true, .. }) {
            row.set_facts(record);
        }
        match (&origin, record.board) {
            (Origin::Batch(outcomes, at), Ok(board)) => {
                row.set_decided(outcomes, *at);
                if status == Status::Unsolvable && table.has_details() {
                    let (reason, cells) = outcomes.reason(*at, board, edge);
                    row.set_reason(Some(reason), cells);
                }
            }
            (Origin::Alone(found), _) => found.set_in(&mut row, table),
            _ => {}
        }
        row.log10_nodes = hardness.or(row.log10_nodes);
        table.write(&row, &mut results.rows.text);
    }

    fn send(&self, results: ResultBatch) -> io::Result<()> {
        let is_taken = results.boards() == 0 || (self.out)(Message::Results(results));
        is_taken.then_some(()).ok_or(ErrorKind::Interrupted.into())
    }
}

/// The others would wait for ever for the job of a worker that has failed or panicked.
impl Drop for Worker<'_, '_> {
    fn drop(&mut self) {
        if !self.is_done {
            self.shared.queue.close();
        }
    }
}
