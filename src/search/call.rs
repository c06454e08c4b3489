//! Limits, cancellation and progress for one call of a solver.

use std::time::Duration;

use super::monitor::Progress;
use super::options::{Cancel, Options};

/// What one call of a [`Solver`](crate::Solver) does otherwise than its [`Options`] say.
///
/// ```
/// use pusherboy::{Call, Cancel, Limit, Options, Solver, Status};
/// let (solver, board, cancel) = (Solver::new(Options::new()), "..a".parse()?, Cancel::new());
/// cancel.cancel();
/// let call = Call::new().cancel(cancel).progress(|now| eprintln!("{} left", now.left));
/// assert_eq!(solver.solve_with(&board, call).limit(), Some(Limit::Cancelled));
/// assert_eq!(solver.solve_with(&board, Call::new().max_nodes(10)).status(), Status::Solved);
/// # Ok::<(), pusherboy::BoardError>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Call<'a> {
    timeout: Option<Option<Duration>>,
    max_nodes: Option<Option<u64>>,
    cancel: Option<Cancel>,
    pub(super) progress: Option<Box<dyn FnMut(Progress) + 'a>>,
}

impl<'a> Call<'a> {
    /// A call with the solver's own limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the place of [`Options::timeout`].
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: Some(timeout.into()), ..self }
    }

    /// Takes the place of [`Options::max_nodes`].
    pub fn max_nodes(self, max_nodes: impl Into<Option<u64>>) -> Self {
        Self { max_nodes: Some(max_nodes.into()), ..self }
    }

    /// A handle that stops this call alone. The solver's own handle still stops it too.
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel: Some(cancel), ..self }
    }

    /// Gets the progress on the calling thread, up to a thousand times a second. Its time does not
    /// count towards the timeout. An easy board is solved before the first report.
    pub fn progress(self, observer: impl FnMut(Progress) + 'a) -> Self {
        Self { progress: Some(Box::new(observer)), ..self }
    }

    pub(super) fn options(&self, own: &Options) -> Options {
        Options {
            timeout: self.timeout.unwrap_or(own.timeout),
            max_nodes: self.max_nodes.unwrap_or(own.max_nodes),
            cancel: self.cancel.clone().unwrap_or_default().under(&own.cancel),
            ..own.clone()
        }
    }
}
