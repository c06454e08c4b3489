//! The results that an earlier run left in a file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::files::named_error;
use crate::format::{Answer, Record, ResultFormat};
use crate::puzzle::{EdgeRule, verify};
use crate::search::Status;

/// More than any result can take, even with the longest `id` written as escapes.
const MAX_LINE: u64 = 8 << 20;

/// One whole result.
pub struct Stored {
    pub text: String,
    pub status: Status,
}

pub struct StoredReader {
    path: PathBuf,
    /// `None` after the last whole result.
    file: Option<BufReader<File>>,
    format: ResultFormat,
    edge: EdgeRule,
    lines: u64,
    /// The length of the results read so far.
    pub bytes: u64,
}

impl StoredReader {
    pub fn open(path: &Path, format: ResultFormat, edge: EdgeRule) -> io::Result<Self> {
        let file = File::open(path).map_err(|error| named_error(path, error))?;
        Ok(Self {
            path: path.into(),
            file: Some(BufReader::new(file)),
            format,
            edge,
            lines: 0,
            bytes: 0,
        })
    }

    /// The next result, which must be that of `record`. `None` at the end or at a torn tail.
    pub fn next(&mut self, record: &Record) -> io::Result<Option<Stored>> {
        let line = self.lines + 1;
        let Some(text) = self.next_text().map_err(|error| named_error(&self.path, error))? else {
            self.file = None;
            return Ok(None);
        };
        match Answer::from_text(self.format, &text).filter(|answer| self.belongs_to(answer, record))
        {
            Some(answer) => {
                self.bytes += text.len() as u64;
                Ok(Some(Stored { text, status: answer.status }))
            }
            None => {
                let (path, label) = (self.path.display(), record.label());
                Err(io::Error::new(
                    ErrorKind::InvalidData,
                    format!(
                        "{path}:{line}: this is not a result of {label}, so the file cannot be resumed"
                    ),
                ))
            }
        }
    }

    fn next_text(&mut self) -> io::Result<Option<String>> {
        let Some(file) = &mut self.file else { return Ok(None) };
        let mut bytes = Vec::new();
        for _ in 0..if self.format == ResultFormat::Judge { 3 } else { 1 } {
            let count = file.take(MAX_LINE).read_until(b'\n', &mut bytes)?;
            // A machine that dies can leave zeros where the last blocks were never written.
            if count == 0 || !bytes.ends_with(b"\n") || bytes.contains(&0) {
                return Ok(None);
            }
            self.lines += 1;
        }
        String::from_utf8(bytes).map(Some).map_err(io::Error::other)
    }

    fn belongs_to(&self, answer: &Answer, record: &Record) -> bool {
        answer.index.is_none_or(|index| index == record.index)
            && match (&record.board, &answer.solution) {
                (Ok(board), Some(solution)) => verify(board, solution, self.edge).is_ok(),
                (board, _) => board.is_err() == (answer.status == Status::Invalid),
            }
    }
}
