//! Both walks, stopped, split and resumed, against the tree of the plain replay.

use std::collections::BTreeSet;

use super::bounded::bounded_dfs;
use super::*;
use crate::generate::{Generator, Recipe};
use crate::position::{Moves, Opening, Position};
use crate::puzzle::{Board, Direction, EdgeRule, Replay, verify};
use crate::search::lanes;
use crate::search::options::Options;
use crate::search::params::Params;
use crate::search::step::Step;
use crate::search::testing::with_task;
use crate::search::trace::Trace;
use crate::simd::Level;
use crate::testing::{boards, sparse_boards};

/// The scalar walk alone, in pieces small enough to stop at every depth.
const SCALAR: Params = Params { walk_blocks: 0, ..Params::FINE };
/// Both walks as a large board has them: the scalar one above some number of blocks.
const MIXED: Params = Params { walk_blocks: 64, quota: 50..=100, ..Params::FINE };

type Path = Vec<Direction>;

/// Gives `visit` each position that follows from `moves`, in depth-first order, while it is `true`.
fn walk_plainly(
    game: &Replay,
    moves: Moves,
    path: &mut Path,
    visit: &mut impl FnMut(&Path, &Replay) -> bool,
) -> bool {
    Direction::ALL.into_iter().filter(|&way| moves & 1 << way as u8 != 0).all(|direction| {
        let mut next = game.clone();
        if next.play(direction).is_err() {
            return true;
        }
        path.push(direction);
        let goes_on = visit(path, &next) && walk_plainly(&next, 15, path, visit);
        path.pop();
        goes_on
    })
}

/// The nodes of the tree and the fewest blocks in it, unless it has more than `most` nodes.
fn plain_tree(board: &Board, edge: EdgeRule, most: u64) -> Option<(u64, usize)> {
    let (mut nodes, mut left) = (0, board.blocks());
    let mut visit = |_: &Path, game: &Replay| {
        (nodes, left) = (nodes + 1, left.min(game.blocks()));
        nodes <= most
    };
    let below = |opening: Opening| {
        let game = Replay::new(board, opening.start(), edge).unwrap();
        walk_plainly(&game, 1 << opening.direction() as u8, &mut Path::new(), &mut visit)
    };
    let openings = Position::<u128>::new(board, edge).distinct_openings();
    openings.into_iter().all(below).then_some((nodes, left))
}

/// Runs rounds to the end. Gives the verdict, the nodes and the fewest blocks left.
fn search(board: &Board, options: Options, cuts: Cuts) -> (Step<Exhausted>, u64, usize) {
    // A deterministic search leaves the table's layers as they are given.
    with_task::<u128, _>(board, options.deterministic(true), |task| {
        let mut state = ExactState::new(task.openings.len(), task.memory);
        let mut exact = Exact::new(task, &mut state);
        exact.goal.cuts = cuts;
        let mut steps = std::iter::repeat_with(|| exact.advance(u64::MAX).unwrap());
        (steps.find(|step| *step != Step::Open).unwrap(), task.budget.nodes(), task.budget.left())
    })
}

#[test]
fn split_and_resumed_subproblems_cover_the_plain_tree() {
    let (mut large_proofs, mut large_answers) = (0, 0);
    for (board, edge) in boards(150, 10, 22).chain(sparse_boards(40)) {
        let Some((tree, fewest)) = plain_tree(&board, edge, 20_000) else { continue };
        for (params, threads) in [(&SCALAR, 1), (&SCALAR, 3), (&MIXED, 1), (&Params::FINE, 2)] {
            let options = Options { params, ..Options::new().edge(edge).threads(threads) };
            match search(&board, options, Cuts::default()) {
                (Step::Solved(answer), ..) => {
                    assert_eq!(verify(&board, &answer, edge), Ok(()))
                }
                (verdict, nodes, left) => {
                    assert!(matches!(verdict, Step::Proved(_)));
                    assert_eq!(left, fewest, "{board:?} {edge}");
                    // The walk in lanes visits again what it had visited beyond its stop.
                    let has_visited_all =
                        if params.walk_blocks == 0 { nodes == tree } else { nodes >= tree };
                    assert!(has_visited_all, "{nodes} of {tree} nodes: {board:?} {edge}");
                }
            }
        }
        if board.blocks() > 64 && tree > 500 {
            *if fewest == 0 { &mut large_answers } else { &mut large_proofs } += 1;
        }
    }
    assert!(large_proofs >= 20 && large_answers >= 3, "{large_proofs} and {large_answers}");
}

