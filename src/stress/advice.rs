//! Whether another edge rule, the border, or boards without an answer explain a solver's failure.

use std::io;

use super::cases::{self, Case, has_border_pile};
use super::reference::on_denying;
use super::summary::{Advice, Failure};
use super::trial::{Trial, first_failing};
use crate::judge::Verdict;
use crate::puzzle::{Board, EdgeRule};
use crate::search::plain;

/// The sample has so many small boards. Large ones might show some other fault instead.
const ORDINARY: usize = 120;
/// Few boards tell two rules apart, least of all off the border. So many are searched for some.
const DRAWS: u64 = 6000;
const TELLING: usize = 6;

pub fn find(failure: &Failure, trial: &Trial) -> io::Result<Option<Advice>> {
    let stress = trial.stress;
    let (Some(solver), [failed]) = (&stress.solver, &failure.boards[..]) else { return Ok(None) };
    let probe = solver.probe(&[], &stress.cancel)?;
    if probe.printed == 0 && probe.failure.is_none() {
        return Ok(Some(Advice::Silent));
    }
    let sample = sample()?;
    let passes = |boards: &[Board], edge, no_border: bool, only_solvable: bool| {
        for board in boards.iter().filter(|board| !(no_border && has_border_pile(board))) {
            let is_left_out =
                only_solvable && on_denying(board, edge, stress) == Verdict::Unsolvable;
            if !is_left_out
                && first_failing(
                    &trial.check(&[Case::from(board.clone())], edge, stress.timeout)?.0,
                )
                .is_some()
            {
                return Ok(false);
            }
        }
        io::Result::Ok(true)
    };
    // From the least change to the greatest.
    let was_solvable = stress.kind.is_some_and(|kind| kind.is_solvable());
    for (no_border, only_solvable) in [(false, false), (true, false), (false, true), (true, true)] {
        let no_border = no_border || stress.no_border;
        let only_solvable = only_solvable || was_solvable;
        let mut rules = Vec::new();
        for &edge in EdgeRule::ALL {
            rules.extend(passes(&sample, edge, no_border, only_solvable)?.then_some(edge));
        }
        let edge = match rules[..] {
            [] => continue,
            _ if rules.contains(&failure.edge) => failure.edge,
            [edge] => edge,
            _ => return Ok(None),
        };
        let explains = passes(std::slice::from_ref(failed), edge, no_border, only_solvable)?;
        return Ok(explains.then_some(Advice::Passes { edge, no_border, only_solvable }));
    }
    Ok(None)
}

/// Small boards, on the border and off it. First come those that only some rules can solve.
fn sample() -> io::Result<Vec<Board>> {
    let mut telling = Vec::new();
    let mut ordinary = Vec::new();
    let mut found = [[0; 8]; 2];
    for number in 0..DRAWS {
        let board = cases::draw_small(number)?.board;
        let is_solved = |&edge| usize::from(plain::answers(&board, edge).next().is_some());
        let rules = EdgeRule::ALL.iter().map(is_solved).fold(0, |rules, own| 2 * rules + own);
        let alike = &mut found[usize::from(has_border_pile(&board))][rules];
        if rules != 0 && rules != 7 && *alike < TELLING {
            *alike += 1;
            telling.push(board);
        } else if ordinary.len() < ORDINARY {
            ordinary.push(board);
        }
    }
    Ok([telling, ordinary].concat())
}
