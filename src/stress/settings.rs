use std::ops::RangeInclusive;
use std::time::Duration;

use crate::external::ExternalSolver;
use crate::generate::Kind;
use crate::puzzle::EdgeRule;
use crate::search::Cancel;

/// The methods of [`Stress`](super::Stress) describe these.
#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    pub edge: Option<EdgeRule>,
    pub size: Option<(RangeInclusive<usize>, RangeInclusive<usize>)>,
    pub blocks: Option<RangeInclusive<usize>>,
    pub kind: Option<Kind>,
    pub border: bool,
    pub keep_going: bool,
    pub threads: usize,
    pub timeout: Duration,
    pub solver: Option<ExternalSolver>,
    pub cancel: Cancel,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            edge: None,
            size: None,
            blocks: None,
            kind: None,
            border: true,
            keep_going: false,
            threads: 0,
            timeout: Duration::from_secs(10),
            solver: None,
            cancel: Cancel::new(),
        }
    }
}

impl Settings {
    pub fn rules(&self) -> Vec<EdgeRule> {
        match self.edge.or(self.solver.as_ref().map(|_| EdgeRule::default())) {
            Some(edge) => vec![edge],
            None => EdgeRule::ALL.into(),
        }
    }
}
