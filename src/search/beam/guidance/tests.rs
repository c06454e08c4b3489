use super::*;
use crate::generate::Rng;
use crate::search::plain;
use crate::testing::boards;

/// Plays random moves from a random opening until there are none.
fn random_game(root: &Position<u32>, rng: &mut Rng) -> Option<Solution> {
    let openings = root.distinct_openings();
    let opening = (!openings.is_empty()).then(|| rng.pick(&openings))?;
    let mut position = root.clone();
    position.place(opening.start());
    position.apply(opening.direction())?;
    let moves = std::iter::from_fn(|| {
        let (moves, first) = (position.moves(), rng.between(0, 3));
        let open = (first..first + 4).map(|bits| bits % 4).filter(|bits| moves >> bits & 1 == 1);
        open.map(Direction::from_bits).find(|&direction| position.apply(direction).is_some())
    });
    Some(opening.solution(moves))
}

/// Plays `game` and takes it back. Gives the bonus and the earnings after each move.
fn judge(scorer: &mut Scorer, root: &Position<u32>, game: &Solution) -> Vec<(i32, i32)> {
    let mut position = root.clone();
    position.place(game.start());
    let (mut undos, mut marks) = (Vec::new(), Vec::new());
    for &direction in game.moves() {
        let undo = position.apply(direction).unwrap();
        scorer.play(&undo, direction, position.pile(undo.landing));
        undos.push(undo);
        marks.push((scorer.bonus(), scorer.earned()));
    }
    for (undo, &mark) in undos.iter().zip(&marks).rev() {
        assert_eq!((scorer.bonus(), scorer.earned()), mark);
        scorer.undo(undo);
    }
    marks
}

#[test]
fn a_game_is_judged_the_same_whatever_was_played_and_undone_before() {
    let (mut rng, mut rewarded) = (Rng::new(1, 2), 0);
    for (board, edge) in boards(300, 8, 24) {
        let root = Position::new(&board, edge);
        let Some(incumbent) = random_game(&root, &mut rng) else { continue };
        let guidance =
            Guidance::new(&root, std::slice::from_ref(&incumbent), &Params::DEFAULT).unwrap();
        let mut used = Scorer::new(&guidance, root.blocks());
        for game in (0..8).filter_map(|_| random_game(&root, &mut rng)) {
            let fresh = judge(&mut Scorer::new(&guidance, root.blocks()), &root, &game);
            assert_eq!(judge(&mut used, &root, &game), fresh, "{board:?} {edge}");
            rewarded += usize::from(fresh.iter().any(|&(_, earned)| earned > 0));
        }
    }
    assert!(rewarded > 1000, "only {rewarded} games collected a bonus");
}

#[test]
fn the_plan_itself_loses_one_link_a_move_and_an_answer_collects_every_bonus() {
    let (mut rng, mut answers) = (Rng::new(3, 4), 0);
    for (board, edge) in boards(300, 8, 16) {
        let root = Position::new(&board, edge);
        let Some(incumbent) = random_game(&root, &mut rng) else { continue };
        let guidance =
            Guidance::new(&root, std::slice::from_ref(&incumbent), &Params::DEFAULT).unwrap();
        let mut scorer = Scorer::new(&guidance, root.blocks());
        for (before, (bonus, earned)) in
            judge(&mut scorer, &root, &incumbent).into_iter().enumerate()
        {
            assert_eq!(
                earned - bonus,
                Params::DEFAULT.link_bonus * before as i32,
                "{board:?} {edge}"
            );
        }
        if let Some(answer) = plain::answers(&board, edge).next() {
            let offered: i32 = root.piles().map(|pile| guidance.history.on(pile)).sum();
            assert_eq!(judge(&mut scorer, &root, &answer).last().unwrap().1, offered);
            answers += usize::from(offered > 0);
        }
    }
    assert!(answers > 100, "only {answers} answers had bounties to collect");
}
