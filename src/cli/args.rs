//! Flags that several commands share.

use std::time::Duration;

use pusherboy::{EdgeRule, ExternalSolver, Options, Strategy};

/// A parser for one of the library's named enums, which lists the names in `--help`.
macro_rules! one_of {
    ($type:ty) => {{
        use clap::builder::{PossibleValuesParser, TypedValueParser};
        PossibleValuesParser::new(<$type>::ALL.iter().map(|choice| choice.name()))
            .try_map(|name| name.parse::<$type>())
    }};
}

pub(super) use one_of;

#[derive(clap::Args)]
pub struct EdgeArg {
    /// What happens to the rest of a pile that is pushed over the edge
    #[arg(long, value_name = "RULE", default_value_t, value_parser = one_of!(EdgeRule))]
    pub edge: EdgeRule,
}

#[derive(clap::Args)]
pub struct ThreadsArg {
    /// Threads to use; 0 means one for each core
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub threads: usize,
}

#[derive(clap::Args)]
pub struct QuietArg {
    /// Show no progress and no summary
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(clap::Args)]
pub struct StrategyArg {
    /// Exact search (dfs), guided search (beam), or both (auto)
    #[arg(long, default_value_t, value_parser = one_of!(Strategy))]
    pub strategy: Strategy,
}

#[derive(clap::Args)]
pub struct SearchArgs {
    #[command(flatten)]
    pub edge: EdgeArg,
    /// The time for each board, from the start of its search
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The positions to visit for each board
    #[arg(long, value_name = "N")]
    max_nodes: Option<u64>,
    /// The memory for the whole process
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// Give the same statuses and answers on every run and any number of threads
    #[arg(long)]
    deterministic: bool,
}

impl SearchArgs {
    pub fn options(&self) -> Options {
        Options::new()
            .edge(self.edge.edge)
            .timeout(self.timeout)
            .max_nodes(self.max_nodes)
            .memory_mib(self.memory as usize)
            .deterministic(self.deterministic)
    }
}

// All that decides how a board is solved.
#[derive(clap::Args)]
pub struct SolveArgs {
    #[command(flatten)]
    strategy: StrategyArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    pub search: SearchArgs,
}

impl SolveArgs {
    pub fn options(&self) -> Options {
        self.search.options().strategy(self.strategy.strategy).threads(self.threads.threads)
    }
}

#[derive(clap::Args)]
pub struct SolverArg {
    /// A shell command for another solver, which reads and writes the judge format
    #[arg(long, value_name = "CMD")]
    pub solver: Option<String>,
}

impl SolverArg {
    pub fn external(&self) -> Option<ExternalSolver> {
        self.solver.as_deref().map(ExternalSolver::new)
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected seconds, such as 10 or 0.5")
}
