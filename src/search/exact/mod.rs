//! The exact search: depth first, and complete, so it can prove that a board has no answer.

mod batched;
mod bounded;
mod cuts;
mod estimate;
mod forecast;
mod frontier;
mod ordering;
mod probe;
mod rounds;
mod table;
#[cfg(test)]
mod tests;
mod trace;
mod worker;

pub use bounded::bounded_dfs;
pub use cuts::Cuts;
pub use estimate::estimate;
pub use forecast::Forecast;
pub use frontier::Frontier;
pub use ordering::order_openings;
pub use probe::probe;
pub use rounds::Exact;
pub use trace::Trace;
pub use worker::{Endings, Goal};
