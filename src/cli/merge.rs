use std::io::{self, BufWriter};
use std::path::PathBuf;

use pusherboy::corpus::{MergeProblem, merge};

use super::args::QuietArg;
use super::exit::{Exit, say};
use super::input::refuse_standard_output;
use super::progress::boards;
use super::signals::exit_on_interrupt;

/// A missing shard makes a problem of every one of its boards.
const MOST_SHOWN: u64 = 20;

/// Join the results of shards, in input order
///
/// Each board gets the best result that its shard has, in the file or in its log. Exits 2 if a board
/// is missing, doubled or has two verdicts, a shard is unfinished or a line cannot be read.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  pusher merge shard-*.jsonl > results.jsonl")]
pub struct Args {
    /// The result files of `solve --shard I/N --output FILE`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    quiet: QuietArg,
}

pub fn run(mut args: Args) -> io::Result<Exit> {
    exit_on_interrupt();
    args.files.iter().try_for_each(|file| refuse_standard_output(file))?;
    // A pattern such as `shard-*` also matches the files that a run keeps beside its results.
    let all = args.files.clone();
    args.files.retain(|file| {
        file.extension()
            .is_none_or(|suffix| !["meta", "pending", "retry"].iter().any(|own| suffix == *own))
            || !all.contains(&file.with_extension(""))
    });

    let (mut problems, mut missing, mut doubled) = (0, 0u64, 0u64);
    let tally =
        merge(&args.files, BufWriter::with_capacity(1 << 16, io::stdout().lock()), |problem| {
            match problem {
                MergeProblem::Missing { first, last } => {
                    missing = missing.saturating_add(last - first + 1)
                }
                MergeProblem::Doubled(_) => doubled += 1,
                MergeProblem::Doubt(warning) => return say(warning),
                _ => {}
            }
            problems += 1;
            if problems <= MOST_SHOWN {
                say(problem);
            }
        })?;
    if problems > MOST_SHOWN {
        say(format_args!("and {} more problems", problems - MOST_SHOWN));
    }
    if !args.quiet.quiet {
        let faults = if problems > 0 {
            format!("; {missing} missing, {doubled} doubled")
        } else {
            String::new()
        };
        say(format_args!("{} merged: {tally}{faults}", boards(tally.total())));
    }
    Ok(if problems > 0 { Exit::Error } else { Exit::Success })
}
