//! Every search against the plain one. Fine-grained options send these small boards through the
//! lanes, the sweep's table of positions and the beam's chunks, which hold all the cuts.

use std::ops::ControlFlow::Break;

use super::beam::sweep;
use super::budget::Budget;
use super::*;
use crate::position::Position;
use crate::puzzle::EdgeRule;
use crate::testing::boards;

fn expected(board: &crate::Board, edge: EdgeRule) -> Status {
    if plain::answers(board, edge).next().is_some() { Status::Solved } else { Status::Unsolvable }
}

#[test]
fn every_strategy_agrees_with_the_plain_search() {
    let mut solved = 0;
    for (board, edge) in boards(1500, 9, 18) {
        let expected = expected(&board, edge);
        solved += usize::from(expected == Status::Solved);
        for &strategy in Strategy::ALL {
            let options = Options::new().edge(edge).strategy(strategy).threads(1);
            for options in [options.clone().fine_grained(), options] {
                assert_eq!(solve(&board, &options).status(), expected, "{board:?} {options:?}");
            }
        }
    }
    assert!((1000..3500).contains(&solved), "{solved} of 4500 is too one-sided a sample");
}

#[test]
fn the_sweep_skips_only_positions_that_it_has_had() {
    let mut proofs = 0;
    for (board, edge) in boards(2000, 8, 16) {
        let solver = Solver::new(Options::new().edge(edge).fine_grained());
        let watch = Watch::default();
        let budget = Budget::start(solver.options(), &watch, board.blocks());
        if let Break(verdict) =
            sweep(&solver.task(&board, &budget, Position::<u32>::distinct_openings))
        {
            let proved = verdict == Verdict::Unsolvable;
            assert_eq!(proved, expected(&board, edge) == Status::Unsolvable, "{board:?} {edge}");
            proofs += usize::from(proved && budget.nodes() > 50);
        }
    }
    assert!(proofs > 100, "only {proofs} proofs needed a search");
}

#[test]
fn split_work_gives_the_same_answers_on_any_number_of_threads() {
    for &strategy in Strategy::ALL {
        for (board, edge) in boards(60, 12, 24) {
            let options =
                Options::new().edge(edge).strategy(strategy).deterministic(true).fine_grained();
            let [one, many] =
                [1, 5].map(|threads| solve(&board, &options.clone().threads(threads)));
            assert_eq!(one.verdict, many.verdict, "{board:?} {edge} {strategy}");
        }
    }
}

#[test]
fn a_node_limit_at_any_point_is_kept_and_never_becomes_a_proof() {
    for (board, edge) in boards(40, 8, 14) {
        let expected = expected(&board, edge);
        for &strategy in Strategy::ALL {
            for limit in 0..120 {
                let options =
                    Options::new().edge(edge).strategy(strategy).threads(1).max_nodes(limit);
                let outcome = solve(&board, &options.fine_grained());
                assert!(outcome.nodes() <= limit, "{board:?} {edge} {strategy} {limit}");
                assert!(outcome.status() == expected || outcome.limit() == Some(Limit::Nodes));
            }
        }
    }
}
