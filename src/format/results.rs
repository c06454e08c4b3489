//! Writing results.

use std::io::{self, Write};

use super::Record;
use super::text::json_string;
use crate::named::named;
use crate::puzzle::{EdgeRule, Solution};
use crate::search::{Count, Outcome, Status};

/// A way to write results down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResultFormat {
    /// Three lines a board: start row, start column and moves; or `-1`, `-1` and the status.
    #[default]
    Judge,
    /// One JSON object a board.
    Jsonl,
}

named!(ResultFormat { Judge => "judge", Jsonl => "jsonl" });

/// Appends the result of `record`; there is no `outcome` if it could not be read.
pub fn push_result(
    text: &mut Vec<u8>,
    format: ResultFormat,
    edge: EdgeRule,
    record: &Record,
    outcome: Option<&Outcome>,
) -> io::Result<()> {
    let status = outcome.map_or(Status::Invalid, Outcome::status);
    let solution = outcome.and_then(Outcome::solution);
    if format == ResultFormat::Judge {
        return match solution {
            Some(solution) => write_answer(text, solution),
            None => write!(text, "-1\n-1\n{status}\n"),
        };
    }
    open_object(text, record)?;
    let (nodes, time) =
        outcome.map(|outcome| (outcome.nodes(), outcome.elapsed())).unwrap_or_default();
    write!(text, ",\"status\":\"{status}\",\"edge\":\"{edge}\",\"nodes\":{nodes}")?;
    write!(text, ",\"seconds\":{}.{:09}", time.as_secs(), time.subsec_nanos())?;
    if let Some(solution) = solution {
        text.push(b',');
        write_answer_fields(text, solution)?;
    } else if let Some((outcome, limit)) =
        outcome.and_then(|outcome| Some((outcome, outcome.limit()?)))
    {
        write!(text, ",\"limit\":\"{limit}\",\"left\":{}", outcome.left())?;
    }
    close_object(text, record)
}

/// Writes the count of `record` as one JSON line; there is no `count` if it could not be read.
pub fn write_count(
    out: &mut impl Write,
    record: &Record,
    count: Option<&Count>,
    list: bool,
) -> io::Result<()> {
    let (answers, routes, complete) = count
        .map(|count| (count.answers(), count.routes(), count.is_complete()))
        .unwrap_or_default();
    open_object(out, record)?;
    write!(out, ",\"answers\":{answers},\"routes\":{routes},\"complete\":{complete}")?;
    match count.map(Count::limit) {
        None => write!(out, ",\"status\":\"{}\"", Status::Invalid)?,
        Some(Some(limit)) => write!(out, ",\"limit\":\"{limit}\"")?,
        Some(None) => {}
    }
    if let Some(count) = count.filter(|_| list) {
        out.write_all(b",\"list\":[")?;
        for (number, route) in count.list().iter().enumerate() {
            out.write_all(if number == 0 { b"{" } else { b",{" })?;
            write_answer_fields(out, route)?;
            out.write_all(b"}")?;
        }
        out.write_all(b"]")?;
    }
    close_object(out, record)
}

/// Writes the three lines of an answer in the judge format.
pub fn write_answer(out: &mut impl Write, answer: &Solution) -> io::Result<()> {
    writeln!(out, "{}\n{}\n{}", answer.start().row, answer.start().col, answer.letters())
}

fn write_answer_fields(out: &mut impl Write, answer: &Solution) -> io::Result<()> {
    let start = answer.start();
    write!(out, "\"row\":{},\"col\":{},\"moves\":\"{}\"", start.row, start.col, answer.letters())
}

fn open_object(out: &mut impl Write, record: &Record) -> io::Result<()> {
    write!(out, "{{\"index\":{}", record.index)?;
    record.id.iter().try_for_each(|id| write!(out, ",\"id\":{}", json_string(id)))
}

fn close_object(out: &mut impl Write, record: &Record) -> io::Result<()> {
    if let Err(error) = &record.board {
        write!(out, ",\"error\":{}", json_string(&error.to_string()))?;
    }
    out.write_all(b"}\n")
}
