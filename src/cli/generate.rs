use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use pusherboy::format::{BoardFormat, BoardWriter, write_answer};
use pusherboy::generate::{Generator, Kind, Recipe};

use super::args::{EdgeArg, QuietArg, ThreadsArg, one_of};
use super::exit::{Exit, about, say};
use super::input::refuse_standard_output;
use super::progress::Progress;
use super::signals::cancel_on_interrupt;

/// Make boards; one seed gives the same boards everywhere
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher generate --size 25x25 --blocks 100 --count 10 --seed 7 --answers planted.txt
  pusher generate --size 9x9 --blocks 14 --kind unique --format grid")]
pub struct Args {
    /// Columns and rows
    #[arg(long, value_name = "WxH", default_value = "10x10", value_parser = size)]
    size: (usize, usize),
    /// Blocks on each board [default: four fifths of W + H]
    #[arg(long, value_name = "N")]
    blocks: Option<usize>,
    /// How many boards
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Chooses the boards
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Played backwards, scattered, proved unsolvable, or with exactly one route
    #[arg(long, default_value_t, value_parser = one_of!(Kind))]
    kind: Kind,
    #[command(flatten)]
    edge: EdgeArg,
    /// The format of the boards
    #[arg(long, default_value_t, value_parser = one_of!(BoardFormat))]
    format: BoardFormat,
    /// Write the planted answers of solvable or unique boards to FILE
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The tallest pile, from 1 to 26
    #[arg(long, value_name = "N", default_value_t = 26)]
    max_pile: u8,
    /// How keenly piles grow, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = 0.7)]
    tall: f64,
    /// How often the planted answer pushes one pile onto another, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = 0.15)]
    merge: f64,
    /// Let piles stand on the border, as they always may if a side is shorter than 5
    #[arg(long)]
    border: bool,
    /// How often the planted answer pushes a pile over the edge, from 0 to 1; implies --border
    #[arg(long, value_name = "P", default_value_t = 0.0)]
    over_edge: f64,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    quiet: QuietArg,
}

/// The widths and heights that boards may have.
#[derive(Clone, Debug)]
#[allow(dead_code, reason = "`stress` is about to use it")]
pub struct Sizes {
    pub width: RangeInclusive<usize>,
    pub height: RangeInclusive<usize>,
}

/// Reads `10x10` or `8x8..20x20`.
#[allow(dead_code, reason = "`stress` is about to use it")]
pub fn sizes(text: &str) -> Result<Sizes, &'static str> {
    let (least, most) = ends(text);
    let (least, most) = (size(least)?, size(most)?);
    Ok(Sizes { width: ascending(least.0, most.0)?, height: ascending(least.1, most.1)? })
}

/// Reads `16` or `10..40`.
#[allow(dead_code, reason = "`stress` is about to use it")]
pub fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let number = |end: &str| end.parse().or(Err("expected a number, or a range such as 10..40"));
    let (least, most) = ends(text);
    ascending(number(least)?, number(most)?)
}

fn ends(range: &str) -> (&str, &str) {
    range.split_once("..").unwrap_or((range, range))
}

fn ascending(least: usize, most: usize) -> Result<RangeInclusive<usize>, &'static str> {
    (least <= most).then_some(least..=most).ok_or("the smaller end of a range comes first")
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.ok_or("expected a width and a height, such as 25x20")
}

pub fn run(args: Args) -> io::Result<Exit> {
    if args.answers.is_some() && !matches!(args.kind, Kind::Solvable | Kind::Unique) {
        return Err(io::Error::other(format!("{} boards have no planted answers", args.kind)));
    }
    args.answers.as_deref().map(refuse_standard_output).transpose()?;
    let cancel = cancel_on_interrupt();
    let mut generator =
        Generator::with_threads(args.recipe(), args.threads.threads).map_err(io::Error::other)?;
    let progress = Progress::new(args.quiet.quiet);
    let mut boards =
        BoardWriter::new(BufWriter::with_capacity(1 << 16, progress.stdout()), args.format);
    let create = |path| {
        File::create(path)
            .map(|file| (BufWriter::new(file), path))
            .map_err(|error| about(path, error))
    };
    let mut answers = args.answers.as_deref().map(create).transpose()?;

    for (done, made) in (1..=args.count).zip(&mut generator) {
        let made = made.map_err(io::Error::other)?;
        boards.write(&made.board, None)?;
        if let Some(((file, path), answer)) = answers.as_mut().zip(made.answer) {
            write_answer(file, &answer).map_err(|error| about(path, error))?;
        }
        progress.boards(done, args.count);
        if cancel.is_cancelled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
    }
    boards.into_inner().flush()?;
    answers.map_or(Ok(()), |(mut file, path)| file.flush().map_err(|error| about(path, error)))?;
    if generator.has_repeats() && !args.quiet.quiet {
        progress.clear();
        say("too few different boards fit the request, so some are repeated");
    }
    Ok(Exit::Success)
}

impl Args {
    fn recipe(&self) -> Recipe {
        let (width, height) = self.size;
        Recipe::new(
            width,
            height,
            self.blocks.unwrap_or(width.saturating_add(height).saturating_mul(4) / 5),
        )
        .kind(self.kind)
        .edge(self.edge.edge)
        .seed(self.seed)
        .max_pile(self.max_pile)
        .tall(self.tall)
        .merge(self.merge)
        .border(self.border)
        .over_edge(self.over_edge)
    }
}
