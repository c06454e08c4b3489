//! How far from the root the table and the analysis are worth their cost.

use crate::position::{Position, Word};
use crate::search::params::Params;

/// The number of layers that get each cut, from the positions after an opening.
#[derive(Clone, Copy, Default)]
pub struct Cuts {
    pub table: usize,
    pub analysis: usize,
}

impl Cuts {
    /// For a tree with about these `layers`. An analysis takes `analysis_work`, unless it gives up.
    pub fn new(layers: &[f64], analysis_work: Option<u64>, params: &Params) -> Self {
        let with_subtrees_of = |nodes: u64| {
            let mut below = 0.0;
            let is_large = |&size: &f64| {
                below += size;
                below > size * nodes as f64
            };
            layers.iter().rposition(is_large).map_or(0, |depth| depth + 1)
        };
        let analysis = analysis_work.map(|work| with_subtrees_of(work * params.analysis_payoff));
        Self { table: with_subtrees_of(params.table_subtree), analysis: analysis.unwrap_or(0) }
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
