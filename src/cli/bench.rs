use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use pusherboy::Board;
use pusherboy::bench::{Bench, Report};
use pusherboy::generate::{Generator, Kind, Recipe};

use super::args::{QuietArg, SearchArgs, SolverArg, StrategyArg};
use super::exit::{Exit, about, say};
use super::input::InputArgs;
use super::progress::Progress;
use super::signals::cancel_on_interrupt;

/// Time this solver, and optionally another, on corpora
///
/// Each file is one corpus. With no path and no boards on standard input, it generates four.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher bench data/speed --threads 1,2,4 --format json > before.json
  pusher bench data/speed --solver ./my-solver --compare before.json")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The format of the report
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// How often each corpus is solved
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The thread counts to sweep; 0 means one for each core
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "0")]
    threads: Vec<usize>,
    #[command(flatten)]
    solver: SolverArg,
    /// An earlier JSON report to compare with
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    strategy: StrategyArg,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    quiet: QuietArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    /// The same JSON on one line
    Jsonl,
}

type Corpus = (String, Vec<Board>);

pub fn run(args: Args) -> io::Result<Exit> {
    let options =
        args.search.options().strategy(args.strategy.strategy).cancel(cancel_on_interrupt());
    let earlier = args.compare.as_deref().map(read_report).transpose()?;
    let mut exit = Exit::Success;
    let corpora = read_corpora(&args.input, &mut exit)?;
    let (solver, progress) = (args.solver.external(), Progress::new(args.quiet.quiet));
    let total = corpora.len() * (args.threads.len() + usize::from(solver.is_some()));

    let mut report = Report::new(&options);
    for (name, boards) in &corpora {
        let bench = |threads| Bench::new(options.clone().threads(threads)).runs(args.runs.into());
        let show = |report: &Report| {
            progress.draw(report.rows.len() as u64, Some(total as u64), || {
                pusherboy::format::printable(name).into()
            })
        };
        for &threads in &args.threads {
            show(&report);
            report.rows.push(bench(threads).measure(name, boards)?);
        }
        if let Some(solver) = &solver {
            show(&report);
            report.rows.push(bench(1).measure_external(name, boards, solver)?);
        }
    }
    progress.clear();
    if let Some(earlier) = earlier {
        report.compare(&earlier);
        warn_of_differences(&report, &earlier);
    }
    let text = match args.format {
        Format::Table => report.to_string(),
        Format::Json => serde_json::to_string_pretty(&report)?,
        Format::Jsonl => serde_json::to_string(&report)?,
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(if report.rows.iter().any(|row| row.wrong > 0) { exit.max(Exit::No) } else { exit })
}

fn read_report(path: &Path) -> io::Result<Report> {
    let text = fs::read(path).map_err(|error| about(path, error))?;
    serde_json::from_slice(&text)
        .map_err(|error| about(path, format_args!("not a JSON report of bench: {error}")))
}

fn warn_of_differences(report: &Report, earlier: &Report) {
    if (&report.cpu, report.edge, report.strategy) != (&earlier.cpu, earlier.edge, earlier.strategy)
    {
        say(format_args!(
            "the earlier report is from {}, edge {}, strategy {}",
            earlier.cpu, earlier.edge, earlier.strategy
        ));
    }
    if report.rows.iter().all(|row| row.versus_earlier.is_none()) {
        say("the earlier report has no row with the same corpus, solver and threads");
    }
}

/// Boards that cannot be read are reported and left out.
fn read_corpora(input: &InputArgs, exit: &mut Exit) -> io::Result<Vec<Corpus>> {
    if input.paths.is_empty() && io::stdin().is_terminal() {
        return generated_corpora();
    }
    let mut corpora = Vec::new();
    for file in input.open()?.files() {
        let records = input.format.open(std::slice::from_ref(file))?.records();
        let boards = records.filter_map(|record| {
            record
                .board
                .inspect_err(|error| {
                    say(error);
                    *exit = Exit::Error;
                })
                .ok()
        });
        corpora.push((file.display().to_string(), boards.collect::<Vec<_>>()));
    }
    let nothing_given = input.paths.is_empty() && corpora[0].1.is_empty() && *exit == Exit::Success;
    if nothing_given { generated_corpora() } else { Ok(corpora) }
}

fn generated_corpora() -> io::Result<Vec<Corpus>> {
    let recipes = [
        ("small", Recipe::new(10, 10, 16), 20_000),
        ("medium", Recipe::new(15, 15, 30), 3000),
        ("large", Recipe::new(20, 20, 40), 150),
        ("unsolvable", Recipe::new(16, 16, 34).kind(Kind::NearMiss), 200),
    ];
    let generate = |(name, recipe, count): (&str, _, _)| {
        let boards = Generator::new(recipe)?.take(count).map(|made| made.map(|made| made.board));
        boards.collect::<Result<_, _>>().map(|boards| (name.to_owned(), boards))
    };
    recipes.into_iter().map(generate).collect::<Result<_, _>>().map_err(io::Error::other)
}
