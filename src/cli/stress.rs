use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use pusherboy::EdgeRule;
use pusherboy::format::{BoardFormat, BoardWriter, printable};
use pusherboy::stress::{Failure, Stress};

use super::args::{QuietArg, SolverArg, ThreadsArg, one_of, seconds};
use super::exit::{Exit, about, say};
use super::input::InputFormatArg;
use super::progress::{Progress, boards};
use super::signals::cancel_on_interrupt;

/// Cross-check this solver, or another, on boards of every kind
///
/// The first failure is shrunk, saved, and printed with the command that repeats it; the exit code
/// is then 1.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher stress --count 100000
  pusher stress --solver ./my-solver --edge forbid --timeout 2")]
pub struct Args {
    /// Check these boards, in place of generated ones
    #[arg(value_name = "PATH", conflicts_with_all = ["count", "seed"])]
    paths: Vec<PathBuf>,
    /// How many boards to generate
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    count: u64,
    /// Chooses the boards
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The edge rule [default: all three, or clear with --solver]
    #[arg(long, value_name = "RULE", value_parser = one_of!(EdgeRule))]
    edge: Option<EdgeRule>,
    #[command(flatten)]
    solver: SolverArg,
    /// The solver prints a result for every board, so one process can take many
    #[arg(long, requires = "solver")]
    answers_all: bool,
    /// How long one search or process may take before it counts as hung
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// The folder in which a failing board is saved
    #[arg(long, value_name = "DIR", default_value = ".")]
    save: PathBuf,
    #[command(flatten)]
    format: InputFormatArg,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    quiet: QuietArg,
}

pub fn run(args: Args) -> io::Result<Exit> {
    let stress = Stress::new()
        .seed(args.seed)
        .edge(args.edge)
        .threads(args.threads.threads)
        .timeout(args.timeout)
        .solver(args.solver.external().map(|solver| solver.answers_all(args.answers_all)))
        .cancel(cancel_on_interrupt());
    let progress = Progress::new(args.quiet.quiet);
    let (count, failure) = if args.paths.is_empty() {
        (args.count, stress.run(args.count, |done| progress.boards(done, args.count))?)
    } else {
        let given = args.format.open(&args.paths)?.records().map(|record| record.board);
        let given = given.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
        (given.len() as u64, stress.run_on(&given)?)
    };
    progress.clear();
    if let Some(failure) = failure {
        report(&failure, &args)?;
        return Ok(Exit::No);
    }
    if !args.quiet.quiet {
        say(format_args!("{} passed in {:.1} s", boards(count), progress.elapsed().as_secs_f64()));
    }
    Ok(Exit::Success)
}

fn report(failure: &Failure, args: &Args) -> io::Result<()> {
    let mut text = BoardWriter::new(Vec::new(), BoardFormat::Judge);
    failure.boards.iter().try_for_each(|board| text.write(board, None))?;
    let text = text.into_inner();

    let mut out = io::stdout().lock();
    writeln!(
        out,
        "Board {} failed under the edge rule {}. Shrunk, it is:",
        failure.number, failure.edge
    )?;
    out.write_all(&text)?;
    writeln!(out, "{}", printable(&failure.fault.to_string()))?;

    let path = save(&text, &args.save).map_err(|error| about(&args.save, error))?;
    let path = quote(&path.display().to_string());
    write!(out, "Saved as {path}. To repeat it:\n  pusher stress {path} --edge {}", failure.edge)?;
    if let Some(solver) = &args.solver.solver {
        write!(
            out,
            " --solver {}{}",
            quote(solver),
            if args.answers_all { " --answers-all" } else { "" }
        )?;
    }
    writeln!(out, " --timeout {}", args.timeout.as_secs_f64())
}

/// Saves under the first free name, unless an earlier failure has the same boards.
fn save(text: &[u8], folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("stress-failure-{number}.txt"));
        match File::create_new(&path) {
            Ok(mut file) => return file.write_all(text).map(|()| path),
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            Err(_) if fs::read(&path).is_ok_and(|saved| saved == text) => return Ok(path),
            Err(_) => {}
        }
    }
}

/// One word of a POSIX shell.
fn quote(word: &str) -> String {
    let plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    if plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
