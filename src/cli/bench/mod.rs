mod competitors;
mod corpora;
mod outputs;
mod plot;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use pusherboy::bench::{Bench, Competitor, Corpus, Report};
use pusherboy::format::printable;

use super::args::{QuietArg, SearchArgs};
use super::exit::{Exit, about, say};
use super::input::{InputArgs, refuse_standard_output};
use super::progress::Progress;
use super::signals::cancel_on_interrupt;
use competitors::CompetitorArgs;
use outputs::{OutputArgs, Outputs};

/// Time this solver, and others, on corpora, and judge all that they claim
///
/// Each file is one corpus. With no path and no boards on standard input, it generates four. Exits
/// 1 if another solver is wrong or crashes in any run.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher bench data/speed --threads 1,2,4 --format json > before.json
  pusher bench data/speed --solver ./my-solver --compare before.json
  pusher bench data/ladder --timeout 1 --strategy auto,dfs --solver ./my-solver --name mine \\
      --whole-process --format markdown --per-board boards.csv --plot decided.svg")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The format of the report
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// How often each corpus is solved
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    #[command(flatten)]
    competitors: CompetitorArgs,
    /// Start a process for each board, as --timeout, --per-board and --plot do
    #[arg(long)]
    each_board: bool,
    /// For corpora that get harder: drop a solver after one of which it decides no board
    #[arg(long)]
    give_up: bool,
    /// An earlier JSON report to compare with
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    quiet: QuietArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Markdown,
    Csv,
    Json,
    /// The same JSON on one line
    Jsonl,
}

/// A benchmark under way.
struct Session {
    bench: Bench,
    runs: u64,
    give_up: bool,
    /// Those still in the running, each with its line of the plot.
    competitors: Vec<(usize, Competitor)>,
    report: Report,
    outputs: Outputs,
    progress: Progress,
}

pub fn run(args: Args) -> io::Result<Exit> {
    let options = args.search.options().strategy(args.competitors.first_strategy());
    let options = options.cancel(cancel_on_interrupt());
    let competitors = args.competitors.list(&args.search)?;
    let earlier = args.compare.as_deref().map(read_report).transpose()?;
    let mut input = args.input.open()?;
    let each_board = args.each_board || args.outputs.need_times();
    let mut session = Session {
        outputs: args.outputs.create(&mut input, args.compare.as_deref())?,
        report: Report::new(&options),
        bench: Bench::new(options).runs(args.runs.into()).each_board(each_board),
        runs: args.runs.into(),
        give_up: args.give_up,
        competitors: competitors.into_iter().enumerate().collect(),
        progress: Progress::new(args.quiet.quiet),
    };

    let read = corpora::for_each(&args.input, &input, |corpus| session.measure(corpus));
    let Session { mut report, outputs, progress, .. } = session;
    progress.clear();
    let read = match read {
        Err(error) if report.rows.is_empty() && error.kind() != ErrorKind::Interrupted => {
            return Err(error);
        }
        read => read,
    };
    // What has finished is reported, whatever ended the rest.
    report.interrupted = read.is_err();
    if let Some(earlier) = earlier {
        report.compare(&earlier);
        warn_of_differences(&report, &earlier);
    }
    let written = outputs.finish(&report);
    print(&report, args.format)?;
    let exit = written.and(read)?;
    Ok(if report.rows.iter().any(|row| row.wrong > 0) { exit.max(Exit::No) } else { exit })
}

impl Session {
    fn measure(&mut self, corpus: &Corpus) -> io::Result<()> {
        let mut comparison = self.bench.compare(corpus, self.competitors.iter().map(|it| &it.1));
        let (mut done, total) = (0u64, corpus.boards() * self.runs * self.competitors.len() as u64);
        let ended = comparison.run(|result| {
            done += 1;
            self.progress.draw(done, Some(total), || {
                let text = format!("{}, run {}: {}", result.corpus, result.run, result.solver);
                printable(&text).into()
            });
            self.outputs.add_board(result)
        });
        let standings = comparison.standings();
        self.outputs.add_corpus(corpus.boards());
        for standing in standings.iter().rev() {
            self.outputs.add_standing(self.competitors[standing.competitor].0, standing);
            let row = &standing.row;
            if self.give_up && row.boards > 0 && row.solved + row.unsolvable == 0 {
                _ = self.competitors.remove(standing.competitor);
            }
        }
        self.report.rows.extend(standings.into_iter().map(|standing| standing.row));
        ended
    }
}

fn print(report: &Report, format: Format) -> io::Result<()> {
    let text = match format {
        Format::Table => report.to_string(),
        Format::Markdown => report.to_markdown(),
        Format::Csv => String::from_utf8_lossy(&report.to_csv()?).trim_end().into(),
        Format::Json => serde_json::to_string_pretty(report)?,
        Format::Jsonl => serde_json::to_string(report)?,
    };
    if let Format::Csv = format {
        // The other formats have a place for these.
        report.rows.iter().flat_map(|row| row.notes()).for_each(say);
    }
    writeln!(io::stdout(), "{text}")
}

fn read_report(path: &Path) -> io::Result<Report> {
    refuse_standard_output(path)?;
    serde_json::from_slice(&fs_err::read(path)?)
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
    if earlier.limits.is_some() && earlier.limits != report.limits {
        say("the earlier report was made under other limits");
    }
    if report.rows.iter().all(|row| row.versus_earlier.is_none()) {
        say("the earlier report has no row with the same corpus, solver, threads and timing");
    }
}
