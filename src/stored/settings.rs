use std::fmt;

use serde::{Deserialize, Serialize};

use crate::search::{Options, Strategy};

/// The release, strategy and limits of a run that wrote to a result file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunSettings {
    release: String,
    strategy: Strategy,
    pub(super) timeout: Option<f64>,
    pub(super) max_nodes: Option<u64>,
    memory_mib: usize,
    deterministic: bool,
}

impl RunSettings {
    pub(crate) fn of(options: &Options) -> Self {
        Self {
            release: env!("CARGO_PKG_VERSION").into(),
            strategy: options.strategy,
            timeout: options.timeout.map(|timeout| timeout.as_micros() as f64 / 1e6),
            max_nodes: options.max_nodes,
            memory_mib: options.memory >> 20,
            deterministic: options.deterministic,
        }
    }
}

/// As a command line would give them.
impl fmt::Display for RunSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "pusher {} --strategy {} --memory {}",
            self.release, self.strategy, self.memory_mib
        )?;
        self.timeout.map_or(Ok(()), |seconds| write!(f, " --timeout {seconds}"))?;
        self.max_nodes.map_or(Ok(()), |nodes| write!(f, " --max-nodes {nodes}"))?;
        f.write_str(if self.deterministic { " --deterministic" } else { "" })
    }
}
