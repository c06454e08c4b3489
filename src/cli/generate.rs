use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use fs_err::File;
use pusherboy::format::{BoardFormat, BoardWriter, write_answer};
use pusherboy::generate::{Generated, Generator, Kind, Recipe};

use super::args::{EdgeArg, QuietArg, Sizes, ThreadsArg, one_of, range, sizes};
use super::exit::Exit;
use super::input::refuse_standard_output;
use super::progress::Progress;
use super::signals::cancel_on_interrupt;

/// Make boards; one seed gives the same boards everywhere
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher generate --size 25x25 --blocks 100 --count 10 --seed 7 --answers planted.txt
  pusher generate --size 9x9 --blocks 14 --kind unique --format grid
  pusher generate --size 8x8..20x20 --blocks 10..40 --count 1000 --ids")]
pub struct Args {
    /// Columns and rows, or a range to draw them from, such as 8x8..20x20
    #[arg(long, value_name = "WxH", default_value = "10x10", value_parser = sizes)]
    size: Sizes,
    /// Blocks on each board, or a range such as 10..40 [default: four fifths of W + H]
    #[arg(long, value_name = "N", value_parser = range)]
    blocks: Option<RangeInclusive<usize>>,
    /// How many boards
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// Chooses the boards
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Played backwards, scattered, proved unsolvable, or with exactly one route or one answer
    #[arg(long, default_value_t, value_parser = one_of!(Kind))]
    kind: Kind,
    #[command(flatten)]
    edge: EdgeArg,
    /// The format of the boards [default: judge, or jsonl with --ids]
    #[arg(long, value_parser = one_of!(BoardFormat))]
    format: Option<BoardFormat>,
    /// Give each board an id from which --from-id makes it again
    #[arg(long)]
    ids: bool,
    /// Make only the board that has this id
    #[arg(long, value_name = "ID", conflicts_with_all = ["size", "blocks", "count", "seed", "kind", "edge"])]
    #[arg(conflicts_with_all = ["max_pile", "tall", "merge", "border", "over_edge"])]
    from_id: Option<String>,
    /// Write the planted answers to FILE; random boards and near misses have none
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

pub fn run(args: Args) -> io::Result<Exit> {
    let format =
        args.format.unwrap_or(if args.ids { BoardFormat::Jsonl } else { BoardFormat::Judge });
    let remade =
        args.from_id.as_deref().map(Generated::from_id).transpose().map_err(io::Error::other)?;
    let has_answers = remade.as_ref().map_or(args.kind.is_solvable(), |it| it.answer.is_some());
    if args.ids && format != BoardFormat::Jsonl {
        return Err(io::Error::other("only the jsonl format has a place for --ids"));
    } else if args.answers.is_some() && !has_answers {
        return Err(io::Error::other("random and near-miss boards have no planted answers"));
    }
    args.answers.as_deref().map(refuse_standard_output).transpose()?;
    let (cancel, recipe) = (cancel_on_interrupt(), args.recipe());
    let mut generator =
        Generator::with_threads(recipe.clone(), args.threads.threads).map_err(io::Error::other)?;
    let progress = Progress::new(args.quiet.quiet);
    let mut boards = BoardWriter::new(BufWriter::with_capacity(1 << 16, progress.stdout()), format);
    let mut answers = args.answers.map(File::create).transpose()?.map(BufWriter::new);

    for (done, made) in (1..=args.count).zip(remade.map(Ok).into_iter().chain(&mut generator)) {
        let made = made.map_err(io::Error::other)?;
        let id = args.ids.then(|| args.from_id.clone().unwrap_or_else(|| recipe.id_of(&made)));
        boards.write(&made.board, id.as_deref())?;
        answers
            .as_mut()
            .zip(made.answer)
            .map(|(file, answer)| write_answer(file, &answer))
            .transpose()?;
        progress.boards(done, args.count);
        if cancel.is_cancelled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
    }
    boards.into_inner().flush()?;
    answers.map(|mut file| file.flush()).transpose()?;
    if generator.has_repeats() {
        progress.remark("too few different boards fit the request, so some are repeated");
    }
    Ok(Exit::Success)
}

impl Args {
    fn recipe(&self) -> Recipe {
        Recipe::ranged(self.size.width.clone(), self.size.height.clone(), self.blocks.clone())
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
