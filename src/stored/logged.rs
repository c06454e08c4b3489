//! The results that a run has stored outside its result file, in the order of their boards.
//!
//! They were logged in any order. Only the lines that reach the board at hand are in memory.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Cursor};
use std::sync::Arc;

use super::log::{Line, damaged};
use super::rows::Rows;
use crate::input::InputError;
use crate::results::{Answer, AnswerReader, ResultFormat, Table};

/// Where some rows are stored.
#[derive(Clone, Copy)]
pub struct Listed {
    /// Their first place, and the one after the last that counts.
    pub start: u64,
    pub end: u64,
    pub offset: u64,
    pub line: u64,
}

impl Listed {
    pub fn of(rows: &Rows, line: &Line) -> Self {
        let span = rows.span();
        Self { start: span.start, end: span.end, offset: line.offset, line: line.number }
    }
}

/// Reads the rows that are listed.
pub type Fetch = Box<dyn FnMut(Listed) -> io::Result<Rows> + Send>;

pub struct Logged {
    name: Arc<str>,
    table: Table,
    fetch: Fetch,
    /// What has not been fetched, with the earliest boards last.
    ahead: Vec<Listed>,
    /// The best of the fetched results, by place.
    fetched: BTreeMap<u64, Answer>,
}

impl Logged {
    /// Of the rows of `table` that are `listed` in the file of this `name`.
    pub fn new(name: Arc<str>, table: Table, mut listed: Vec<Listed>, fetch: Fetch) -> Self {
        listed.sort_unstable_by_key(|listed| std::cmp::Reverse((listed.start, listed.offset)));
        Self { name, table, fetch, ahead: listed, fetched: BTreeMap::new() }
    }

    /// The first place that it has a result for.
    #[inline]
    pub fn first_place(&mut self) -> Result<Option<u64>, InputError> {
        loop {
            let first = self.fetched.first_key_value().map(|(&place, _)| place);
            let is_due = |listed: &mut Listed| first.is_none_or(|first| listed.start <= first);
            let Some(listed) = self.ahead.pop_if(is_due) else { return Ok(first) };
            self.load(listed)?;
        }
    }

    /// Takes the result for a `place`, and drops those for earlier ones.
    pub fn take(&mut self, place: u64) -> Result<Option<Answer>, InputError> {
        while let Some(listed) = self.ahead.pop_if(|listed| listed.start <= place) {
            if listed.end > place {
                self.load(listed)?;
            }
        }
        while let Some(first) = self.fetched.first_entry().filter(|first| *first.key() <= place) {
            if let (own, answer) = first.remove_entry()
                && own == place
            {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// Adds rows that are at hand, from a run that is going on.
    pub fn add(&mut self, rows: Rows) -> Result<(), InputError> {
        self.insert(rows, u64::MAX, 0)
    }

    fn load(&mut self, listed: Listed) -> Result<(), InputError> {
        let rows = (self.fetch)(listed).map_err(|error| self.error(listed.line, error))?;
        self.insert(rows, listed.end, listed.line)
    }

    /// Takes in those of the `rows` from some `line` that are before the place `end`.
    fn insert(&mut self, rows: Rows, end: u64, line: u64) -> Result<(), InputError> {
        // Release 0.2 logged the place of rows that its result file had already, without their text.
        if rows.text.is_empty() {
            return Ok(());
        }
        let text = Cursor::new(self.mend(rows.text));
        let mut answers = AnswerReader::of_rows(&self.name, text, &self.table);
        let miscounted = || damaged("the line does not have one result for each of its boards");
        for place in rows.places.into_iter().flatten() {
            let answer = answers.next().ok_or_else(|| self.error(line, miscounted()))?;
            let answer = answer.map_err(|error| self.error(line, damaged(error.cause())))?;
            let answer = Answer { line, ..answer };
            match self.fetched.entry(place) {
                _ if place >= end => {}
                Entry::Vacant(vacant) => _ = vacant.insert(answer),
                Entry::Occupied(mut known) => _ = improve(known.get_mut(), answer, &self.table)?,
            }
        }
        answers.next().map_or(Ok(()), |_| Err(self.error(line, miscounted())))
    }

    /// A retry by release 0.2 logged the answer to a board with no blocks as `-1`, `-1` and no status.
    fn mend(&self, text: Vec<u8>) -> Vec<u8> {
        match self.table.format {
            ResultFormat::Judge => {
                String::from_utf8_lossy(&text).replace("-1\n-1\n\n", "0\n0\n\n").into()
            }
            _ => text,
        }
    }

    fn error(&self, line: u64, cause: impl std::fmt::Display) -> InputError {
        InputError::new(line, cause).in_file(&self.name)
    }
}

/// Makes the `known` result of a board the better of it and a `later` one. Gives whether it has changed.
pub fn improve(known: &mut Answer, later: Answer, table: &Table) -> Result<bool, InputError> {
    if known.contradicts(&later) {
        let Answer { status, file, line, .. } = &later;
        let cause = format!("the board is {} here, but {status} at {file}:{line}", known.status);
        return Err(known.error(cause));
    }
    Ok(known.improve(later, table))
}
