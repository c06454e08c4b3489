//! The rules, written once and plainly. Everything faster is checked against this.

use super::{Board, Cell, Direction, EdgeRule, Solution};

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The pusher would slide off the grid.
    #[error("there is no pile that way")]
    NoPile,
    /// The pile on this cell is directly next to the pusher.
    #[error("the pile at {0} is in the very next cell, so there is no run-up")]
    NoRunUp(Cell),
    /// Under [`EdgeRule::Forbid`], the rest of the pile on this cell would leave the grid.
    #[error("the rest of the pile at {0} would land outside the grid, which the edge rule forbids")]
    OverTheEdge(Cell),
}

/// Why an answer does not solve a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The start cell is not on the grid.
    #[error("the start, {0}, is outside the grid")]
    StartOutside(Cell),
    /// The start cell holds a pile.
    #[error("the start, {0}, is on a pile")]
    StartOnPile(Cell),
    /// A move breaks the rules.
    #[error("move {number} ({direction} from {from}) is illegal: {cause}")]
    Move {
        /// Which move, counted from 1.
        number: usize,
        /// The move itself.
        direction: Direction,
        /// Where the pusher stood.
        from: Cell,
        /// The rule that it breaks.
        cause: IllegalMove,
    },
    /// Every move is legal, but this many blocks remain.
    #[error("after the last move, blocks are left: {0}")]
    BlocksLeft(usize),
}

/// What one move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Where the pusher stood.
    pub from: Cell,
    /// Where it stands now.
    pub to: Cell,
    /// The pile that it hit.
    pub hit: Cell,
    /// Where the rest of that pile is now, unless nothing is left of it.
    pub rest: Option<Cell>,
}

/// A game in progress, played one move at a time.
///
/// ```
/// use pusherboy::{Board, Cell, Direction, EdgeRule, Replay};
/// let board: Board = "..c.".parse()?;
/// let mut game = Replay::new(&board, Cell::new(0, 0), EdgeRule::Clear)?;
/// game.play(Direction::Right)?;
/// assert_eq!(game.pusher(), Cell::new(0, 2));
/// assert_eq!(game.pile(Cell::new(0, 3)), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    width: usize,
    height: usize,
    edge: EdgeRule,
    piles: Vec<u16>,
    pusher: Cell,
    blocks: usize,
    /// Each move played, with the height of the pile that it hit.
    history: Vec<(Step, u16)>,
}

impl Replay {
    /// Places the pusher on `start`, which must be an empty cell.
    pub fn new(board: &Board, start: Cell, edge: EdgeRule) -> Result<Self, VerifyError> {
        match board.pile(start) {
            None => Err(VerifyError::StartOutside(start)),
            Some(1..) => Err(VerifyError::StartOnPile(start)),
            Some(0) => Ok(Self {
                width: board.width(),
                height: board.height(),
                edge,
                piles: board.piles().iter().map(|&pile| pile.into()).collect(),
                pusher: start,
                blocks: board.blocks(),
                history: Vec::new(),
            }),
        }
    }

    /// Plays a move. An illegal one is a [`VerifyError::Move`], and changes nothing.
    #[inline(always)]
    pub fn play(&mut self, direction: Direction) -> Result<Step, VerifyError> {
        let (number, from) = (self.history.len() + 1, self.pusher);
        let step = self.plan(direction);
        let step = step.map_err(|cause| VerifyError::Move { number, direction, from, cause })?;

        let hit = self.index(step.hit);
        let pile = std::mem::take(&mut self.piles[hit]);
        self.blocks -= usize::from(pile);
        if let Some(rest) = step.rest {
            let rest = self.index(rest);
            self.piles[rest] += pile - 1;
            self.blocks += usize::from(pile - 1);
        }
        self.pusher = step.to;
        self.history.push((step, pile));
        Ok(step)
    }

