//! One judge for [`check`], for [`bench`](crate::bench) and for [`stress`](crate::stress). It runs a
//! solver, pairs what that prints with the boards, and gives each board a [`Verdict`].

mod aligner;
mod check;
mod descendants;
mod process;
mod solver;
mod usage;
mod verdict;

pub use check::{Checked, check};
pub(crate) use process::Bounds;
pub use solver::ExternalSolver;
pub(crate) use solver::Reply;
pub(crate) use usage::{Usage, own_cpu, own_peak, reset_own_peak};
pub use verdict::Verdict;
pub(crate) use verdict::judge;
