//! The short search that a small board gets first. It sets up no position, and settles most of them.

use std::ops::ControlFlow::{self, Break, Continue};

use fearless_simd::Level;

use super::Dive;
use super::shoal::{self, Root};
use crate::position::Opening;
use crate::puzzle::Board;
use crate::search::budget::Budget;
use crate::search::{Options, Verdict};

/// A board with no more blocks than this is usually searched in less time than guidance would take.
const FEW_BLOCKS: usize = 34;
/// The nodes for such a board, and for one with more blocks.
const LONG: u64 = 1 << 16;
const SHORT: u64 = 1 << 8;
const FINE_GRAIN: u64 = 4;

/// Searches the most promising openings. Gives those that it has not proved to be lost, or `None`
/// if the board is too large for a glance.
pub fn glance(
    board: &Board,
    options: &Options,
    budget: &Budget,
) -> ControlFlow<Verdict, Option<Vec<Opening>>> {
    let (width, height, blocks) = (board.width(), board.height(), board.blocks());
    if let Err(limit) = budget.check() {
        return Break(limit.into());
    } else if !shoal::suits(width, height, blocks) {
        return Continue(None);
    }
    let fuel = match blocks {
        _ if options.fine_grained => FINE_GRAIN,
        ..=FEW_BLOCKS => LONG,
        _ => SHORT,
    };
    let fuel = fuel.min(budget.nodes_left());
    let (mut root, mut dive) =
        (Root::empty(width, height, options.edge), Dive::new(width, height, blocks));
    dive.fuel = fuel;
    root.load(Level::new(), board);
    let stop = root.walk(Level::new(), &mut dive);
    budget.spend(fuel - dive.fuel, dive.fewest_left);

    let Some((reached, _)) = stop else { return Break(Verdict::Unsolvable) };
    if dive.fewest_left == 0 {
        return Break(Verdict::Solved(root.opening(reached).solution(dive.moves().skip(1))));
    }
    Continue(Some((reached..root.start_count).map(|index| root.opening(index)).collect()))
}