    /// The moves that can be played now.
    pub fn legal_moves(&self) -> impl Iterator<Item = Direction> + use<> {
        let legal = Direction::ALL.map(|direction| self.plan(direction).is_ok());
        Direction::ALL.into_iter().filter(move |&direction| legal[direction as usize])
    }

    /// Takes back the last move, if there is one, and gives what it had done.
    ///
    /// ```
    /// use pusherboy::{Cell, Direction, EdgeRule, Replay};
    /// let start = Replay::new(&"..c.".parse()?, Cell::new(0, 0), EdgeRule::Clear)?;
    /// let mut game = start.clone();
    /// assert!(game.legal_moves().eq([Direction::Right]));
    /// assert_eq!(Some(game.play(Direction::Right)?), game.undo());
    /// assert_eq!(game, start);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Option<Step> {
        let (step, pile) = self.history.pop()?;
        if let Some(rest) = step.rest {
            let rest = self.index(rest);
            self.piles[rest] -= pile - 1;
            self.blocks -= usize::from(pile - 1);
        }
        let hit = self.index(step.hit);
        self.piles[hit] = pile;
        self.blocks += usize::from(pile);
        self.pusher = step.from;
        Some(step)
    }

    #[inline(always)]
    fn plan(&self, direction: Direction) -> Result<Step, IllegalMove> {
        let next = |cell: Cell| cell.step(direction, self.width, self.height);
        let from = self.pusher;
        let (mut before, mut hit) = (from, next(from).ok_or(IllegalMove::NoPile)?);
        while self.piles[self.index(hit)] == 0 {
            (before, hit) = (hit, next(hit).ok_or(IllegalMove::NoPile)?);
        }
        if before == from {
            return Err(IllegalMove::NoRunUp(hit));
        }
        let (to, rest) = match (self.piles[self.index(hit)], next(hit), self.edge) {
            (1, _, _) | (_, None, EdgeRule::Clear) => (hit, None),
            (_, Some(beyond), _) => (hit, Some(beyond)),
            (_, None, EdgeRule::Stay) => (before, Some(hit)),
            (_, None, EdgeRule::Forbid) => return Err(IllegalMove::OverTheEdge(hit)),
        };
        Ok(Step { from, to, hit, rest })
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row * self.width + cell.col
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn height(&self) -> usize {
        self.height
    }

    pub(crate) fn edge(&self) -> EdgeRule {
        self.edge
    }

    pub(crate) fn piles(&self) -> &[u16] {
        &self.piles
    }

    /// Where the pusher stands.
    pub fn pusher(&self) -> Cell {
        self.pusher
    }

    /// The blocks still on the board.
    pub fn blocks(&self) -> usize {
        self.blocks
    }

    /// The blocks on a cell, or `None` outside the grid.
    pub fn pile(&self, cell: Cell) -> Option<u16> {
        (cell.row < self.height && cell.col < self.width).then(|| self.piles[self.index(cell)])
    }
}

/// Checks that an answer is legal and empties the board.
///
/// ```
/// use pusherboy::{Board, Cell, EdgeRule, Solution, VerifyError, verify};
/// let board: Board = "...,...,.b.,...,...,.a.,...".parse()?;
/// let answer = |moves| Solution::from_letters(Cell::new(4, 1), moves).unwrap();
/// assert_eq!(verify(&board, &answer("UDU"), EdgeRule::Clear), Ok(()));
/// assert_eq!(verify(&board, &answer("UD"), EdgeRule::Clear), Err(VerifyError::BlocksLeft(1)));
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
pub fn verify(board: &Board, solution: &Solution, edge: EdgeRule) -> Result<(), VerifyError> {
    let mut game = Replay::new(board, solution.start(), edge)?;
    for &direction in solution.moves() {
        game.play(direction)?;
    }
    match game.blocks() {
        0 => Ok(()),
        left => Err(VerifyError::BlocksLeft(left)),
    }
}
