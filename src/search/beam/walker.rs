//! One thread's position, walked from leaf to leaf with apply and undo.

use fearless_simd::{Level, Simd, dispatch};

use super::hindsight::{Critic, Hindsight};
use super::scout::Brood;
use super::tree::{Leaf, SEGMENT, Segment, Trunk};
use crate::position::{Opening, Position, Undo, Word};
use crate::puzzle::Direction;
use crate::search::eval::Evaluator;
use crate::search::eval::calibration::Output;
use crate::search::eval::network::Network;
use crate::search::solver::Task;

/// About how many nodes of the exact search take as long as one evaluation.
pub const EVALUATION_COST: u64 = 40;

const NOWHERE: Segment = Segment { moves: 0, before: u32::MAX };

pub struct Walker<W: Word> {
    position: Position<W>,
    evaluator: Evaluator<W>,
    /// The opening and the moves that are applied now.
    played: Vec<Played>,
    path: Box<[Segment]>,
    critic: Option<Critic>,
}

struct Played {
    undo: Undo,
    /// The fields of the same name in a [`Leaf`] that ends with this move.
    hash: u32,
    recent: u16,
}

/// What is the same for all the leaves of a layer.
pub struct Layer<'a> {
    /// The moves of each parent, and of each child, after its opening.
    pub depth: usize,
    pub goal: usize,
    trunk: &'a Trunk,
    openings: &'a [Opening],
    network: &'static Network,
    output: Output,
}

impl<'a> Layer<'a> {
    /// Parents and children must end in the same segment.
    pub fn new<W: Word>(task: &'a Task<W>, trunk: &'a Trunk, depth: usize, goal: usize) -> Self {
        let left = task.root.blocks().saturating_sub(1 + goal);
        let network = Network::for_density(left, task.root.lines());
        let output = task.scales.output(left);
        Self { depth, goal, trunk, openings: &task.openings, network, output }
    }
}

impl<W: Word> Walker<W> {
    pub fn new(root: &Position<W>, hindsight: Option<&Hindsight>) -> Box<Self> {
        Box::new(Self {
            position: root.clone(),
            evaluator: Evaluator::new(Network::for_density(root.blocks(), root.lines()), root),
            played: Vec::with_capacity(root.blocks()),
            path: vec![NOWHERE; root.blocks() / SEGMENT + 1].into(),
            critic: hindsight.map(|hindsight| Critic::new(hindsight, root.blocks())),
        })
    }

    /// The position of one of the layer's parents. The caller must leave it as it is.
    pub fn visit(&mut self, leaf: &Leaf, layer: &Layer) -> &mut Position<W> {
        self.go_to(leaf, layer.depth, layer);
        &mut self.position
    }

    /// Returns to the root, and forgets a path that the next pass's trunk will not have.
    pub fn reset(&mut self, hindsight: Option<&Hindsight>) {
        self.retreat(0);
        self.path.fill(NOWHERE);
        self.critic = hindsight.map(|hindsight| Critic::new(hindsight, self.position.blocks()));
    }

    /// Adds the scored children of `parents` to `brood`, with the best instructions of this CPU.
    ///
    /// All CPUs compute the same integers, so results never depend on which it is.
    pub fn expand(&mut self, parents: &[Leaf], layer: &Layer, brood: &mut Brood) {
        if !self.evaluator.uses(layer.network) {
            self.evaluator = Evaluator::new(layer.network, &self.position);
        }
        dispatch!(Level::new(), simd => self.expand_with(simd, parents, layer, brood));
    }

    // Only inlined code is compiled for each CPU, hence `inline(always)` on all that this calls.
    #[inline(always)]
    fn expand_with(&mut self, simd: impl Simd, parents: &[Leaf], layer: &Layer, brood: &mut Brood) {
        for parent in parents {
            let known = brood.children.len();
            self.go_to(parent, layer.depth, layer);
            let earned = self.critic.as_ref().map_or(0, Critic::earned);
            if !brood.gather(&mut self.position, parent, layer.depth, layer.goal, earned) {
                return;
            }
            for child in &mut brood.children[known..] {
                self.go_to(child, layer.goal, layer);
                let Played { hash, recent, .. } = self.played[layer.goal];
                let score = self.evaluator.score(simd, &self.position, &layer.output)
                    + self.critic.as_ref().map_or(0, Critic::bonus);
                *child =
                    Leaf { score, hash, recent, pusher: self.position.pusher().number(), ..*child };
                brood.best_score = brood.best_score.max(score);
            }
        }
    }

    #[inline(always)]
    fn go_to(&mut self, leaf: &Leaf, depth: usize, layer: &Layer) {
        let (mut level, mut segment) = (layer.depth / SEGMENT, leaf.segment());
        let shared = loop {
            let old = std::mem::replace(&mut self.path[level], segment);
            if old.before == segment.before {
                let same = (old.moves ^ segment.moves).trailing_zeros() as usize / 2;
                break 1 + level * SEGMENT + same;
            } else if level == 0 {
                break 0;
            }
            (level, segment) = (level - 1, layer.trunk.0[segment.before as usize]);
        };
        self.retreat(shared.min(1 + depth));
        if self.played.is_empty() {
            let opening = layer.openings[self.path[0].before as usize];
            self.position.place(opening.start());
            self.play(opening.direction());
        }
        for at in self.played.len() - 1..depth {
            self.play(self.path[at / SEGMENT].direction(at));
        }
    }

    #[inline(always)]
    fn play(&mut self, direction: Direction) {
        let undo = self.position.apply(direction).expect("the move was played before");
        self.touch(&undo);
        if let Some(critic) = &mut self.critic {
            critic.play(&undo, direction, self.position.pile(undo.landing));
        }
        let (hash, recent) = self.played.last().map_or((0, 0), |last| (last.hash, last.recent));
        let (hash, recent) =
            (hash.wrapping_add(undo.hash_change()), (recent & 3) << 2 | direction as u16);
        self.played.push(Played { undo, hash, recent });
    }

    #[inline(always)]
    fn retreat(&mut self, keep: usize) {
        while self.played.len() > keep
            && let Some(Played { undo, .. }) = self.played.pop()
        {
            self.position.undo(&undo);
            self.touch(&undo);
            if let Some(critic) = &mut self.critic {
                critic.undo(&undo);
            }
        }
    }

    #[inline(always)]
    fn touch(&mut self, undo: &Undo) {
        self.evaluator.touch(undo.hit);
        self.evaluator.touch(undo.landing);
    }
}
