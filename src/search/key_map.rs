//! A map from the keys of positions, which lie end to end so that none needs an allocation.

use std::ops::Range;

use ahash::{AHashMap, RandomState};

/// Whole keys are compared, never hashes alone. Of two keys with one hash, it keeps only the first.
#[derive(Default)]
pub struct KeyMap<V> {
    hasher: RandomState,
    entries: AHashMap<u64, (Range<usize>, V)>,
    keys: Vec<u16>,
}

impl<V: Copy> KeyMap<V> {
    /// The most memory that a key takes: just after a doubling, with the old storage still there.
    pub fn bytes_for(key: &[u16]) -> usize {
        4 * size_of::<(u64, (Range<usize>, V))>() + 3 * size_of_val(key)
    }

    pub fn get(&self, key: &[u16]) -> Option<V> {
        let (place, value) = self.entries.get(&self.hasher.hash_one(key))?;
        (self.keys[place.clone()] == *key).then_some(*value)
    }

    /// `false` only if it had the key already.
    pub fn insert(&mut self, key: &[u16], value: V) -> bool {
        let start = self.keys.len();
        let (place, _) = self.entries.entry(self.hasher.hash_one(key)).or_insert_with(|| {
            self.keys.extend(key);
            (start..self.keys.len(), value)
        });
        place.start == start || self.keys[place.clone()] != *key
    }
}
