//! The number of endings of positions that have been counted. Keys are whole positions, so a
//! collision of hashes cannot change a count.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use ahash::{AHashMap, RandomState};

use crate::search::memory::{Memory, Reservation};
use crate::sync::lock;

const SHARDS: usize = 256;
/// An entry's share of a table just after it has doubled, the old table, and the key's allocation.
const ENTRY_BYTES: usize = 4 * size_of::<(Box<[u16]>, u128)>() + 24;
/// Memory is reserved in steps, so that threads seldom meet at the pool.
const STEP: usize = 1 << 12;

#[derive(Default)]
struct Shard<'a> {
    endings: AHashMap<Box<[u16]>, u128>,
    reservation: Option<Reservation<'a>>,
    spare: usize,
}

/// When memory runs out, it keeps what it has and takes no more.
pub struct Memo<'a> {
    memory: &'a Memory,
    /// Made at the first insertion, which a small board never reaches.
    shards: OnceLock<Box<[Mutex<Shard<'a>>]>>,
    hasher: RandomState,
    full: AtomicBool,
}

impl<'a> Memo<'a> {
    pub fn new(memory: &'a Memory) -> Self {
        Self {
            memory,
            shards: OnceLock::new(),
            hasher: RandomState::new(),
            full: AtomicBool::new(false),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shards.get().is_none()
    }

    pub fn get(&self, key: &[u16]) -> Option<u128> {
        lock(&self.shards.get()?[self.shard_of(key)]).endings.get(key).copied()
    }

    pub fn insert(&self, key: &[u16], endings: u128) {
        if self.full.load(Relaxed) {
            return;
        }
        let shards = self.shards.get_or_init(|| (0..SHARDS).map(|_| Mutex::default()).collect());
        let mut shard = lock(&shards[self.shard_of(key)]);
        if self.pay(&mut shard, ENTRY_BYTES + size_of_val(key)) {
            shard.endings.insert(key.into(), endings);
        } else {
            self.full.store(true, Relaxed);
        }
    }

    fn pay(&self, shard: &mut Shard<'a>, bytes: usize) -> bool {
        if shard.spare < bytes {
            // Half is left for lists of routes, which cannot do without.
            let step = bytes.max(STEP);
            let reservation =
                shard.reservation.get_or_insert_with(|| self.memory.reserve_nothing());
            if self.memory.free() < self.memory.capacity() / 2 || !reservation.grow(step) {
                return false;
            }
            shard.spare += step;
        }
        shard.spare -= bytes;
        true
    }

    fn shard_of(&self, key: &[u16]) -> usize {
        self.hasher.hash_one(key) as usize % SHARDS
    }
}
