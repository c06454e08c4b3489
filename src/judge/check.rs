//! Judges a file of results.

use std::io;

use super::aligner::Aligner;
use super::verdict::{Verdict, judge};
use crate::input::{Reader, Record};
use crate::puzzle::EdgeRule;
use crate::results::Answer;
use crate::search::Solver;
use crate::stored::StoredRun;

/// A board whose verdict is not [right](Verdict::is_right), or a result that has no board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// Absent for a result that is left over.
    pub record: Option<Record>,
    /// Absent if it is missing or cannot be read.
    pub answer: Option<Answer>,
    /// If the board or its result cannot be read, that is [bad output](Verdict::BadOutput).
    pub verdict: Verdict,
}

/// Replays `results` on their `boards`. Tells `each` of all that are not right, and counts the others.
///
/// A board that is called unsolvable, or has no result, is searched if there is a `solver`. Otherwise
/// it is [unconfirmed](Verdict::Unconfirmed).
///
/// ```
/// use pusherboy::format::{AnswerReader, Reader};
/// use pusherboy::{EdgeRule, Options, Solver};
///
/// let boards = Reader::new("boards", &b"3 1 .a.  3 1 ..a"[..], None);
/// let answers = AnswerReader::new("answers", &b"0\n0\nR\n"[..]).into();
/// let solver = Some(&Solver::new(Options::new()));
/// let right = pusherboy::judge::check(boards, answers, EdgeRule::Clear, solver, |_| Ok(()))?;
/// assert_eq!(right, 2);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn check(
    boards: Reader,
    results: StoredRun,
    edge: EdgeRule,
    solver: Option<&Solver>,
    mut each: impl FnMut(Checked) -> io::Result<()>,
) -> io::Result<u64> {
    let mut pairs = Aligner::new(boards.batches(), results.strict(), edge, None);
    let mut right = 0;
    for (batch, results) in &mut pairs {
        let verdicts = judge(&batch, &results, edge, |denials| {
            let boards =
                || denials.iter().map(|&at| batch.boards.get(at).to_board()).collect::<Vec<_>>();
            let outcomes = solver.map(|solver| solver.solve_all(&boards())).unwrap_or_default();
            outcomes.iter().map(Verdict::by_search).collect()
        });
        for ((record, result), verdict) in batch.iter().zip(results).zip(verdicts) {
            right += u64::from(verdict.is_right());
            if !verdict.is_right() {
                each(Checked {
                    record: Some(record.to_record()),
                    answer: result.and_then(Result::ok),
                    verdict,
                })?;
            }
        }
    }
    while let Some((_, result)) = pairs.results.take_surplus() {
        let cause = result
            .as_ref()
            .map_or_else(ToString::to_string, |_| "there is no board for this result".into());
        each(Checked { record: None, answer: result.ok(), verdict: Verdict::BadOutput(cause) })?;
    }
    Ok(right)
}
