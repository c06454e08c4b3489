//! The results that an earlier run left in a file.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use fs_err::File;

use super::piece::{Piece, Text};
use super::resume_error::Refusal;
use crate::format::csv::is_unfinished;
use crate::format::{Answer, Record, ResultFormat};
use crate::puzzle::{EdgeRule, verify};
use crate::search::Status;

/// More than any result can take, even with the longest `id` written as escapes.
const MAX_RESULT: u64 = 8 << 20;

/// One whole result.
pub struct Stored {
    text: Vec<u8>,
    pub status: Status,
}

impl Stored {
    pub fn add_to(self, piece: &mut Piece<Text>, record: &Record) {
        piece.count(record, self.status);
        piece.output.0.extend(self.text);
    }
}

pub struct StoredReader {
    path: PathBuf,
    /// `None` after the last whole result.
    file: Option<BufReader<File>>,
    format: ResultFormat,
    edge: EdgeRule,
    lines: u64,
    /// The length of the header and the results read so far.
    pub bytes: u64,
}

impl StoredReader {
    pub fn open(path: &Path, format: ResultFormat, edge: EdgeRule) -> io::Result<Self> {
        let file = Some(BufReader::new(File::open(path)?));
        let mut reader = Self { path: path.into(), file, format, edge, lines: 0, bytes: 0 };
        if !format.header().is_empty() {
            reader.next_text()?;
        }
        Ok(reader)
    }

    /// The next result, which must be that of `record`. `None` at the end or at a torn tail.
    pub fn next(&mut self, record: &Record) -> io::Result<Option<Stored>> {
        let line = self.lines + 1;
        let Some(text) = self.next_text()? else { return Ok(None) };
        let answer =
            str::from_utf8(&text).ok().and_then(|text| Answer::from_text(self.format, text));
        match answer.filter(|answer| self.belongs_to(answer, record)) {
            Some(answer) => Ok(Some(Stored { text, status: answer.status })),
            None => Err(Refusal::OtherResult { line, board: record.label() }.of(&self.path)),
        }
    }

    pub fn next_text(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(mut file) = self.file.take() else { return Ok(None) };
        let (mut text, mut lines, mut rest) = (Vec::new(), 0, file.by_ref().take(MAX_RESULT));
        while match self.format {
            ResultFormat::Judge => lines < 3,
            ResultFormat::Jsonl => lines < 1,
            ResultFormat::Csv => lines < 1 || is_unfinished(&text),
        } {
            // A machine that dies can leave zeros where the last blocks were never written.
            if rest.read_until(b'\n', &mut text)? == 0
                || !text.ends_with(b"\n")
                || text.contains(&0)
            {
                return Ok(None);
            }
            lines += 1;
        }
        (self.file, self.lines, self.bytes) =
            (Some(file), self.lines + lines, self.bytes + text.len() as u64);
        Ok(Some(text))
    }

    pub fn has_ended(&self) -> bool {
        self.file.is_none()
    }

    /// Cuts the same file down to what has been read, and leaves it ready for more results.
    pub fn keep_in(&self, file: &mut File) -> io::Result<()> {
        file.set_len(self.bytes)?;
        file.seek(SeekFrom::Start(self.bytes))?;
        file.write_all(if self.bytes == 0 { self.format.header().as_bytes() } else { b"" })
    }

    fn belongs_to(&self, answer: &Answer, record: &Record) -> bool {
        answer.index.is_none_or(|index| index == record.index)
            && match (&record.board, &answer.solution) {
                (Ok(board), Some(solution)) => verify(board, solution, self.edge).is_ok(),
                (board, _) => board.is_err() == (answer.status == Status::Invalid),
            }
    }
}