/// The soundness of stopping: the untried moves lead to all of the tree that comes after the path,
/// and the walk has had the nodes for all that comes before. Gives the number of stops checked.
fn check_stops(
    board: &Board,
    edge: EdgeRule,
    walk: impl Fn(&mut Position<u128>, &mut Trace) -> Option<Moves>,
) -> usize {
    let mut root = Position::<u128>::new(board, edge);
    let Some(opening) = root.openings().last() else { return 0 };
    root.place(opening.start());
    let start = Replay::new(board, opening.start(), edge).unwrap();
    let add = |game: &Replay, moves, path: &mut Path, paths: &mut BTreeSet<Path>| {
        walk_plainly(game, moves, path, &mut |path, _| {
            assert!(paths.insert(path.clone()), "a position is untried twice");
            paths.len() < 3000
        })
    };
    let mut all = BTreeSet::new();
    if !add(&start, 15, &mut Path::new(), &mut all) {
        return 0;
    }
    let stop_after = |nodes: u64| {
        let mut trace = Trace::new(nodes, board.blocks());
        let untried = walk(&mut root.clone(), &mut trace).filter(|_| !trace.is_won())?;
        let (mut game, mut path, mut rest) = (start.clone(), Path::new(), BTreeSet::new());
        add(&game, untried, &mut path, &mut rest);
        for &(arrival, untried) in trace.path.iter().rev() {
            game.play(arrival).unwrap();
            path.push(arrival);
            add(&game, untried, &mut path, &mut rest);
        }
        assert!(all.iter().rev().take(rest.len()).eq(rest.iter().rev()), "{board:?} {edge}");
        assert!((all.len() - rest.len()) as u64 <= nodes, "{board:?} {edge} {nodes}");
        Some(())
    };
    (1..).map(|step| step * step).map_while(stop_after).count()
}

#[test]
fn a_stop_of_the_scalar_walk_leaves_all_the_rest_untried() {
    let walk = |position: &mut Position<u128>, trace: &mut Trace| {
        bounded_dfs(position, position.moves(), trace, &SCALAR, Level::new())
    };
    let stops = |(board, edge)| check_stops(&board, edge, walk);
    assert!(boards(150, 9, 18).map(stops).sum::<usize>() > 500);
    assert!(sparse_boards(80).map(stops).sum::<usize>() > 100);
}

#[test]
fn a_stop_of_the_walk_in_lanes_leaves_all_the_rest_untried() {
    for level in Level::all() {
        let walk = |position: &mut Position<u128>, trace: &mut Trace| {
            lanes::dfs(level, position, position.moves(), None, trace)
        };
        let stops = boards(150, 9, 18).map(|(board, edge)| check_stops(&board, edge, walk));
        assert!(stops.sum::<usize>() > 500);
    }
}

#[test]
fn the_table_saves_nodes_and_changes_no_count() {
    let mut with_hits = 0;
    for (board, edge) in boards(150, 9, 22) {
        let count = |memory| {
            let options = Options::new().edge(edge).threads(1).memory_mib(memory).fine_grained();
            with_task::<u32, _>(&board, options, |task| {
                let mut state = ExactState::new(task.openings.len(), task.memory);
                let (mut exact, mut endings) = (Exact::new(task, &mut state), 0);
                let cuts = Cuts { table: usize::MAX, ..Cuts::default() };
                exact.goal = Goal { enough: u128::MAX, cuts, ..exact.goal };
                while exact.check_end() == Ok(None) {
                    exact.round(u64::MAX);
                    endings += exact.endings().map(|found| found.count).sum::<u128>();
                }
                (endings, task.budget.nodes())
            })
        };
        // With no memory, there is no table.
        let (with, without) = (count(64), count(0));
        assert_eq!(with.0, without.0, "{board:?} {edge}");
        with_hits += usize::from(with.1 < without.1 && with.0 > 0);
    }
    assert!(with_hits > 20, "only {with_hits} counts had a hit in the table");
}

