//! Checks a file of answers against its boards.

use std::collections::VecDeque;
use std::iter::Fuse;

use super::pairing::Results;
use crate::input::{InputError, Record};
use crate::puzzle::{EdgeRule, VerifyError, verify};
use crate::results::Answer;
use crate::search::Status;

/// The bytes of boards in which the board of a stray answer is looked for.
const WINDOW_BYTES: usize = 2 << 20;
/// The answers that must bear out a gap.
const WITNESSES: usize = 16;
/// Replays that may be spent on looking for gaps in vain: at once, and for each board passed. So a
/// file of wrong answers is checked in linear time.
const CREDIT: usize = 1 << 16;
const CREDIT_PER_BOARD: usize = 8;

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
    /// Nothing was printed for the board: the answer in its place is that of a later one.
    LeftOut,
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
/// An answer without an `index` that solves a later board, and not its own, is taken to follow a
/// gap, unless the answers after it say otherwise.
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
    answers: impl Into<Results>,
    edge: EdgeRule,
) -> impl Iterator<Item = Checked> {
    Pairs {
        records: Lookahead::new(records),
        answers: answers.into(),
        left_out: 0,
        gap: 0,
        credit: CREDIT,
        edge,
    }
}

struct Pairs<R: Iterator<Item = Record>> {
    records: Lookahead<R>,
    answers: Results,
    /// The boards so far for which nothing was printed.
    left_out: u64,
    /// The boards before that of the next answer.
    gap: usize,
    credit: usize,
    edge: EdgeRule,
}

impl<R: Iterator<Item = Record>> Iterator for Pairs<R> {
    type Item = Checked;

    fn next(&mut self) -> Option<Checked> {
        self.credit = CREDIT.min(self.credit + CREDIT_PER_BOARD);
        if self.records.get(0).is_none() {
            let (_, answer) = self.answers.take_surplus()?;
            let finding = finding(None, Some(&answer), self.edge)?;
            return Some(Checked { record: None, answer: answer.ok(), finding });
        }
        let mut finding = self.finding(0, 0)?;
        let due = self.records.get(0)?.index - self.left_out;
        let has_no_index =
            |answer: &Result<Answer, _>| answer.as_ref().is_ok_and(|it| it.index.is_none());
        if self.gap == 0
            && matches!(finding, Finding::Wrong(_))
            && self.answers.get(due).is_some_and(has_no_index)
        {
            self.gap = self.find_gap(due).unwrap_or(0);
        }
        let record = self.records.pop();
        if self.gap == 0 {
            return Some(Checked {
                record,
                answer: self.answers.take(due).and_then(Result::ok),
                finding,
            });
        }
        (self.gap, self.left_out) = (self.gap - 1, self.left_out + 1);
        if record.as_ref().is_some_and(|record| record.board.is_ok()) {
            finding = Finding::LeftOut;
        }
        Some(Checked { record, answer: None, finding })
    }
}

impl<R: Iterator<Item = Record>> Pairs<R> {
    /// The finding on a board and an answer, each counted from the next.
    fn finding(&mut self, board: usize, answer: usize) -> Option<Finding> {
        let due = self.records.get(0)?.index - self.left_out;
        finding(self.records.get(board), self.answers.get(due + answer as u64), self.edge)
    }

    /// How many boards lie before the one that the next answer is for.
    fn find_gap(&mut self, due: u64) -> Option<usize> {
        let answers =
            (0..WITNESSES).take_while(|&at| self.answers.get(due + at as u64).is_some()).count();
        let (mut bytes, credit) = (0, self.credit);
        for gap in 1..=credit {
            // Each of the answers that follow needs a board too.
            let last = self.records.get(gap + answers - 1)?;
            bytes += size_of::<Record>()
                + last.id.as_ref().map_or(0, String::len)
                + last.board.as_ref().map_or(0, |board| board.piles().len());
            if bytes > WINDOW_BYTES {
                break;
            }
            self.credit -= 1;
            if self.finding(gap, 0) == Some(Finding::Right) {
                let mut right = |gap: usize| {
                    let findings = (0..answers).map(|at| self.finding(gap + at, at));
                    findings.filter(|finding| *finding == Some(Finding::Right)).count()
                };
                return (right(gap) >= right(0)).then_some(gap);
            }
        }
        None
    }
}

fn finding(
    record: Option<&Record>,
    answer: Option<&Result<Answer, InputError>>,
    edge: EdgeRule,
) -> Option<Finding> {
    Some(match (record.map(|record| &record.board), answer) {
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
    })
}

/// An iterator whose items can be looked at any distance ahead.
struct Lookahead<I: Iterator> {
    rest: Fuse<I>,
    ahead: VecDeque<I::Item>,
}

impl<I: Iterator> Lookahead<I> {
    fn new(items: I) -> Self {
        Self { rest: items.fuse(), ahead: VecDeque::new() }
    }

    fn get(&mut self, at: usize) -> Option<&I::Item> {
        while self.ahead.len() <= at {
            self.ahead.push_back(self.rest.next()?);
        }
        self.ahead.get(at)
    }

    fn pop(&mut self) -> Option<I::Item> {
        self.ahead.pop_front().or_else(|| self.rest.next())
    }
}
