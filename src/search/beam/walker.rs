//! One thread's position, walked from leaf to leaf with apply and undo.

use super::tree::{Leaf, SEGMENT, Segment, Trunk};
use crate::position::{Opening, Position, Undo, Word};
use crate::puzzle::{Cell, Direction};
use crate::search::cpu::Kernel;
use crate::search::eval::Evaluator;
use crate::search::eval::network::{Network, Vector};

const NOWHERE: Segment = Segment { moves: 0, before: u32::MAX };

pub struct Walker<W: Word> {
    position: Position<W>,
    evaluator: Evaluator<W>,
    /// The opening and the moves that are applied now.
    undos: Vec<Undo>,
    path: Box<[Segment]>,
}

/// What is the same for all the leaves of a layer.
pub struct Layer<'a> {
    /// The moves of each parent after its opening; `None` when the parents are openings to play.
    pub depth: Option<usize>,
    pub trunk: &'a Trunk,
    pub openings: &'a [Opening],
    pub output: Vector,
}

/// The children of a run of leaves.
#[derive(Default)]
pub struct Brood {
    pub children: Vec<Leaf>,
    pub nodes: u64,
    pub best_score: i32,
    pub fewest_left: usize,
    /// The first child that is an empty board.
    pub winner: Option<Segment>,
}

impl<W: Word> Walker<W> {
    pub fn new(network: &'static Network, root: &Position<W>) -> Box<Self> {
        Box::new(Self {
            position: root.clone(),
            evaluator: Evaluator::new(network, root),
            undos: Vec::with_capacity(root.blocks()),
            path: vec![NOWHERE; root.blocks() / SEGMENT + 1].into(),
        })
    }

    /// Returns to the root, and forgets a path that the next run's trunk will not have.
    pub fn reset(&mut self) {
        self.retreat(0);
        self.path.fill(NOWHERE);
    }

    #[inline(always)]
    fn go_to(&mut self, leaf: &Leaf, depth: usize, layer: &Layer) {
        let (mut level, mut segment) = (depth / SEGMENT, leaf.segment());
        let shared = loop {
            let old = std::mem::replace(&mut self.path[level], segment);
            if old.before == segment.before {
                break 1
                    + level * SEGMENT
                    + (old.moves ^ segment.moves).trailing_zeros() as usize / 2;
            } else if level == 0 {
                break 0;
            }
            (level, segment) = (level - 1, layer.trunk.0[segment.before as usize]);
        };
        self.retreat(shared);
        if self.undos.is_empty() {
            let undo = self.position.open(layer.openings[self.path[0].before as usize]);
            self.touch(&undo);
            self.undos.push(undo);
        }
        for at in self.undos.len() - 1..depth {
            let undo = self.position.apply(self.path[at / SEGMENT].direction(at));
            let undo = undo.expect("the move was played before");
            self.touch(&undo);
            self.undos.push(undo);
        }
    }

    #[inline(always)]
    fn retreat(&mut self, keep: usize) {
        while self.undos.len() > keep
            && let Some(undo) = self.undos.pop()
        {
            self.position.undo(&undo);
            self.touch(&undo);
        }
    }

    #[inline(always)]
    fn touch(&mut self, undo: &Undo) {
        self.evaluator.touch(undo.hit);
        self.evaluator.touch(undo.landing);
    }

    /// Adds the position, just reached by `undo`'s move, to `brood`, and takes the move back.
    #[inline(always)]
    fn bear(&mut self, mut child: Leaf, undo: &Undo, layer: &Layer, brood: &mut Brood) {
        brood.nodes += 1;
        brood.fewest_left = brood.fewest_left.min(self.position.blocks());
        if self.position.blocks() == 0 {
            brood.winner.get_or_insert(child.segment());
        } else if self.position.moves() != 0 {
            // Leaving out the others is no drop: with blocks left and no move, they are lost.
            // The evaluator follows the pusher by itself, so only the landing cell is news.
            self.evaluator.touch(undo.landing);
            child.score = self.evaluator.score(&self.position, &layer.output);
            self.evaluator.touch(undo.landing);
            brood.best_score = brood.best_score.max(child.score);
            child.pusher = self.position.pusher().number();
            child.hash = child.hash.wrapping_add(hash_change(undo));
            brood.children.push(child);
        }
        self.position.undo(undo);
    }
}

/// The hash is the sum of each cell's key times its height.
#[inline(always)]
pub fn hash_change(undo: &Undo) -> u32 {
    let term = |cell: Cell, blocks: u16| {
        let mixed = (u64::from(cell.number()) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let key = (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
        (key as u32).wrapping_mul(blocks.into())
    };
    term(undo.landing, undo.rest).wrapping_sub(term(undo.hit, undo.pile))
}

/// Scores every child of `parents`.
pub struct Expand<'a, W: Word> {
    pub walker: &'a mut Walker<W>,
    pub parents: &'a [Leaf],
    pub layer: &'a Layer<'a>,
    pub brood: &'a mut Brood,
}

impl<W: Word> Kernel for Expand<'_, W> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Self { walker, parents, layer, brood } = self;
        for parent in parents {
            let Some(depth) = layer.depth else {
                let undo = walker.position.open(layer.openings[parent.before as usize]);
                walker.bear(*parent, &undo, layer, brood);
                continue;
            };
            walker.go_to(parent, depth, layer);
            for bits in u32::from(walker.position.moves()).ones() {
                if let Some(undo) = walker.position.apply(Direction::from_bits(bits)) {
                    let moves = parent.moves | (bits as u64) << (depth % SEGMENT * 2);
                    walker.bear(
                        Leaf { moves, recent: parent.recent << 2 | bits as u16, ..*parent },
                        &undo,
                        layer,
                        brood,
                    );
                }
            }
        }
    }
}
