use std::io::{self, ErrorKind, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fs_err::{self as fs, File};
use pusherboy::format::{BoardFormat, BoardWriter, printable};
use pusherboy::generate::Kind;
use pusherboy::stress::{Failure, Stress, Summary};
use pusherboy::{EdgeRule, ExternalSolver};

use super::args::{QuietArg, Sizes, ThreadsArg, one_of, range, seconds, shell_line, sizes};
use super::exit::{Exit, say};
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
  pusher stress --solver ./my-solver --edge forbid --timeout 2
  pusher stress --solver ./my-solver --size 20x20..25x25 --no-border --keep-going")]
pub struct Args {
    /// Check these boards, in place of generated ones
    #[arg(value_name = "PATH", conflicts_with_all = ["count", "seed", "size", "blocks", "kind"])]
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
    /// Only boards of this size, or range of sizes, such as 25x25 or 8x8..20x20
    #[arg(long, value_name = "WxH", value_parser = sizes)]
    size: Option<Sizes>,
    /// Only boards with so many blocks, such as 30 or 10..40
    #[arg(long, value_name = "N", value_parser = range)]
    blocks: Option<RangeInclusive<usize>>,
    /// Only boards of this kind
    #[arg(long, value_parser = one_of!(Kind))]
    kind: Option<Kind>,
    /// Keep piles off the border
    #[arg(long)]
    no_border: bool,
    /// A shell command for another solver, which reads and writes the judge format
    #[arg(long, value_name = "CMD")]
    solver: Option<String>,
    /// The solver prints a result for every board, so it need not be started for each
    #[arg(long, requires = "solver")]
    answers_all: bool,
    /// Go on after a failure, count failures by kind, and shrink one of each
    #[arg(long)]
    keep_going: bool,
    /// How long one search or process may take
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
    let stress = args.stress().cancel(cancel_on_interrupt());
    let progress = Progress::new(args.quiet.quiet);
    let summary = if args.paths.is_empty() {
        stress.survey(args.count, |done| progress.boards(done, args.count))?
    } else {
        let given = args.format.open(&args.paths)?.records().map(|record| record.board);
        let given = given.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
        stress.survey_on(&given, |done| progress.boards(done, given.len() as u64))?
    };
    progress.clear();
    for (at, failure) in summary.failures.iter().enumerate() {
        if at > 0 {
            writeln!(io::stdout())?;
        }
        report(failure, &args)?;
    }
    if summary.reads_one_board {
        say("warning: the solver answers only the first board of its input, so it got one at a \
             time; a judge gives several");
    }
    if !args.quiet.quiet && (args.keep_going || summary.failures.is_empty()) {
        say(summary_line(&summary, progress.elapsed()));
    }
    Ok(if summary.failures.is_empty() { Exit::Success } else { Exit::No })
}

impl Args {
    fn stress(&self) -> Stress {
        let solver = self.solver.as_ref().map(ExternalSolver::new);
        let stress = Stress::new()
            .seed(self.seed)
            .edge(self.edge)
            .blocks(self.blocks.clone())
            .kind(self.kind)
            .border(!self.no_border)
            .keep_going(self.keep_going)
            .threads(self.threads.threads)
            .timeout(self.timeout)
            .solver(solver.map(|solver| solver.answers_all(self.answers_all)));
        match self.size.clone() {
            Some(Sizes { width, height }) => stress.size(width, height),
            None => stress,
        }
    }
}

fn summary_line(summary: &Summary, elapsed: Duration) -> String {
    let verb = if summary.failures.is_empty() { "passed" } else { "checked" };
    let judged = boards(summary.boards - summary.skipped);
    let mut parts = vec![format!("{judged} {verb} in {:.1} s", elapsed.as_secs_f64())];
    if summary.skipped > 0 {
        parts.push(format!("{} skipped as too hard for our own search", summary.skipped));
    }
    parts.extend(summary.failures.iter().map(|failure| {
        let fault = failure.fault.to_string();
        let kind: String = fault.chars().take_while(|&c| c != ':' && !c.is_ascii_digit()).collect();
        let company = if failure.boards.len() > 1 { " among several boards" } else { "" };
        format!("{}{company}: {}", kind.trim_end(), failure.count)
    }));
    parts.join("; ")
}

fn report(failure: &Failure, args: &Args) -> io::Result<()> {
    let Failure { number, edge, boards, fault, count, remedy, .. } = failure;
    let mut text = BoardWriter::new(Vec::new(), BoardFormat::Judge);
    boards.iter().try_for_each(|board| text.write(board, None))?;
    let text = text.into_inner();

    let mut out = io::stdout().lock();
    if boards.len() > 1 {
        writeln!(
            out,
            "The boards from {number} on pass alone, but failed in one process under the edge rule \
             {edge}. Is all state reset between boards? Shrunk, they are:"
        )?;
    } else {
        writeln!(out, "Board {number} failed under the edge rule {edge}. Shrunk, it is:")?;
    }
    out.write_all(&text)?;
    writeln!(out, "{}", printable(&fault.to_string()))?;
    if args.keep_going {
        writeln!(out, "Failures of this kind: {count}")?;
    }
    if let Some(remedy) = remedy {
        let cause = match (remedy.edge == *edge, remedy.border || args.no_border) {
            (false, true) => "play by another edge rule",
            (false, false) => "play by another edge rule, and to mishandle piles on the border",
            (true, _) => "mishandle piles on the border",
        };
        writeln!(out, "The solver seems to {cause}: it passes small boards with {remedy}.")?;
    }
    let path = save(&text, &args.save)?;
    let path = path.to_string_lossy();
    writeln!(out, "Saved as {}. To repeat it:", shell_line([&*path])?)?;
    writeln!(out, "  {}", command_to_repeat(failure, &path, args)?)
}

fn command_to_repeat(failure: &Failure, path: &str, args: &Args) -> io::Result<String> {
    let path = if path.starts_with('-') { &format!("./{path}") } else { path };
    let timeout = failure.timeout.as_secs_f64().to_string();
    let mut words = vec!["pusher", "stress", path, "--edge", failure.edge.name()];
    words.extend(args.solver.iter().flat_map(|solver| ["--solver", solver]));
    words.extend(args.answers_all.then_some("--answers-all"));
    words.extend(args.no_border.then_some("--no-border"));
    words.extend(["--timeout", &timeout]);
    shell_line(words)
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
