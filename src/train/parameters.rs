//! The few directions in which a calibration is tuned. Games are too noisy to fit each weight alone.

use crate::puzzle::EdgeRule;
use crate::search::eval::calibration::{CROWDED, Calibration, SPARSE, TABLES, counts_table};
use crate::search::eval::network::{HIDDEN, PHASES};
use crate::search::eval::pile_counts::{HEIGHTS, ZONES};

/// Shapes over the phases, from the last moves back to a crowded board.
type Phases = [f32; PHASES];

const ALWAYS: Phases = [1.0; PHASES];
const LATE: Phases = [1.0, 1.0, 1.0, 0.5, 0.0, 0.0, 0.0, 0.0];
const MIDDLE: Phases = [0.0, 0.0, 0.0, 0.5, 1.0, 1.0, 0.5, 0.0];
const EARLY: Phases = [0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 1.0, 1.0];

/// Shapes over the heights, from a single block up.
type Heights = [f32; HEIGHTS];

const ANY: Heights = [1.0; HEIGHTS];
const PUSHES: Heights = [0.0, 1.0, 2.0, 3.0, 4.0, 5.5, 8.0, 12.0];
const PUSHES_SQUARED: Heights = [0.0, 0.2, 0.6, 1.2, 2.0, 3.5, 7.0, 15.0];

/// What one step adds to a weight of the lines, and to one of the pile counts inside and at the rim.
const LINE_STEP: f32 = 9.0;
const INNER_STEP: f32 = 25.0;
const RIM_STEP: f32 = 50.0;

/// For each parameter, what a step adds to each weight that it moves.
pub struct Parameters(Vec<Vec<(usize, f32)>>);

impl Parameters {
    pub fn new() -> Self {
        let mut parameters = Self(Vec::new());
        for unit in 0..HIDDEN {
            let one = |other| LINE_STEP * f32::from(other == unit);
            for (table, phases) in
                [(SPARSE, LATE), (SPARSE, LATE.map(|late| 1.0 - late)), (CROWDED, ALWAYS)]
            {
                parameters.add(&[table], phases, one);
            }
        }

        let all: Vec<_> = EdgeRule::ALL.iter().copied().map(counts_table).collect();
        let from = |least| std::array::from_fn(|height| f32::from(height >= least));
        let everywhere = |heights: Heights| move |slot: usize| INNER_STEP * heights[slot % HEIGHTS];
        for phases in [LATE, MIDDLE, EARLY] {
            for heights in [PUSHES, PUSHES_SQUARED].into_iter().chain((0..HEIGHTS).map(from)) {
                parameters.add(&all, phases, everywhere(heights));
            }
        }
        parameters.add(&[counts_table(EdgeRule::Clear)], ALWAYS, everywhere(PUSHES));
        for zone in 1..ZONES {
            let only = |heights: Heights| {
                move |slot| RIM_STEP * f32::from(slot / HEIGHTS == zone) * heights[slot % HEIGHTS]
            };
            for heights in [ANY, from(1), PUSHES] {
                parameters.add(&all, ALWAYS, only(heights));
                parameters.add(&all, LATE, only(heights));
                all.iter().for_each(|&table| parameters.add(&[table], ALWAYS, only(heights)));
            }
        }
        parameters
    }

    fn add(&mut self, tables: &[usize], phases: Phases, by_slot: impl Fn(usize) -> f32) {
        let vectors = tables.iter().flat_map(|table| (0..PHASES).map(move |phase| (table, phase)));
        let weights = vectors.flat_map(|(table, phase)| {
            let at = (table * PHASES + phase) * HIDDEN;
            (0..HIDDEN).map(move |slot| (at + slot, phases[phase], slot))
        });
        let moved = weights.map(|(at, share, slot)| (at, share * by_slot(slot)));
        self.0.push(moved.filter(|&(_, amount)| amount != 0.0).collect());
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The calibration with each parameter moved by so many `steps`.
    pub fn calibration(&self, steps: impl Iterator<Item = f32>) -> Calibration {
        let mut sums = [0.0; TABLES * PHASES * HIDDEN];
        for (parameter, steps) in self.0.iter().zip(steps) {
            parameter.iter().for_each(|&(at, amount)| sums[at] += amount * steps);
        }
        let mut calibration = Calibration::NONE;
        calibration.weights().zip(sums).for_each(|(weight, sum)| *weight = sum.round() as i16);
        calibration
    }
}
