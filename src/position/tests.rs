use std::collections::BTreeSet;

use super::*;
use crate::generate::Rng;
use crate::puzzle::Replay;
use crate::testing::boards;

/// Plays a random game on the position and on the replay, and then takes it all back.
fn play_and_undo<W: Word>(board: &Board, edge: EdgeRule, rng: &mut Rng) -> usize {
    let mut position = Position::<W>::new(board, edge);
    let Some(opening) = position.openings().last() else { return 0 };
    position.place(opening.start());
    let mut game = Replay::new(board, opening.start(), edge).unwrap();
    let mut history = Vec::new();
    loop {
        let legal: Vec<_> =
            Direction::ALL.into_iter().filter(|&way| game.clone().play(way).is_ok()).collect();
        let found: Vec<_> = directions(position.moves())
            .filter(|&way| position.clone().apply(way).is_some())
            .collect();
        assert_eq!(found, legal, "{board:?} {edge}");
        if legal.is_empty() {
            break;
        }
        let (before, direction) = (position.clone(), rng.pick(&legal));
        history.push((before, position.apply(direction).unwrap()));
        game.play(direction).unwrap();
        assert_eq!((position.pusher(), position.blocks()), (game.pusher(), game.blocks()));
        assert!(board.cells().all(|cell| Some(position.pile(cell)) == game.pile(cell)));
        assert!(position.piles().eq(board.cells().filter(|&cell| game.pile(cell) != Some(0))));
    }
    for (before, undo) in history.iter().rev() {
        position.undo(undo);
        assert!(position == *before, "{board:?} {edge}");
    }
    history.len()
}

#[test]
fn moves_match_the_replay_and_undo_restores_every_word_width() {
    let (mut rng, mut played) = (Rng::new(1, 0), 0);
    for (board, edge) in boards(300, 8, 20).chain(boards(20, 34, 200)).chain(boards(6, 128, 900)) {
        played += with_word!(board, W => play_and_undo::<W>(&board, edge, &mut rng));
    }
    assert!(played > 2000, "only {played} moves were tested");
}

#[test]
fn the_last_bit_of_each_word_is_a_cell_like_any_other() {
    for side in [32, 33, 64, 65, 128] {
        let row = format!("b{}c", ".".repeat(side - 2));
        for board in [
            row.parse::<Board>().unwrap(),
            Board::from_rows(&row.split("").filter(|cell| !cell.is_empty()).collect::<Vec<_>>())
                .unwrap(),
        ] {
            for edge in [EdgeRule::Clear, EdgeRule::Stay] {
                assert!(
                    with_word!(board, W => play_and_undo::<W>(&board, edge, &mut Rng::new(2, 0)))
                        > 0
                );
            }
        }
    }
}

/// Records each position's depth, arrival and blocks, and stops after `stop_at` of them.
#[derive(Default)]
struct Log {
    visits: Vec<(usize, Direction, usize)>,
    stop_at: usize,
    unwound: usize,
}

impl Visitor for Log {
    type ParentState = usize;

    fn visit(&mut self, depth: usize, arrival: Arrival) -> Flow<usize> {
        self.visits.push((depth, arrival.direction, arrival.blocks));
        if self.visits.len() == self.stop_at { Flow::Stop } else { Flow::Enter(depth + 1) }
    }

    fn unwind(&mut self, _: Direction, _: Moves) {
        self.unwound += 1;
    }
}

fn replay_tree(game: &Replay, depth: usize, visits: &mut Vec<(usize, Direction, usize)>) {
    for direction in Direction::ALL {
        let mut next = game.clone();
        if next.play(direction).is_ok() {
            visits.push((depth, direction, next.blocks()));
            replay_tree(&next, depth + 1, visits);
        }
    }
}

#[test]
fn a_walk_visits_the_replays_tree_and_can_stop_at_any_node() {
    for (board, edge) in boards(400, 7, 12) {
        let mut position = Position::<u32>::new(&board, edge);
        let Some(opening) = position.openings().next() else { continue };
        position.place(opening.start());
        let (before, mut expected) = (position.clone(), Vec::new());
        replay_tree(&Replay::new(&board, opening.start(), edge).unwrap(), 1, &mut expected);

        for stop_at in 1..=expected.len() + 1 {
            let mut log = Log { stop_at, ..Log::default() };
            let stopped = position.walk(position.moves(), &mut log, 1).is_some();
            assert_eq!(log.visits, expected[..stop_at.min(expected.len())], "{board:?} {edge}");
            assert_eq!(stopped, stop_at <= expected.len());
            assert_eq!(log.unwound, expected.get(stop_at - 1).map_or(0, |visit| visit.0));
            assert!(position == before);
        }
    }
}

/// The soundness of merging openings: it loses no position that some start and move can reach.
#[test]
fn distinct_openings_reach_exactly_the_positions_of_all_first_moves() {
    for (board, edge) in boards(1000, 8, 14) {
        let (mut reachable, mut first_moves) = (BTreeSet::new(), 0);
        for (start, direction) in
            board.cells().flat_map(|cell| Direction::ALL.map(|way| (cell, way)))
        {
            if let Ok(mut game) = Replay::new(&board, start, edge)
                && game.play(direction).is_ok()
            {
                reachable.insert((
                    game.pusher(),
                    board.cells().map(|cell| game.pile(cell).unwrap()).collect::<Vec<_>>(),
                ));
                first_moves += 1;
            }
        }
        let root = Position::<u32>::new(&board, edge);
        let opened = root.distinct_openings().into_iter().map(|opening| {
            let mut position = root.clone();
            position.open(opening);
            (position.pusher(), board.cells().map(|cell| position.pile(cell)).collect())
        });
        assert_eq!(opened.collect::<BTreeSet<_>>(), reachable, "{board:?} {edge}");
        assert_eq!(root.openings().map(|opening| root.starts(opening)).sum::<usize>(), first_moves);
    }
}

#[test]
fn keys_tell_apart_pushers_cells_and_heights() {
    let key = |rows: &str, col| {
        let (mut position, mut key) =
            (Position::<u32>::new(&rows.parse().unwrap(), EdgeRule::Clear), Vec::new());
        position.place(Cell::new(0, col));
        position.push_key(&mut key);
        key
    };
    let keys = [
        key("..ab", 0),
        key("..ab", 1),
        key("..ba", 0),
        key(".a.b", 0),
        key("..ac", 0),
        key(".aaa", 0),
    ];
    assert_eq!(keys.iter().collect::<BTreeSet<_>>().len(), keys.len());
}
