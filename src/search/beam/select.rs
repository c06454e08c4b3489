//! Chooses the children that make the next layer.
//!
//! Left alone, a beam fills with near copies of one position that all make the same moves, and all
//! share its flaws. So children are grouped by pusher cell and last moves, and each is marked down
//! by the logarithm of its rank in its group. Neither groups nor duplicates span two pusher cells,
//! so the cells are split into *shards* that threads rank apart.

use super::expansion::Candidates;
use super::paths::Leaf;
use super::sorted::{Sorted, refill};
use crate::search::eval::fixed_point::{SCORE_ONE, log2_scaled};
use crate::search::pool::ThreadPool;

/// A group's number modulo this depends on the pusher's cell alone, and so can choose its shard.
pub const MOST_SHARDS: u16 = 64;
/// Scores further than this below the best count as equally bad.
const RANGE: i32 = 64 * SCORE_ONE;
const MAX_BUCKETS: usize = 2048;
/// The bucket of a child that is dropped as a duplicate.
const DUPLICATE: u16 = u16::MAX;

/// What ranking needs to know of a child.
#[derive(Clone, Copy, Default)]
struct Ranked {
    index: u32,
    deficit: u16,
    group: u16,
    identity: u32,
}

pub struct Selector {
    shards: Vec<Shard>,
    /// Unless it is zero, adds a little noise to the scores.
    salt: u32,
}

#[derive(Default)]
struct Shard {
    sorted: Sorted<Ranked>,
    seen: Vec<u32>,
    ranks: Vec<u16>,
    /// The final bucket of each of its children, in their order, and the size of each bucket.
    buckets: Vec<u16>,
    sizes: Vec<u32>,
}

impl Selector {
    /// An entry, an index, a bucket, and up to four slots for hashes.
    pub const BYTES_PER_CHILD: usize = size_of::<Ranked>() + 2 + 2 + 4 * 4;

    /// It will have about so many `shards`.
    pub fn new(shards: usize, salt: u32) -> Self {
        let shards = shards.min(MOST_SHARDS.into()).next_power_of_two();
        Self { shards: (0..shards).map(|_| Shard::default()).collect(), salt }
    }

    fn shard_of(&self, child: &Leaf) -> usize {
        usize::from(child.group) & (self.shards.len() - 1)
    }

    /// Lists the children of a chunk by shard, for [`Self::select`].
    pub fn partition(&self, Candidates { children, by_shard, .. }: &mut Candidates) {
        by_shard.fill(children.iter().map(|it| self.shard_of(it)).zip(0..), self.shards.len());
    }

    /// Fills `leaves` with the best `width` children, in order.
    pub fn select(
        &mut self,
        pool: &ThreadPool,
        chunks: &[Candidates],
        width: usize,
        leaves: &mut Vec<Leaf>,
    ) {
        let count: usize = chunks.iter().map(|candidates| candidates.children.len()).sum();
        // Duplicates are found by hash, so dropping one ends the hope of a proof. They stay
        // while all children fit.
        if count <= width {
            leaves.clear();
            chunks.iter().for_each(|candidates| leaves.extend(&candidates.children));
            return;
        }
        let buckets = (16 * count).next_power_of_two().min(MAX_BUCKETS);
        let (salt, most_groups) = (self.salt, (1 << 16) / self.shards.len());
        let jobs = self.shards.iter_mut().enumerate();
        pool.share(
            &mut Vec::new(),
            || (),
            jobs,
            |(), (number, shard)| {
                shard.sort(chunks, number, buckets);
                shard.rank(buckets, most_groups, salt);
            },
        );

        let mut room = width as u32;
        let sizes = (0..buckets).map(|at| self.shards.iter().map(|it| it.sizes[at]).sum::<u32>());
        let last = sizes.map_while(|size| room.checked_sub(size).map(|left| room = left)).count();
        // Every child is written to the next slot, which advances only if the child is kept. A
        // branch here would often be mispredicted.
        leaves.reserve_exact((width + 1).saturating_sub(leaves.len()));
        leaves.resize(width + 1, Leaf::default());
        let (mut kept, mut places) = (0, [0; MOST_SHARDS as usize]);
        chunks.iter().flat_map(|candidates| &candidates.children).for_each(|child| {
            let shard = self.shard_of(child);
            let bucket = usize::from(self.shards[shard].buckets[places[shard]]);
            let tie = (bucket == last) & (room > 0);
            (leaves[kept], places[shard]) = (*child, places[shard] + 1);
            kept += usize::from((bucket < last) | tie);
            room -= u32::from(tie);
        });
        leaves.truncate(kept);
    }
}

impl Shard {
    /// Sorts the children of the shard with this `number`, best first.
    fn sort(&mut self, chunks: &[Candidates], number: usize, buckets: usize) {
        let best = chunks.iter().fold(i32::MIN, |best, candidates| best.max(candidates.best_score));
        let children = chunks.iter().flat_map(|Candidates { children, by_shard, .. }| {
            by_shard.with_key(number).iter().map(|&at| &children[usize::from(at)])
        });
        let entries = children.enumerate().map(|(index, &Leaf { score, group, identity, .. })| {
            let deficit = best.saturating_sub(score).min(RANGE - 1) as u16;
            (
                bucket(deficit.into(), buckets),
                Ranked { index: index as u32, deficit, group, identity },
            )
        });
        self.sorted.fill(entries, buckets);
    }

    /// Gives each child its final bucket.
    fn rank(&mut self, buckets: usize, most_groups: usize, salt: u32) {
        let count = self.sorted.items.len();
        let slots = (2 * count).next_power_of_two();
        let groups = (4 * slots).min(most_groups);
        refill(&mut self.seen, slots);
        refill(&mut self.ranks, groups);
        refill(&mut self.sizes, buckets);
        refill(&mut self.buckets, count);
        let salt = salt.wrapping_mul(0x85EB_CA6B);
        for entry in &self.sorted.items {
            let slot = &mut self.seen[((u64::from(entry.identity) * slots as u64) >> 32) as usize];
            let is_new = std::mem::replace(slot, entry.identity | 1) != entry.identity | 1;
            let rank = &mut self.ranks[(usize::from(entry.group) * groups) >> 16];
            let penalty = log2_scaled(f32::from(*rank) + 1.0) as u32
                + (entry.identity.wrapping_mul(salt) >> 24);
            *rank = rank.saturating_add(is_new.into());
            let bucket = bucket(u32::from(entry.deficit) + penalty, buckets);
            self.sizes[bucket] += u32::from(is_new);
            self.buckets[entry.index as usize] = if is_new { bucket as u16 } else { DUPLICATE };
        }
    }
}

/// Which of so many `buckets` holds a score that is so far below the best.
fn bucket(deficit: u32, buckets: usize) -> usize {
    deficit.min(RANGE as u32 - 1) as usize * buckets / RANGE as usize
}
