//! One line about one board, as a JSON object or as a row of CSV.

use std::fmt::Display;
use std::io::Write;

use serde::Serialize;

use super::csv::text_field;
use super::record::Record;
use super::text::json_string;

/// A field without a value is left out of an object, and left empty in a row.
pub struct Fields<'a> {
    text: &'a mut Vec<u8>,
    is_csv: bool,
}

impl<'a> Fields<'a> {
    /// Begins with the record's index and id.
    pub fn new(text: &'a mut Vec<u8>, is_csv: bool, record: &Record) -> Self {
        text.extend(if is_csv { &b""[..] } else { b"{\"index\":" });
        text.extend(itoa::Buffer::new().format(record.index).as_bytes());
        let mut fields = Self { text, is_csv };
        fields.text("id", record.id.as_deref());
        fields
    }

    /// Ends with the record's error.
    pub fn finish(mut self, record: &Record) {
        self.text("error", record.board.as_ref().err().map(ToString::to_string).as_deref());
        self.text.extend(if self.is_csv { &b"\n"[..] } else { b"}\n" });
    }

    #[inline]
    pub fn integer(&mut self, name: &str, value: Option<impl itoa::Integer>) {
        if let Some(value) = self.begin(name, value) {
            self.text.extend(itoa::Buffer::new().format(value).as_bytes());
        }
    }

    pub fn number(&mut self, name: &str, value: Option<impl Display>) {
        if let Some(value) = self.begin(name, value) {
            write!(self.text, "{value}").expect("a vector takes any text");
        }
    }

    /// Text of our own, which needs no escapes.
    #[inline]
    pub fn word(&mut self, name: &str, value: Option<&str>) {
        if let Some(value) = self.begin(name, value) {
            let quote = if self.is_csv { "" } else { "\"" };
            [quote, value, quote].iter().for_each(|part| self.text.extend(part.as_bytes()));
        }
    }

    /// A user's text.
    pub fn text(&mut self, name: &str, value: Option<&str>) {
        self.number(name, value.map(if self.is_csv { text_field } else { json_string }));
    }

    /// A list or an object, for which CSV has no column.
    pub fn nested(&mut self, name: &str, value: Option<impl Serialize>) {
        if !self.is_csv
            && let Some(value) = self.begin(name, value)
        {
            serde_json::to_writer(&mut *self.text, &value).expect("a vector takes any text");
        }
    }

    #[inline]
    fn begin<T>(&mut self, name: &str, value: Option<T>) -> Option<T> {
        if self.is_csv {
            self.text.push(b',');
        } else if value.is_some() {
            [",\"", name, "\":"].iter().for_each(|part| self.text.extend(part.as_bytes()));
        }
        value
    }
}
