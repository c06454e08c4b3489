//! From one board to one outcome.

mod auto;
mod beam;
mod budget;
mod count;
mod crew;
mod dfs;
mod eval;
mod memory;
mod options;
mod outcome;
pub(crate) mod plain;
mod solver;
#[cfg(test)]
mod tests;
#[cfg(feature = "train")]
pub mod train;

pub(crate) use budget::Watch;
pub use count::{Count, CountOptions, count};
pub(crate) use options::thread_count;
pub use options::{Cancel, Options, Strategy};
pub(crate) use outcome::Verdict;
pub use outcome::{Limit, Outcome, Status};
pub use solver::{Solver, solve};
