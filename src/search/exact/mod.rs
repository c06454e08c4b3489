//! The exact search: depth first, and complete, so it can prove that a board has no answer.

mod bounded;
mod cuts;
mod estimate;
mod forecast;
mod frontier;
mod rounds;
mod table;
#[cfg(test)]
mod tests;
mod worker;

pub use cuts::Cuts;
pub use estimate::estimate;
pub use forecast::Forecast;
pub use frontier::Frontier;
pub use rounds::Exact;
pub use worker::{Endings, Goal};
