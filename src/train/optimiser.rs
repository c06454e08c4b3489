//! Adam over shared parameters.

use super::mirror::Mirror;
use super::model::Aligned;
use super::sharing::{Parameters, Tie};
use crate::generate::Rng;
use crate::search::eval::shape::Shape;

const WEIGHT_DECAY: f32 = 0.01;

pub struct Optimiser {
    shape: &'static Shape,
    parameters: Parameters,
    /// None for a planted aim, whose cheap games make up for it.
    mirror: Option<Mirror>,
    gradient: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
    pub weights: Aligned,
}

impl Optimiser {
    pub fn new(shape: &'static Shape, rng: &mut Rng) -> Self {
        let parameters = Parameters::new(shape, rng);
        let zeros = vec![0.0; parameters.values.len()];
        let mut optimiser = Self {
            shape,
            parameters,
            mirror: (!shape.is_planted).then(|| Mirror::new(shape)),
            gradient: zeros.clone(),
            means: zeros.clone(),
            squares: zeros,
            steps: 0,
            weights: Aligned::zeros(shape.weights()),
        };
        optimiser.sum_weights();
        optimiser
    }

    /// One step down the gradient of the weights.
    #[inline(always)]
    pub fn step(&mut self, gradient: &mut [f32], rate: f32) {
        if let Some(mirror) = &self.mirror {
            mirror.balance(gradient);
        }
        let Parameters { ties, values, rates } = &mut self.parameters;
        self.gradient.fill(0.0);
        for &Tie { weight, parameter, length } in &*ties {
            add(&mut self.gradient[parameter..][..length], &gradient[weight..][..length]);
        }
        self.steps += 1;
        let warm_up = (1.0 - 0.998f32.powi(self.steps)).sqrt();
        let moments = self.means.iter_mut().zip(&mut self.squares);
        let inputs = self.gradient.iter().zip(&*rates);
        for ((value, (mean, square)), (slope, own_rate)) in
            values.iter_mut().zip(moments).zip(inputs)
        {
            // The tiny terms keep idle moments clear of subnormal numbers, which are slow.
            *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
            *square = 0.998 * *square + 0.002 * slope * slope + 1e-20;
            *value -= rate
                * own_rate
                * (warm_up * *mean / (square.sqrt() + 0.01) + WEIGHT_DECAY * *value);
        }
        self.sum_weights();
    }

    #[inline(always)]
    fn sum_weights(&mut self) {
        let (Parameters { ties, values, .. }, weights) = (&self.parameters, self.weights.floats());
        weights.fill(0.0);
        for &Tie { weight, parameter, length } in ties {
            add(&mut weights[weight..][..length], &values[parameter..][..length]);
        }
        if let Some(mirror) = &self.mirror {
            mirror.balance(weights);
        }
    }

    /// The weights as the evaluation reads them.
    #[inline(always)]
    pub fn quantised(&mut self) -> Vec<u8> {
        let (tables, weights) = (self.shape.tables(), self.weights.floats());
        let mut integers = vec![[0; 2]; weights.len()];
        for (at, (integer, weight)) in integers.iter_mut().zip(weights).enumerate() {
            let one = self.shape.one(&tables, at) as f32;
            *integer = ((*weight * one).round() as i16).to_le_bytes();
        }
        integers.into_flattened()
    }
}

#[inline(always)]
pub fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
