use std::io;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pusherboy::corpus::{Run, Task};
use pusherboy::format::ResultFormat;
use pusherboy::{Options, Status};

use super::args::{EdgeArg, QuietArg, ThreadsArg};
use super::exit::Exit;
use super::follower::Follower;
use super::input::InputArgs;
use super::progress::Progress;
use super::signals::cancel_on_interrupt;

/// Print each board's facts and hardness, without solving it
///
/// log10_nodes estimates the size of a complete search. A reason means that the board is unsolvable.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher inspect boards.txt
  pusher inspect corpus/ --edge forbid --format csv > facts.csv")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    edge: EdgeArg,
    /// The format of the facts
    #[arg(long, default_value = "jsonl")]
    #[arg(value_parser = PossibleValuesParser::new(["jsonl", "csv"]).try_map(|name| name.parse::<ResultFormat>()))]
    format: ResultFormat,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    quiet: QuietArg,
}

pub fn run(args: Args) -> io::Result<Exit> {
    let (input, progress) = (args.input.open()?, Progress::new(args.quiet.quiet));
    let options = Options::new().edge(args.edge.edge).threads(args.threads.threads);
    let mut follower = Follower::new(&progress, true);
    let run =
        Run::new(options.cancel(cancel_on_interrupt())).observe(|event| follower.observe(event));
    let tally = run.task(Task::Inspect).write(input, args.format, progress.stdout())?;
    Ok(Exit::of(&tally, &[Status::Unsolvable, Status::Unknown]))
}
