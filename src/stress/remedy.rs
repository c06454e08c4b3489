//! Whether another edge rule, or keeping off the border, explains a solver's failure.

use std::io;

use super::cases::{self, Case, has_border_pile};
use super::failure::{Failure, Remedy};
use super::trial::Trial;
use crate::external::Fault;
use crate::puzzle::EdgeRule;

/// Enough small boards to tell the rules apart. Large ones might show some other fault instead.
const SAMPLE: u64 = 200;

pub fn find(failure: &Failure, trial: &Trial) -> io::Result<Option<Remedy>> {
    let (settings, [board]) = (trial.settings, &failure.boards[..]) else { return Ok(None) };
    if settings.solver.is_none() {
        return Ok(None);
    }
    let fault = |case: Case, edge| trial.check(&[case], edge, settings.timeout).map(|it| it.fault);
    let sample_fault = |Remedy { edge, border }| {
        let faults =
            (0..SAMPLE).map(|number| fault(cases::draw_small(number, edge, border)?, edge));
        faults.filter_map(Result::transpose).next().transpose()
    };
    let others = || EdgeRule::ALL.iter().copied().filter(|&edge| edge != failure.edge);

    // The solver is not told the rule, so only the verdict on its claim can depend on that.
    if is_wrong_claim(&failure.fault) {
        for edge in others() {
            let remedy = Remedy { edge, border: settings.border };
            if fault(board.clone().into(), edge)?.is_none() && sample_fault(remedy)?.is_none() {
                return Ok(Some(remedy));
            }
        }
    }
    if settings.border && has_border_pile(board) {
        // If it passes small boards with piles on the border, that is not what it fails on.
        if sample_fault(Remedy { edge: failure.edge, border: true })?.is_none() {
            return Ok(None);
        }
        for edge in [failure.edge].into_iter().chain(others()) {
            let remedy = Remedy { edge, border: false };
            match sample_fault(remedy)? {
                None => return Ok(Some(remedy)),
                Some(fault) if is_wrong_claim(&fault) => {}
                Some(_) => break,
            }
        }
    }
    Ok(None)
}

fn is_wrong_claim(fault: &Fault) -> bool {
    matches!(fault, Fault::WrongAnswer(..) | Fault::FalseUnsolvable(_))
}
