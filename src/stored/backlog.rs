//! Boards that a resumed run has to search, and has read before it may begin.
//!
//! A pipe cannot be read twice, and a retry may have millions, so past a small size they wait on disk.

use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use crate::files::folder_of;
use crate::input::{Batch, Record};

const IN_MEMORY: usize = 1 << 20;

/// A line of JSON for each batch.
pub struct Backlog(SpooledTempFile);

impl Backlog {
    pub(super) fn beside(results: &Path) -> Self {
        Self(tempfile::spooled_tempfile_in(IN_MEMORY, folder_of(results)))
    }

    /// Adds some records of one file.
    pub(super) fn push(&mut self, records: &[Record]) -> io::Result<()> {
        if records.is_empty() {
            return Ok(());
        }
        let mut line = serde_json::to_vec(records)?;
        line.push(b'\n');
        self.0.write_all(&line)
    }

    /// Gives `each` batch in turn, for as long as that returns `true`.
    pub fn feed(mut self, mut each: impl FnMut(Batch) -> bool) -> io::Result<bool> {
        self.0.rewind()?;
        for line in BufReader::new(self.0).split(b'\n') {
            let records: Vec<Record> = serde_json::from_slice(&line?)?;
            let mut batch = Batch::of_record(&records[0]);
            records[1..].iter().for_each(|record| batch.push_record(record));
            if !each(batch) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
