//! Makes a failing input smaller for as long as it fails in the same way.

use std::io;
use std::mem::discriminant;
use std::time::Duration;

use super::cases::{Case, has_border_pile};
use super::failure::Failure;
use super::smaller::{after_moves, fewer_boards, smaller_boards};
use super::trial::Trial;
use crate::external::Fault;
use crate::puzzle::Board;

const MAX_TRIALS: usize = 4000;
/// Another solver gets this share of the timeout while a hang is shrunk.
const HASTE: u32 = 20;
/// A hang counts as so many trials, for each such share that it takes.
const HANG_COST: usize = MAX_TRIALS / 60;
/// A shrunk hang must outlast the timeout so many times, so that it repeats.
const MARGIN: u32 = 2;
/// Boards are made smaller only in an input of at most so many.
const FEW_BOARDS: usize = 4;

pub fn shrink(failure: &mut Failure, trial: &Trial) -> io::Result<()> {
    let is_hang = failure.fault == Fault::Hang && trial.settings.solver.is_some();
    let shares = if is_hang { 1 } else { HASTE };
    let mut shrinker = Shrinker {
        timeout: failure.timeout / HASTE * shares,
        hang_cost: HANG_COST * shares as usize,
        spent: 0,
        earlier: Vec::new(),
        failure,
        trial,
    };
    shrinker.run()?;
    if is_hang { shrinker.confirm_hang() } else { Ok(()) }
}

struct Shrinker<'a> {
    failure: &'a mut Failure,
    trial: &'a Trial<'a>,
    timeout: Duration,
    hang_cost: usize,
    spent: usize,
    /// The larger inputs that failed, from the first on.
    earlier: Vec<Vec<Board>>,
}

impl Shrinker<'_> {
    fn run(&mut self) -> io::Result<()> {
        let (edge, settings) = (self.failure.edge, self.trial.settings);
        loop {
            let steps = self.earlier.len();
            self.pass(fewer_boards)?;
            for at in 0..self.failure.boards.len().min(FEW_BOARDS) {
                self.pass(|boards| {
                    replacing(boards, at, after_moves(&boards[at], edge, settings))
                })?;
                self.pass(|boards| replacing(boards, at, smaller_boards(&boards[at])))?;
            }
            if self.earlier.len() == steps {
                return Ok(());
            }
        }
    }

    /// Goes once through the smaller inputs, which are made anew whenever one is taken.
    fn pass(&mut self, smaller: impl Fn(&[Board]) -> Vec<Vec<Board>>) -> io::Result<()> {
        let mut tried = 0;
        'anew: while self.spent < MAX_TRIALS {
            for boards in smaller(&self.failure.boards).into_iter().skip(tried) {
                if self.spent < MAX_TRIALS && self.take_if_failing(boards)? {
                    continue 'anew;
                }
                tried += 1;
            }
            break;
        }
        Ok(())
    }

    fn take_if_failing(&mut self, boards: Vec<Board>) -> io::Result<bool> {
        if !self.trial.settings.border && boards.iter().any(has_border_pile) {
            return Ok(false);
        }
        let fault = self.fault_on(&boards, self.timeout)?;
        self.spent += if fault == Some(Fault::Hang) { self.hang_cost } else { 1 };
        let is_same = |fault: &Fault| discriminant(fault) == discriminant(&self.failure.fault);
        let Some(fault) = fault.filter(is_same) else { return Ok(false) };
        self.failure.fault = fault;
        self.earlier.push(std::mem::replace(&mut self.failure.boards, boards));
        Ok(true)
    }

    /// A solver that is merely slow may well finish the smallest input, so this backs off.
    fn confirm_hang(&mut self) -> io::Result<()> {
        let patience = self.failure.timeout.saturating_mul(MARGIN);
        while self.fault_on(&self.failure.boards, patience)? != Some(Fault::Hang) {
            self.earlier.truncate(self.earlier.len().div_ceil(2));
            match self.earlier.pop() {
                Some(boards) => self.failure.boards = boards,
                None => {
                    // Even the first has no margin, except over a shorter timeout.
                    self.failure.timeout /= MARGIN;
                    break;
                }
            }
        }
        Ok(())
    }

    fn fault_on(&self, boards: &[Board], timeout: Duration) -> io::Result<Option<Fault>> {
        let cases: Vec<_> = boards.iter().cloned().map(Case::from).collect();
        Ok(self.trial.check(&cases, self.failure.edge, timeout)?.fault)
    }
}

/// `boards` with the one `at` replaced by each of `smaller` that has blocks.
fn replacing(boards: &[Board], at: usize, smaller: Vec<Board>) -> Vec<Vec<Board>> {
    let smaller = smaller.into_iter().filter(|board| board.blocks() > 0);
    smaller.map(|board| [&boards[..at], &[board], &boards[at + 1..]].concat()).collect()
}
