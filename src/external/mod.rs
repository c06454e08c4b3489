//! Someone else's solver: running it, reading what it claims, and judging that.

mod claims;
mod judge;
mod process;

use std::borrow::Borrow;
use std::io::{self, BufWriter, Seek};
use std::time::Duration;

pub(crate) use claims::{Claim, Claims};
pub use judge::Fault;
pub(crate) use judge::{Truth, judge};
pub(crate) use process::Usage;

use crate::input::text::excerpt;
use crate::input::{BoardFormat, BoardWriter};
use crate::puzzle::{Board, EdgeRule, verify};
use crate::search::Cancel;
use process::{Ending, Limits};

/// A shell command that reads judge-format boards and prints judge-format answers.
///
/// It runs in a process group of its own, all of which is killed when it ends or hangs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ExternalSolver {
    pub(crate) command: String,
    pub(crate) answers_all: bool,
}

/// What came of one process.
pub(crate) struct Reply {
    /// Its claims, or why there are none to judge.
    pub claims: Result<Claims, Fault>,
    /// How many readable results it printed before it ended.
    pub printed: u64,
    pub usage: Usage,
}

impl ExternalSolver {
    /// A solver that, like a contest entry, may print nothing for a board that it finds
    /// unsolvable.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), answers_all: false }
    }

    /// Says that it prints a result for every board, so that one process can take many.
    pub fn answers_all(self, answers_all: bool) -> Self {
        Self { answers_all, ..self }
    }

    /// Runs one process on `boards`.
    pub(crate) fn ask(
        &self,
        boards: impl IntoIterator<Item = io::Result<impl Borrow<Board>>>,
        timeout: Option<Duration>,
        cancel: &Cancel,
    ) -> io::Result<Reply> {
        let mut input = BoardWriter::new(BufWriter::new(tempfile::tempfile()?), BoardFormat::Judge);
        let (mut due, mut output) = (0, 1 << 16);
        for board in boards {
            let board = board?;
            input.write(board.borrow(), None)?;
            due += 1;
            // Ample for a result in any format.
            output += 512 + 16 * board.borrow().blocks() as u64;
        }
        let mut input = input.into_inner().into_inner()?;
        input.rewind()?;

        let ran = process::run(&self.command, input, &Limits { timeout, output, cancel })?;
        let (printed, unreadable) = claims::count(&ran.output)?;
        let fault = match ran.ending {
            Ending::TimedOut => Some(Fault::Hang),
            Ending::Flooded => Some(Fault::BadOutput(format!("it printed over {output} bytes"))),
            Ending::Exited(status) => match status.code() {
                Some(126 | 127) => {
                    let cause = format!("cannot run the solver: {}", ran.complaint);
                    return Err(io::Error::other(cause));
                }
                Some(0) => None,
                // A solver may report its verdicts in the exit code too, as `pusher` does.
                Some(1 | 3) if printed > 0 => None,
                _ if ran.complaint.is_empty() => Some(Fault::Crash(status.to_string())),
                _ => Some(Fault::Crash(format!("{status}, after {}", excerpt(&ran.complaint)))),
            },
        };
        let miscounted = printed > due || (self.answers_all && printed < due);
        let miscount =
            miscounted.then(|| format!("{printed} results were printed where {due} were due"));
        let claims = match fault.or(unreadable.or(miscount).map(Fault::BadOutput)) {
            Some(fault) => Err(fault),
            None => Ok(Claims::new(ran.output, due - printed)?),
        };
        Ok(Reply { claims, printed, usage: ran.usage })
    }

    /// Whether it reads past the first board of its input.
    ///
    /// A solver that keeps state between boards may go silent after a solved board, or after any
    /// that has blocks. So it is tried after one of each sort.
    pub(crate) fn takes_several(&self, timeout: Duration, cancel: &Cancel) -> io::Result<bool> {
        if self.answers_all {
            return Ok(true);
        }
        let board = |rows: &str| rows.parse::<Board>().expect("it is a board");
        let last = board(".....,.....,...a.,.....,.....");
        for first in [".....,.....,.....,.a...,.....", ".....,.a...,.....,...a.,.....", "....."] {
            let reply = self.ask([Ok(&board(first)), Ok(&last)], Some(timeout), cancel)?;
            let solves_last = |mut claims: Claims| {
                claims.any(|answer| verify(&last, answer, EdgeRule::Forbid).is_ok())
            };
            if reply.printed > 1 || reply.claims.is_ok_and(solves_last) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
