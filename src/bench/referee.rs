use std::io::{self, ErrorKind};

use super::corpus::{Entry, Label};
use super::marks::Marks;
use super::row::Score;
use crate::external::{Claim, Fault, Truth, judge};
use crate::search::{Options, Solver, Status, Strategy};

/// How many times the limits of a run the check of an `unsolvable` gets.
const PATIENCE: u32 = 10;

/// Judges claims on one corpus, and remembers what is known of each board.
pub struct Referee {
    options: Options,
    solver: Solver,
    known: Marks,
}

impl Referee {
    pub fn new(options: &Options) -> Self {
        let options = options
            .clone()
            .strategy(Strategy::Auto)
            .threads(0)
            .timeout(options.timeout.map(|timeout| timeout.saturating_mul(PATIENCE)))
            .max_nodes(options.max_nodes.map(|nodes| nodes.saturating_mul(PATIENCE.into())));
        Self { solver: Solver::new(options.clone()), options, known: Marks::default() }
    }

    /// The score of a claim, and what is wrong with it.
    pub fn score(&mut self, entry: &Entry, claim: Claim) -> io::Result<(Score, String)> {
        let known = self.known.get(entry.label.place)?;
        if claim == Err(Status::Unknown) {
            return Ok((Score::Unknown, String::new()));
        } else if claim == Err(Status::Unsolvable) && known == Some(Score::Solved) {
            return Ok((Score::Wrong, "false unsolvable: the board has an answer".into()));
        }
        let judged = judge(&entry.board, self.options.edge, claim, || match known {
            Some(Score::Unsolvable) => Truth::Unsolvable,
            Some(_) => Truth::Undecided,
            None => self.solver.solve(&entry.board).into(),
        });
        if self.options.cancel.is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        }
        let (learned, scored) = match judged {
            Ok(Status::Solved) => (Score::Solved, (Score::Solved, String::new())),
            Ok(Status::Unsolvable) => (Score::Unsolvable, (Score::Unsolvable, String::new())),
            Ok(_) => {
                let detail = "unconfirmed: it is said to be unsolvable, but too hard to check";
                (Score::Unconfirmed, (Score::Unconfirmed, detail.into()))
            }
            Err(fault @ Fault::FalseUnsolvable(_)) => (Score::Solved, score_of(&fault)),
            Err(fault) => return Ok(score_of(&fault)),
        };
        self.learn(&entry.label, learned)?;
        Ok(scored)
    }

    /// Takes note of a board that was solved, proved unsolvable, or checked in vain.
    pub fn learn(&mut self, label: &Label, score: Score) -> io::Result<()> {
        let known = self.known.get(label.place)?;
        if known.is_some_and(|known| known.is_decided() && known != score) {
            return Err(io::Error::other(format!(
                "bug: board {} has an answer, but pusher called it unsolvable",
                label.index
            )));
        }
        self.known.set(label.place, score)
    }
}

pub fn score_of(fault: &Fault) -> (Score, String) {
    match fault {
        Fault::Hang => (Score::Timeout, "timeout".into()),
        Fault::Crash(_) => (Score::Crash, fault.to_string()),
        _ => (Score::Wrong, fault.to_string()),
    }
}
