//! One JSON object a line.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::error::LineError;
use super::lines::{Line, LineReader};
use super::record::Parsed;
use crate::puzzle::Board;

#[derive(Deserialize)]
#[serde(expecting = "an object with \"rows\"")]
struct Object {
    #[serde(default)]
    id: Value,
    #[serde(default)]
    rows: Value,
    /// Other fields are allowed. Going through them, rather than past, limits their nesting too.
    #[serde(flatten)]
    _others: BTreeMap<String, IgnoredAny>,
}

pub fn next(lines: &mut LineReader) -> Option<Parsed> {
    let line = lines.next_filled()?;
    let mut id = None;
    let board = from_line(&line).and_then(|object: Object| {
        id = match object.id {
            Value::Null => None,
            Value::String(text) => Some(text),
            Value::Number(number) if !number.is_f64() => Some(number.to_string()),
            _ => return Err(line.fault("\"id\" must be a string or a whole number")),
        };
        let rows = object.rows.as_array().and_then(|rows| rows.iter().map(Value::as_str).collect());
        let rows: Vec<&str> =
            rows.ok_or_else(|| line.fault("\"rows\" must be a list of strings"))?;
        Board::from_rows(&rows).map_err(|error| line.fault(error))
    });
    Some(Parsed { id, ..Parsed::new(line.number, board) })
}

pub fn from_line<T: DeserializeOwned>(line: &Line) -> Result<T, LineError> {
    let text = line.whole()?;
    if !line.is_utf8 {
        return Err(line.fault("JSON must be UTF-8 or UTF-16, and this line is neither"));
    }
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        let cause: String = cause.chars().take(200).collect();
        line.fault(format_args!("expected one JSON object on the line: {cause}"))
    })
}
