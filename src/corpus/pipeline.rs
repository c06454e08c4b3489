//! The threads of a run. One cuts the input into chunks, workers turn those into pieces of output,
//! and the caller's thread hands the pieces on.

use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::event::{Event, Reporter, SlowBoard};
use super::journal::Journal;
use super::piece::{Output, Piece};
use super::queue::{Intake, Queue};
use super::reorder::Reorder;
use super::work::Work;
use super::worker::{Message, Shared, Worker};
use crate::format::Chunk;
use crate::search::{Cancel, Limits, Options, Solver};
use crate::threads::cannot_start;

/// The longest that a cancellation or the deadline goes unnoticed.
const TICK: Duration = Duration::from_millis(10);
/// A worker may search a fresh board in the middle of a hard one's search.
const STACK_BYTES: usize = 4 << 20;

/// What the input of a run gives.
pub enum Feed<O> {
    Boards((u64, Chunk)),
    /// Results that need no search.
    Results(Piece<O>),
}

pub trait Sink<O> {
    fn put(&mut self, output: O) -> io::Result<()>;

    /// Called before each wait, with the journal if the run keeps one.
    fn flush(&mut self, _journal: Option<&Journal>) -> io::Result<()> {
        Ok(())
    }
}

pub struct Pipeline<'a, 'b, O> {
    pub options: &'a Options,
    pub deadline: Option<Instant>,
    pub reporter: &'a mut Reporter<'b>,
    pub sink: &'a mut dyn Sink<O>,
    /// Without one, pieces go out as they come.
    pub reorder: Option<Reorder<O>>,
}

