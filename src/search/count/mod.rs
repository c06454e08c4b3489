//! Counts every answer and route of a board.

mod counter;
mod types;

pub use counter::Counter;
pub use types::{Count, CountOptions};
