//! Shoals against the walk of one position at a time, which is itself checked against the replay.

use std::collections::BTreeSet;

use super::*;
use crate::position::{Opening, Position};
use crate::puzzle::{Cell, Direction, EdgeRule, verify};
use crate::testing::boards;

const PLENTY: u64 = 1 << 20;

fn levels() -> [Level; 2] {
    [Level::new(), Level::baseline()]
}

fn dive(board: &Board, fuel: u64) -> Dive {
    let mut dive = Dive::new(board.width(), board.height(), board.blocks());
    dive.fuel = fuel;
    dive
}

fn loaded(board: &Board, edge: EdgeRule, level: Level) -> Root {
    let mut root = Root::empty(board.width(), board.height(), edge);
    root.load(level, board);
    root
}

fn openings(root: &Root) -> impl Iterator<Item = Opening> {
    (0..root.start_count).map(|index| root.opening(index))
}

/// Small and crowded boards, long ones, and those at the limits of a shoal.
fn assorted(count: usize) -> impl Iterator<Item = (Board, EdgeRule)> {
    let piles = |side: usize, cells: &[(usize, usize)], height: u8| {
        let mut piles = vec![0; side * side];
        cells.iter().for_each(|(row, col)| piles[row * side + col] = height);
        Board::new(side, side, piles).unwrap()
    };
    let apart: Vec<_> = (0..MOST_BLOCKS / 2).map(|at| (2 + 3 * at, 2 + 3 * at)).collect();
    let extremes = [
        piles(sight::RANGE, &[(0, 0), (0, 126), (126, 0), (126, 126), (1, 125)], 1),
        piles(sight::RANGE, &[(0, 0), (0, 126), (126, 0), (126, 126), (1, 125)], 3),
        piles(100, &apart, 2),
        piles(7, &[(3, 2), (3, 5)], 26),
    ];
    let extremes = extremes
        .into_iter()
        .flat_map(|board| EdgeRule::ALL.iter().map(move |&edge| (board.clone(), edge)));
    boards(count, 8, 20)
        .chain(boards(count / 4, 40, 30))
        .chain(boards(count / 4, 14, 34))
        .chain(extremes)
}

#[test]
fn the_starts_are_the_distinct_openings() {
    let key = |opening: Opening| (opening.pile(), opening.direction());
    for (board, edge) in assorted(1000).chain(boards(200, 14, MOST_BLOCKS)) {
        let expected = Position::<u128>::new(&board, edge).distinct_openings();
        for level in levels() {
            let root = loaded(&board, edge, level);
            assert_eq!(root.start_count, expected.len(), "{board:?} {edge}");
            assert_eq!(
                openings(&root).map(key).collect::<BTreeSet<_>>(),
                expected.iter().copied().map(key).collect(),
                "{board:?} {edge}"
            );
        }
    }
}

#[test]
fn the_loneliest_pile_is_opened_first() {
    let board = "a..a...,.......,a..a...,.......,...a..a".parse().unwrap();
    let root = loaded(&board, EdgeRule::Clear, Level::new());
    assert_eq!(root.opening(0).pile(), Cell::new(4, 6));
}

#[test]
fn a_shoal_visits_the_same_tree_as_a_walk() {
    let (mut answers, mut wide_trees) = (0, 0);
    for (board, edge) in assorted(1000) {
        let (mut position, mut expected) =
            (Position::<u128>::new(&board, edge), dive(&board, PLENTY));
        let solvable = position.distinct_openings().iter().any(|opening| {
            position.place(opening.start());
            position.walk(1 << opening.direction() as u8, &mut expected, ()).is_some()
        });
        assert!(expected.fuel > 0, "{board:?} is too hard for this test");
        answers += usize::from(solvable);
        wide_trees += usize::from(!solvable && PLENTY - expected.fuel > 20 * WIDTH as u64);

        for level in levels() {
            let (root, mut dive) = (loaded(&board, edge, level), dive(&board, PLENTY));
            let stop = root.walk(level, &mut dive);
            assert_eq!(stop.is_some(), solvable, "{board:?} {edge}");
            assert_eq!(dive.fewest_left, expected.fewest_left, "{board:?} {edge}");
            match stop {
                None => assert_eq!(dive.fuel, expected.fuel, "{board:?} {edge}"),
                Some((start, _)) => {
                    let answer = root.opening(start).solution(dive.moves().skip(1));
                    assert_eq!(verify(&board, &answer, edge), Ok(()), "{board:?} {edge}");
                }
            }
        }
    }
    assert!(answers > 500 && wide_trees > 10, "{answers} answers, {wide_trees} wide trees");
}

/// The paths of all the positions without a legal move that follow from `moves`.
fn add_ends(
    position: &mut Position<u32>,
    moves: Moves,
    path: &mut Vec<Direction>,
    ends: &mut Vec<Vec<Direction>>,
) {
    for direction in Direction::ALL.into_iter().filter(|&way| moves & 1 << way as u8 != 0) {
        let Some(undo) = position.apply(direction) else { continue };
        let known = ends.len();
        path.push(direction);
        add_ends(position, position.moves(), path, ends);
        if ends.len() == known {
            ends.push(path.clone());
        }
        path.pop();
        position.undo(&undo);
    }
}

/// The soundness of stopping: the untried moves lead to all the tree after the trail, and the walk
/// has had the fuel for all of it before.
#[test]
fn a_stop_at_any_node_leaves_all_the_rest_untried() {
    let mut stops = 0;
    for (board, edge) in boards(150, 9, 18) {
        let mut root = Position::<u32>::new(&board, edge);
        let Some(opening) = root.openings().last() else { continue };
        root.place(opening.start());
        let mut all = Vec::new();
        add_ends(&mut root.clone(), root.moves(), &mut Vec::new(), &mut all);

        for fuel in (1..).map(|step| step * step) {
            let mut dive = dive(&board, fuel);
            let stop = Root::new(&root, root.moves()).walk(Level::new(), &mut dive);
            let Some((_, untried)) = stop.filter(|_| dive.fewest_left > 0) else { break };
            let (mut position, mut path, mut rest) = (root.clone(), Vec::new(), Vec::new());
            add_ends(&mut position, untried, &mut path, &mut rest);
            for waypoint in dive.trail.iter().rev() {
                position.apply(waypoint.arrival).unwrap();
                path.push(waypoint.arrival);
                add_ends(&mut position, waypoint.untried, &mut path, &mut rest);
            }
            rest.sort();
            let done = all.strip_suffix(&rest[..]).expect("the rest is the end of the tree");
            let visited: BTreeSet<_> =
                done.iter().flat_map(|end| (1..=end.len()).map(|length| &end[..length])).collect();
            assert!(visited.len() as u64 <= fuel, "{board:?} {edge} {fuel}");
            stops += 1;
        }
    }
    assert!(stops > 500, "only {stops} stops");
}
