//! The lanes against the scalar walk and the plain search, at every SIMD level.

use super::cells::{NARROW, WIDE};
use super::layer::Layer;
use super::move_list::MoveList;
use super::play::play;
use super::roots::Roots;
use super::*;
use crate::generate::{Generator, Recipe, Rng};
use crate::position::{Opening, Position, directions};
use crate::puzzle::{Board, Boards, Direction, EdgeRule, MOST_BLOCKS, Replay, Solution, verify};
use crate::search::options::Options;
use crate::search::params::Params;
use crate::search::trace::Trace;
use crate::search::{Status, plain};
use crate::simd::Level;
use crate::testing::boards;

/// Full searches alone, for as long as they take.
const UNBOUNDED: Params =
    Params { bounds: &[], scored_blocks: usize::MAX, lane_share: u64::MAX, ..Params::DEFAULT };
/// A first attempt that keeps next to nothing, however small the board.
const TIGHT: Params = Params {
    bounds: &[Bound { margin: 0, width: 1, unscored: 0 }],
    scored_blocks: 1,
    lane_share: u64::MAX,
    ..Params::DEFAULT
};

/// Small and crowded boards, long ones, and those at the limits of each kind of cell.
fn assorted(count: usize, edge: EdgeRule) -> Vec<Board> {
    let piles = |side: usize, cells: &[(usize, usize)], height: u8| {
        let mut piles = vec![0; side * side];
        cells.iter().for_each(|(row, col)| piles[row * side + col] = height);
        Board::new(side, side, piles).unwrap()
    };
    let corners = |side: usize| {
        let last = side - 1;
        [1, 3].map(|height| {
            piles(side, &[(0, 0), (0, last), (last, 0), (last, last), (last, last - 2)], height)
        })
    };
    let apart: Vec<_> = (0..MOST_BLOCKS).map(|at| (2 * at, 2 * at)).collect();
    let extremes =
        [piles(128, &apart, 1), piles(100, &apart[..32], 2), piles(7, &[(3, 2), (3, 5)], 26)];
    let random = boards(count, 8, 20).chain(boards(count / 4, 40, 30)).chain(boards(count, 17, 26));
    let random = random.filter(|(board, rule)| *rule == edge && board.blocks() > 0);
    random
        .map(|(board, _)| board)
        .chain([16, 17, 128].into_iter().flat_map(corners))
        .chain(extremes)
        .collect()
}

/// The status, the nodes, the blocks left and the best game of each board.
fn searched(
    level: Level,
    boards: &[Board],
    options: &Options,
) -> Vec<(Status, u64, usize, Solution)> {
    let (batch, mut outcomes) = (Boards::from_iter(boards), Outcomes::default());
    outcomes.reset(&batch);
    search(&batch, &Options { level, ..options.clone() }, options.limits(), &mut outcomes);
    let result = |index: usize| {
        let (summary, (start, moves)) = (&outcomes[index], outcomes.game(index));
        (summary.status(), summary.nodes, summary.left, Solution::new(start, moves.into()))
    };
    (0..boards.len()).map(result).collect()
}

/// The positions that follow from a game, and the fewest blocks in any.
fn plain_tree(game: &Replay, directions: &[Direction]) -> (u64, usize) {
    directions.iter().fold((0, game.blocks()), |(nodes, left), &direction| {
        let mut next = game.clone();
        let Ok(_) = next.play(direction) else { return (nodes, left) };
        let below = plain_tree(&next, &Direction::ALL);
        (nodes + 1 + below.0, left.min(below.1))
    })
}

#[test]
fn roots_have_the_distinct_openings() {
    let sorted = |mut openings: Vec<Opening>| {
        openings.sort_by_key(|opening| (opening.pile(), opening.direction()));
        openings
    };
    for &edge in EdgeRule::ALL {
        let boards = assorted(500, edge);
        for level in Level::all() {
            let (batch, mut narrow, mut wide) =
                (Boards::from_iter(&boards), Roots::<NARROW>::new(), Roots::<WIDE>::new());
            narrow.load(level, edge, &batch, MOST_BLOCKS);
            wide.load(level, edge, &batch, MOST_BLOCKS);
            assert_eq!(narrow.boards.len() + wide.boards.len(), boards.len());
            let narrow =
                narrow.boards.iter().map(|root| (&boards[root.index], narrow.openings(root)));
            let wide = wide.boards.iter().map(|root| (&boards[root.index], wide.openings(root)));
            for (board, openings) in narrow.chain(wide) {
                let expected = Position::<u128>::new(board, edge).distinct_openings();
                assert_eq!(sorted(openings), sorted(expected), "{board:?} {edge}");
            }
        }
    }
}

