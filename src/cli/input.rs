//! Where a command reads its boards.

use std::io;
use std::path::PathBuf;

use pusherboy::format::{BoardFormat, Input};

use super::args::one_of;

#[derive(clap::Args)]
pub struct InputArgs {
    /// Files or folders of boards, plain or gzipped; standard input if there is none, or for -
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub format: InputFormatArg,
}

impl InputArgs {
    pub fn open(&self) -> io::Result<Input> {
        self.format.open(&self.paths)
    }
}

#[derive(clap::Args)]
pub struct InputFormatArg {
    /// The format of the boards [default: detected for each file]
    #[arg(long, value_name = "FORMAT", value_parser = one_of!(BoardFormat))]
    input_format: Option<BoardFormat>,
}

impl InputFormatArg {
    pub fn open(&self, paths: &[PathBuf]) -> io::Result<Input> {
        Ok(Input::new(paths)?.format(self.input_format))
    }
}
