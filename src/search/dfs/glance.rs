//! The short search that every board gets first. It sets up nothing, and settles most small boards.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Dive, FEW_BLOCKS, MAX_RECURSION, POLL};
use crate::position::Word;
use crate::search::Verdict;
use crate::search::solver::Task;

/// Searches the most promising openings, and removes those that it proves to be lost.
pub fn glance<W: Word>(task: &mut Task<W>) -> ControlFlow<Verdict> {
    if let Err(limit) = task.budget.check() {
        return Break(limit.into());
    }
    let mut dive = Dive::new(task.root.blocks());
    let fuel = match task.root.blocks() {
        _ if task.fine_grained => 4,
        ..=FEW_BLOCKS => POLL,
        _ => MAX_RECURSION,
    };
    let fuel = fuel.min(task.budget.nodes_left());
    dive.fuel = fuel;

    let verdict = loop {
        let Some(&opening) = task.openings.iter().min() else {
            break Break(Verdict::Unsolvable);
        };
        task.root.place(opening.start());
        if dive.fuel > 0 && task.root.walk(1 << opening.direction() as u8, &mut dive, ()).is_none()
        {
            let place = task.openings.iter().position(|&other| other == opening);
            task.openings.swap_remove(place.expect("it was found there"));
        } else if dive.fewest_left == 0 {
            break Break(Verdict::Solved(opening.solution(dive.moves().skip(1))));
        } else {
            break Continue(());
        }
    };
    task.budget.spend(fuel - dive.fuel, dive.fewest_left);
    verdict
}
