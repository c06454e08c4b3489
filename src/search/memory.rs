//! The memory that all of a solver's boards share.

use std::sync::Mutex;

use super::Options;
use crate::sync::lock;

/// Bytes that searches may reserve for their large tables.
#[derive(Debug)]
pub struct Memory {
    capacity: usize,
    free: Mutex<usize>,
}

/// Reserved bytes, given back on drop.
pub struct Reservation<'a> {
    memory: &'a Memory,
    bytes: usize,
}

impl Memory {
    /// Leaves room for what is not reserved: the program, stacks, buffers and allocator slack.
    ///
    /// The result does not depend on the thread count, so neither does the widest beam.
    pub fn new(options: &Options) -> Self {
        let capacity = (options.memory.saturating_sub(12 << 20) / 4 * 3).max(options.memory / 16);
        Self { capacity, free: Mutex::new(capacity) }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// `None` if other searches hold too much just now.
    pub fn reserve(&self, bytes: usize) -> Option<Reservation<'_>> {
        let mut reservation = self.reserve_nothing();
        reservation.grow(bytes).then_some(reservation)
    }

    /// A reservation to grow later.
    pub fn reserve_nothing(&self) -> Reservation<'_> {
        Reservation { memory: self, bytes: 0 }
    }

    pub fn free(&self) -> usize {
        *lock(&self.free)
    }
}

impl Reservation<'_> {
    /// Adds `bytes` if they are free.
    pub fn grow(&mut self, bytes: usize) -> bool {
        let mut free = lock(&self.memory.free);
        let fits = bytes <= *free;
        if fits {
            *free -= bytes;
            self.bytes += bytes;
        }
        fits
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *lock(&self.memory.free) += self.bytes;
    }
}
