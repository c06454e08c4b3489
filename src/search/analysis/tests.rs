use super::*;
use crate::position::{Position, directions};
use crate::puzzle::{Cell, EdgeRule};
use crate::search::params::Params;
use crate::search::plain;
use crate::testing::boards;

#[test]
fn each_reason_names_its_piles() {
    for (rows, reason, cells) in [
        ("a..a.,.....,....a", Reason::Stranded, &[[2, 4]][..]),
        ("a..a..a..,.........,.a..a....", Reason::Split, &[[2, 1], [2, 4]]),
        ("a.a.a,.....,a....,..a..,....a", Reason::DeadEnds, &[[2, 0], [3, 2], [4, 4]]),
    ] {
        let cells = cells.iter().map(|&cell| Cell::from(cell)).collect::<Vec<_>>();
        for &edge in EdgeRule::ALL {
            assert_eq!(explain(&rows.parse().unwrap(), edge), Some((reason, cells.clone())));
        }
    }
}

#[test]
fn it_refutes_no_board_that_plain_search_solves() {
    let mut found = [0; Reason::ALL.len()];
    for (board, edge) in boards(4000, 7, 12).chain(boards(3000, 16, 14)) {
        if let Some((reason, _)) = explain(&board, edge) {
            assert_eq!(plain::answers(&board, edge).next(), None, "{reason}: {board:?} {edge}");
            found[reason as usize] += 1;
        }
    }
    assert!(found[1..].iter().all(|&count| count > 20), "{found:?}");
}

/// Whether the position can be won. Checks the analysis there, and at every position below.
fn check_tree(position: &mut Position<u32>, analysis: &mut Analysis, refuted: &mut usize) -> bool {
    let mut can_win = position.blocks() == 0;
    for direction in directions(position.moves()) {
        if let Some(undo) = position.apply(direction) {
            can_win |= check_tree(position, analysis, refuted);
            position.undo(&undo);
        }
    }
    if position.moves() != 0 && analysis.refutes(position, &Params::DEFAULT) {
        *refuted += 1;
        assert!(!can_win, "{:?} from {}", position.piles().collect::<Vec<_>>(), position.pusher());
    }
    can_win
}

#[test]
fn it_refutes_no_position_in_play_that_can_be_won() {
    let (mut analysis, mut refuted) = (Analysis::default(), 0);
    for (board, edge) in boards(700, 9, 12) {
        let root = Position::<u32>::new(&board, edge);
        for opening in root.distinct_openings() {
            let mut position = root.clone();
            position.open(opening);
            check_tree(&mut position, &mut analysis, &mut refuted);
        }
    }
    assert!(refuted > 5000, "only {refuted} were refuted");
}

#[test]
fn a_lone_pile_among_others_leaves_plain_search_no_answer() {
    let mut found = 0;
    for (board, edge) in boards(6000, 12, 7) {
        let batch = crate::puzzle::Boards::from_iter([&board]);
        if refute_lone_piles(batch.get(0)).is_some() {
            assert_eq!(plain::answers(&board, edge).next(), None, "{board:?} {edge}");
            assert_eq!(explain(&board, edge).unwrap().0, Reason::Stranded, "{board:?} {edge}");
            found += 1;
        }
    }
    assert!(found > 300, "{found}");
}
