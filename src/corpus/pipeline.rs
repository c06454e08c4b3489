//! An ordered parallel map over a stream.
//!
//! One thread reads ahead within a window, rayon workers take items in batches, and the caller's
//! thread consumes the results in order. A worker with nothing new to take helps with another's
//! batch, so a slow item holds up no other. After that it gives its seat to the slow item's search.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use crate::search::Solver;
use crate::sync::{lock, wait, wait_at_most};

/// The most items that a worker takes at once.
const BATCH: usize = 128;
/// The longest that a finished result, or a cancellation, goes unnoticed.
const TICK: Duration = Duration::from_millis(10);

pub trait Item: Send + Sync + 'static {
    /// The bytes that the item and its result may take.
    fn weight(&self) -> usize;
}

pub trait Consumer<T, R> {
    /// Takes the next result. `false` ends the run.
    fn take(&mut self, item: &T, result: &R) -> io::Result<bool>;

    /// Called before each wait, with the item waited for. `false` ends the run.
    fn pause(&mut self, awaited: Option<&T>) -> io::Result<bool>;
}

struct Batch<T, R> {
    slots: Vec<(T, OnceLock<R>)>,
    claimed: AtomicUsize,
    weight: usize,
}

struct Queue<T, R> {
    pending: VecDeque<T>,
    batches: VecDeque<Arc<Batch<T, R>>>,
    /// Of everything read and not yet consumed, and of the part of that in `pending`.
    weight: usize,
    pending_weight: usize,
    /// Workers that sleep and have not been woken yet.
    sleepers: usize,
    reader_sleeps: bool,
    read_all: bool,
    closed: bool,
}

struct Pipeline<T, R> {
    queue: Mutex<Queue<T, R>>,
    window: usize,
    for_reader: Condvar,
    for_workers: Condvar,
    for_consumer: Condvar,
}

/// Runs its function when dropped, so that a panic leaves no other thread waiting.
struct OnExit<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnExit<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// Returns whether every item was consumed. If the run ends early, `solver` is cancelled.
pub fn run<T: Item, R: Send + Sync + 'static>(
    solver: &Solver,
    items: impl Iterator<Item = T> + Send + 'static,
    work: impl Fn(&T) -> R + Sync,
    consumer: &mut impl Consumer<T, R>,
) -> io::Result<bool> {
    let options = solver.options();
    let threads = options.thread_count();
    let pipeline = Arc::new(Pipeline::new((options.memory / 32).min((2 << 20) + (threads << 18))));
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;

    // Not scoped: it may be stuck in a read from a terminal when the run ends.
    let shared = Arc::clone(&pipeline);
    let reader = std::thread::Builder::new().spawn(move || shared.read(items))?;

    let finished = pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| pipeline.work(solver, threads, &work));
        let _stop = OnExit(|| {
            options.cancel.cancel();
            pipeline.close();
        });
        pipeline.consume(consumer)
    })?;
    if finished && let Err(panic) = reader.join() {
        std::panic::resume_unwind(panic);
    }
    Ok(finished)
}

impl<T: Item, R> Pipeline<T, R> {
    fn new(window: usize) -> Self {
        let queue = Queue {
            pending: VecDeque::new(),
            batches: VecDeque::new(),
            weight: 0,
            pending_weight: 0,
            sleepers: 0,
            reader_sleeps: false,
            read_all: false,
            closed: false,
        };
        let [for_reader, for_workers, for_consumer] = Default::default();
        Self { queue: Mutex::new(queue), window, for_reader, for_workers, for_consumer }
    }

    fn close(&self) {
        lock(&self.queue).closed = true;
        self.for_reader.notify_all();
        self.for_workers.notify_all();
        self.for_consumer.notify_all();
    }

