use std::io::{self, Write};

use super::board_format::BoardFormat;
use super::json;
use super::record::Record;
use super::text::{json_string, printable_json};
use crate::puzzle::{Board, pile_letter};

/// Writes boards in one format. Give it a buffered writer.
#[derive(Debug)]
pub struct BoardWriter<W> {
    out: W,
    format: BoardFormat,
    started: bool,
    text: Vec<u8>,
}

impl<W: Write> BoardWriter<W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W, format: BoardFormat) -> Self {
        Self { out, format, started: false, text: Vec::new() }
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
        let (text, width, height) = (&mut self.text, board.width(), board.height());
        text.clear();
        match self.format {
            BoardFormat::Judge => write!(text, "{width}\n{height}\n")?,
            BoardFormat::Grid if self.started => text.push(b'\n'),
            // A lone row would be read back as part of a grid.
            BoardFormat::Line if height == 1 => write!(text, "x={width}&y=1&board=")?,
            BoardFormat::Grid | BoardFormat::Line => {}
            BoardFormat::Jsonl => {
                text.push(b'{');
                if let Some(id) = id {
                    write!(text, "\"id\":{},", json_string(id))?;
                }
                json::read_object(json.unwrap_or("{}"), |name, value| {
                    if name != "id" && name != "rows" {
                        // JSON allows these only between its tokens.
                        let value = printable_json(&value.get().replace(['\n', '\t'], ""));
                        text.extend(format!("{}:{value},", json_string(name)).as_bytes());
                    }
                })?;
                text.extend(b"\"rows\":[\"");
            }
        }
        let (between, end) = match self.format {
            BoardFormat::Judge | BoardFormat::Grid => ("\n", "\n"),
            BoardFormat::Line => (",", "\n"),
            BoardFormat::Jsonl => ("\",\"", "\"]}\n"),
        };
        for (row, piles) in board.piles().chunks(width).enumerate() {
            text.extend(piles.iter().map(|&pile| pile_letter(pile)));
            text.extend(if row + 1 < height { between } else { end }.as_bytes());
        }
        self.started = true;
        self.out.write_all(text)
    }

    /// Gives back the underlying writer, unflushed.
    pub fn into_inner(self) -> W {
        self.out
    }
}
