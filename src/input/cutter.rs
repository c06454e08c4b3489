//! Cuts files into chunks of whole boards, and parses no more than it takes to find the last one.
//!
//! It never waits for input while it holds a board, so one that is typed is answered at once.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;

use parking_lot::Mutex;

use super::batch::Batch;
use super::board_format::BoardFormat;
use super::decode::{Decoded, as_text};
use super::detect::Hints;
use super::error::InputError;
use super::numbering::Notes;
use super::parser::Parser;
use super::unpack::{Bytes, WindowLimit};
use crate::puzzle::Board;

/// A file's first read is small, and each is twice the last, up to enough boards to fill the lanes.
const READS: [usize; 2] = [1 << 12, 1 << 18];
/// Far more than the largest board needs, even on one line with every comma escaped.
const MAX_BOARD: usize = 1 << 20;
/// How much of an overlong line is skipped in search of its end.
const MAX_SKIP: usize = 256 << 20;

/// The buffers of finished chunks. Fresh memory would cost a page fault for every 30 small boards.
type Spares = Arc<Mutex<Vec<Vec<u8>>>>;

/// Some whole boards of one file, as text.
pub struct Chunk {
    file: Arc<str>,
    parser: Parser,
    buffer: Vec<u8>,
    /// The bytes of its boards, and of those with what the parser may need to see after them.
    length: usize,
    visible: usize,
    /// What comes after its boards.
    error: Option<InputError>,
    ends_file: bool,
    spares: Spares,
    share_read: Option<f64>,
}

impl Chunk {
    /// Makes `batch` its boards, which have no indices yet.
    pub fn parse(mut self, batch: &mut Batch) -> Notes {
        let mut notes =
            Notes { ends_file: self.ends_file, share_read: self.share_read, ..Notes::default() };
        batch.reset(Some(self.file));
        let text = as_text(&mut self.buffer[..self.visible]);
        self.parser.parse(text, self.length, batch, &mut notes);
        let error = self.error.or_else(|| self.parser.unfinished().filter(|_| self.ends_file));
        if let Some(error) = error {
            batch.add(error.line, Err(error));
        }
        self.spares.lock().push(self.buffer);
        notes
    }
}

/// The chunks of some files, each of which has a name and may fail to open.
pub struct Chunks<'a> {
    files: Box<dyn Iterator<Item = (String, io::Result<Bytes<'a>>)> + Send + 'a>,
    format: Option<BoardFormat>,
    window: WindowLimit,
    cutter: Option<Cutter<'a>>,
    spares: Spares,
    pub(super) share_read: Box<dyn Fn() -> Option<f64> + Send>,
}

impl<'a> Chunks<'a> {
    pub fn new(
        files: impl Iterator<Item = (String, io::Result<Bytes<'a>>)> + Send + 'a,
        format: Option<BoardFormat>,
        window: WindowLimit,
    ) -> Self {
        let (files, share_read) = (Box::new(files), Box::new(|| None));
        Self { files, format, window, cutter: None, spares: Spares::default(), share_read }
    }

    fn open_next(&mut self) -> Option<Cutter<'a>> {
        let (name, bytes) = self.files.next()?;
        let is_sheet =
            name.to_ascii_lowercase().split('.').skip(1).any(|it| matches!(it, "csv" | "tsv"));
        Some(Cutter {
            file: name.into(),
            text: bytes.and_then(|bytes| Decoded::new(bytes, self.window)),
            parser: Parser::new(Hints { chosen: self.format, is_sheet, has_returns: false }),
            buffer: self.spares.lock().pop().unwrap_or_default(),
            filled: 0,
            read_size: READS[0],
            is_in_overlong_line: false,
            scratch: Batch::default(),
            spares: Arc::clone(&self.spares),
        })
    }
}

impl Iterator for Chunks<'_> {
    type Item = Chunk;

    fn next(&mut self) -> Option<Chunk> {
        let mut cutter = self.cutter.take().or_else(|| self.open_next())?;
        let chunk = cutter.cut().unwrap_or_else(|error| cutter.fail(error));
        self.cutter = (!chunk.ends_file).then_some(cutter);
        Some(Chunk { share_read: (self.share_read)(), ..chunk })
    }
}

struct Cutter<'a> {
    file: Arc<str>,
    text: io::Result<Decoded<'a>>,
    /// As it is at the start of the buffer.
    parser: Parser,
    buffer: Vec<u8>,
    filled: usize,
    read_size: usize,
    is_in_overlong_line: bool,
    /// Takes the boards that are parsed only to find their end.
    scratch: Batch,
    spares: Spares,
}

