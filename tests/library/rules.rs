use pusherboy::EdgeRule::{Clear, Forbid, Stay};
use pusherboy::{
    Board, BoardError, Cell, Direction, EdgeRule, IllegalMove, Replay, Solution, VerifyError,
    verify,
};

use crate::board;

/// The pusher's column and the piles after one move right from the first cell.
fn push(row: &str, edge: EdgeRule) -> Result<(usize, Vec<u16>), IllegalMove> {
    let mut game = Replay::new(&board(row), Cell::new(0, 0), edge).unwrap();
    if let Err(VerifyError::Move { cause, .. }) = game.play(Direction::Right) {
        return Err(cause);
    }
    Ok((
        game.pusher().col,
        (0..row.len()).map(|col| game.pile(Cell::new(0, col)).unwrap()).collect(),
    ))
}

#[test]
fn a_move_needs_a_pile_and_a_run_up() {
    for &edge in EdgeRule::ALL {
        assert_eq!(push("...", edge), Err(IllegalMove::NoPile));
        assert_eq!(push(".a.a", edge), Err(IllegalMove::NoRunUp(Cell::new(0, 1))));
        assert_eq!(push("..c.", edge), Ok((2, vec![0, 0, 0, 2])));
        assert_eq!(push("..zz", edge), Ok((2, vec![0, 0, 0, 51])));
        assert_eq!(push("..a", edge), Ok((2, vec![0, 0, 0])));
    }
}

#[test]
fn the_edge_rule_decides_what_happens_to_a_rest_at_the_edge() {
    assert_eq!(push("..c", Clear), Ok((2, vec![0, 0, 0])));
    assert_eq!(push("..c", Stay), Ok((1, vec![0, 0, 2])));
    assert_eq!(push("..c", Forbid), Err(IllegalMove::OverTheEdge(Cell::new(0, 2))));
}

#[test]
fn verify_names_what_is_wrong() {
    let error = |col, moves| {
        let answer = Solution::from_letters(Cell::new(0, col), moves).unwrap();
        verify(&board("a..a"), &answer, Clear).unwrap_err()
    };
    assert_eq!(error(4, "L"), VerifyError::StartOutside(Cell::new(0, 4)));
    assert_eq!(error(0, "R"), VerifyError::StartOnPile(Cell::new(0, 0)));
    assert_eq!(error(1, "R"), VerifyError::BlocksLeft(1));
    assert!(matches!(
        error(1, "RLU"),
        VerifyError::Move { number: 3, cause: IllegalMove::NoPile, .. }
    ));
}

#[test]
fn boards_past_the_limits_are_refused() {
    assert!(matches!(Board::new(129, 1, vec![0; 129]), Err(BoardError::Size { .. })));
    assert!(matches!(Board::new(0, 0, vec![]), Err(BoardError::Size { .. })));
    assert!(matches!(Board::new(1, 1, vec![27]), Err(BoardError::PileTooTall { .. })));
    assert!(matches!(Board::new(2, 1, vec![0]), Err(BoardError::CellCount { .. })));
    assert_eq!(
        Board::new(128, 128, vec![4; 128 * 128]),
        Err(BoardError::TooManyBlocks { found: 65_536 })
    );
}

#[test]
fn games_that_reach_one_position_are_one_in_a_visited_set() {
    use pusherboy::{Cell, Direction, EdgeRule, Replay};
    let board = "...a...a".parse().unwrap();
    let starts = [0, 1].map(|col| Replay::new(&board, Cell::new(0, col), EdgeRule::Clear).unwrap());
    let mut moved = starts.clone();
    moved.iter_mut().for_each(|game| assert!(game.play(Direction::Right).is_ok()));
    let visited: std::collections::HashSet<_> = starts.into_iter().chain(moved).collect();
    assert_eq!(visited.len(), 3);
}
