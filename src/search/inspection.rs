//! What can be said of any board in a few milliseconds, however hard it is.

use super::analysis::{Analysis, Reason, explain};
use super::budget::{Budget, Spent};
use super::exact::{AnalysisCuts, Frontier, estimate};
use super::lanes::{self, Outcomes};
use super::options::Options;
use super::params::Params;
use super::status::Status;
use super::task::{Resources, Task};
use crate::position::{Position, with_word};
use crate::puzzle::{Board, BoardRef, Boards, Cell, EdgeRule, Solution};

/// The nodes that take about as long as the analysis of a small board.
const SHORT_SEARCH: u64 = 1 << 14;

/// A board's facts and hardness. One board and rule always give the same.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// The cells that hold blocks.
    pub piles: usize,
    /// The blocks of the tallest pile.
    pub tallest: u8,
    /// The size of a complete search without cuts, as a power of ten. A small tree is counted, and
    /// any other is estimated.
    pub log10_nodes: f64,
    /// Why the board is unsolvable, if the analysis alone shows that it is.
    pub reason: Option<Reason>,
    /// The piles at fault, if there is a reason.
    pub cells: Vec<Cell>,
}

/// Analyses a board and sizes its tree. That takes some milliseconds at most.
///
/// ```
/// use pusherboy::{Cell, EdgeRule, Reason, inspect};
/// let facts = inspect(&"a..a.,.....,....a".parse()?, EdgeRule::Clear);
/// assert_eq!((facts.piles, facts.reason), (3, Some(Reason::Stranded)));
/// assert_eq!(facts.cells, [Cell::new(2, 4)]);
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
pub fn inspect(board: &Board, edge: EdgeRule) -> Inspection {
    inspect_all(&Boards::from_iter([board]), edge).remove(0)
}

pub fn inspect_all(boards: &Boards, edge: EdgeRule) -> Vec<Inspection> {
    // The analysis refutes no board that has an answer, and a short search finds most of those sooner.
    let options = Options::new().edge(edge).max_nodes(SHORT_SEARCH);
    let mut outcomes = Outcomes::default();
    outcomes.reset(boards);
    lanes::search(boards, &options, options.limits(), &mut outcomes);
    let inspect = |((at, board), log10_nodes): ((usize, BoardRef), f64)| {
        let is_solved = outcomes[at].status() == Status::Solved && board.blocks > 0;
        let (reason, cells) =
            (!is_solved).then(|| explain(&board.to_board(), edge)).flatten().unzip();
        let piles = board.piles.len();
        let tallest = board.piles.iter().map(|pile| pile.height).max();
        Inspection {
            piles,
            tallest: tallest.unwrap_or(0),
            log10_nodes,
            reason,
            cells: cells.unwrap_or_default(),
        }
    };
    boards.iter().enumerate().zip(hardness(boards, edge)).map(inspect).collect()
}

/// The [`Inspection::log10_nodes`] of each board.
pub fn hardness(boards: &Boards, edge: EdgeRule) -> Vec<f64> {
    let sizes =
        lanes::tree_sizes(boards, &Options::new().edge(edge)).into_iter().zip(boards.iter());
    let log10 = |(nodes, board): (Option<f32>, BoardRef)| match nodes {
        Some(nodes) => f64::from(nodes.max(1.0)).log10(),
        None => estimate_alone(&board.to_board(), edge),
    };
    // Rounded, so that the last bit of a platform's logarithm does not show.
    sizes.map(|size| (log10(size) * 100.0).round() / 100.0).collect()
}

pub fn log10_nodes(board: &Board, edge: EdgeRule) -> f64 {
    hardness(&Boards::from_iter([board]), edge)[0]
}

fn estimate_alone(board: &Board, edge: EdgeRule) -> f64 {
    let resources = Resources::new(Options::new().edge(edge).threads(1));
    let budget = Budget::start(resources.options.limits(), board.blocks(), Spent::default());
    with_word!(board, W => {
        let root = Position::<W>::new(board, edge);
        let openings = root.distinct_openings();
        let (tree, task) = (Frontier::new(openings.len()), Task::new(root, openings, &resources, &budget));
        let samples = task.params.inspection_samples;
        estimate(&task, &tree, AnalysisCuts::default(), samples, f64::INFINITY).log10_work()
    })
}

/// Tests the analysis along a right `answer`. If it refutes a position, gives the moves up to there.
pub fn wrongly_refuted(board: &Board, edge: EdgeRule, answer: &Solution) -> Option<usize> {
    let mut analysis = Analysis::default();
    explain(board, edge).map(|_| 0).or_else(|| {
        with_word!(board, W => {
            let mut position = Position::<W>::new(board, edge);
            position.place(answer.start());
            let is_refuted = |&direction| {
                position.apply(direction).is_some() && analysis.refutes(&position, &Params::DEFAULT)
            };
            answer.moves().iter().position(is_refuted).map(|index| index + 1)
        })
    })
}