impl Cutter<'_> {
    fn cut(&mut self) -> io::Result<Chunk> {
        let mut has_news = std::mem::take(&mut self.is_in_overlong_line) && self.skip_line()?;
        loop {
            if has_news && let (length @ 1.., parser) = self.last_boundary() {
                let ends_file = parser.is_over;
                return Ok(Chunk { ends_file, ..self.take(length, parser) });
            } else if self.filled == MAX_BOARD {
                let error =
                    InputError::new(self.parser.lines + 1, "no board ends within 1 MiB from here");
                let parser = self.parser.after_refusing(self.lines_before(self.filled) + 1);
                (self.filled, self.is_in_overlong_line) = (0, true);
                return Ok(Chunk { error: Some(error), ..self.take(0, parser) });
            }
            let known = self.filled;
            if !self.fill()? {
                return Ok(Chunk { ends_file: true, ..self.take(known, Parser::default()) });
            }
            // Parsing a board again for each byte of a slow pipe would take quadratic time.
            has_news = self.filled >= READS[1].min(2 * known + READS[0] / 2)
                || self.buffer[known..self.filled].contains(&b'\n');
        }
    }

    /// The bytes up to the end of the last whole board, and the parser as it is there.
    fn last_boundary(&mut self) -> (usize, Parser) {
        let end = self.whole_characters();
        self.scratch.reset(Some(Arc::clone(&self.file)));
        let (text, mut start) = (&self.buffer[..end], 0);
        // An untidy text may have no such place, and then all of it is parsed here.
        let mut breaks = memchr::memrchr_iter(b'\n', text).take(2 * Board::MAX_SIDE + 8).peekable();
        while let Some((at, &above)) = breaks.next().zip(breaks.peek()) {
            if self.parser.can_begin_at(&text[above + 1..at], &text[at + 1..], &mut self.scratch) {
                start = at + 1;
                break;
            }
        }
        let skipped = (start > 0).then(|| self.parser.after(self.lines_before(start)));
        let mut parser = skipped.unwrap_or_else(|| self.parser.clone());
        let tail = as_text(&mut self.buffer[start..end]);
        (start + parser.pass_settled(tail, &mut self.scratch), parser)
    }

    /// Makes a chunk of the first `length` bytes, after which the parser is `next`.
    fn take(&mut self, length: usize, next: Parser) -> Chunk {
        let visible = self.whole_characters().max(length);
        let rest = &self.buffer[length..self.filled];
        let mut spare = self.spares.lock().pop().unwrap_or_default();
        spare.resize(spare.len().max(rest.len()), 0);
        spare[..rest.len()].copy_from_slice(rest);
        self.filled = rest.len();
        Chunk {
            file: Arc::clone(&self.file),
            parser: std::mem::replace(&mut self.parser, next),
            buffer: std::mem::replace(&mut self.buffer, spare),
            length,
            visible,
            error: None,
            ends_file: false,
            spares: Arc::clone(&self.spares),
            share_read: None,
        }
    }

    fn fail(&mut self, error: io::Error) -> Chunk {
        let line = self.parser.lines + self.lines_before(self.filled) + 1;
        let error = Some(InputError::new(line, format_args!("cannot read: {error}")));
        Chunk { error, ends_file: true, ..self.take(0, Parser::default()) }
    }

    /// Reads some more. Gives `false` at the end of the file.
    fn fill(&mut self) -> io::Result<bool> {
        let text = self.text.as_mut().map_err(|error| io::Error::other(error.to_string()))?;
        // The decoder leaves the last byte of its room unused.
        let end = MAX_BOARD.min(self.filled + self.read_size) + 1;
        self.buffer.resize(self.buffer.len().max(end), 0);
        let count = loop {
            match text.read(&mut self.buffer[self.filled..end]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                count => break count?,
            }
        };
        self.filled += count;
        self.read_size = READS[1].min(2 * self.read_size);
        self.parser.hints.has_returns = text.has_returns == Some(true);
        Ok(count > 0)
    }

    /// Drops the rest of an overlong line. Gives whether anything has been read after it.
    fn skip_line(&mut self) -> io::Result<bool> {
        let mut skipped = 0;
        while self.fill()? {
            if let Some(at) = memchr::memchr(b'\n', &self.buffer[..self.filled]) {
                self.buffer.copy_within(at + 1..self.filled, 0);
                self.filled -= at + 1;
                return Ok(true);
            }
            skipped += std::mem::take(&mut self.filled);
            if skipped > MAX_SKIP {
                return Err(io::Error::other("a line has no end in 256 MiB"));
            }
        }
        Ok(false)
    }

    /// The bytes that have been read, without a last character that may be cut in two.
    fn whole_characters(&self) -> usize {
        self.buffer[..self.filled].iter().rposition(u8::is_ascii).map_or(0, |at| at + 1)
    }

    fn lines_before(&self, end: usize) -> u64 {
        memchr::memchr_iter(b'\n', &self.buffer[..end]).count() as u64
    }
}
