//! Where in the tree the table and the analysis are used.

use crate::position::{Position, Word};
use crate::search::params::Params;

#[derive(Clone, Copy, Default)]
pub struct Cuts {
    /// The number of layers that go through the table, from the positions after an opening.
    pub table: usize,
    pub analysis: AnalysisCuts,
}

#[derive(Clone, Copy, Default)]
pub struct AnalysisCuts {
    /// The number of layers that are analysed.
    pub layers: usize,
    /// Below those, a position is analysed once its subtree has taken so many nodes. The estimate
    /// often misses a large subtree, and this finds it.
    pub patience: Option<u64>,
}

impl Cuts {
    pub fn layers(self) -> usize {
        self.table.max(self.analysis.layers)
    }
}

impl AnalysisCuts {
    /// For a tree with layers of about these `sizes`, in which a refutation takes so much `work`.
    pub fn new(sizes: &[f64], work: u64, params: &Params) -> Self {
        // Only sums are compared, since the estimate of one deep layer can rest on a single sample.
        let (total, mut above) = (sizes.iter().sum::<f64>(), 0.0);
        let is_repaid = |&size: &&f64| {
            above += size;
            above * ((work * params.analysis_payoff) as f64) < total
        };
        let layers = sizes.iter().take_while(is_repaid).count();
        Self { layers, patience: Some(work / params.impatience + 1) }
    }

    pub fn analyses<W: Word>(self, depth: usize, position: &Position<W>, params: &Params) -> bool {
        depth < self.layers && depth.is_multiple_of(params.analysis_stride) && position.moves() != 0
    }
}
