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
mod batch;
mod board_format;
mod chunk;
mod clean;
pub(crate) mod csv;
mod decode;
mod detect;
mod error;
mod fields;
mod folder;
mod gauge;
mod grid;
mod input;
mod jsonl;
mod judge;
mod line;
mod lines;
mod raw_lines;
mod reader;
mod record;
mod rectangle;
mod results;
mod shard;
mod sheet;
mod stream;
mod text;
mod writer;

pub use answers::{Answer, AnswerReader};
pub(crate) use batch::{Batch, RecordRef};
pub use board_format::BoardFormat;
pub(crate) use chunk::Chunk;
pub use error::{InputError, Warning};
pub use gauge::Gauge;
pub use input::Input;
pub use reader::{Reader, parse};
pub use record::Record;
pub(crate) use results::{INSPECTION_HEADER, push_decided, push_inspection, push_result};
pub use results::{ResultFormat, write_answer, write_count};
pub use shard::{Shard, ShardError};
pub(crate) use stream::Chunks;
pub use stream::Records;
pub(crate) use text::excerpt;
pub use text::printable;
pub use writer::BoardWriter;
