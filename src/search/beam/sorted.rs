//! A counting sort that keeps its buffers.

/// Items in the order of a small key.
#[derive(Default)]
pub struct Sorted<T> {
    pub items: Vec<T>,
    /// Where the items of each key start, and where the last ones end.
    bounds: Vec<u32>,
}

impl<T: Copy + Default> Sorted<T> {
    /// A stable counting sort.
    pub fn fill(&mut self, items: impl Iterator<Item = (usize, T)> + Clone, keys: usize) {
        refill(&mut self.bounds, keys + 1);
        let starts = &mut self.bounds[1..];
        items.clone().for_each(|(key, _)| starts[key] += 1);
        let count = starts.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        refill(&mut self.items, count as usize);
        items.for_each(|(key, item)| {
            self.items[starts[key] as usize] = item;
            starts[key] += 1;
        });
    }

    pub fn with_key(&self, key: usize) -> &[T] {
        &self.items[self.bounds[key] as usize..self.bounds[key + 1] as usize]
    }
}

/// Gives `values` a new `length` of defaults, and no spare memory.
pub fn refill<T: Clone + Default>(values: &mut Vec<T>, length: usize) {
    values.clear();
    values.reserve_exact(length);
    values.resize(length, T::default());
}
