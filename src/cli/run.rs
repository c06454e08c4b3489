//! What `solve` and `count` have in common: where their results go, and how a run is followed.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use pusherboy::corpus::{Run, Tally, WriteMode};
use pusherboy::format::{InputError, ResultFormat, Shard};

use super::args::QuietArg;
use super::input::{InputArgs, refuse_standard_output};
use super::progress::Progress;
use super::reporter::Reporter;

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    input: InputArgs,
    /// Write the results to FILE, and what is needed to resume them to FILE.meta
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the results that the output has already, and add the rest
    #[arg(long, requires = "output")]
    resume: bool,
    /// Resume, and also search again for the boards that reached a limit
    #[arg(long, requires = "output")]
    retry_unknown: bool,
    /// Overwrite the output if it exists
    #[arg(long, requires = "output", conflicts_with_all = ["resume", "retry_unknown"])]
    force: bool,
    /// Take only the boards with index % N == I - 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Stop at the first board that cannot be read
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    quiet: QuietArg,
}

impl RunArgs {
    /// Makes a `run`, in which each board `has_limit` or else may take for ever.
    pub fn write(
        &self,
        run: Run,
        format: Option<ResultFormat>,
        has_limit: bool,
    ) -> io::Result<Tally> {
        let input = self.input.open()?.shard(self.shard.unwrap_or(Shard::WHOLE));
        let output = self.output.as_deref().filter(|path| path.as_os_str() != "-");
        output.map(refuse_standard_output).transpose()?;
        let progress = Progress::new(self.quiet.quiet);
        let mut reporter = Reporter::new(&progress, has_limit);
        let run = run.fail_fast(self.fail_fast).observe(|event| reporter.observe(event));
        let result = match output {
            Some(path) => {
                run.write_file(input, format, path, self.write_mode()).map_err(with_advice)
            }
            None => run.write(input, format.unwrap_or_default(), progress.stdout()),
        };
        reporter.summarise(&result, output.is_some());
        result
    }

    fn write_mode(&self) -> WriteMode {
        match self {
            Self { retry_unknown: true, .. } => WriteMode::RetryUnknown,
            Self { resume: true, .. } => WriteMode::Resume,
            Self { force: true, .. } => WriteMode::Overwrite,
            _ => WriteMode::New,
        }
    }
}

fn with_advice(error: io::Error) -> io::Error {
    let advice = match error.kind() {
        ErrorKind::AlreadyExists => "use --resume to go on with it, or --force to overwrite it",
        // An error about one line has advice of its own.
        ErrorKind::InvalidData if !error.get_ref().is_some_and(|it| it.is::<InputError>()) => {
            "give the input and flags that it was made with, or choose another --output"
        }
        ErrorKind::StorageFull => "make room, then go on with --resume",
        _ => return error,
    };
    io::Error::other(format!("{error}; {advice}"))
}
