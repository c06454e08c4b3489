//! From bytes as they were saved to text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use niffler::send::compression::Format;

pub type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// The bytes by which `niffler` knows a compression.
const MAGIC: usize = 5;

pub fn decode(raw: Bytes) -> io::Result<Bytes> {
    let (head, mut bytes) = peek(raw, MAGIC)?;
    match niffler::send::sniff(Box::new(&head[..])).map(|(_, format)| format) {
        Ok(Format::Gzip) => bytes = Box::new(Gzip(Some(GzDecoder::new(BufReader::new(bytes))))),
        Ok(Format::Bzip) => {
            return Err(io::Error::other("it is packed with bzip2: unpack it first"));
        }
        Ok(_) => bytes = niffler::send::get_reader(bytes).map_err(io::Error::other)?.0,
        Err(_) => {}
    }
    // Release 0.1 read UTF-16 without a byte-order mark.
    let (head, bytes) = peek(bytes, 2)?;
    let encoding = match head[..] {
        [1..=0xFF, 0] => Some(UTF_16LE),
        [0, 1..=0xFF] => Some(UTF_16BE),
        _ => None,
    };
    Ok(Box::new(
        DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).build(bytes),
    ))
}

/// The first bytes, and a reader that still has them.
fn peek(mut bytes: Bytes, count: usize) -> io::Result<(Vec<u8>, Bytes)> {
    let mut head = Vec::new();
    bytes.by_ref().take(count as u64).read_to_end(&mut head)?;
    // A terminal must not be asked again after it has signalled the end.
    let rest = if head.len() < count { Box::new(io::empty()) } else { bytes };
    Ok((head.clone(), Box::new(Cursor::new(head).chain(rest))))
}

/// Gzip members one after another. Unlike `MultiGzDecoder`, it allows the zeros of padding.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            if let count @ 1.. = member.read(out)? {
                return Ok(count);
            }
            let rest = member.get_mut();
            while rest.fill_buf()?.first() == Some(&0) {
                rest.consume(1);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            self.0 =
                self.0.take().filter(|_| has_more).map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}