#[test]
fn both_walks_visit_the_plain_tree() {
    let (mut answers, mut large_proofs) = (0, 0);
    for &edge in EdgeRule::ALL {
        let (boards, options) = (
            assorted(400, edge),
            Options { params: &UNBOUNDED, ..Options::new().edge(edge).max_nodes(u64::MAX) },
        );
        let swept: Vec<_> =
            Level::all().into_iter().map(|level| searched(level, &boards, &options)).collect();
        for (index, board) in boards.iter().enumerate() {
            let (mut position, mut fewest) = (Position::<u128>::new(board, edge), board.blocks());
            for opening in position.distinct_openings() {
                let game = Replay::new(board, opening.start(), edge).unwrap();
                let (nodes, left) = plain_tree(&game, &[opening.direction()]);
                position.place(opening.start());
                for level in Level::all() {
                    let mut trace = Trace::new(u64::MAX, board.blocks());
                    dfs(level, &position, 1 << opening.direction() as u8, None, &mut trace);
                    assert_eq!(trace.fewest_left, left, "{board:?} {edge}");
                    assert!(left == 0 || u64::MAX - trace.nodes_left == nodes, "{board:?} {edge}");
                    assert_eq!(
                        blocks_after(board, edge, &Solution::new(opening.start(), trace.best)),
                        left
                    );
                }
                fewest = fewest.min(left);
                large_proofs += usize::from(left > 0 && nodes > 1000);
            }
            answers += usize::from(fewest == 0);
            for (status, _, left, game) in swept.iter().map(|results| &results[index]) {
                let expected = if fewest == 0 { Status::Solved } else { Status::Unsolvable };
                assert_eq!((*status, *left), (expected, fewest), "{board:?} {edge}");
                assert!(
                    fewest == board.blocks() || blocks_after(board, edge, game) == fewest,
                    "{board:?}"
                );
            }
        }
    }
    assert!(answers > 300 && large_proofs > 10, "{answers} answers, {large_proofs} large proofs");
}

fn blocks_after(board: &Board, edge: EdgeRule, game: &Solution) -> usize {
    let mut replay = Replay::new(board, game.start(), edge).unwrap();
    game.moves().iter().for_each(|&direction| assert!(replay.play(direction).is_ok()));
    replay.blocks()
}

#[test]
fn a_bound_that_drops_every_answer_proves_nothing() {
    let mut dropped = 0;
    for &edge in EdgeRule::ALL {
        let boards = assorted(300, edge);
        let expected: Vec<_> =
            boards.iter().map(|board| plain::answers(board, edge).next().is_some()).collect();
        let options = Options { params: &TIGHT, ..Options::new().edge(edge) };
        for level in Level::all() {
            for ((board, &is_solvable), found) in
                boards.iter().zip(&expected).zip(searched(level, &boards, &options))
            {
                let expected = if is_solvable { Status::Solved } else { Status::Unsolvable };
                assert_eq!(found.0, expected, "{board:?} {edge}");
                assert_eq!(verify(board, &found.3, edge).is_ok(), is_solvable, "{board:?} {edge}");
            }
            // With a share of one node, the attempt under the bound is the only one.
            const ONCE: Params = Params { lane_share: 1, ..TIGHT };
            let once = searched(level, &boards, &Options { params: &ONCE, ..options.clone() });
            for (&is_solvable, (status, ..)) in expected.iter().zip(once) {
                assert!(!is_solvable || status != Status::Unsolvable);
                dropped += usize::from(is_solvable && status == Status::Unknown);
            }
        }
    }
    assert!(dropped > 100, "the bound dropped the answers of only {dropped} boards");
}

#[test]
fn a_board_gets_the_same_result_among_any_others_and_on_any_cpu() {
    let mut rng = Rng::new(7, 0);
    for &edge in EdgeRule::ALL {
        // The larger ones fill the lanes so far that they evict each other.
        let recipe = Recipe::ranged(12..=20, 12..=20, 20..=44).edge(edge).border(true).seed(5);
        let larger = Generator::new(recipe).unwrap().take(40).map(|made| made.unwrap().board);
        let mut boards: Vec<_> = assorted(80, edge).into_iter().chain(larger).collect();
        (1..boards.len()).for_each(|at| boards.swap(at, rng.below(at + 1)));
        let plain = Options::new().edge(edge);
        for options in [
            plain.clone().max_nodes(300),
            Options { params: &UNBOUNDED, ..plain.clone().max_nodes(50_000) },
            plain,
        ] {
            let alone =
                |board| searched(Level::new(), std::slice::from_ref(board), &options).remove(0);
            let expected: Vec<_> = boards.iter().map(alone).collect();
            assert!(
                expected.iter().all(|result| result.1 <= options.max_nodes.unwrap_or(u64::MAX))
            );
            for level in Level::all() {
                assert!(searched(level, &boards, &options) == expected, "{options:?}");
            }
        }
    }
}

