//! From bytes as they were saved to UTF-8 whose lines end in a line feed.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::unpack::{Bytes, WindowLimit};

/// Stands for a byte that is not UTF-8. No format allows it, except in titles and comments.
pub const NOT_UTF8: char = '\x18';

pub struct Decoded<'a> {
    bytes: Bytes<'a>,
    window: WindowLimit,
    /// The carriage returns since the last other byte, of which the second is not passed on yet.
    returns: u8,
    /// Whether the first line ended with a carriage return, once it has ended.
    pub has_returns: Option<bool>,
}

impl<'a> Decoded<'a> {
    /// Reads the first bytes.
    pub fn new(raw: Bytes<'a>, window: WindowLimit) -> io::Result<Self> {
        let unpacked = window.unpack(raw)?;
        let mut text = DecodeReaderBytesBuilder::new();
        let bytes = Box::new(text.utf8_passthru(true).strip_bom(true).build(unpacked));
        Ok(Self { bytes, window, returns: 0, has_returns: None })
    }

    /// Turns CR, CR LF and the CR CR LF of a file that was converted twice into LF. The bytes are
    /// those after the first of `text`, which is room for an LF that is owed. Gives the new length.
    fn unify_line_ends(&mut self, text: &mut [u8]) -> usize {
        let mut length = 0;
        for at in 1..text.len() {
            let byte = text[at];
            if self.returns == 2 && byte != b'\n' {
                (text[length], length) = (b'\n', length + 1);
            }
            text[length] = if byte == b'\r' { b'\n' } else { byte };
            length += usize::from(self.returns == 0 || !matches!(byte, b'\r' | b'\n'));
            self.returns = if byte == b'\r' { 2.min(self.returns + 1) } else { 0 };
        }
        length
    }
}

impl Read for Decoded<'_> {
    /// The `buffer` must have room for two bytes.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let room = buffer.len() - 1;
            let count =
                self.bytes.read(&mut buffer[..room]).map_err(|it| self.window.explain(it))?;
            let text = &buffer[..count];
            if self.has_returns.is_none() {
                self.has_returns = memchr::memchr2(b'\r', b'\n', text).map(|at| text[at] == b'\r');
            }
            if count == 0 || (self.returns == 0 && memchr::memchr(b'\r', text).is_none()) {
                return Ok(count);
            }
            buffer.copy_within(..count, 1);
            if let length @ 1.. = self.unify_line_ends(&mut buffer[..=count]) {
                return Ok(length);
            }
        }
    }
}

/// The `bytes` as a string, with [`NOT_UTF8`] for each that does not belong in one. Every offset
/// stays as it is.
pub fn as_text(bytes: &mut [u8]) -> &str {
    let mut valid = 0;
    while !bytes[valid..].is_ascii()
        && let Err(error) = str::from_utf8(&bytes[valid..])
    {
        valid += error.valid_up_to();
        // 0xA0 is the no-break space of Windows' code pages.
        bytes[valid] = if bytes[valid] == 0xA0 { b' ' } else { NOT_UTF8 as u8 };
    }
    str::from_utf8(bytes).expect("what was not UTF-8 has been replaced")
}

/// What a file is, if its `first` bytes show that it is not text.
pub fn binary_kind(first: &str) -> Option<&'static str> {
    let begins_with = |magics: &[&str]| magics.iter().any(|magic| first.starts_with(magic));
    if begins_with(&["PK\x03\x04", "7z\x18\x18", "Rar!\x1A"]) || first.contains("\0ustar") {
        Some("an archive or a workbook: unpack it, or save the sheet as CSV")
    } else if begins_with(&["BZh"]) && first.contains("1AY&SY") {
        Some("packed with bzip2: unpack it first")
    } else {
        first.contains('\0').then_some("not text, or UTF-16 without a byte-order mark")
    }
}
