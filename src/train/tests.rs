use super::model::{Gradient, Weights};
use super::{Aim, samples, train, train_score};
use crate::generate::Rng;
use crate::position::Position;
use crate::puzzle::{Board, Cell, EdgeRule};
use crate::search::eval::Evaluator;
use crate::search::eval::fixed_point::SCORE_ONE;
use crate::search::eval::network::Network;
use crate::simd::{Level, dispatch};

fn score(network: &Network, position: &Position<u64>) -> i32 {
    let mut evaluator = Evaluator::new(network, position);
    dispatch!(Level::new(), simd => evaluator.score(simd.0, position, position.blocks()))
}

#[test]
fn a_seed_gives_the_same_weights_on_any_number_of_threads() {
    let on = |threads, train: &(dyn Fn() -> Vec<u8> + Sync)| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(train)
    };
    for aim in [Aim::Backward, Aim::Forward, Aim::Any] {
        let [one, three] = [1, 3].map(|threads| on(threads, &|| train(aim, 1, 2)));
        assert!(one == three && one != train(aim, 1, 0), "{aim:?}");
        assert_eq!(one.len(), 2 * aim.shape().weights());
    }
    assert_eq!(on(1, &|| train_score(1, 1)), on(3, &|| train_score(1, 1)));
}

#[test]
fn self_play_gives_a_position_and_its_mirror_image_the_same_score() {
    let (network, mut rng) = (Network::decode(Aim::Any, &train(Aim::Any, 1, 3)), Rng::new(1, 1));
    let mut scores = Vec::new();
    for _ in 0..30 {
        let position = samples::any_start(&mut rng);
        // Longer lines have bands, which need not divide them evenly.
        let (width, height, edge) = (position.width(), position.height(), position.edge());
        if width.max(height) > 20 || position.piles().any(|pile| position.pile(pile) > 26) {
            continue;
        }
        let image = |Cell { row, col }| Cell::new(width - 1 - col, row);
        let turned = turned(&position, edge, image);
        scores.push(score(&network, &position));
        assert_eq!(score(&network, &turned), score(&network, &position));
    }
    scores.dedup();
    assert!(scores.len() >= 5, "{scores:?}");
}

/// The position after a quarter turn, which takes each cell to its `image`.
fn turned(position: &Position<u64>, edge: EdgeRule, image: impl Fn(Cell) -> Cell) -> Position<u64> {
    let (width, height) = (position.height(), position.width());
    let mut piles = vec![0; width * height];
    for pile in position.piles() {
        piles[image(pile).row * width + image(pile).col] = position.pile(pile) as u8;
    }
    let mut turned = Position::new(&Board::new(width, height, piles).unwrap(), edge);
    turned.place(image(position.pusher()));
    turned
}

/// Moves some weights of each table a step up their gradient, and sees the evaluator follow.
#[test]
fn the_gradient_is_that_of_the_evaluators_score() {
    let mut rng = Rng::new(2, 1);
    for aim in [Aim::Forward, Aim::Any] {
        let (shape, bytes) = (aim.shape(), train(aim, 1, 2));
        let integers: Vec<i16> =
            bytes.as_chunks().0.iter().map(|it| i16::from_le_bytes(*it)).collect();
        let layout = shape.tables();
        let one = |at: usize| shape.one(&layout, at) as f32;
        let floats: Vec<f32> =
            (0..integers.len()).map(|at| f32::from(integers[at]) / one(at)).collect();
        let weights = Weights { network: Network::decode(aim, &bytes), floats: &floats };
        let positions: Vec<_> = (0..12).map(|_| samples::any_start(&mut rng)).collect();
        let mut gradient = Gradient::new(shape);
        for position in &positions {
            let left = if shape.is_planted { position.blocks() } else { position.piles().count() };
            gradient.add_position(&weights, position, left, 1.0);
        }
        let (slopes, tables) = (&*gradient.sums.floats(), shape.tables());
        // The pusher's crossing vectors are those of a single block, whatever the table says.
        let of_piles =
            tables.kernels.start + 3 * tables.kernels.len() / shape.kinds()..tables.kernels.end;
        let tables = [
            of_piles,
            tables.rooms,
            tables.biases,
            tables.outputs,
            tables.pairs,
            tables.block,
            tables.baselines,
        ];
        for table in tables.into_iter().filter(|table| !table.is_empty()) {
            let moved: Vec<usize> =
                table.clone().step_by(5).filter(|&at| slopes[at] != 0.0).collect();
            let total = |step: i16| {
                let mut integers = integers.clone();
                moved.iter().for_each(|&at| integers[at] += step * slopes[at].signum() as i16);
                let bytes: Vec<u8> = integers.into_iter().flat_map(i16::to_le_bytes).collect();
                let network = Network::decode(aim, &bytes);
                positions.iter().map(|position| score(&network, position)).sum::<i32>()
            };
            let found = (total(1) - total(-1)) as f32 / (2 * SCORE_ONE) as f32;
            let expected: f32 = moved.iter().map(|&at| slopes[at].abs() / one(at)).sum();
            assert!(
                (0.8..1.25).contains(&(found / expected)),
                "{aim:?} {table:?}: {found}, not {expected}"
            );
        }
    }
}
