//! Writing results.

use std::io::{self, Write};

use super::csv::RESULT_HEADER;
use super::fields::Fields;
use super::record::Record;
use crate::named::named;
use crate::puzzle::{Cell, Direction, EdgeRule, Solution};
use crate::search::{Count, Inspection, Outcome, Outcomes, Status};

/// A way to write results down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResultFormat {
    /// Three lines a board: start row, start column and moves; or `-1`, `-1` and the status.
    #[default]
    Judge,
    /// One JSON object a board.
    Jsonl,
    /// A header and a row a board, with the scalar fields of [`Jsonl`](Self::Jsonl).
    Csv,
}

named!(ResultFormat { Judge => "judge", Jsonl => "jsonl", Csv => "csv" });

impl ResultFormat {
    /// What comes before the first result.
    pub(crate) fn header(self) -> &'static str {
        if self == Self::Csv { RESULT_HEADER } else { "" }
    }
}

/// Appends the result of `record`; there is no `outcome` if it could not be read.
pub fn push_result(
    text: &mut Vec<u8>,
    format: ResultFormat,
    edge: EdgeRule,
    record: &Record,
    outcome: Option<&Outcome>,
) {
    let status = outcome.map_or(Status::Invalid, Outcome::status);
    let solution = outcome.and_then(Outcome::solution);
    match (format, solution) {
        (ResultFormat::Judge, Some(solution)) => {
            return push_answer(text, solution.start(), solution.moves());
        }
        (ResultFormat::Judge, None) => {
            return text.extend(["-1\n-1\n", status.name(), "\n"].iter().flat_map(|it| it.bytes()));
        }
        _ => {}
    }
    let (nodes, time) = outcome.map(|it| (it.nodes(), it.elapsed())).unwrap_or_default();
    let stopped = outcome.filter(|_| status == Status::Unknown);
    let mut fields = Fields::new(text, format == ResultFormat::Csv, record);
    fields.word("status", Some(status.name()));
    fields.word("edge", Some(edge.name()));
    fields.integer("nodes", Some(nodes));
    fields.number("seconds", Some(format_args!("{}.{:09}", time.as_secs(), time.subsec_nanos())));
    fields.integer("row", solution.map(|answer| answer.start().row));
    fields.integer("col", solution.map(|answer| answer.start().col));
    fields.word("moves", solution.map(Solution::letters).as_deref());
    fields.word("limit", stopped.and_then(Outcome::limit).map(|limit| limit.name()));
    fields.integer("left", stopped.map(Outcome::left));
    fields.word("reason", outcome.and_then(Outcome::reason).map(|reason| reason.name()));
    fields.nested("cells", outcome.map(Outcome::cells).filter(|cells| !cells.is_empty()));
    fields.number("log10_nodes", stopped.and_then(Outcome::log10_nodes).map(Decimal));
    fields.nested("best", stopped.and_then(Outcome::best));
    fields.finish(record);
}

/// Appends the result of a board that its batch has decided, if that needs nothing more.
#[inline]
pub fn push_decided(
    text: &mut Vec<u8>,
    format: ResultFormat,
    outcomes: &Outcomes,
    at: usize,
) -> bool {
    let (start, moves) = outcomes.game(at);
    match (format, outcomes[at].status) {
        (ResultFormat::Judge, Status::Solved) => push_answer(text, start, moves),
        (ResultFormat::Judge, Status::Unsolvable) => text.extend(b"-1\n-1\nunsolvable\n"),
        _ => return false,
    }
    true
}

/// The first line of inspections as CSV.
pub const INSPECTION_HEADER: &str =
    "index,id,file,line,width,height,blocks,piles,tallest,log10_nodes,reason,error\n";

/// Appends the facts about `record`; there are none if it could not be read.
pub fn push_inspection(
    text: &mut Vec<u8>,
    is_csv: bool,
    record: &Record,
    facts: Option<&Inspection>,
) {
    let (mut fields, board) = (Fields::new(text, is_csv, record), record.board.as_ref().ok());
    fields.text("file", record.file());
    fields.integer("line", Some(record.line));
    fields.integer("width", board.map(|board| board.width()));
    fields.integer("height", board.map(|board| board.height()));
    fields.integer("blocks", board.map(|board| board.blocks()));
    fields.integer("piles", facts.map(|facts| facts.piles));
    fields.integer("tallest", facts.map(|facts| facts.tallest));
    fields.number("log10_nodes", facts.map(|facts| Decimal(facts.log10_nodes)));
    fields.word("reason", facts.and_then(|facts| facts.reason).map(|reason| reason.name()));
    fields.nested("cells", facts.map(|facts| &facts.cells).filter(|cells| !cells.is_empty()));
    fields.finish(record);
}

struct Decimal(f64);

impl std::fmt::Display for Decimal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.2}", self.0)
    }
}

/// Writes the count of `record` as one JSON line; there is no `count` if it could not be read.
pub fn write_count(
    out: &mut impl Write,
    record: &Record,
    count: Option<&Count>,
    list: bool,
) -> io::Result<()> {
    let mut text = Vec::new();
    let mut fields = Fields::new(&mut text, false, record);
    fields.integer("answers", Some(count.map_or(0, Count::answers)));
    fields.integer("routes", Some(count.map_or(0, Count::routes)));
    fields.number("complete", Some(count.is_some_and(Count::is_complete)));
    fields.word("status", count.is_none().then_some(Status::Invalid.name()));
    fields.word("limit", count.and_then(Count::limit).map(|limit| limit.name()));
    fields.nested("list", count.filter(|_| list).map(Count::list));
    fields.finish(record);
    out.write_all(&text)
}

/// Writes the three lines of an answer in the judge format.
pub fn write_answer(out: &mut impl Write, answer: &Solution) -> io::Result<()> {
    let mut text = Vec::new();
    push_answer(&mut text, answer.start(), answer.moves());
    out.write_all(&text)
}

#[inline]
fn push_answer(text: &mut Vec<u8>, start: Cell, moves: &[Direction]) {
    for number in [start.row, start.col] {
        itoa::Buffer::new().format(number).bytes().for_each(|digit| text.push(digit));
        text.push(b'\n');
    }
    text.extend(moves.iter().map(|direction| direction.letter() as u8));
    text.push(b'\n');
}