/// Runs its function when dropped, so that a panic leaves no other thread waiting.
pub struct OnExit<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnExit<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl<O: Output> Pipeline<'_, '_, O> {
    /// Gives whether every board of the input has a result.
    pub fn run(
        mut self,
        feed: impl Iterator<Item = io::Result<Feed<O>>> + Send + 'static,
        work: &impl Work<Output = O>,
    ) -> io::Result<bool> {
        let (threads, stop) =
            (self.options.thread_count(), Cancel::new().under(&self.options.cancel));
        let solver = Solver::new(self.options.clone().cancel(stop.clone()));
        let queue = Arc::new(Queue::new((self.options.memory / 64).min((threads + 2) << 18)));
        let limits = Limits { deadline: self.deadline, ..solver.options().limits() };
        let shared = Shared::new(work, &solver, limits, &queue);
        let slow: Vec<_> = (0..threads).map(|_| Mutex::new(None)).collect();
        let (out, messages) = sync_channel(2 * threads + 8);
        // The reader is not scoped, as it may be stuck in a read from a terminal when the run ends.
        // So it gets only a weak sender, and the channel closes when the workers are done.
        let out = Arc::new(out);
        let (intake, weak_out) = (Arc::clone(&queue), Arc::downgrade(&out));
        let read = move || read(feed, &intake, &weak_out);
        let reader = std::thread::Builder::new().spawn(read).map_err(cannot_start)?;

        let close = || {
            stop.cancel();
            queue.end_intake(Intake::Closed);
        };
        let intake = std::thread::scope(|scope| {
            let _stop = OnExit(close);
            for slow in &slow {
                let (out, shared) = (Arc::clone(&out), &shared);
                let work = move || {
                    let stop = OnExit(close);
                    if Worker::new(shared, &|message| out.send(message).is_ok(), slow).run() {
                        std::mem::forget(stop);
                    }
                };
                let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, work).map_err(cannot_start)?;
            }
            drop(out);
            self.consume(messages, &queue, &slow)
        });
        let stored =
            self.reorder.as_mut().filter(|it| it.journal.is_some()).map(Reorder::store_all);
        let waiting = self.reorder.as_ref().map_or(0, |reorder| reorder.waiting);
        let is_whole = intake.as_ref().is_ok_and(|it| *it == Intake::Complete)
            && !shared.has_dropped.load(Relaxed);
        if intake.as_ref().is_ok_and(|it| *it != Intake::Closed) && !is_whole {
            self.reporter.tally.cut_short();
        }
        self.reporter.report(None, waiting, 0);
        if intake? == Intake::Complete
            && let Err(panic) = reader.join()
        {
            std::panic::resume_unwind(panic);
        }
        stored.transpose()?;
        self.sink.flush(None)?;
        if self.options.cancel.is_cancelled() && !is_whole {
            Err(ErrorKind::Interrupted.into())
        } else {
            Ok(is_whole)
        }
    }

    /// Hands on results until the workers are done. Gives how the intake ended.
    fn consume(
        &mut self,
        messages: Receiver<Message<O>>,
        queue: &Queue,
        slow: &[Mutex<Option<SlowBoard>>],
    ) -> io::Result<Intake> {
        let mut next_tick = Instant::now();
        loop {
            let message = messages.try_recv().map(Ok).or_else(|_| {
                self.sink
                    .flush(self.reorder.as_ref().and_then(|reorder| reorder.journal.as_ref()))?;
                io::Result::Ok(messages.recv_timeout(TICK))
            })?;
            let is_over = matches!(message, Err(RecvTimeoutError::Disconnected));
            let piece = match message {
                Ok(Message::Piece(piece)) => Some(piece),
                Ok(Message::LongSearch(record)) => {
                    (self.reporter.observer)(Event::LongSearch(&record));
                    None
                }
                Ok(Message::Failure(error)) if error.kind() == ErrorKind::Interrupted => None,
                Ok(Message::Failure(error)) => return Err(error),
                Err(_) => None,
            };
            if !self.pass_on(piece)? {
                return Ok(Intake::Closed);
            } else if self.options.cancel.is_cancelled() {
                // The workers still send what they have finished.
                queue.end_intake(Intake::Closed);
            }
            let now = Instant::now();
            if is_over {
                return Ok(queue.intake());
            } else if now >= next_tick {
                next_tick = now + TICK;
                if self.deadline.is_some_and(|deadline| now >= deadline) {
                    queue.end_intake(Intake::Stopped);
                }
                let searched: Vec<_> = slow.iter().filter_map(|slow| *slow.lock()).collect();
                let hard = (searched.len() + queue.hard_boards()) as u64;
                let waiting = self.reorder.as_ref().map_or(0, |reorder| reorder.waiting);
                self.reporter.report(
                    searched.into_iter().min_by_key(|slow| slow.index),
                    waiting,
                    hard,
                );
            }
        }
    }

    /// Takes in a piece, and writes all that can go out. Gives whether the run goes on.
    fn pass_on(&mut self, mut piece: Option<Piece<O>>) -> io::Result<bool> {
        loop {
            if let Some(reorder) = &mut self.reorder {
                piece.into_iter().for_each(|piece| reorder.put(piece));
                piece = reorder.take()?;
            }
            let Some(Piece { tally, is_resumed, invalid, output, .. }) = piece.take() else {
                self.reorder.as_mut().map(Reorder::store_overdue).transpose()?;
                return Ok(true);
            };
            self.sink.put(output)?;
            if !self.reporter.count(&tally, is_resumed, invalid.as_ref()) {
                return Ok(false);
            }
        }
    }
}

fn read<O: Output>(
    feed: impl Iterator<Item = io::Result<Feed<O>>>,
    queue: &Queue,
    out: &Weak<SyncSender<Message<O>>>,
) {
    let _finish = OnExit(|| queue.end_intake(Intake::Complete));
    let send = |message| out.upgrade().is_some_and(|out| out.send(message).is_ok());
    for item in feed {
        let goes_on = match item {
            Ok(Feed::Boards((start, chunk))) => queue.push(start, chunk),
            Ok(Feed::Results(piece)) => {
                queue.intake() == Intake::Open && send(Message::Piece(piece))
            }
            Err(error) => {
                send(Message::Failure(error));
                false
            }
        };
        if !goes_on {
            return;
        }
    }
}
