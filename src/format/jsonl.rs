//! JSON objects: one a line, or spread over lines, alone or in one list.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Value};

use super::error::LineError;
use super::lines::LineReader;
use super::raw_lines::{Line, MAX_LINE};
use super::record::Parsed;
use crate::puzzle::Board;

#[derive(Deserialize)]
#[serde(expecting = "an object with \"rows\"")]
struct Object {
    #[serde(default)]
    id: Value,
    #[serde(default)]
    rows: Value,
    /// Going through the other fields, rather than past, limits their nesting too.
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Default)]
pub struct JsonSplitter {
    /// The line on which a list began that has not ended.
    open_list: Option<u64>,
    /// After an error in an object of several lines, all up to the next object belongs to it.
    recovering: bool,
}

impl JsonSplitter {
    /// The text of the next object, for [`parse`]. Any other text is given too, to be refused there.
    pub fn next(&mut self, lines: &mut LineReader) -> Option<Result<Line, LineError>> {
        let mut object = loop {
            let Some(mut line) = lines.next_filled() else {
                let cause = "the list that begins here has no end: is the file cut short?";
                return self.open_list.take().map(|line| Err(LineError::new(line, cause)));
            };
            let text = line.text.trim_start();
            let rest = match (text.split_at_checked(1), self.open_list) {
                _ if line.overlong || text.starts_with('{') => break line,
                _ if self.recovering => continue,
                (Some(("[", rest)), None) => (self.open_list = Some(line.number), rest).1,
                (Some(("]", rest)), Some(_)) => (self.open_list = None, rest).1,
                (Some((",", rest)), Some(_)) => rest,
                _ => break line,
            };
            line.text = rest.trim_start().into();
            lines.unread(line);
        };
        self.recovering = false;
        if !object.overlong && (self.open_list.is_some() || !is_one_line(&object.text)) {
            self.complete(&mut object, lines);
        }
        Some(Ok(object))
    }

    /// Adds lines to an object up to its end, and gives back what follows that.
    fn complete(&mut self, object: &mut Line, lines: &mut LineReader) {
        let (mut last, mut may_end) = (object.number, true);
        while object.text.len() < MAX_LINE {
            let mut values = Deserializer::from_str(&object.text).into_iter::<IgnoredAny>();
            match may_end.then(|| values.next()).flatten() {
                Some(Ok(_)) if object.text.starts_with('{') => {
                    let text = object.text.split_off(values.byte_offset()).trim_start().into();
                    return lines.unread(Line {
                        number: last,
                        text,
                        is_utf8: true,
                        ..Line::default()
                    });
                }
                Some(Ok(_)) => break,
                Some(Err(error)) if !error.is_eof() => break,
                _ => {}
            }
            let Some(next) = lines.next_filled() else { break };
            if next.overlong || (is_one_line(&next.text) && next.text.contains("\"rows\"")) {
                return lines.unread(next);
            }
            (last, may_end) = (next.number, next.text.contains('}'));
            object.is_utf8 &= next.is_utf8;
            object.text.extend(["\n", &next.text]);
        }
        self.recovering = last > object.number || self.open_list.take().is_some();
    }
}

fn is_one_line(text: &str) -> bool {
    text.starts_with('{') && text.trim_end_matches(',').ends_with('}')
}

pub fn parse(line: Line) -> Parsed {
    let (mut id, mut has_others) = (None, false);
    let board = from_line(&line).and_then(|object: Object| {
        has_others = !object.others.is_empty();
        id = match object.id {
            Value::Null => None,
            Value::String(text) => Some(text),
            Value::Number(number) if !number.is_f64() => Some(number.to_string()),
            _ => return Err(line.error("\"id\" must be a string or a whole number")),
        };
        let rows = object.rows.as_array().and_then(|rows| rows.iter().map(Value::as_str).collect());
        let rows: Vec<&str> =
            rows.ok_or_else(|| line.error("\"rows\" must be a list of strings"))?;
        Board::from_rows(&rows).map_err(|error| line.error(error))
    });
    Parsed { line: line.number, id, board, json: has_others.then(|| line.text.into()) }
}

pub fn from_line<T: DeserializeOwned>(line: &Line) -> Result<T, LineError> {
    let text = line.whole()?;
    if !line.is_utf8 {
        return Err(line.error("JSON must be UTF-8 or UTF-16, and this line is neither"));
    }
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        let cause: String = cause.chars().take(200).collect();
        line.error(format_args!("expected one JSON object: {cause}"))
    })
}
