//! Where a command reads its boards.

use std::io;
use std::path::{Path, PathBuf};

use pusherboy::format::{BoardFormat, Input};
use same_file::Handle;

use super::args::one_of;
use super::exit::say;

#[derive(clap::Args)]
pub struct InputArgs {
    /// Files or folders of boards, plain or compressed; standard input if there is none, or for -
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
        let mut input = Input::new(paths)?.format(self.input_format);
        input.exclude_standard_streams()?;
        Ok(input.on_warning(|warning| say(warning)))
    }
}

/// Fails if standard output is redirected to `path`, a file that the command has another use for.
pub fn refuse_standard_output(path: &Path) -> io::Result<()> {
    // Only a regular file is opened: opening a FIFO would block.
    if path.is_file()
        && Handle::from_path(path).is_ok_and(|file| Handle::stdout().ok() == Some(file))
    {
        return Err(io::Error::other(format!("{}: it is standard output too", path.display())));
    }
    Ok(())
}
