use pusherboy::generate::{Kind, Recipe};
use pusherboy::{
    Board, Call, Cell, Direction, EdgeRule, Options, Reason, Replay, Solution, Solver, Status,
    Strategy, inspect, solve,
};

use crate::{board, generate, truth};

fn assert_status(board: &Board, edge: EdgeRule, expected: Status) {
    for &strategy in Strategy::ALL {
        let outcome = solve(board, &Options::new().edge(edge).strategy(strategy));
        assert_eq!(outcome.status(), expected, "{board:?} {edge} {strategy}");
    }
}

fn turn(board: &Board) -> Board {
    let (width, height) = (board.height(), board.width());
    let pile = |at| board.pile(Cell::new(width - 1 - at % width, at / width)).unwrap();
    Board::new(width, height, (0..width * height).map(pile).collect()).unwrap()
}

fn mirror(board: &Board) -> Board {
    Board::from_rows(&board.rows().map(|row| row.chars().rev().collect()).collect::<Vec<String>>())
        .unwrap()
}

#[test]
fn verdicts_match_an_independent_exhaustive_search() {
    for (board, edge, answers) in truth() {
        assert_status(&board, edge, if answers > 0 { Status::Solved } else { Status::Unsolvable });
    }
}

#[test]
fn verdicts_survive_rotation_and_reflection() {
    let recipe = Recipe::new(13, 10, 28).border(true);
    for board in [Kind::Solvable, Kind::NearMiss]
        .into_iter()
        .flat_map(|kind| generate(recipe.clone().kind(kind), 5))
    {
        for &edge in EdgeRule::ALL {
            let expected = solve(&board, &Options::new().edge(edge)).status();
            for turned in
                std::iter::successors(Some(board.clone()), |board| Some(turn(board))).take(4)
            {
                assert_status(&turned, edge, expected);
                assert_status(&mirror(&turned), edge, expected);
            }
        }
    }
}

#[test]
fn boards_of_extreme_shapes() {
    let mut corners = vec![0; 128 * 128];
    [0, 127, 127 * 128, 128 * 128 - 1].iter().for_each(|&at| corners[at] = 1);
    let solvable = [
        board("."),
        board("...,..."),
        board("a..a.a"),
        turn(&board("a..a.a")),
        Board::new(128, 128, corners).unwrap(),
    ];
    let unsolvable = [
        board("a"),
        board(".a."),
        board(".,a,."),
        board("ab,cd"),
        Board::new(128, 128, vec![3; 128 * 128]).unwrap(),
    ];
    for &edge in EdgeRule::ALL {
        solvable.iter().for_each(|board| assert_status(board, edge, Status::Solved));
        unsolvable.iter().for_each(|board| assert_status(board, edge, Status::Unsolvable));
    }
}

/// Twelve piles of 26 in a row. The pusher gathers them into one, going back between pushes by way
/// of single blocks, and finally pushes it over the edge.
#[test]
fn a_merge_past_255_blocks() {
    let row = format!("{}{}", "a".repeat(11) + "..", "z".repeat(12));
    let board = board(&row);
    let answer = Solution::from_letters(Cell::new(0, 11), &("RL".repeat(11) + "R")).unwrap();
    let mut game = Replay::new(&board, answer.start(), EdgeRule::Clear).unwrap();
    answer.moves()[..22].iter().for_each(|&direction| _ = game.play(direction).unwrap());
    assert_eq!(game.pile(Cell::new(0, 24)), Some(301));

    assert_status(&board, EdgeRule::Clear, Status::Solved);
    assert_status(&board, EdgeRule::Forbid, Status::Unsolvable);
}

