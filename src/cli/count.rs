use std::io;

use pusherboy::corpus::{Run, Task};
use pusherboy::format::ResultFormat;
use pusherboy::{CountOptions, Status};

use super::args::{QuietArg, SearchArgs, ThreadsArg};
use super::exit::Exit;
use super::follower::Follower;
use super::input::InputArgs;
use super::progress::Progress;
use super::signals::cancel_on_interrupt;

/// Count each board's answers and routes, as JSON Lines
///
/// Answers that differ only in where they start along the first run-up are one route.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher count boards.txt
  pusher count puzzle.txt --limit 2 --list")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Stop at N routes; 2 asks whether the route is unique
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Also print the routes
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    search: SearchArgs,
    /// Stop at the first board that cannot be read
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    quiet: QuietArg,
}

pub fn run(args: Args) -> io::Result<Exit> {
    let input = args.input.open()?;
    let options = args.search.options().threads(args.threads.threads).cancel(cancel_on_interrupt());
    let wanted = CountOptions::new().limit(args.limit.map(u128::from)).list(args.list);
    let progress = Progress::new(args.quiet.quiet);
    let mut follower = Follower::new(&progress, args.search.has_limit());
    let run = Run::new(options).fail_fast(args.fail_fast).observe(|event| follower.observe(event));
    let result = run.task(Task::Count(wanted)).write(input, ResultFormat::Jsonl, progress.stdout());
    follower.summarise(&result, false);
    Ok(Exit::of(&result?, &[Status::Unsolvable]))
}
