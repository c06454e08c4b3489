use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::Duration;

use pusherboy::corpus::{Run, WriteMode};
use pusherboy::format::{ResultFormat, Shard};

use super::args::{QuietArg, SolveArgs, one_of, seconds};
use super::exit::Exit;
use super::follower::Follower;
use super::input::{InputArgs, refuse_standard_output};
use super::progress::Progress;
use super::signals::cancel_on_interrupt;

/// Solve boards, and print a result for each in input order
///
/// Hard boards are set aside and get growing shares of the time, so they hold up no others.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher solve boards.txt
  pusher solve corpus/ --timeout 10 --format jsonl --output results.jsonl --resume
  pusher solve corpus/ --total-timeout 600 --unordered --format csv > results.csv")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The format of the results [default: that of the output file or its name, or else judge]
    #[arg(long, value_parser = one_of!(ResultFormat))]
    format: Option<ResultFormat>,
    #[command(flatten)]
    solving: SolveArgs,
    /// The time for the whole run; boards that were begun are then unknown, until --resume
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    total_timeout: Option<Duration>,
    /// Print each result as it is found; needs jsonl or csv, and standard output
    #[arg(long)]
    unordered: bool,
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
    let input = args.input.open()?.shard(args.shard.unwrap_or(Shard::WHOLE));
    let progress = Progress::new(args.quiet.quiet);
    let has_limit = args.solving.search.has_limit() || args.total_timeout.is_some();
    let mut follower = Follower::new(&progress, has_limit);

    let run = Run::new(args.solving.options().cancel(cancel_on_interrupt()))
        .fail_fast(args.fail_fast)
        .total_timeout(args.total_timeout)
        .unordered(args.unordered)
        .observe(|event| follower.observe(event));
    let output = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    output.map(refuse_standard_output).transpose()?;
    let result = match output {
        Some(path) => {
            run.write_file(input, args.format, path, args.write_mode()).map_err(with_advice)
        }
        None => run.write(input, args.format.unwrap_or_default(), progress.stdout()),
    };
    follower.summarise(&result, output.is_some());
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
        ErrorKind::InvalidData => "choose another --output, or use --force to overwrite it",
        ErrorKind::StorageFull => "make room, then go on with --resume",
        _ => return error,
    };
    io::Error::other(format!("{error}; {advice}"))
}