    fn read(&self, items: impl Iterator<Item = T>) {
        let _finish = OnExit(|| {
            lock(&self.queue).read_all = true;
            self.for_consumer.notify_one();
        });
        for item in items {
            let mut queue = lock(&self.queue);
            queue.weight += item.weight();
            queue.pending_weight += item.weight();
            queue.pending.push_back(item);
            self.wake_worker(&mut queue);
            while queue.weight > self.window && !queue.closed {
                queue.reader_sleeps = true;
                queue = wait(&self.for_reader, queue);
            }
            if queue.closed {
                return;
            }
        }
    }

    fn wake_worker(&self, queue: &mut Queue<T, R>) {
        if queue.sleepers > 0 {
            queue.sleepers -= 1;
            self.for_workers.notify_one();
        }
    }

    fn work(&self, solver: &Solver, threads: usize, work: impl Fn(&T) -> R) {
        let _stop = OnExit(|| {
            solver.options().cancel.cancel();
            self.close();
        });
        let _seat = solver.sit();
        let mut queue = lock(&self.queue);
        while !queue.closed {
            let Some(batch) = queue.next_batch(threads) else {
                queue.sleepers += 1;
                queue = solver.stand_while(|| wait(&self.for_workers, queue));
                continue;
            };
            drop(queue);
            while let Some((item, result)) = batch.slots.get(batch.claimed.fetch_add(1, Relaxed)) {
                result.get_or_init(|| work(item));
            }
            drop(batch);
            queue = lock(&self.queue);
            // While plenty is pending, the consumer's own tick is soon enough.
            if 2 * queue.pending_weight <= queue.weight {
                self.for_consumer.notify_one();
            }
        }
    }

    fn consume(&self, consumer: &mut impl Consumer<T, R>) -> io::Result<bool> {
        loop {
            let queue = lock(&self.queue);
            let Some(batch) = queue.batches.front().cloned() else {
                if queue.read_all && queue.pending.is_empty() {
                    return Ok(true);
                }
                drop(queue);
                let ready = |queue: &Queue<T, R>| {
                    !queue.batches.is_empty() || queue.read_all && queue.pending.is_empty()
                };
                if !consumer.pause(None)? || !self.nap(ready) {
                    return Ok(false);
                }
                continue;
            };
            drop(queue);
            for (item, result) in &batch.slots {
                let result = loop {
                    if let Some(result) = result.get() {
                        break result;
                    } else if !consumer.pause(Some(item))? || !self.nap(|_| result.get().is_some())
                    {
                        return Ok(false);
                    }
                };
                if !consumer.take(item, result)? {
                    return Ok(false);
                }
            }
            self.release(lock(&self.queue), batch.weight);
        }
    }

    /// Waits for a tick, unless `ready`. `false` if a worker has closed the pipeline.
    fn nap(&self, ready: impl Fn(&Queue<T, R>) -> bool) -> bool {
        let queue = lock(&self.queue);
        ready(&queue) || !wait_at_most(&self.for_consumer, queue, TICK).closed
    }

    fn release(&self, mut queue: MutexGuard<Queue<T, R>>, weight: usize) {
        queue.batches.pop_front();
        queue.weight -= weight;
        if queue.weight <= self.window / 4 * 3 && std::mem::take(&mut queue.reader_sleeps) {
            self.for_reader.notify_one();
        }
    }
}

impl<T: Item, R> Queue<T, R> {
    fn next_batch(&mut self, threads: usize) -> Option<Arc<Batch<T, R>>> {
        if self.pending.is_empty() {
            return self
                .batches
                .iter()
                .find(|batch| batch.claimed.load(Relaxed) < batch.slots.len())
                .cloned();
        }
        let size = self.pending.len().div_ceil(4 * threads).min(BATCH);
        let slots: Vec<_> =
            self.pending.drain(..size).map(|item| (item, OnceLock::new())).collect();
        let weight = slots.iter().map(|(item, _)| item.weight()).sum();
        self.pending_weight -= weight;
        let batch = Arc::new(Batch { slots, claimed: AtomicUsize::new(0), weight });
        self.batches.push_back(Arc::clone(&batch));
        Some(batch)
    }
}
