//! The batched walk against the scalar one, which is itself checked against the replay.

use std::collections::BTreeSet;

use fearless_simd::Level;

use super::cells::Lane;
use super::root::MOST_BLOCKS;
use super::*;
use crate::position::{Opening, Position};
use crate::puzzle::{Board, Cell, EdgeRule, verify};
use crate::search::exact::{Trace, bounded_dfs};
use crate::search::params::Params;
use crate::testing::{boards, levels, under_each_rule};

const PLENTY: u64 = 1 << 20;

fn loaded(board: &Board, edge: EdgeRule, level: Level) -> Root {
    let mut root = Root::empty(board.width(), board.height(), edge);
    root.load(level, board);
    root
}

fn openings(root: &Root) -> impl Iterator<Item = Opening> {
    (0..root.start_count).map(|index| root.opening(index))
}

/// Small and crowded boards, long ones, and those at the limits of a batch.
fn assorted(count: usize) -> impl Iterator<Item = (Board, EdgeRule)> {
    let piles = |side: usize, cells: &[(usize, usize)], height: u8| {
        let mut piles = vec![0; side * side];
        cells.iter().for_each(|(row, col)| piles[row * side + col] = height);
        Board::new(side, side, piles).unwrap()
    };
    let apart: Vec<_> = (0..MOST_BLOCKS / 2).map(|at| (2 + 3 * at, 2 + 3 * at)).collect();
    let extremes = [
        piles(u16::LONGEST_SIDE, &[(0, 0), (0, 126), (126, 0), (126, 126), (1, 125)], 1),
        piles(u16::LONGEST_SIDE, &[(0, 0), (0, 126), (126, 0), (126, 126), (1, 125)], 3),
        piles(u8::LONGEST_SIDE, &[(0, 0), (0, 15), (15, 0), (15, 15), (1, 14)], 1),
        piles(u8::LONGEST_SIDE, &[(0, 0), (0, 15), (15, 0), (15, 15), (15, 13)], 3),
        piles(100, &apart, 2),
        piles(7, &[(3, 2), (3, 5)], 26),
    ];
    boards(count, 8, 20)
        .chain(boards(count / 4, 40, 30))
        .chain(boards(count / 4, 14, 34))
        .chain(boards(count, u8::LONGEST_SIDE + 1, 26))
        .chain(under_each_rule(extremes.into_iter()))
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
fn it_visits_the_same_tree_as_the_scalar_walk() {
    let (mut answers, mut wide_trees) = (0, 0);
    let scalar = Params { batched_blocks: 0, ..Params::DEFAULT };
    for (board, edge) in assorted(1000) {
        let mut position = Position::<u128>::new(&board, edge);
        let mut expected = Trace::new(PLENTY, board.blocks());
        let solvable = position.distinct_openings().iter().any(|opening| {
            position.place(opening.start());
            let moves = 1 << opening.direction() as u8;
            bounded_dfs(&mut position, moves, &mut expected, &scalar).is_some()
        });
        assert!(expected.nodes_left > 0, "{board:?} is too hard for this test");
        answers += usize::from(solvable);
        wide_trees +=
            usize::from(!solvable && PLENTY - expected.nodes_left > 20 * u16::WIDTH as u64);

        for level in levels() {
            let (root, mut trace) =
                (loaded(&board, edge, level), Trace::new(PLENTY, board.blocks()));
            let end = root.walk(level, &mut trace);
            assert_eq!(end.untried.is_some(), solvable, "{board:?} {edge}");
            assert_eq!(trace.fewest_left, expected.fewest_left, "{board:?} {edge}");
            if solvable {
                let answer = root.opening(end.best_start).solution(trace.best.into_iter().skip(1));
                assert_eq!(verify(&board, &answer, edge), Ok(()), "{board:?} {edge}");
            } else {
                assert_eq!(trace.nodes_left, expected.nodes_left, "{board:?} {edge}");
            }
        }
    }
    assert!(answers > 500 && wide_trees > 10, "{answers} answers, {wide_trees} wide trees");
}
