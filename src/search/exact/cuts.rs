//! How far from the root the table and the analysis are worth their cost.

use crate::position::{Position, Word};
use crate::search::params::Params;

#[derive(Clone, Copy, Default)]
pub struct Cuts {
    /// The number of layers that get each cut, from the positions after an opening.
    pub table: usize,
    pub analysis: usize,
    /// Below those, a position is analysed once its subtree has taken so many nodes. The estimate
    /// often misses a large subtree, and this finds it.
    pub patience: Option<u64>,
}

impl Cuts {
    /// For a tree with about these `layers`. A refutation takes `refutation_work`, if any is possible.
    pub fn new(layers: &[f64], refutation_work: Option<u64>, params: &Params) -> Self {
        // The top layers for which the tree has so many nodes a position. Only sums are compared,
        // since the estimate of one deep layer can rest on a single sample.
        let total: f64 = layers.iter().sum();
        let top_layers = |nodes: u64| {
            let mut above = 0.0;
            let is_top = |&size: &&f64| {
                above += size;
                above * (nodes as f64) < total
            };
            layers.iter().take_while(is_top).count()
        };
        Self {
            table: top_layers(params.table_subtree),
            analysis: refutation_work.map_or(0, |work| top_layers(work * params.analysis_payoff)),
            patience: refutation_work.map(|work| work / params.impatience + 1),
        }
    }

    pub fn layers(self) -> usize {
        self.table.max(self.analysis)
    }

    pub fn analyses<W: Word>(self, depth: usize, position: &Position<W>, params: &Params) -> bool {
        depth < self.analysis
            && depth.is_multiple_of(params.analysis_stride)
            && position.moves() != 0
    }
}
