//! Text to boards and back, and the formats of results. `docs/formats.md` is the reference.
//!
//! ```
//! use pusherboy::format::{BoardFormat, BoardWriter, parse};
//!
//! let boards = parse("3 2\n..a\n...\n")?;
//! let mut writer = BoardWriter::new(Vec::new(), BoardFormat::Line);
//! writer.write(&boards[0], None)?;
//! assert_eq!(writer.into_inner(), b"..a,...\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod decode;
mod detect;
mod error;
mod grid;
mod input;
mod jsonl;
mod judge;
mod line;
mod lines;
mod reader;
mod results;
mod shard;
mod text;
mod writer;

pub use answers::{Answer, AnswerReader};
pub use error::InputError;
pub use input::{Gauge, Input, Records};
pub use reader::{Reader, Record, parse};
pub(crate) use results::push_result;
pub use results::{ResultFormat, write_answer, write_count};
pub use shard::{Shard, ShardError};
pub(crate) use text::excerpt;
pub use text::printable;
pub use writer::BoardWriter;

use crate::named::named;

/// A way to write boards down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoardFormat {
    /// Columns, rows, then the rows themselves, with any white space between.
    #[default]
    Judge,
    /// Rows only, with a blank line between boards.
    Grid,
    /// One board a line, with commas between rows; also the game's `x=&y=&board=` and its pages.
    Line,
    /// One JSON object a line, with `rows` and an optional `id`.
    Jsonl,
}

named!(BoardFormat { Judge => "judge", Grid => "grid", Line => "line", Jsonl => "jsonl" });