#[test]
fn more_small_boards_cost_no_more_allocations() {
    let made = Generator::new(Recipe::ranged(6..=24, 6..=24, 4..=24)).unwrap().take(2000);
    let boards: Vec<_> = made.map(|made| made.unwrap().board).collect();
    let mut outcomes = Outcomes::default();
    for level in Level::all() {
        let options = Options { level, ..Options::new() };
        let mut allocations = |count: usize| {
            let batch = Boards::from_iter(&boards[..count]);
            let counted = allocation_counter::measure(|| {
                outcomes.reset(&batch);
                search(&batch, &options, options.limits(), &mut outcomes);
            });
            assert!((0..count).all(|index| outcomes[index].status() == Status::Solved));
            counted.count_total
        };
        // The first batches make the thread's lists as long as they need to be.
        allocations(2000);
        allocations(20);
        assert_eq!([allocations(20), allocations(2000)], [0, 0]);
    }
}

#[test]
fn a_small_tree_is_counted_and_a_large_one_is_estimated_closely() {
    let (mut counted, mut sampled) = (0, 0);
    for &edge in EdgeRule::ALL {
        let boards = assorted(300, edge);
        let sizes = tree_sizes(&Boards::from_iter(&boards), &Options::new().edge(edge));
        for (board, size) in boards.iter().zip(sizes) {
            let tree = |opening: Opening| {
                let game = Replay::new(board, opening.start(), edge).unwrap();
                plain_tree(&game, &[opening.direction()]).0 as f32
            };
            let nodes: f32 =
                Position::<u128>::new(board, edge).distinct_openings().into_iter().map(tree).sum();
            let size = size.unwrap();
            if nodes <= Params::DEFAULT.sample_width as f32 {
                assert_eq!(size, nodes, "{board:?} {edge}");
                counted += 1;
            } else {
                assert!(
                    (0.5..2.0).contains(&(size / nodes)),
                    "{size} for {nodes}: {board:?} {edge}"
                );
                sampled += usize::from(size != nodes);
            }
        }
    }
    assert!(counted > 500 && sampled > 20, "{counted} {sampled}");
}

#[test]
fn a_list_has_every_move_in_order_however_many_a_lane_has() {
    let (mut rng, mut list) = (Rng::new(3, 0), MoveList::<192>::new());
    for (level, lanes) in Level::all().into_iter().flat_map(|it| (0..=128).map(move |n| (it, n))) {
        // Some layers have all four moves in most lanes, and some have hardly any.
        let odds = rng.unit();
        let mut draw = |bit: u8| u8::from(rng.chance(odds)) << bit;
        list.ways.fill_with(|| (0..5).map(&mut draw).sum());
        let of_lane = |lane| directions(list.directions(lane)).map(move |way| (lane, way));
        let expected: Vec<_> = (0..lanes).flat_map(of_lane).collect();

        let count = list.list(level, lanes);
        assert_eq!((0..count).map(|place| list.get(place)).collect::<Vec<_>>(), expected);
        let all: Vec<_> = (0..=lanes as u16).collect();
        let before = |&lane: &u16| expected.partition_point(|it| it.0 < lane.into()) as u16;
        assert!(list.ranks(&all).eq(all.iter().map(before)));
    }
}

#[test]
fn each_move_finds_its_parent_however_far_apart_they_are() {
    let [mut parents, mut children] = [Layer::<320>::new(), Layer::new()];
    parents.blocks.reserve::<NARROW>(1);
    parents.last[0] = std::array::from_fn(|lane| lane as u8);
    let (mut rng, mut list) = (Rng::new(4, 0), MoveList::<320>::new());
    for (level, _) in Level::all().into_iter().flat_map(|it| (0..200).map(move |n| (it, n))) {
        // With few moves, a vector of them has more parents than a gather reaches.
        let odds = rng.unit() / 5.0;
        let mut draw = |bit: u8| u8::from(rng.chance(odds)) << bit;
        list.ways.fill_with(|| (0..4).map(&mut draw).sum());
        let count = list.list(level, 256);
        let (from, to) = ((&*parents, &list), (&mut *children, &mut [0; 320]));
        play::<NARROW, false, 320>(level, (EdgeRule::Clear, 1), from, 0..count, to);
        let of_parents = (0..count).map(|place| list.get(place).0 as u8);
        assert!(of_parents.eq(children.last[0][..count].iter().copied()), "{level:?}");
    }
}

#[test]
fn moves_can_be_played_from_any_place_of_a_full_list() {
    let [mut parents, mut children] = [Layer::<192>::new(), Layer::new()];
    parents.blocks.reserve::<NARROW>(1);
    for (level, lanes) in Level::all().into_iter().flat_map(|it| (1..=32).map(move |n| (it, n))) {
        let mut list = MoveList::<192>::new();
        list.ways.fill(0x0F);
        let count = list.list(level, lanes);
        parents.last[0] = std::array::from_fn(|lane| lane as u8);
        for first in 0..count {
            let (from, to) = ((&*parents, &list), (&mut *children, &mut [0; 192]));
            play::<NARROW, false, 192>(level, (EdgeRule::Clear, 1), from, first..count, to);
            let of_parents = (first..count).map(|place| place as u8 / 4);
            assert!(of_parents.eq(children.last[0][..count - first].iter().copied()));
        }
    }
}
