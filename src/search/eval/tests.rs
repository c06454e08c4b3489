use super::aim::Aim;
use super::features::{SIDES, SINGLE};
use super::shape::room_vectors;
use super::*;
use crate::generate::{Generator, Recipe, Rng};
use crate::position::with_word;
use crate::puzzle::{Direction, EdgeRule};
use crate::simd::{Level, dispatch};
use crate::testing::{boards, under_each_rule};

/// The state of one side of `cell`, by the table on [`Sides`], found by looking at every cell.
fn side<W: Word>(position: &Position<W>, cell: Cell, direction: Direction) -> usize {
    let step = |&cell: &Cell| cell.step(direction, position.width(), position.height());
    let height = |cell| position.pile(cell) + u16::from(cell == position.pusher());
    let heights: Vec<u16> = std::iter::successors(step(&cell), step).map(height).collect();
    let piles: Vec<u16> = heights.iter().copied().filter(|&height| height > 0).collect();
    match (heights.first(), &piles[..]) {
        (None, _) if position.edge() == EdgeRule::Forbid => 6,
        (None, _) => 7,
        (Some(1..), [_]) => 5,
        (Some(1..), _) => 4,
        (_, []) => 2,
        (_, [1]) => 1,
        (_, [_]) => 3,
        _ => 0,
    }
}

/// The score from scratch, with none of the evaluator's state or bit tricks.
fn recompute<W: Word>(network: &Network, position: &Position<W>) -> i32 {
    let (shape, edge) = (network.shape, position.edge());
    let counts = [position.height(), position.width()];
    let mut lines = counts.map(|count| {
        let bias = |line| network.biases[shape.bias_of(edge, line, count)].0;
        (0..count).map(bias).collect::<Vec<_>>()
    });
    let mut add = |axis: usize, line: Option<usize>, vector: &Vector| {
        if let Some(line) = line.and_then(|line| lines[axis].get_mut(line)) {
            line.iter_mut().zip(vector.0).for_each(|(sum, term)| *sum = sum.wrapping_add(term));
        }
    };
    let mut score = network.block * position.blocks() as i32;
    for cell in position.piles().chain([position.pusher()]) {
        let own = if cell == position.pusher() { PUSHER } else { shape.kind(position.pile(cell)) };
        let features = [(Direction::Left, Direction::Right), (Direction::Up, Direction::Down)].map(
            |(before, after)| {
                with_kind(side(position, cell, before) * SIDES + side(position, cell, after), own)
            },
        );
        score += network.pair(features.map(|feature| feature as u16));
        for (axis, line, at) in [(ROWS, cell.row, cell.col), (COLS, cell.col, cell.row)] {
            add(axis, Some(line), &network.kernels[features[axis]][0]);
            if !shape.is_planted {
                for room in room_vectors(shape.rooms_at(edge, at, counts[1 - axis]), features[axis])
                {
                    add(axis, Some(line), &network.rooms[room]);
                }
            }
            let crossing = &network.kernels[with_kind(features[axis], own.max(SINGLE))];
            for (offset, vector) in crossing[1..].iter().enumerate() {
                add(1 - axis, (at + offset).checked_sub(REACH), vector);
            }
        }
    }
    let left = if shape.is_planted { position.blocks() } else { position.piles().count() };
    let output = network.output(edge, left, position.lines());
    let units = lines.iter().flatten().flat_map(|line| line.iter().zip(output.weights.0));
    let sum: i64 =
        units.map(|(&unit, weight)| i64::from(unit.clamp(0, CLIP)) * i64::from(weight)).sum();
    let scale = HIDDEN_ONE * shape.output_one / SCORE_ONE;
    score + output.baseline + sum.div_euclid(scale.into()) as i32
}

/// Wanders back and forth through a game, and scores some of the positions on the way.
fn wander<W: Word>(board: &Board, edge: EdgeRule, level: Level, rng: &mut Rng) -> usize {
    let mut position = Position::<W>::new(board, edge);
    let network = Network::of(rng.pick(&[Aim::Backward, Aim::Forward, Aim::Any]));
    let (mut evaluator, openings) =
        (Evaluator::new(network, &position), position.distinct_openings());
    let (mut undos, mut scored) = (Vec::new(), 0);
    for _ in 0..if openings.is_empty() { 0 } else { 200 } {
        let direction = rng.pick(&Direction::ALL);
        let undo = if undos.is_empty() {
            Some(position.open(rng.pick(&openings)))
        } else {
            (position.moves() >> direction as u8 & 1 == 1)
                .then(|| position.apply(direction))
                .flatten()
        };
        undos.extend(undo);
        let undo =
            undo.or_else(|| undos.pop_if(|_| rng.chance(0.4)).inspect(|undo| position.undo(undo)));
        undo.iter()
            .flat_map(|undo| [undo.hit, undo.landing])
            .for_each(|cell| evaluator.touch(cell));
        if !undos.is_empty() && rng.chance(0.15) {
            let score =
                dispatch!(level, simd => evaluator.score(simd.0, &position, position.blocks()));
            assert_eq!(score, recompute(network, &position), "{board:?} {edge}");
            scored += 1;
        }
    }
    scored
}

#[test]
fn the_incremental_score_equals_a_full_recomputation_on_any_cpu() {
    let (mut rng, mut scored) = (Rng::new(3, 0), 0);
    let letters = Generator::new(Recipe::ranged(3..=36, 3..=36, None).fill(0.1..=0.7)).unwrap();
    let letters = under_each_rule(letters.take(10).map(|made| made.unwrap().board));
    let planted = boards(60, 9, 24).chain(boards(20, 40, 200)).chain(boards(3, 128, 600));
    for (board, edge) in planted.chain(letters) {
        let level = rng.pick(&Level::all());
        scored += with_word!(board, W => wander::<W>(&board, edge, level, &mut rng));
    }
    assert!(scored > 3000, "only {scored} positions were compared");
}
