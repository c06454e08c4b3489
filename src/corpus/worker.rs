//! One thread of a run: it parses, searches and formats, and lets no board hold up another.
//!
//! A board that outlasts its first slice of time is *hard*. Fresh boards get half of the time
//! whenever there are any, even in the middle of a hard board's search. Hard boards share the rest in
//! slices that grow with what they have had: half for the first of them, which the output waits for,
//! and half for whichever has had the least.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::event::SlowBoard;
use super::piece::Piece;
use super::queue::{Fresh, Hard, Job, Preference, Queue};
use super::work::{Searched, Work};
use crate::format::Record;
use crate::search::{Limit, Limits, Progress, Request, Solver, Status};

/// Long enough that setting a board aside costs little of it.
const FIRST_SLICE: Duration = Duration::from_millis(20);
/// Long enough that losing the transposition table at its end costs little.
const LONGEST_SLICE: Duration = Duration::from_secs(4);
/// How long fresh boards are worked on before their results go out.
const PIECE_TIME: Duration = Duration::from_millis(10);
/// A board that has had so much time is reported.
const LONG_SEARCH: Duration = Duration::from_secs(5);

pub enum Message<O> {
    Piece(Piece<O>),
    LongSearch(Record),
    Failure(io::Error),
}

/// What the workers of a run share.
pub struct Shared<'a, W> {
    pub work: &'a W,
    pub solver: &'a Solver,
    pub limits: Limits<'a>,
    pub queue: &'a Queue,
    /// The place after the last board that has been begun.
    pub begun: AtomicU64,
    /// Whether the deadline has left a board without a result.
    pub has_dropped: AtomicBool,
}

pub struct Worker<'a, W: Work> {
    shared: &'a Shared<'a, W>,
    out: &'a SyncSender<Message<W::Output>>,
    /// Its hard board, for the observer.
    slow: &'a Mutex<Option<SlowBoard>>,
    /// When fresh boards are next owed time.
    fresh_due: Instant,
}

/// Why a worker stops early. `None` if the run is over anyway.
type Stop = Option<io::Error>;

impl<'a, W: Work> Worker<'a, W> {
    pub fn new(
        shared: &'a Shared<'a, W>,
        out: &'a SyncSender<Message<W::Output>>,
        slow: &'a Mutex<Option<SlowBoard>>,
    ) -> Self {
        Self { shared, out, slow, fresh_due: Instant::now() }
    }

    /// Works until no job is left. `false` if it has stopped early, and so must the run.
    pub fn run(mut self) -> bool {
        let _permit = self.shared.solver.acquire();
        let Err(stop) = self.take_jobs() else { return true };
        let _ = stop.map(|error| self.send(Message::Failure(error)));
        false
    }

    fn take_jobs(&mut self) -> Result<(), Stop> {
        // The time given to the least served of the hard boards, and to the first.
        let (mut given, mut has_finished) = ([Duration::ZERO; 2], false);
        loop {
            let wanted =
                Preference { fresh: Instant::now() >= self.fresh_due, first: given[1] < given[0] };
            match self.shared.queue.next(self.shared.solver, has_finished, wanted)? {
                None => return Ok(()),
                Some(Job::Fresh(fresh)) => self.work_on_fresh(fresh)?,
                Some(Job::Hard(hard)) => {
                    given[usize::from(wanted.first)] += self.work_on_hard(hard)?
                }
            }
            has_finished = true;
        }
    }

