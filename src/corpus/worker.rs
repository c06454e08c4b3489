//! One thread of a run: it parses, searches and formats, and lets no board hold up another.
//!
//! A board that outlasts its first slice of time is *hard*. Fresh boards get half of the time
//! whenever there are any, even in the middle of a hard board's search. Hard boards share the rest in
//! slices that grow with what they have had: half for the first of them, which the output waits for,
//! and half for whichever has had the least.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::event::SlowBoard;
use super::piece::Piece;
use super::queue::{Fresh, Hard, Job, Preference, Queue};
use super::work::{Searched, Work};
use crate::format::{Batch, Record};
use crate::search::{Limit, Limits, Outcomes, Progress, Request, Solver, Status, Suspended};

/// Long enough that setting a board aside costs little of it.
const FIRST_SLICE: Duration = Duration::from_millis(20);
/// Long enough that losing the transposition table at its end costs little.
const LONGEST_SLICE: Duration = Duration::from_secs(4);
/// The [`effort`] of a batch: a few milliseconds, which is long enough to fill the lanes.
const BATCH_EFFORT: usize = 1 << 16;
/// A board that has had so much time is reported.
const LONG_SEARCH: Duration = Duration::from_secs(5);

pub enum Message<O> {
    Piece(Piece<O>),
    LongSearch(Record),
    Failure(io::Error),
}

/// What the workers of a run share.
pub struct Shared<'a, 'b, W> {
    work: &'a W,
    solver: &'a Solver,
    limits: Limits<'a>,
    queue: &'a Queue<'b>,
    /// The place after the last board that has been begun.
    begun: AtomicU64,
    /// Whether the deadline has left a board without a result.
    pub has_dropped: AtomicBool,
}

impl<'a, 'b, W> Shared<'a, 'b, W> {
    pub fn new(work: &'a W, solver: &'a Solver, limits: Limits<'a>, queue: &'a Queue<'b>) -> Self {
        Self { work, solver, limits, queue, begun: 0.into(), has_dropped: false.into() }
    }
}

pub struct Worker<'a, 'b, W: Work> {
    shared: &'a Shared<'a, 'b, W>,
    /// Gives whether the message was taken.
    out: &'a dyn Fn(Message<W::Output>) -> bool,
    /// Its hard board, for the observer.
    slow: &'a Mutex<Option<SlowBoard>>,
    /// When fresh boards are next owed time.
    fresh_due: Instant,
    /// Kept from batch to batch for their memory.
    spare: Batch,
    outcomes: Outcomes,
}

/// Why a worker stops early. `None` if the run is over anyway.
type Stop = Option<io::Error>;

impl<'a, 'b, W: Work> Worker<'a, 'b, W> {
    pub fn new(
        shared: &'a Shared<'a, 'b, W>,
        out: &'a dyn Fn(Message<W::Output>) -> bool,
        slow: &'a Mutex<Option<SlowBoard>>,
    ) -> Self {
        Self {
            shared,
            out,
            slow,
            fresh_due: Instant::now(),
            spare: Batch::default(),
            outcomes: Outcomes::default(),
        }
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
                Some(Job::Fresh(start, fresh)) => self.work_on_fresh((start, fresh))?,
                Some(Job::Hard(hard)) => {
                    given[usize::from(wanted.first)] += self.work_on_hard(hard)?
                }
            }
            has_finished = true;
        }
    }

    fn work_on_fresh(&mut self, (start, fresh): (u64, Fresh)) -> Result<(), Stop> {
        let started = Instant::now();
        let is_late = self.shared.limits.deadline.is_some_and(|deadline| started >= deadline);
        // A board before one that was begun needs a result, or that one's could not go out.
        if is_late && start >= self.shared.begun.load(Relaxed) {
            self.shared.has_dropped.store(true, Relaxed);
            return Ok(());
        }
        let spare = std::mem::take(&mut self.spare);
        match fresh {
            Fresh::Chunk(chunk) => self.share(start, chunk.into_batches(spare))?,
            Fresh::Boards(boards) => {
                self.share(start, vec![Batch::of_boards(start, boards, spare)])?
            }
            Fresh::Batch(batch) => self.work_on_batch(start, &batch)?,
            Fresh::Open(record, search) => self.work_on_open(start, record, search)?,
        }
        self.fresh_due = Instant::now() + started.elapsed();
        Ok(())
    }

    /// Cuts batches to size, works on the first, and leaves the others to any worker.
    fn share(&mut self, start: u64, batches: Vec<Batch>) -> Result<(), Stop> {
        let cut = |batch: Batch| batch.split(|board| effort(board.blocks), BATCH_EFFORT);
        let mut batches = batches.into_iter().flat_map(cut);
        let Some(first) = batches.next() else { return Ok(()) };
        let mut next = start + first.len() as u64;
        let placed = |batch: Batch| {
            next += batch.len() as u64;
            (next - batch.len() as u64, Fresh::Batch(batch))
        };
        self.shared.queue.add(batches.map(placed).collect::<Vec<_>>());
        self.work_on_batch(start, &first)?;
        self.spare = first;
        Ok(())
    }

    /// Searches the boards of a batch together, and queues those that stay open.
    fn work_on_batch(&mut self, start: u64, batch: &Batch) -> Result<(), Stop> {
        let Shared { work, solver, limits, queue, ref begun, .. } = *self.shared;
        begun.fetch_max(start + batch.len() as u64, Relaxed);
        work.search_batch(solver, batch, limits, &mut self.outcomes);
        let (mut piece, mut open) = (Piece::at(start), Vec::new());
        for at in 0..batch.len() {
            let record = batch.get(at);
            if record.board.is_err() {
                self.add(&mut piece, record.to_record(), None)?;
            } else {
                match work.add_decided(solver, &mut piece.output, record, &self.outcomes, at) {
                    Ok(status) => {
                        piece.tally.add(status);
                        continue;
                    }
                    Err(search) => {
                        open.push((piece.end(), Fresh::Open(record.to_record(), search)))
                    }
                }
            }
            piece.cut().map(|piece| self.send(Message::Piece(piece))).transpose()?;
            piece.start = start + at as u64 + 1;
        }
        queue.add(open);
        piece.cut().map_or(Ok(()), |piece| self.send(Message::Piece(piece)))
    }

    /// Gives an open board its first slice, and sets it aside if it outlasts that.
    fn work_on_open(
        &mut self,
        place: u64,
        record: Record,
        search: Box<Suspended>,
    ) -> Result<(), Stop> {
        let Shared { work, solver, limits, queue, .. } = *self.shared;
        let Ok(board) = &record.board else { unreachable!("it has been searched") };
        let mut poll = |now: Progress| {
            if now.elapsed < FIRST_SLICE { Request::Continue } else { Request::Suspend }
        };
        match work.search(solver, board, limits, search, &mut poll) {
            Ok(result) => {
                let mut piece = Piece::at(place);
                self.add(&mut piece, record, Some(result))?;
                self.send(Message::Piece(piece))
            }
            Err(search) => Ok(queue.set_aside(&Hard { place, record, search })?),
        }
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
        let result = work.search(solver, board, limits, search, &mut poll);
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
        (self.out)(message).then_some(()).ok_or(None)
    }
}

/// About the time that the lanes take for a board, in fifteenths of a microsecond. One that is too
/// large for them takes none there, but a whole slice afterwards, and so gets a batch to itself.
fn effort(blocks: usize) -> usize {
    1 << (blocks / 4).clamp(4, 16)
}
