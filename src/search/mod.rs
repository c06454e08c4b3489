//! From one board to one outcome. Read `schedule.rs` first: it shows what runs when.

mod beam;
mod budget;
mod count;
pub(crate) mod eval;
mod exact;
mod memory;
mod monitor;
mod options;
mod outcome;
mod params;
pub(crate) mod plain;
mod pool;
mod schedule;
mod solver;
mod task;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "train"))]
pub(crate) mod trial;
mod watch;

pub use count::{Count, CountOptions};
pub(crate) use monitor::Request;
pub use monitor::{Progress, Proof};
pub use options::{Cancel, Options, Strategy};
pub use outcome::{Limit, Outcome, Status};
pub use solver::{Solver, count, solve};
pub(crate) use watch::Watch;

pub(crate) use crate::threads::thread_count;
