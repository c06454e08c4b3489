//! Checks a file of answers against its boards.

use crate::format::{Answer, AnswerReader, InputError, Record};
use crate::puzzle::{EdgeRule, VerifyError, verify};
use crate::search::Status;

/// What is to be said of one board's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finding {
    /// It solves the board.
    Right,
    /// It does not.
    Wrong(VerifyError),
    /// The result gives this status and no answer, so there is nothing to replay.
    Unanswered(Status),
    /// There is no result for the board.
    Missing,
    /// There is a result, but no board for it, or its board has had one.
    Surplus,
    /// The board or its result could not be read.
    Unreadable(InputError),
}

/// A board, its result and the finding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// Absent for a surplus result.
    pub record: Option<Record>,
    /// Absent if it is missing or unreadable.
    pub answer: Option<Answer>,
    /// The verdict on the pair.
    pub finding: Finding,
}

/// Pairs boards with results, by `index` where results have one, and replays each answer.
///
/// ```
/// use pusherboy::EdgeRule;
/// use pusherboy::corpus::{Finding, check};
/// use pusherboy::format::{AnswerReader, Reader};
///
/// let boards = Reader::new("boards", &b"3 1 ..a  3 1 a.."[..], None);
/// let answers = AnswerReader::new("answers", &b"0\n0\nR\n"[..]);
/// let findings: Vec<_> = check(boards, answers, EdgeRule::Clear).map(|pair| pair.finding).collect();
/// assert_eq!(findings, [Finding::Right, Finding::Missing]);
/// ```
pub fn check(
    records: impl Iterator<Item = Record>,
    answers: AnswerReader,
    edge: EdgeRule,
) -> impl Iterator<Item = Checked> {
    let (mut records, mut answers) = (records.peekable(), answers.peekable());
    std::iter::from_fn(move || {
        let claimed = answers.peek().and_then(|answer| answer.as_ref().ok()?.index);
        let record = records.next_if(|record| claimed.is_none_or(|index| index >= record.index));
        let in_turn =
            record.as_ref().zip(claimed).is_none_or(|(record, index)| index == record.index);
        let answer = answers.next_if(|_| in_turn);
        let finding = match (record.as_ref().map(|record| &record.board), &answer) {
            (None, None) => return None,
            (Some(Err(error)), _) | (_, Some(Err(error))) => Finding::Unreadable(error.clone()),
            (None, Some(_)) => Finding::Surplus,
            (Some(_), None) => Finding::Missing,
            (Some(Ok(board)), Some(Ok(answer))) => match &answer.solution {
                Some(solution) => {
                    verify(board, solution, edge).map_or_else(Finding::Wrong, |()| Finding::Right)
                }
                None => Finding::Unanswered(answer.status),
            },
        };
        Some(Checked { record, answer: answer.and_then(Result::ok), finding })
    })
}