/// Games on this board run thousands of moves deep.
#[test]
fn deep_games_fit_a_small_stack() {
    let planted = generate(Recipe::new(128, 128, 9000), 1).remove(0);
    let search = move || {
        for &strategy in Strategy::ALL {
            let outcome =
                solve(&planted, &Options::new().strategy(strategy).threads(1).max_nodes(400_000));
            assert_ne!(outcome.status(), Status::Unsolvable);
            assert!(outcome.left() < 6000, "{strategy} only came down to {}", outcome.left());
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(search).unwrap().join().unwrap();
}

#[test]
fn guided_search_solves_boards_beyond_exact_search() {
    let boards = generate(Recipe::new(25, 25, 300).seed(5), 3);
    let options = Options::new().edge(EdgeRule::Forbid).deterministic(true).max_nodes(10_000_000);
    let solved = |strategy| {
        let solver = Solver::new(options.clone().strategy(strategy));
        boards.iter().filter(|board| solver.solve(board).status() == Status::Solved).count()
    };
    assert_eq!(solved(Strategy::Dfs), 0);
    assert!(solved(Strategy::Beam) >= 2 && solved(Strategy::Auto) >= 2);
}

#[test]
fn deterministic_answers_do_not_depend_on_threads() {
    for (strategy, side, blocks) in
        [(Strategy::Dfs, 16, 46), (Strategy::Beam, 18, 64), (Strategy::Auto, 18, 64)]
    {
        for board in generate(Recipe::new(side, side, blocks).seed(8), 4) {
            let options = Options::new().strategy(strategy).deterministic(true);
            let answers = [1, 2, 7].map(|threads| {
                solve(&board, &options.clone().threads(threads)).solution().cloned()
            });
            assert!(
                answers[0].is_some() && answers.iter().all(|answer| *answer == answers[0]),
                "{strategy} {answers:?}"
            );
        }
    }
}

#[test]
fn the_analysis_refutes_many_boards_and_none_that_has_an_answer() {
    let mut refuted = 0;
    for (board, edge, answers) in truth() {
        let reason = inspect(&board, edge).reason;
        assert!(answers == 0 || reason.is_none(), "{board:?} {edge} {reason:?}");
        refuted += usize::from(reason.is_some());
    }
    assert!(refuted > 1000, "only {refuted} were refuted");
}

#[test]
fn a_proof_within_reach_gets_the_time_and_reports_its_progress() {
    let recipe = Recipe::new(20, 20, 52).kind(Kind::Random).tall(0.3).seed(3);
    let (solver, mut proofs) =
        (Solver::new(Options::new().deterministic(true).max_nodes(1 << 25)), 0);
    for board in generate(recipe, 12) {
        let mut shares = Vec::new();
        let call = Call::new().progress(|now| shares.extend(now.proof.map(|proof| proof.done)));
        let outcome = solver.solve_with(&board, call);
        if outcome.status() == Status::Unsolvable && outcome.nodes() > 1 << 22 {
            let tree = 10f64.powf(inspect(&board, EdgeRule::Clear).log10_nodes);
            assert!((outcome.nodes() as f64) < 2.0 * tree, "{} nodes for {tree}", outcome.nodes());
            assert!(shares.first() < Some(&0.5) && shares.last() > Some(&0.5), "{shares:?}");
            proofs += 1;
        }
    }
    assert!(proofs > 0);
}

#[test]
fn a_game_in_play_is_solved_exactly_if_some_legal_move_leads_on_to_a_win() {
    fn can_win(game: &mut Replay, solver: &Solver) -> bool {
        let (before, outcome) = (game.clone(), solver.solve_from(game, Call::new()));
        let mut expected = game.blocks() == 0;
        for direction in game.legal_moves() {
            let step = game.play(direction).unwrap();
            expected |= can_win(game, solver);
            assert_eq!(game.undo(), Some(step));
        }
        assert_eq!((&*game, outcome.status() == Status::Solved), (&before, expected));
        expected
    }
    let (solver, mut wins) = (Solver::new(Options::new().threads(1)), 0);
    for (board, edge, _) in truth().into_iter().take(900) {
        let starts =
            (0..board.width()).filter_map(|col| Replay::new(&board, Cell::new(0, col), edge).ok());
        wins += starts.filter(|start| can_win(&mut start.clone(), &solver)).count();
    }
    assert!(wins > 50, "only {wins} wins");
}

#[test]
fn a_game_in_play_that_the_analysis_refutes_has_its_reason() {
    let board = board("a..a..a,.......,.....a.");
    let mut game = Replay::new(&board, Cell::new(0, 1), EdgeRule::Clear).unwrap();
    game.play(Direction::Right).unwrap();
    for limit in [None, Some(0)] {
        let outcome = Solver::new(Options::new()).solve_from(&game, Call::new().max_nodes(limit));
        assert_eq!(outcome.reason(), Some(Reason::Stranded));
        assert!(outcome.cells().contains(&Cell::new(2, 5)), "{:?}", outcome.cells());
    }
}

/// Paths meet so often on these that the tree is thousands of times the positions.
#[test]
fn the_table_goes_as_deep_as_a_small_board_of_tall_piles_needs() {
    let board = board(".k..,..nh,t.rg,yt.l,y.qv,d.l.");
    for strategy in [Strategy::Auto, Strategy::Dfs] {
        let options = Options::new().edge(EdgeRule::Stay).strategy(strategy).threads(1);
        for board in [turn(&board), mirror(&board), board.clone()] {
            let outcome = solve(&board, &options.clone().max_nodes(3_000_000));
            assert_eq!(outcome.status(), Status::Unsolvable, "{strategy} {board:?}");
        }
    }
}

#[test]
fn an_unknown_board_is_never_estimated_below_what_has_been_searched() {
    let mut raised = 0;
    for board in generate(Recipe::new(9, 9, 0).fill(0.2..=0.2).seed(4), 60) {
        let options = Options::new().strategy(Strategy::Dfs).threads(1).deterministic(true);
        let tree = solve(&board, &options.clone().max_nodes(200_000)).nodes();
        let outcome = solve(&board, &options.max_nodes(tree.saturating_sub(1)));
        if let Some(estimate) = outcome.log10_nodes() {
            assert!(10f64.powf(estimate) >= outcome.nodes() as f64, "{board:?}");
            raised += usize::from(estimate > inspect(&board, EdgeRule::Clear).log10_nodes);
        }
    }
    assert!(raised > 0, "no estimate was too low");
}

#[test]
fn guided_search_solves_scattered_letters() {
    let solver = Solver::new(Options::new().deterministic(true).max_nodes(3_000_000));
    for (fill, tallest) in [(0.8, 5), (0.55, 9)] {
        for board in generate(Recipe::new(25, 25, 0).fill(fill..=fill).max_pile(tallest), 2) {
            assert_eq!(solver.solve(&board).status(), Status::Solved, "{board:?}");
        }
    }
}
