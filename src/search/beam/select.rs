//! Chooses the children that make the next layer.
//!
//! Left alone, a beam fills with near copies of one position that all make the same moves, and all
//! share its flaws. So children are grouped by pusher cell and last moves, and each is marked down
//! by the logarithm of its rank in its group.

use super::expansion::Candidates;
use super::paths::Leaf;
use crate::search::eval::network::{SCORE_ONE, log2_scaled};

/// Scores further than this below the best count as equally bad.
const RANGE: i32 = 64 * SCORE_ONE;
const MAX_BUCKETS: usize = 2048;
/// The bucket of a child that is dropped as a duplicate.
const DUPLICATE: u16 = u16::MAX;

/// What ranking needs to know of a child.
#[derive(Clone, Copy, Default)]
struct Entry {
    index: u32,
    deficit: u16,
    group: u16,
    identity: u32,
}

#[derive(Default)]
pub struct Selector {
    sizes: Vec<u32>,
    entries: Vec<Entry>,
    seen: Vec<u32>,
    ranks: Vec<u16>,
    buckets: Vec<u16>,
    /// Unless it is zero, adds a little noise to the scores.
    salt: u32,
}

impl Selector {
    /// An entry, a bucket, and up to four slots for hashes.
    pub const BYTES_PER_CHILD: usize = size_of::<Entry>() + 2 + 4 * 4;

    pub fn new(salt: u32) -> Self {
        Self { salt, ..Self::default() }
    }

    /// Fills `leaves` with the best `width` children, in order. Returns whether any was dropped.
    pub fn select(&mut self, chunks: &[Candidates], width: usize, leaves: &mut Vec<Leaf>) -> bool {
        let count: usize = chunks.iter().map(|candidates| candidates.children.len()).sum();
        leaves.clear();
        // Duplicates are found by hash, so dropping one ends the hope of a proof. They stay
        // while all children fit.
        if count <= width {
            chunks.iter().for_each(|candidates| leaves.extend(&candidates.children));
            return false;
        }
        let buckets = (16 * count).next_power_of_two().min(MAX_BUCKETS);
        let shift = (RANGE as usize / buckets).ilog2();
        self.sort(chunks, count, buckets, shift);
        self.rank(count, buckets, shift);

        let mut room = width as u32;
        let last = self
            .sizes
            .iter()
            .position(|&size| room.checked_sub(size).map(|left| room = left).is_none());
        let last = last.unwrap_or(buckets) as u16;
        // Every child is written to the next slot, which advances only if the child is kept. A
        // branch here would often be mispredicted.
        refill(leaves, width + 1);
        let (mut kept, mut index) = (0, 0);
        for candidates in chunks {
            for (child, &bucket) in candidates.children.iter().zip(&self.buckets[index..]) {
                let tie = (bucket == last) & (room > 0);
                leaves[kept] = *child;
                kept += usize::from((bucket < last) | tie);
                room -= u32::from(tie);
            }
            index += candidates.children.len();
        }
        leaves.truncate(kept);
        true
    }

    /// A counting sort into `entries`, best first.
    fn sort(&mut self, chunks: &[Candidates], count: usize, buckets: usize, shift: u32) {
        let best = chunks.iter().fold(i32::MIN, |best, candidates| best.max(candidates.best_score));
        let deficit = |child: &Leaf| best.saturating_sub(child.score).min(RANGE - 1) as u16;
        let children = || chunks.iter().flat_map(|candidates| &candidates.children);
        refill(&mut self.sizes, buckets);
        children().for_each(|child| self.sizes[usize::from(deficit(child) >> shift)] += 1);
        self.sizes.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        refill(&mut self.entries, count);
        children().enumerate().for_each(|(index, child)| {
            let place = &mut self.sizes[usize::from(deficit(child) >> shift)];
            self.entries[*place as usize] = Entry {
                index: index as u32,
                deficit: deficit(child),
                group: child.group,
                identity: child.identity,
            };
            *place += 1;
        });
    }

    /// Gives each child its final bucket, and counts the buckets in `sizes`.
    fn rank(&mut self, count: usize, buckets: usize, shift: u32) {
        let slots = (2 * count).next_power_of_two();
        let groups = (4 * slots).min(1 << 16);
        refill(&mut self.seen, slots);
        refill(&mut self.ranks, groups);
        refill(&mut self.sizes, buckets);
        refill(&mut self.buckets, count);
        let salt = self.salt.wrapping_mul(0x85EB_CA6B);
        for entry in &self.entries {
            let slot = &mut self.seen[((u64::from(entry.identity) * slots as u64) >> 32) as usize];
            let is_new = std::mem::replace(slot, entry.identity | 1) != entry.identity | 1;
            let rank = &mut self.ranks[(usize::from(entry.group) * groups) >> 16];
            let penalty = log2_scaled(f32::from(*rank) + 1.0) as u32
                + (entry.identity.wrapping_mul(salt) >> 24);
            *rank = rank.saturating_add(is_new.into());
            let bucket = (u32::from(entry.deficit) + penalty).min(RANGE as u32 - 1) >> shift;
            self.sizes[bucket as usize] += u32::from(is_new);
            self.buckets[entry.index as usize] = if is_new { bucket as u16 } else { DUPLICATE };
        }
    }
}

fn refill<T: Clone + Default>(values: &mut Vec<T>, length: usize) {
    values.clear();
    values.reserve_exact(length);
    values.resize(length, T::default());
}
