//! Boards that a resumed run has to search, and has read before it may begin.
//!
//! A pipe cannot be read twice, and a retry may have millions, so past a small size they wait on disk.

use std::io::{self, Read, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use crate::files::folder_of;
use crate::input::Batch;

const IN_MEMORY: usize = 1 << 20;

pub struct Backlog {
    file: SpooledTempFile,
    /// The bytes of each batch in it.
    lengths: Vec<usize>,
}

impl Backlog {
    pub(super) fn beside(results: &Path) -> Self {
        let file = tempfile::spooled_tempfile_in(IN_MEMORY, folder_of(results));
        Self { file, lengths: Vec::new() }
    }

    pub(super) fn push(&mut self, batch: &Batch) -> io::Result<()> {
        let bytes = postcard::to_allocvec(batch).map_err(io::Error::other)?;
        self.lengths.push(bytes.len());
        self.file.write_all(&bytes)
    }

    /// Gives `each` batch in turn, for as long as that returns `true`. Returns whether it always did.
    pub fn feed(mut self, mut each: impl FnMut(Batch) -> bool) -> io::Result<bool> {
        self.file.rewind()?;
        for length in self.lengths {
            let mut bytes = vec![0; length];
            self.file.read_exact(&mut bytes)?;
            if !each(postcard::from_bytes(&bytes).map_err(io::Error::other)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
