//! What can be said of a board without solving it.

use super::analysis::{Analysis, Finding, Reason};
use super::budget::{Budget, Spent};
use super::exact::{Cuts, Frontier, estimate};
use super::options::Options;
use super::params::Params;
use super::task::{Resources, Task};
use crate::position::{Position, with_word};
use crate::puzzle::{Board, Cell, EdgeRule, Solution};

/// A board's facts and hardness. One board and rule always give the same.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// The cells that hold blocks.
    pub piles: usize,
    /// The blocks of the tallest pile.
    pub tallest: u8,
    /// The estimated size of a complete search without cuts, as a power of ten.
    pub log10_nodes: f64,
    /// Why the board is unsolvable, if the analysis alone shows that it is.
    pub reason: Option<Reason>,
    /// The piles at fault, if there is a reason.
    pub cells: Vec<Cell>,
}

/// Analyses a board and estimates its tree, in a few milliseconds at most.
///
/// ```
/// use pusherboy::{Cell, EdgeRule, Reason, inspect};
/// let facts = inspect(&"a..a.,.....,....a".parse()?, EdgeRule::Clear);
/// assert_eq!((facts.piles, facts.reason), (3, Some(Reason::Stranded)));
/// assert_eq!(facts.cells, [Cell::new(2, 4)]);
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
pub fn inspect(board: &Board, edge: EdgeRule) -> Inspection {
    let (reason, cells) = refute(board, edge).unzip();
    Inspection {
        piles: board.piles().iter().filter(|&&pile| pile > 0).count(),
        tallest: board.piles().iter().copied().max().unwrap_or(0),
        log10_nodes: log10_nodes(board, edge),
        reason,
        cells: cells.unwrap_or_default(),
    }
}

/// The reason and the piles at fault, if the analysis refutes the board.
pub fn refute(board: &Board, edge: EdgeRule) -> Option<(Reason, Vec<Cell>)> {
    let mut analysis = Analysis::default();
    let finding = with_word!(board, W => {
        let root = Position::<W>::new(board, edge);
        analysis.run(&root, root.openings(), &Params::DEFAULT)
    });
    if let Finding::Refuted(reason) = finding { Some((reason, analysis.cells())) } else { None }
}

pub fn log10_nodes(board: &Board, edge: EdgeRule) -> f64 {
    let resources = Resources::new(Options::new().edge(edge).threads(1));
    let budget = Budget::start(resources.options.limits(), board.blocks(), Spent::default());
    with_word!(board, W => {
        let task = Task::new(Position::<W>::new(board, edge), None, &resources, &budget);
        let population = task.params.estimate_population(board.blocks(), 1 << 25);
        let tree = Frontier::new(task.openings.len());
        estimate(&task, &tree, Cuts::default(), population, f64::INFINITY).log10_work()
    })
}

/// The number of moves of a right `answer` after which the analysis wrongly gives the game up.
pub fn wrongly_refuted(board: &Board, edge: EdgeRule, answer: &Solution) -> Option<usize> {
    let mut analysis = Analysis::default();
    refute(board, edge).map(|_| 0).or_else(|| {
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
