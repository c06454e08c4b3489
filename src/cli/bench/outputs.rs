//! The files that are written beside the report.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fs_err::File;
use pusherboy::bench::{BoardCsv, BoardResult, Report, Standing};
use pusherboy::format::Input;

use super::plot::Plot;
use crate::cli::input::guard_outputs;

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write a row of CSV for each corpus, solver, run and board
    #[arg(long, value_name = "FILE")]
    per_board: Option<PathBuf>,
    /// Draw the boards decided against time, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub struct Outputs {
    rows: Option<BoardCsv<File>>,
    plot_file: Option<File>,
    plot: Plot,
}

impl OutputArgs {
    /// Whether each board must have a time of its own.
    pub fn need_times(&self) -> bool {
        self.per_board.is_some() || self.plot.is_some()
    }

    /// Creates the files at once, so that a bad path does not cost a whole benchmark.
    pub fn create(&self, input: &mut Input, earlier: Option<&Path>) -> io::Result<Outputs> {
        guard_outputs(input, &[&self.per_board, &self.plot], earlier)?;
        let rows = self.per_board.as_ref().map(|path| BoardCsv::new(File::create(path)?));
        Ok(Outputs {
            rows: rows.transpose()?,
            plot_file: self.plot.as_ref().map(File::create).transpose()?,
            plot: Plot::default(),
        })
    }
}

impl Outputs {
    pub fn add_board(&mut self, result: &BoardResult) -> io::Result<()> {
        self.rows.as_mut().map_or(Ok(()), |rows| rows.write(result))
    }

    pub fn add_corpus(&mut self, boards: u64) {
        self.plot.boards += boards;
    }

    pub fn add_standing(&mut self, line: usize, standing: &Standing) {
        self.plot.add(line, standing);
    }

    pub fn finish(self, report: &Report) -> io::Result<()> {
        self.rows.map_or(Ok(()), |mut rows| rows.flush())?;
        let timeout = report.limits.and_then(|limits| limits.timeout_seconds);
        self.plot_file.map_or(Ok(()), |mut file| file.write_all(self.plot.svg(timeout)?.as_bytes()))
    }
}
