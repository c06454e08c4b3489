//! From bytes as they were saved to UTF-8: gzip and UTF-16 are recognised by their first bytes.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;

pub type Bytes<'a> = Box<dyn Read + Send + 'a>;

pub fn decode(raw: Bytes) -> io::Result<Bytes> {
    let (mut head, mut bytes) = peek(raw)?;
    if head == [0x1F, 0x8B] {
        (head, bytes) = peek(Box::new(MultiGzDecoder::new(bytes)))?;
    }
    let unit = match head[..] {
        [0xFF, 0xFE] | [1..=0xFF, 0] => u16::from_le_bytes,
        [0xFE, 0xFF] | [0, 1..=0xFF] => u16::from_be_bytes,
        _ => return Ok(bytes),
    };
    Ok(Box::new(Utf16 { bytes, unit, undecoded: Vec::new(), decoded: Cursor::default() }))
}

/// The first two bytes, and a reader that still has them.
fn peek(mut bytes: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let mut head = Vec::new();
    bytes.by_ref().take(2).read_to_end(&mut head)?;
    // A terminal must not be asked again after it has signalled the end.
    let rest = if head.len() < 2 { Box::new(io::empty()) } else { bytes };
    Ok((head.clone(), Box::new(Cursor::new(head).chain(rest))))
}

struct Utf16<'a> {
    bytes: Bytes<'a>,
    unit: fn([u8; 2]) -> u16,
    undecoded: Vec<u8>,
    decoded: Cursor<String>,
}

impl Read for Utf16<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let ready = self.decoded.read(out)?;
            if ready > 0 || out.is_empty() {
                return Ok(ready);
            }
            let count = self.bytes.read(out)?;
            if count == 0 && self.undecoded.is_empty() {
                return Ok(0);
            } else if count == 0 {
                return Err(io::Error::other("the UTF-16 text ends in the middle of a character"));
            }
            self.undecoded.extend(&out[..count]);
            let mut units: Vec<u16> =
                self.undecoded.as_chunks().0.iter().copied().map(self.unit).collect();
            // The first half of a surrogate pair waits for the second.
            units.pop_if(|last| (0xD800..0xDC00).contains(last));
            self.undecoded.drain(..2 * units.len());
            self.decoded = Cursor::new(String::from_utf16_lossy(&units));
        }
    }
}
