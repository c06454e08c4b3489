//! A file of JSON lines, each with a checksum. `contents.rs` says what the lines of a run's log mean.
//!
//! Lines are added at the end, so a run that dies can spoil only the last. Beside a result file the
//! log is `FILE.meta`. Any other run keeps its waiting results in a temporary one, if it needs to.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use fs_err::File;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::input::InputError;

/// The last field of a line: eight hexadecimal digits, from a hash of all that is before the field.
const CHECK: &[u8] = b",\"check\":\"";
const CHECK_BYTES: usize = CHECK.len() + 8 + "\"}".len();

pub const NO_LINE: &str = "the line has other fields than ours";

pub type SharedLog = Arc<Mutex<Log>>;

pub struct Log {
    /// It holds the lock, if there is one. Where locks are mandatory, no other handle may read.
    pub file: File,
    /// The bytes of its whole lines.
    end: u64,
}

impl Log {
    /// A log that is not added to before [`Self::keep`] has said where it ends.
    pub fn new(file: File) -> SharedLog {
        Arc::new(Mutex::new(Self { file, end: 0 }))
    }

    pub fn temporary() -> io::Result<SharedLog> {
        let name = format!("a temporary file in {} (TMPDIR)", std::env::temp_dir().display());
        let file = tempfile::tempfile().map_err(|error| {
            io::Error::new(error.kind(), format!("cannot make {name}: {error}"))
        })?;
        Ok(Self::new(File::from_parts(file, name)))
    }

    /// Cuts off all but so many `bytes`.
    pub fn keep(&mut self, bytes: u64) -> io::Result<()> {
        self.end = bytes;
        self.file.set_len(bytes)
    }

    /// Adds an object as a line, and gives its offset.
    pub fn append(&mut self, object: &impl Serialize) -> io::Result<u64> {
        let mut line = serde_json::to_vec(object)?;
        line.pop();
        line.extend(check_of(&line));
        line.push(b'\n');
        let offset = self.end;
        self.append_lines(&line).map(|()| offset)
    }

    pub fn get<T: DeserializeOwned>(&self, offset: u64) -> io::Result<T> {
        get(&self.file, offset)
    }

    pub fn append_lines(&mut self, lines: &[u8]) -> io::Result<()> {
        self.write_at(self.end, lines)?;
        self.end += lines.len() as u64;
        Ok(())
    }

    pub fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)
    }
}

/// The object on the line at some `offset` of a log.
pub fn get<T: DeserializeOwned>(mut file: &File, offset: u64) -> io::Result<T> {
    let mut line = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    BufReader::new(file).read_until(b'\n', &mut line)?;
    parse(&line).map_err(io::Error::other)
}

/// The lines of older releases have no checksum.
pub fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    let line = line.trim_ascii_end();
    let (fields, check) = line.split_at(line.len().saturating_sub(CHECK_BYTES));
    if check.starts_with(CHECK) && check != check_of(fields) {
        return Err("the line does not match its checksum".into());
    }
    serde_json::from_slice(line).map_err(|error| match error.is_data() {
        true => NO_LINE.into(),
        false => "the line is not JSON".into(),
    })
}

fn check_of(fields: &[u8]) -> Vec<u8> {
    [CHECK, format!("{:08x}\"}}", xxh3_64(fields) as u32).as_bytes()].concat()
}

/// A whole line of a log.
pub struct Line<'a> {
    pub text: &'a [u8],
    /// From 1.
    pub number: u64,
    pub offset: u64,
}

/// Gives `each` whole line of the file of this `name`, and returns their bytes. A last line without
/// its line feed is a torn write, and is passed over.
pub fn read_lines(
    name: &Arc<str>,
    file: impl Read,
    mut each: impl FnMut(Line) -> Result<(), String>,
) -> io::Result<u64> {
    let (mut lines, mut text, mut offset) = (BufReader::new(file), Vec::new(), 0);
    for number in 1.. {
        text.clear();
        if lines.read_until(b'\n', &mut text)? == 0 || !text.ends_with(b"\n") {
            break;
        }
        each(Line { text: &text, number, offset })
            .map_err(|cause| InputError::new(number, cause).in_file(name))?;
        offset += text.len() as u64;
    }
    Ok(offset)
}

/// Resuming makes good the loss of any line but the first.
pub const DELETE_LINE: &str = "delete this line, and --resume keeps every result that is elsewhere";

/// What to say of a line that is damaged by some `cause`.
pub fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the log is damaged: {cause}; {DELETE_LINE}")
}
