use std::io::{self, ErrorKind};
use std::path::PathBuf;

use pusherboy::corpus::{Run, WriteMode};
use pusherboy::format::{ResultFormat, Shard};

use super::args::{QuietArg, SolveArgs, one_of};
use super::exit::Exit;
use super::input::InputArgs;
use super::progress::{Follower, Progress};
use super::signals::cancel_on_interrupt;

/// Solve boards, and print a result for each in input order
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher solve boards.txt
  pusher solve corpus/ --timeout 10 --format jsonl --output results.jsonl --resume")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The format of the results
    #[arg(long, default_value_t, value_parser = one_of!(ResultFormat))]
    format: ResultFormat,
    #[command(flatten)]
    solving: SolveArgs,
    /// Write the results to FILE, and what is needed to resume them to FILE.meta
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the results that the output has already, and add the rest
    #[arg(long, requires = "output")]
    resume: bool,
    /// Resume, and also search again for the boards that the output has as unknown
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

pub fn run(args: Args) -> io::Result<Exit> {
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let input = args.input.open()?.shard(shard);
    let progress = Progress::new(args.quiet.quiet);
    let mut follower = Follower::new(&progress, Some((input.gauge(), shard)));

    let run =
        Run::new(args.solving.options().cancel(cancel_on_interrupt())).fail_fast(args.fail_fast);
    let run = run.observe(|event| follower.observe(event));
    let result = match args.output.as_ref().filter(|path| path.as_os_str() != "-") {
        Some(path) => {
            run.write_file(input, args.format, path, args.write_mode()).map_err(with_advice)
        }
        None => run.write(input.records(), args.format, progress.stdout()),
    };
    follower.summarise(&result, args.quiet.quiet);
    Ok(Exit::of(&result?, &[]))
}

impl Args {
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
        ErrorKind::StorageFull => "make room, then go on with --resume",
        _ => return error,
    };
    io::Error::other(format!("{error}; {advice}"))
}
