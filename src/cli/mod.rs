//! Arguments, the terminal, signals and exit codes. Each command has a file.

mod args;
mod bench;
mod convert;
mod count;
mod exit;
mod generate;
mod input;
mod inspect;
mod manual;
mod merge;
mod progress;
mod reporter;
mod run;
mod show;
mod signals;
mod solve;
mod stress;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Solve PusherBoy puzzles (HDU 2821): slide into piles of blocks until the grid is empty
#[derive(Parser)]
#[command(name = "pusher", version, propagate_version = true, max_term_width = 100)]
// The last of a repeated flag counts, so a script can give defaults before its user's flags.
#[command(args_override_self = true)]
#[command(after_help = "\
Examples:
  pusher solve boards.txt
  pusher generate --size 25x25 --blocks 100 | pusher show

Exit codes:
  0 solved, 1 unsolvable or wrong, 2 bad input or usage, 3 a limit was reached, 130 after Ctrl-C")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Verify(verify::Args),
    Count(count::Args),
    Inspect(inspect::Args),
    Show(show::Args),
    Generate(generate::Args),
    Stress(stress::Args),
    Bench(bench::Args),
    Convert(convert::Args),
    Merge(merge::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Solve(args) => solve::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Count(args) => count::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Show(args) => show::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(args) => manual::man(&args),
    };
    signals::die_if_signalled();
    exit::finish(result)
}
