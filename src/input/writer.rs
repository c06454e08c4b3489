use std::io::{self, Write};

use super::board_format::BoardFormat;
use super::json;
use super::record::Record;
use super::text::json_string;
use crate::puzzle::{Board, pile_letter};

/// Writes boards in one format. Give it a buffered writer.
#[derive(Debug)]
pub struct BoardWriter<W> {
    out: W,
    format: BoardFormat,
    started: bool,
    text: Vec<u8>,
    letters: Vec<u8>,
}

impl<W: Write> BoardWriter<W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W, format: BoardFormat) -> Self {
        Self { out, format, started: false, text: Vec::new(), letters: Vec::new() }
    }

    /// Writes one board. Only [`BoardFormat::Jsonl`] has a place for the `id`.
    pub fn write(&mut self, board: &Board, id: Option<&str>) -> io::Result<()> {
        self.write_with(board, id, None)
    }

    /// Writes a board that has been read, as `jsonl` with all the fields that it had. A record
    /// without a board is an error.
    pub fn write_record(&mut self, record: &Record) -> io::Result<()> {
        let board = record.board.as_ref().map_err(|error| io::Error::other(error.clone()))?;
        self.write_with(board, record.id.as_deref(), record.json.as_deref())
    }

    fn write_with(
        &mut self,
        board: &Board,
        id: Option<&str>,
        json: Option<&str>,
    ) -> io::Result<()> {
        let text = &mut self.text;
        let width = board.width();
        let height = board.height();
        text.clear();
        match self.format {
            BoardFormat::Judge => {
                for side in [width, height] {
                    text.extend(itoa::Buffer::new().format(side).bytes().chain(*b"\n"));
                }
            }
            BoardFormat::Grid if self.started => text.push(b'\n'),
            // A lone row would be read back as part of a grid.
            BoardFormat::Line if height == 1 => write!(text, "x={width}&y=1&board=")?,
            BoardFormat::Grid | BoardFormat::Line => {}
            BoardFormat::Jsonl => {
                id.map_or(Ok(()), |id| write!(text, ",\"id\":{}", json_string(id)))?;
                json::copy_fields(
                    json.unwrap_or("{}"),
                    |name| name == "id" || name == "rows",
                    text,
                );
                text.extend(b",\"rows\":[\"");
                // Each field has been written after a comma.
                text[0] = b'{';
            }
        }
        let (between, end) = match self.format {
            BoardFormat::Judge | BoardFormat::Grid => ("\n", "\n"),
            BoardFormat::Line => (",", "\n"),
            BoardFormat::Jsonl => ("\",\"", "\"]}\n"),
        };
        self.letters.clear();
        self.letters.extend(board.piles().iter().map(|&pile| pile_letter(pile)));
        for (row, letters) in self.letters.chunks(width).enumerate() {
            text.extend(letters);
            let after = if row + 1 < height { between } else { end };
            after.bytes().for_each(|byte| text.push(byte));
        }
        self.started = true;
        self.out.write_all(text)
    }

    /// Gives back the underlying writer, unflushed.
    pub fn into_inner(self) -> W {
        self.out
    }
}
