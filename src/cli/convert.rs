use std::io::{self, BufWriter, Write};

use pusherboy::format::{BoardFormat, BoardWriter};

use super::args::one_of;
use super::exit::{Exit, say};
use super::input::InputArgs;
use super::signals::exit_on_interrupt;

/// Write boards in another format
///
/// Only jsonl keeps ids. A board that cannot be read is reported and left out; the exit code is
/// then 2.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher convert saved-level.html
  pusher convert corpus/ --format jsonl | gzip > corpus.jsonl.gz")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The format to write
    #[arg(long, default_value_t, value_parser = one_of!(BoardFormat))]
    format: BoardFormat,
    /// Stop at the first board that cannot be read
    #[arg(long)]
    fail_fast: bool,
}

pub fn run(args: Args) -> io::Result<Exit> {
    exit_on_interrupt();
    let mut writer =
        BoardWriter::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()), args.format);
    let mut exit = Exit::Success;
    for record in args.input.open()?.records() {
        match &record.board {
            Ok(board) => writer.write(board, record.id.as_deref())?,
            Err(error) => {
                say(error);
                exit = Exit::Error;
                if args.fail_fast {
                    break;
                }
            }
        }
    }
    writer.into_inner().flush()?;
    Ok(exit)
}
