//! The transposition table: the number of endings of positions that have been searched in full.
//!
//! Cutting at a stored position is sound. Keys are whole positions, never hashes alone, and what
//! can follow from a position does not depend on how it was reached.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ahash::RandomState;
use parking_lot::Mutex;

use crate::search::key_map::KeyMap;
use crate::search::memory::{Memory, Reservation};

/// So many that threads seldom meet.
const STRIPES: usize = 64;

struct Stripe {
    endings: KeyMap<u128>,
    reservation: Reservation,
}

/// When memory runs out, it keeps what it has and takes no more.
pub struct Table {
    memory: Memory,
    /// Made at the first insertion, which a small board never reaches.
    stripes: OnceLock<Box<[Mutex<Stripe>]>>,
    hasher: RandomState,
    full: AtomicBool,
}

impl Table {
    pub fn new(memory: Memory) -> Self {
        Self { memory, stripes: OnceLock::new(), hasher: RandomState::new(), full: false.into() }
    }

    /// Empties it, and gives its memory back.
    pub fn clear(&mut self) {
        *self = Self::new(self.memory.clone());
    }

    pub fn is_empty(&self) -> bool {
        self.stripes.get().is_none()
    }

    pub fn get(&self, key: &[u16]) -> Option<u128> {
        self.stripes.get()?[self.stripe_of(key)].lock().endings.get(key)
    }

    pub fn insert(&self, key: &[u16], endings: u128) {
        if self.full.load(Relaxed) {
            return;
        }
        let stripe =
            |_| Stripe { endings: KeyMap::default(), reservation: self.memory.reservation() };
        let stripes =
            self.stripes.get_or_init(|| (0..STRIPES).map(stripe).map(Mutex::new).collect());
        let mut stripe = stripes[self.stripe_of(key)].lock();
        // Half is left for beams and lists of routes, which cannot do without.
        if self.memory.free() >= self.memory.capacity() / 2
            && stripe.reservation.grow(KeyMap::<u128>::bytes_for(key))
        {
            stripe.endings.insert(key, endings);
        } else {
            self.full.store(true, Relaxed);
        }
    }

    fn stripe_of(&self, key: &[u16]) -> usize {
        self.hasher.hash_one(key) as usize % STRIPES
    }
}
