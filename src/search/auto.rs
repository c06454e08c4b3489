//! The default strategy: a sweep for small boards, and then guided and exact search in turns.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Break};

use super::Verdict;
use super::beam::{Beam, sweep};
use super::dfs::Dfs;
use super::solver::Task;
use crate::position::Word;

pub fn search<W: Word>(task: &Task<W>) -> Verdict {
    let Break(verdict) = take_turns(task);
    verdict
}

fn take_turns<W: Word>(task: &Task<W>) -> ControlFlow<Verdict, Infallible> {
    sweep(task)?;
    let (mut beam, mut exact) = (Beam::new(task), Dfs::new(task));
    let share = exact_share(task.root.blocks());
    loop {
        let cost = beam.advance(1.0 / (1.0 + share))?;
        exact.advance((cost as f64 * share).ceil() as u64)?;
    }
}

/// The work of the exact search for each unit of the beam's.
///
/// It has a fair chance to finish up to about 60 blocks, and next to none past 100. The share is
/// never zero, so every unsolvable board is proved in the end.
fn exact_share(blocks: usize) -> f64 {
    let reach = 70.0 / blocks as f64;
    let cube = reach * reach * reach;
    (cube * cube).clamp(1.0 / 32.0, 8.0)
}
