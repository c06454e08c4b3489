//! Makes a network give a position and its mirror images the same score, so that each game teaches
//! it what four would.

use std::array::from_fn;

use crate::search::eval::features::{SIDES, kind_of, with_kind};
use crate::search::eval::shape::{KERNEL, Shape, UNITS};

/// The pairs of vectors that take each other's place in a mirror.
pub struct Mirror(Vec<[usize; 2]>);

impl Mirror {
    pub fn new(shape: &Shape) -> Self {
        let (tables, mut pairs) = (shape.tables(), Vec::new());
        let (kernels, biases) = (tables.kernels.start / UNITS, tables.biases.start / UNITS);
        for feature in 0..shape.features() {
            let (before, after) = (feature / SIDES % SIDES, feature % SIDES);
            let image = with_kind(after * SIDES + before, kind_of(feature));
            let [own, other] = [feature, image].map(|it| kernels + it * KERNEL);
            pairs.push([own, other]);
            pairs.extend((1..KERNEL).map(|offset| [own + offset, other + KERNEL - offset]));
        }
        for rule in 0..shape.rules() {
            let start = biases + rule * shape.biases();
            let biases = start..start + shape.biases();
            pairs.extend(biases.clone().zip(biases.rev()).map(<[usize; 2]>::from));
        }
        pairs.retain(|[own, image]| own < image);
        Self(pairs)
    }

    /// Replaces weights, or their gradient, by the mean of their mirror images.
    #[inline(always)]
    pub fn balance(&self, floats: &mut [f32]) {
        let (vectors, _) = floats.as_chunks_mut::<UNITS>();
        for &[own, image] in &self.0 {
            let mean = from_fn(|unit| (vectors[own][unit] + vectors[image][unit]) / 2.0);
            (vectors[own], vectors[image]) = (mean, mean);
        }
    }
}
