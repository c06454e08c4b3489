//! Pairs boards with the results of a solver that may print nothing for some.
//!
//! An answer without an index that solves a later board, and not its own, is taken to follow a gap.

use std::collections::VecDeque;

use crate::input::{Batch, RecordRef};
use crate::puzzle::{EdgeRule, verify};
use crate::results::Read;
use crate::stored::{Lookup, StoredRun};

/// The answers that must bear out a gap, unless it is known that results are missing.
const WITNESSES: u64 = 16;
/// Replays that may be spent on looking for gaps in vain: at once, and for each board passed. So a
/// file of wrong answers is checked in linear time and bounded memory.
const CREDIT: usize = 1 << 13;
const CREDIT_PER_BOARD: usize = 8;

pub struct Aligner<B> {
    batches: B,
    /// The batch that is being paired, and any that have been looked at after it.
    ahead: VecDeque<Batch>,
    pub results: Lookup,
    edge: EdgeRule,
    /// How many boards have no result, if that is known, and how many such have been passed.
    missing: Option<u64>,
    left_out: u64,
    /// The boards before that of the next answer.
    gap: usize,
    credit: usize,
}

impl<B: Iterator<Item = Batch>> Aligner<B> {
    pub fn new(batches: B, results: StoredRun, edge: EdgeRule, missing: Option<u64>) -> Self {
        let (ahead, left_out, gap) = Default::default();
        Self {
            batches,
            ahead,
            results: Lookup::new(results),
            edge,
            missing,
            left_out,
            gap,
            credit: CREDIT,
        }
    }

    fn result_of(&mut self, at: usize, index: u64) -> Option<Read> {
        let due = index - self.left_out;
        let most = self.missing.map_or(u64::MAX, |it| it - self.left_out);
        self.credit = CREDIT.min(self.credit + CREDIT_PER_BOARD);
        let is_bare_answer =
            |it: &Read| it.as_ref().is_ok_and(|it| it.index.is_none() && it.solution.is_some());
        if self.gap == 0 && most > 0 && self.results.get(due).is_some_and(is_bare_answer) {
            self.gap = self.find_gap(at, due, most).unwrap_or(0);
        }
        if self.gap == 0 {
            return self.results.take(due);
        }
        (self.gap, self.left_out) = (self.gap - 1, self.left_out + 1);
        None
    }

    /// How many boards, from the one `at` some place on, lie before the one that answer `due` solves.
    fn find_gap(&mut self, at: usize, due: u64, most: u64) -> Option<usize> {
        for gap in 0..=most as usize {
            if self.solves(at + gap, due)? {
                let is_known = gap == 0 || self.missing.is_some();
                let mut right = |first: usize| {
                    (0..WITNESSES)
                        .filter(|&it| self.solves(first + it as usize, due + it) == Some(true))
                        .count()
                };
                return (is_known || right(at + gap) >= right(at)).then_some(gap);
            } else if self.credit == 0 {
                // A right solver is never blamed: no answer of its solves a board that it left out.
                return self.missing.map(|_| 1);
            }
            self.credit -= 1;
        }
        None
    }

    /// Whether answer `due` solves the board `at` some place. `None` if there is no such board.
    fn solves(&mut self, at: usize, due: u64) -> Option<bool> {
        let board = self.record(at)?.board.ok().map(|board| board.to_board());
        let answer = self.results.get(due).and_then(|it| it.as_ref().ok()?.solution.as_ref());
        Some(
            board
                .zip(answer)
                .is_some_and(|(board, answer)| verify(&board, answer, self.edge).is_ok()),
        )
    }

    fn record(&mut self, mut at: usize) -> Option<RecordRef<'_>> {
        let mut number = 0;
        loop {
            if number == self.ahead.len() {
                self.ahead.push_back(self.batches.next()?);
            }
            match at.checked_sub(self.ahead[number].len()) {
                Some(later) => (at, number) = (later, number + 1),
                None => return Some(self.ahead[number].get(at)),
            }
        }
    }
}

impl<B: Iterator<Item = Batch>> Iterator for Aligner<B> {
    type Item = (Batch, Vec<Option<Read>>);

    fn next(&mut self) -> Option<Self::Item> {
        self.record(0)?;
        let results =
            (0..self.ahead[0].len()).map(|at| self.result_of(at, self.ahead[0].get(at).index));
        let results = results.collect();
        Some((self.ahead.pop_front()?, results))
    }
}
