//! A result that has been read.

use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Value;

use super::row::{Column, Rank, Row};
use super::table::{ResultFormat, Table};
use super::value::spreadsheet_text;
use crate::input::json;
use crate::input::text::excerpt;
use crate::puzzle::{Cell, EdgeRule, Solution};
use crate::search::{Conclusion, Detail, Outcome, Status};

/// What a result claims about one board. Nothing in it has been verified.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// The board that it is for, if it says.
    pub index: Option<u64>,
    /// The id of that board, if it says.
    pub id: Option<String>,
    /// The rule that it was found under, if it says.
    pub edge: Option<EdgeRule>,
    /// Its verdict.
    pub status: Status,
    /// Present when the status is solved, unless the result is a count.
    pub solution: Option<Solution>,
    /// Of a result of ours without an answer: its reason, or its limit and its best game.
    pub outcome: Option<Box<Outcome>>,
    pub(crate) rank: Rank,
    /// Its lines, and where they are in the text.
    pub(crate) text: Vec<u8>,
    pub(crate) bytes: Range<u64>,
}

impl Answer {
    pub(super) fn of(row: Row, line: u64) -> Result<Self, String> {
        let (status, rank) = (row.status(), row.rank());
        let outcome = (status != Status::Solved && row.nodes.is_some()).then(|| outcome(&row));
        let solution = match (status, row.row.zip(row.col)) {
            // An empty field is also the moves of a board with no blocks.
            (Status::Solved, Some((start_row, col))) => {
                Some(Solution::new(Cell::new(start_row, col), row.moves.unwrap_or_default().into()))
            }
            (Status::Solved, None) if row.routes.is_none() => {
                return Err("an answer needs a row, a col and moves".into());
            }
            _ => None,
        };
        let Row { index, edge, id, .. } = row;
        let id = id.map(String::from);
        let outcome = outcome.flatten().map(Box::new);
        let (text, bytes) = Default::default();
        Ok(Self { line, index, id, edge, status, solution, outcome, rank, text, bytes })
    }

    /// Whether it has another id than this. CSV escapes an id, and a spreadsheet rounds a number.
    pub(crate) fn contradicts_id(&self, id: Option<&str>) -> bool {
        let Some((own, id)) = self.id.as_deref().zip(id).filter(|(own, id)| own != id) else {
            return false;
        };
        let number = |text: &str| text.trim_start_matches('\'').replace(',', ".").parse::<f64>();
        let is_rounded =
            |own: f64, id: f64| own == id || (id > 1e11 && (own / id - 1.0).abs() < 1e-2);
        own != spreadsheet_text(id)
            && !matches!((number(own), number(id)), (Ok(own), Ok(id)) if is_rounded(own, id))
    }
}

/// Reads a field. One that we can do without is dropped if it cannot be read.
pub(super) fn read_field(row: &mut Row, column: Column, text: &str) -> Result<(), String> {
    use Column::{Col, Edge, Index, Moves, Status};
    let text = if column == Column::Id { text } else { text.trim_ascii() };
    // R writes NA for an empty field.
    if text.is_empty() || text == "NA" || row.read(column, text) {
        return Ok(());
    }
    let stray = text.chars().enumerate().find(|(_, letter)| !"UDLRudlr".contains(*letter));
    match (column, stray) {
        (Moves, Some((at, letter))) => {
            Err(format!("move {} is {letter:?}, not U, D, L or R", at + 1))
        }
        (Index | Status | Edge | Column::Row | Col, _) => {
            Err(format!("{} is no {} of a result", excerpt(text), column.name()))
        }
        _ => Ok(()),
    }
}

pub(super) fn read_json(text: &str) -> Result<Row<'static>, String> {
    let (mut row, mut read) = (Row::default(), Ok(()));
    let length = json::read_object(text, |name, value| {
        if let Some(column) = Column::named(name).filter(|_| read.is_ok() && value.get() != "null")
        {
            read = read_field(&mut row, column, &json::text(value.get()));
        }
    });
    match text[length.map_err(|error| json::cause(&error, text))?..].trim() {
        "" => read.map(|()| row),
        rest => Err(format!("the result is followed by {}", excerpt(rest))),
    }
}

fn outcome(row: &Row) -> Option<Outcome> {
    let verdict = match row.status? {
        Status::Solved => {
            let moves = row.moves.clone().unwrap_or_default().into();
            Conclusion::Solved(Solution::new(Cell::new(row.row?, row.col?), moves))
        }
        Status::Unsolvable => Conclusion::Unsolvable,
        Status::Unknown => Conclusion::Stopped(row.limit?),
        Status::Invalid => return None,
    };
    let cells = row.cells.as_ref().map(|cells| cells.0.clone()).unwrap_or_default();
    let detail = Detail {
        board: None,
        refutation: row.reason.map(|reason| (reason, cells)).into(),
        log10_nodes: row.log10_nodes.into(),
        best: row.best.as_ref().map(|best| best.0.clone()),
    };
    let (elapsed, left) = (row.seconds.unwrap_or_default(), row.left.unwrap_or_default());
    Some(Outcome { verdict, nodes: row.nodes?, elapsed, left, detail: Some(detail.into()) })
}

/// It has the fields of a `jsonl` result.
impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (mut row, mut text) = (Row::default(), Vec::new());
        row.set_outcome(self, true);
        row.left = Some(self.left());
        Table::of_results(ResultFormat::Jsonl).write(&row, &mut text);
        serde_json::from_slice::<Value>(&text).map_err(ser::Error::custom)?.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Outcome {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let row = read_json(&Value::deserialize(from)?.to_string()).map_err(de::Error::custom)?;
        let cause =
            "an outcome has nodes, and is unsolvable, solved with moves or unknown with a limit";
        outcome(&row).ok_or(de::Error::custom(cause))
    }
}
