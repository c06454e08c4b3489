//! The guided search: layer after layer of positions, of which only the best are kept.

mod best_first;
mod cost_model;
mod cursor;
mod expansion;
mod guidance;
mod leaves;
mod pass;
mod passes;
mod paths;
mod select;
mod sorted;
#[cfg(test)]
mod tests;
mod widths;

pub use best_first::BestFirst;
pub use leaves::Exhausted;
pub use passes::{Beam, BeamState};