    /// Works on a chunk for a moment, sets aside a board that proves hard, and gives back the rest.
    fn work_on_fresh(&mut self, (start, mut chunk): Fresh) -> Result<(), Stop> {
        let Shared { work, solver, limits, queue, ref begun, .. } = *self.shared;
        let (started, mut piece, mut hard) = (Instant::now(), Piece::at(start), None);
        let is_late = limits.deadline.is_some_and(|deadline| started >= deadline);
        let mut poll = |now: Progress| {
            if now.elapsed < FIRST_SLICE { Request::Continue } else { Request::Suspend }
        };
        // A board before one that was begun needs a result, or that one's could not go out.
        if is_late && start >= begun.load(Relaxed) {
            self.shared.has_dropped.store(true, Relaxed);
            return Ok(());
        }
        begun.fetch_max(start + 1, Relaxed);
        while let Some(record) = chunk.next() {
            let search = |board| work.search(solver, board, limits, None, &mut poll);
            let result = match record.board.as_ref().ok().map(search).transpose() {
                Ok(result) => result,
                Err(search) => {
                    hard = Some(Hard { place: piece.end(), record, search });
                    break;
                }
            };
            let was_quick = result.as_ref().is_some_and(Searched::was_quick);
            self.add(&mut piece, record, result)?;
            // Reading the clock costs a hundredth of a small board.
            if !was_quick || piece.tally.total().is_multiple_of(16) {
                if piece.invalid.is_some() || started.elapsed() >= PIECE_TIME {
                    break;
                } else if chunk.len() > 1 && queue.is_starved.load(Relaxed) {
                    let kept = chunk.len() / 2;
                    queue.give_back((piece.end() + kept as u64, chunk.split_off(kept)));
                }
            }
        }
        let end = piece.end() + u64::from(hard.is_some());
        begun.fetch_max(end, Relaxed);
        if chunk.len() > 0 {
            queue.give_back((end, chunk));
        }
        hard.map(|hard| queue.set_aside(&hard)).transpose()?;
        self.fresh_due = Instant::now() + started.elapsed();
        piece.cut().map_or(Ok(()), |piece| self.send(Message::Piece(piece)))
    }

    /// Searches a hard board for a slice, or for as long as no other waits. Gives the time taken.
    fn work_on_hard(&mut self, Hard { place, record, search }: Hard) -> Result<Duration, Stop> {
        let Shared { work, solver, limits, queue, .. } = *self.shared;
        let Ok(board) = &record.board else { unreachable!("it has been searched") };
        let (had, mut failure) = (search.elapsed(), Ok(()));
        let (slice_end, mut has_had) = (had + had.clamp(FIRST_SLICE, LONGEST_SLICE), had);
        let mut poll = |Progress { elapsed, left, proof, .. }| {
            *self.slow.lock() = Some(SlowBoard { index: record.index, elapsed, left, proof });
            if std::mem::replace(&mut has_had, elapsed) < LONG_SEARCH && elapsed >= LONG_SEARCH {
                let _ = self.send(Message::LongSearch(record.clone()));
            }
            if failure.is_ok() && queue.has_fresh.load(Relaxed) && Instant::now() >= self.fresh_due
            {
                failure = queue.take_fresh().map_or(Ok(()), |fresh| self.work_on_fresh(fresh));
            }
            let is_over =
                failure.is_err() || (elapsed >= slice_end && queue.has_hard.load(Relaxed));
            if is_over { Request::Suspend } else { Request::Continue }
        };
        let result = work.search(solver, board, limits, Some(search), &mut poll);
        *self.slow.lock() = None;
        failure?;
        match result {
            Ok(result) => {
                let mut piece = Piece::at(place);
                self.add(&mut piece, record, Some(result))?;
                self.send(Message::Piece(piece))?;
            }
            Err(search) => {
                if search.elapsed() < slice_end {
                    // Nobody asked it to stop, so it waits for memory that another board holds.
                    solver.release_while(|| std::thread::sleep(FIRST_SLICE / 10));
                }
                queue.set_aside(&Hard { place, record, search })?;
            }
        }
        Ok(has_had - had)
    }

    fn add(
        &self,
        piece: &mut Piece<W::Output>,
        record: Record,
        result: Option<W::Result>,
    ) -> Result<(), Stop> {
        if result.as_ref().and_then(Searched::limit) == Some(Limit::Cancelled) {
            // What is finished still counts.
            piece.cut().map(|piece| self.send(Message::Piece(piece))).transpose()?;
            return Err(None);
        }
        piece.count(&record, result.as_ref().map_or(Status::Invalid, Searched::status));
        self.shared.work.add(&mut piece.output, record, result);
        Ok(())
    }

    fn send(&self, message: Message<W::Output>) -> Result<(), Stop> {
        self.out.send(message).or(Err(None))
    }
}
