//! Puts pieces back in input order. Those that have to wait go to disk, so memory stays flat.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use super::journal::{Index, Journal};
use super::piece::{Output, Piece};
use super::spill::{Slot, Spill};

/// Most pieces wait only for another thread's, so they stay in memory for this long.
const PATIENCE: Duration = Duration::from_millis(20);

pub struct Reorder<O> {
    /// The place of the next result to go out.
    next: u64,
    held: BTreeMap<u64, Piece<O>>,
    most_held: usize,
    /// Since when some piece has been held.
    since: Option<Instant>,
    /// Each with whether an earlier run found it.
    stored: BTreeMap<u64, (Slot, bool)>,
    spill: Spill,
    /// Takes the place of the spill, in a run that can be resumed.
    pub journal: Option<Journal>,
    /// The results that wait.
    pub waiting: u64,
}

impl<O: Output> Reorder<O> {
    /// From place `next` on, with the pieces that an earlier run left in a journal.
    pub fn new(next: u64, threads: usize, journal: Option<(Journal, &Index)>) -> Self {
        let (journal, index) = journal.unzip();
        let earlier = || index.into_iter().flatten();
        Self {
            next,
            held: BTreeMap::new(),
            most_held: 4 * threads + 16,
            since: None,
            stored: earlier().map(|(&start, &(_, slot))| (start, (slot, true))).collect(),
            spill: Spill::new(),
            journal,
            waiting: earlier().map(|(start, (end, _))| end - start).sum(),
        }
    }

    pub fn put(&mut self, piece: Piece<O>) {
        self.waiting += piece.tally.total();
        self.held.insert(piece.start, piece);
    }

    /// The piece whose turn it is, if that has come in.
    pub fn take(&mut self) -> io::Result<Option<Piece<O>>> {
        let piece = match (self.held.remove(&self.next), self.stored.remove(&self.next)) {
            (Some(piece), _) => piece,
            (None, Some((slot, is_resumed))) => match &mut self.journal {
                Some(journal) => Piece { is_resumed, ..slot.read(&mut journal.file)? },
                None => Piece { is_resumed, ..self.spill.take(slot)? },
            },
            (None, None) => return Ok(None),
        };
        (self.next, self.since) = (piece.end(), None);
        self.waiting -= piece.tally.total();
        Ok(Some(piece))
    }

    /// Stores the pieces that are held, if they are many or have waited long.
    pub fn store_overdue(&mut self) -> io::Result<()> {
        let has_waited = |since: &mut Option<Instant>| {
            since.get_or_insert_with(Instant::now).elapsed() > PATIENCE
        };
        if self.held.len() > self.most_held
            || (!self.held.is_empty() && has_waited(&mut self.since))
        {
            self.store_all()?;
        }
        Ok(())
    }

    pub fn store_all(&mut self) -> io::Result<()> {
        while let Some((start, piece)) = self.held.pop_first() {
            let slot = match &mut self.journal {
                Some(journal) => journal.put(&piece)?,
                None => self.spill.put(&piece)?,
            };
            self.stored.insert(start, (slot, piece.is_resumed));
        }
        Ok(())
    }
}
