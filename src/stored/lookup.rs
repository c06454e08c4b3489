//! Finds a board's result among results that may come in any order.

use std::collections::BTreeMap;

use super::run::StoredRun;
use crate::results::Read;

pub struct Lookup {
    run: StoredRun,
    /// How many results have been read, and those of them that are not taken, by index and number.
    count: u64,
    ahead: BTreeMap<(u64, u64), Read>,
    /// If they are in order, a missing one shows without holding all the rest.
    is_in_order: Option<bool>,
}

impl Lookup {
    pub fn new(run: StoredRun) -> Self {
        Self { run, count: 0, ahead: BTreeMap::new(), is_in_order: None }
    }

    pub fn get(&mut self, index: u64) -> Option<&Read> {
        let key = self.find(index)?;
        self.ahead.get(&key)
    }

    pub fn take(&mut self, index: u64) -> Option<Read> {
        self.find(index).and_then(|key| self.ahead.remove(&key))
    }

    /// Takes any result that is left once every board has had its own.
    pub fn take_surplus(&mut self) -> Option<(u64, Read)> {
        self.ahead.pop_first().map(|((index, _), read)| (index, read)).or_else(|| self.run.next())
    }

    fn find(&mut self, index: u64) -> Option<(u64, u64)> {
        if let Some((&key, _)) = self.ahead.range((index, 0)..=(index, u64::MAX)).next() {
            return Some(key);
        }
        while self.ahead.last_key_value().is_none_or(|(&(last, _), _)| last < index)
            || !*self.is_in_order.get_or_insert_with(|| self.run.is_in_order())
        {
            let (own, read) = self.run.next()?;
            self.count += 1;
            self.ahead.insert((own, self.count), read);
            if own == index {
                return Some((own, self.count));
            }
        }
        None
    }
}
