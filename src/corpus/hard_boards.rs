//! The boards that have outlasted their first slice of time, and which of them goes on next.
//!
//! They take turns, in slices that grow with what they have had. Half of the time goes to the first
//! of them, which the output waits for, and half to whichever has had the least. Under a deadline
//! all of it goes to the latter, and each board is told the share that it can expect.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use crate::input::Batch;
use crate::search::{Suspended, Suspension};

/// Long enough that setting a board aside costs little of it.
pub const FIRST_SLICE: Duration = Duration::from_millis(20);
/// Long enough that losing the transposition table at its end costs little.
const LONGEST_SLICE: Duration = Duration::from_secs(4);

/// A board that its batch has left open.
pub struct Open {
    pub ticket: u64,
    /// A batch of this board alone.
    pub batch: Batch,
    /// Its `log10_nodes`, if the query asks for that.
    pub hardness: Option<f64>,
    pub search: Option<Box<Suspended>>,
    /// The time on its clock at which its slice ends.
    pub slice_end: Duration,
    pub share: Share,
}

/// The time on a board's clock that it can expect by the run's deadline.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    /// The run has no deadline, or the board is not hard yet.
    Unlimited,
    /// It grows as other boards are decided.
    Expected(Duration),
    /// There the board is given up, to make room for those that have not been begun.
    Final(Duration),
}

/// What is left until the deadline.
#[derive(Clone, Copy)]
pub struct TimeLeft {
    /// On all threads together.
    pub of_threads: Duration,
    /// Whether new boards wait because the hard ones fill their memory.
    pub is_crowded: bool,
}

/// A board that a worker has.
struct Running {
    ticket: u64,
    had: Duration,
    since: Instant,
    is_first: bool,
}

#[derive(Default)]
pub struct HardBoards {
    /// These hold memory, so they go on before any other.
    paused: VecDeque<Open>,
    /// By ticket, and by the time that they have had.
    set_aside: BTreeMap<u64, Open>,
    by_time: BTreeSet<(Duration, u64)>,
    running: Vec<Running>,
    /// The memory and the time of those that are paused or set aside.
    bytes: usize,
    time: Duration,
    /// The time that has gone to the first board, and to those that had had the least.
    given_to_first: Duration,
    given_to_least: Duration,
}

impl HardBoards {
    /// Those that no worker has.
    pub fn waiting(&self) -> usize {
        self.paused.len() + self.set_aside.len()
    }

    pub fn has_set_aside(&self) -> bool {
        !self.set_aside.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Takes in a board after a slice.
    pub fn put(&mut self, board: Open) {
        self.end_slice(board.ticket);
        self.bytes += board.bytes();
        self.time += board.elapsed();
        if board.search.as_ref().is_some_and(|search| search.cause == Suspension::Paused) {
            self.paused.push_back(board);
        } else {
            self.by_time.insert((board.elapsed(), board.ticket));
            self.set_aside.insert(board.ticket, board);
        }
    }

    /// Notes that no worker has the board of this `ticket` any more.
    pub fn end_slice(&mut self, ticket: u64) {
        for slice in self.running.extract_if(.., |running| running.ticket == ticket) {
            let given =
                if slice.is_first { &mut self.given_to_first } else { &mut self.given_to_least };
            *given += slice.since.elapsed();
        }
    }

    /// The board that goes on next, with its slice and its share.
    pub fn take(&mut self, left: Option<TimeLeft>) -> Option<Open> {
        let share = left.map(|left| self.share(left.of_threads));
        let is_first = left.is_none() && self.given_to_first < self.given_to_least;
        let mut board = match self.paused.pop_front() {
            Some(board) => board,
            None => self.take_set_aside(is_first, left, share)?,
        };
        self.bytes -= board.bytes();
        self.time -= board.elapsed();
        let (ticket, had) = (board.ticket, board.elapsed());
        self.running.push(Running { ticket, had, since: Instant::now(), is_first });

        if let (Some(left), Some(share), Share::Unlimited | Share::Expected(_)) =
            (left, share, board.share)
        {
            // How many boards are still to come is not known, so half of the time is kept for them.
            let boards = (self.waiting() + self.running.len()) as u32;
            let last = Share::Final(left.of_threads / 2 / boards);
            board.share = if left.is_crowded { last } else { Share::Expected(share) };
        }
        Some(board)
    }

    fn take_set_aside(
        &mut self,
        is_first: bool,
        left: Option<TimeLeft>,
        share: Option<Duration>,
    ) -> Option<Open> {
        let &(least, least_served) = self.by_time.first()?;
        // A thread that is left idle helps the boards that have not had their share.
        let has_time = left.is_some_and(|left| !left.of_threads.is_zero());
        if has_time && share.is_some_and(|share| least >= share) && !self.running.is_empty() {
            return None;
        }
        let ticket = if is_first { *self.set_aside.keys().next()? } else { least_served };
        let mut board = self.set_aside.remove(&ticket)?;
        let had = board.elapsed();
        self.by_time.remove(&(had, ticket));
        board.slice_end = had + had.clamp(FIRST_SLICE, LONGEST_SLICE);
        board.slice_end = board.slice_end.min(share.unwrap_or(Duration::MAX));
        Some(board)
    }

    /// The time that every board will have had if what is `left` goes to those that have had least.
    fn share(&self, left: Duration) -> Duration {
        let running = self.running.iter().map(|slice| slice.had + slice.since.elapsed());
        let total = left.saturating_add(self.time + running.sum::<Duration>());
        let most_first = self.by_time.iter().rev().map(|&(had, _)| had);
        even_share(total, self.waiting() + self.running.len(), most_first)
    }
}

/// Divides a `total` among so many `boards`. Those that have `had` more than their share, which come
/// first, keep that.
fn even_share(mut total: Duration, boards: usize, had: impl Iterator<Item = Duration>) -> Duration {
    let mut boards = boards.max(1) as u32;
    for had in had {
        if had <= total / boards {
            break;
        }
        (total, boards) = (total - had, boards - 1);
    }
    total / boards
}

impl Open {
    pub fn new(
        ticket: u64,
        batch: Batch,
        hardness: Option<f64>,
        search: Option<Box<Suspended>>,
    ) -> Self {
        Self { ticket, batch, hardness, search, slice_end: FIRST_SLICE, share: Share::Unlimited }
    }

    pub fn elapsed(&self) -> Duration {
        self.search.as_ref().map_or(Duration::ZERO, |search| search.elapsed())
    }

    /// Roughly its memory. A search holds some tens of paths and games, each with a move a block.
    fn bytes(&self) -> usize {
        let record = self.batch.get(0);
        let text = record.id.map_or(0, str::len) + record.json.map_or(0, str::len);
        2048 + text + record.board.map_or(0, |board| 32 * board.blocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_goes_to_the_boards_that_have_had_least() {
        for (had, left, share) in
            [([2, 1, 0], 9, 4), ([20, 1, 0], 9, 5), ([20, 12, 0], 9, 9), ([5, 5, 5], 0, 5)]
        {
            let total = Duration::from_secs(had.iter().sum::<u64>() + left);
            let had = had.into_iter().map(Duration::from_secs);
            assert_eq!(even_share(total, 3, had), Duration::from_secs(share));
        }
    }
}
