//! The batched DFS: 16 or 32 positions at a time, for boards with few blocks.
//!
//! The scalar walk loses most of its time to branches that it cannot predict. Here a position is
//! just the cells of its blocks, in one lane of some SIMD vectors, and a move has no branch at all.

mod batch;
mod cells;
mod openings;
mod play;
mod ray_scan;
mod root;
#[cfg(test)]
mod tests;
mod walk;

pub use root::Root;
pub use walk::suits;