#[test]
fn cuts_at_any_depth_keep_every_verdict() {
    let mut shortened = 0;
    let boards = boards(300, 12, 20).chain(sparse_boards(20));
    for (number, (board, edge)) in boards.enumerate() {
        let Some((tree, fewest)) = plain_tree(&board, edge, 5000) else { continue };
        let options = Options { params: &SCALAR, ..Options::new().edge(edge).threads(2) };
        let patience = [None, Some(2), Some(5), None, Some(1)][number % 5];
        let cuts =
            Cuts { table: number % 11, analysis: AnalysisCuts { layers: number % 7, patience } };
        let (verdict, nodes, _) = search(&board, options, cuts);
        assert_eq!(matches!(verdict, Step::Proved(_)), fewest > 0, "{board:?} {edge}");
        shortened += usize::from(fewest > 0 && nodes < tree);
    }
    assert!(shortened > 100, "only {shortened} proofs had a cut");
}

#[test]
fn late_analyses_alone_shorten_proofs_and_keep_every_verdict() {
    let (mut shortened, mut solved) = (0, 0);
    let boards = boards(300, 12, 20).chain(sparse_boards(20));
    for (number, (board, edge)) in boards.enumerate() {
        let Some((tree, fewest)) = plain_tree(&board, edge, 5000) else { continue };
        let options = Options { params: &SCALAR, ..Options::new().edge(edge).threads(2) };
        let analysis = AnalysisCuts { layers: 0, patience: Some(1 + number as u64 % 4) };
        let cuts = Cuts { table: 0, analysis };
        let (verdict, nodes, _) = search(&board, options, cuts);
        assert_eq!(matches!(verdict, Step::Proved(_)), fewest > 0, "{board:?} {edge}");
        shortened += usize::from(fewest > 0 && nodes < tree);
        solved += usize::from(fewest == 0);
    }
    assert!(shortened > 100 && solved > 50, "{shortened} proofs had a cut, {solved} had an answer");
}

#[test]
fn the_estimate_is_exact_without_sampling_and_close_with_it() {
    let mut sampled = 0;
    for (board, edge) in boards(100, 14, 34) {
        let Some((tree, _)) = plain_tree(&board, edge, 30_000) else { continue };
        const ANY_WIDTH: Params = Params { population: 1..=usize::MAX, ..Params::DEFAULT };
        let options = Options { params: &ANY_WIDTH, ..Options::new().edge(edge) };
        with_task::<u32, _>(&board, options, |task| {
            let (frontier, cuts) = (Frontier::new(task.openings.len()), AnalysisCuts::default());
            let nodes = |width: usize| {
                let samples = width.saturating_mul(board.blocks());
                estimate(task, &frontier, cuts, samples, f64::MAX).work()
            };
            assert_eq!(nodes(usize::MAX), tree, "{board:?} {edge}");
            assert!((tree / 2..=tree * 2).contains(&nodes(200)), "{board:?} {edge}");
            sampled += usize::from(nodes(200) != tree);
        });
    }
    assert!(sampled > 10, "only {sampled} trees were sampled");
}

#[test]
fn trees_over_tall_piles_are_estimated_closely() {
    let recipe = Recipe::ranged(8..=12, 8..=12, None).fill(0.14..=0.2).seed(9);
    let mut errors = Vec::new();
    for board in Generator::new(recipe).unwrap().take(160).map(|made| made.unwrap().board) {
        let estimate = crate::search::log10_nodes(&board, EdgeRule::Clear);
        if (4.5..6.0).contains(&estimate)
            && let (Step::Proved(_), nodes, _) =
                search(&board, Options::new().threads(1), Cuts::default())
        {
            errors.push((estimate - (nodes as f64).log10()).abs());
        }
    }
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    assert!(errors.len() >= 15 && mean < 0.15, "{errors:?}");
}

#[test]
fn analyses_grow_rarer_as_they_fail_and_commoner_as_they_succeed() {
    let board =
        crate::parse(include_str!("../../../tests/fixtures/endless.txt")).unwrap().remove(0);
    with_task::<u128, _>(&board, Options::new(), |task| {
        let mut state = ExactState::new(task.openings.len(), task.memory);
        let forecast = Forecast::new(&Exact::new(task, &mut state), Some(10_000));
        let [failing, first, succeeding] = [(1 << 24, 0), (0, 0), (100_000, 1000)].map(|record| {
            (state.frontier.analysis_work, state.frontier.refutations) = record;
            forecast.analysis_cuts(&Exact::new(task, &mut state))
        });
        assert!(failing.layers < first.layers && first.layers < succeeding.layers);
        assert!(failing.patience > first.patience && first.patience > succeeding.patience);
    });
}
