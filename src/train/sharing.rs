//! Each weight is a sum of parameters. Some of them are common to similar features, so that rare
//! features learn from frequent ones.

use std::collections::BTreeMap;

use crate::generate::Rng;
use crate::search::eval::features::{PUSHER, SIDES, SINGLE, TALL, kind_of, with_kind};
use crate::search::eval::moves::{MOVE_FEATURES, STYLES};
use crate::search::eval::shape::{KERNEL, PHASES, ROOMS, Shape, Tables, UNITS, pair_of};

/// `length` weights from `weight` on include the parameters from `parameter` on.
pub struct Tie {
    pub weight: usize,
    pub parameter: usize,
    pub length: usize,
}

/// The parameters before training, and the weights that each is part of.
#[derive(Default)]
pub struct Parameters {
    pub ties: Vec<Tie>,
    pub values: Vec<f32>,
    /// How fast each learns, relative to the others.
    pub rates: Vec<f32>,
}

/// How a group of parameters starts and learns.
#[derive(Clone, Copy)]
struct Start {
    spread: f32,
    rate: f32,
}

const COMMON: Start = Start { spread: 0.2, rate: 1.0 };
const SPECIFIC: Start = from_zero(0.5);

const fn from_zero(rate: f32) -> Start {
    Start { spread: 0.0, rate }
}

struct Builder<'a> {
    shape: &'a Shape,
    tables: Tables,
    rng: &'a mut Rng,
    /// Where each group begins, by its name and by what its weights have in common.
    groups: BTreeMap<(&'static str, Vec<usize>), usize>,
    parameters: Parameters,
}

impl Parameters {
    pub fn new(shape: &Shape, rng: &mut Rng) -> Self {
        let (tables, groups, parameters) = (shape.tables(), BTreeMap::new(), Self::default());
        let mut builder = Builder { shape, tables, rng, groups, parameters };
        // The features of an empty cell stay zero.
        for feature in SIDES * SIDES..shape.features() {
            builder.kernel(feature);
            builder.pairs(feature);
        }
        builder.biases();
        builder.outputs();
        if shape.is_planted {
            builder.moves();
        } else {
            builder.rooms();
            builder.baselines();
        }
        builder.parameters
    }
}

impl Builder<'_> {
    /// Makes the group of this `name` and `key` a part of `length` weights.
    fn tie(
        &mut self,
        name: &'static str,
        key: &[usize],
        weight: usize,
        length: usize,
        start: Start,
    ) {
        let Parameters { ties, values, rates } = &mut self.parameters;
        let parameter = *self.groups.entry((name, key.into())).or_insert_with(|| {
            values.extend((0..length).map(|_| (self.rng.unit() as f32 - 0.5) * 2.0 * start.spread));
            rates.resize(values.len(), start.rate);
            values.len() - length
        });
        ties.push(Tie { weight, parameter, length });
    }

    fn kernel(&mut self, feature: usize) {
        let at = self.tables.kernels.start + feature * KERNEL * UNITS;
        let (before, after) = (feature / SIDES % SIDES, feature % SIDES);
        let mut embed = |kind: u8, length| {
            let class = kind.min(TALL).into();
            self.tie("feature", &[with_kind(feature, kind)], at, length, SPECIFIC);
            self.tie("kind", &[kind.into()], at, length, COMMON);
            self.tie("before", &[class, before], at, length, COMMON);
            self.tie("after", &[class, after], at, length, COMMON);
            self.tie("sides", &[class, before, after], at, length, SPECIFIC);
        };
        // The evaluation relies on the pusher being a single block to all but its own lines.
        embed(kind_of(feature).max(SINGLE), KERNEL * UNITS);
        if kind_of(feature) == PUSHER {
            embed(PUSHER, UNITS);
        }
    }

    fn pairs(&mut self, feature: usize) {
        let unordered = |feature: usize| {
            let (before, after) = (feature / SIDES % SIDES, feature % SIDES);
            before.min(after) * SIDES + before.max(after)
        };
        let (kind, class) = (kind_of(feature).into(), kind_of(feature).min(TALL).into());
        for crossing in 0..SIDES * SIDES {
            let (a, b) = (unordered(feature), unordered(crossing));
            let at = self.tables.pairs.start + pair_of(feature, crossing);
            self.tie("pair", &[kind, a.min(b), a.max(b)], at, 1, from_zero(1.0));
            self.tie("pair of a class", &[class, a.min(b), a.max(b)], at, 1, from_zero(2.0));
        }
    }

    fn biases(&mut self) {
        let biases = self.tables.biases.clone();
        self.tie("bias", &[], biases.start, biases.len(), SPECIFIC);
        for at in biases.step_by(UNITS) {
            self.tie("all biases", &[], at, UNITS, COMMON);
        }
    }

    fn outputs(&mut self) {
        let outputs = self.tables.outputs.clone();
        // Self-play learns values and not only their order, so they have to start small.
        let (spread, pace) = if self.shape.is_planted { (0.3, 1.0) } else { (0.1, 0.3) };
        self.tie("output", &[], outputs.start, outputs.len(), from_zero(0.3 * pace));
        for (index, at) in outputs.step_by(UNITS).enumerate() {
            self.tie("all outputs", &[], at, UNITS, Start { spread, rate: 0.5 * pace });
            if self.shape.rules() > 1 {
                self.tie("phase", &[index % PHASES], at, UNITS, from_zero(0.3 * pace));
            }
        }
    }

    fn moves(&mut self) {
        self.tie("block", &[], self.tables.block.start, 1, from_zero(1.0));
        for style in 0..STYLES {
            let at = self.tables.moves.start + style * MOVE_FEATURES;
            for shared_by in [1, 2, STYLES] {
                let key = [shared_by, style / shared_by];
                self.tie("moves", &key, at, MOVE_FEATURES, from_zero(1.0));
            }
        }
    }

    fn rooms(&mut self) {
        let (start, kinds) = (self.tables.rooms.start, self.shape.kinds());
        for room in 0..ROOMS {
            for kind in usize::from(PUSHER)..kinds {
                let class = kind.min(TALL.into());
                for side in 0..SIDES {
                    let at = start + ((room * kinds + kind) * SIDES + side) * UNITS;
                    self.tie("room", &[room, kind, side], at, UNITS, from_zero(0.3));
                    self.tie("room of a kind", &[room, kind], at, UNITS, SPECIFIC);
                    self.tie("room of a side", &[room, class, side], at, UNITS, SPECIFIC);
                }
            }
        }
    }

    fn baselines(&mut self) {
        for at in self.tables.baselines.clone().step_by(2) {
            self.tie("baseline", &[at], at, 1, from_zero(10.0));
            self.tie("baseline of a line", &[at], at + 1, 1, from_zero(0.5));
        }
    }
}
