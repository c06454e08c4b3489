use std::fs;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use pusherboy::corpus::Run;
use pusherboy::format::{Answer, AnswerReader, Record, printable};
use pusherboy::render::Film;
use pusherboy::{Cancel, Solution, Status};
use terminal_size::{Height, Width};

use super::args::{QuietArg, SolveArgs, seconds};
use super::exit::{Exit, about};
use super::input::InputFormatArg;
use super::progress::{Follower, Progress};
use super::signals::cancel_on_interrupt;

/// An animation takes about this long at most, unless a delay is given.
const LONGEST_ANIMATION: Duration = Duration::from_secs(30);

/// Solve a board, or take an answer, and draw it
///
/// In a terminal the answer is animated; into a pipe, every position is printed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher show board.txt --html board.html --svg board.svg
  pusher show board.txt --answer '4 1 UDU' --steps")]
pub struct Args {
    /// A file or folder of boards; standard input if there is none, or for -
    path: Option<PathBuf>,
    /// Which board to show, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    index: u64,
    /// Show this answer, right or wrong
    #[arg(long, value_name = "'ROW COL MOVES'", allow_hyphen_values = true)]
    answer: Option<String>,
    /// Show the board's answer from this file of results
    #[arg(long, value_name = "FILE", conflicts_with = "answer")]
    answers: Option<PathBuf>,
    /// Write a picture of the board with its numbered path
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page that plays the answer
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print every position, one below the other
    #[arg(long)]
    steps: bool,
    /// The time for each move of the animation [default: 0.4, or less for a long answer]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "steps")]
    delay: Option<Duration>,
    #[command(flatten)]
    format: InputFormatArg,
    #[command(flatten)]
    solving: SolveArgs,
    #[command(flatten)]
    quiet: QuietArg,
}

pub fn run(args: Args) -> io::Result<Exit> {
    let cancel = cancel_on_interrupt();
    let record =
        args.format.open(args.path.as_slice())?.records().find(|record| record.index == args.index);
    let record =
        record.ok_or_else(|| io::Error::other(format!("the input has no board {}", args.index)))?;
    let board = match &record.board {
        Ok(board) => board,
        Err(error) => {
            super::exit::say(error);
            return Ok(Exit::Error);
        }
    };
    let (status, answer) = match args.given_answer()? {
        Some(given) => (given.status, given.solution),
        None => args.solve(&record, &cancel)?,
    };
    let title = record.id.clone().unwrap_or_else(|| format!("Board {}", record.index));
    let film = Film::new(board, answer.as_ref(), args.solving.search.edge.edge).title(&title);

    for (path, draw) in [(&args.svg, Film::svg as fn(&Film) -> String), (&args.html, Film::html)] {
        if let Some(path) = path {
            fs::write(path, draw(&film)).map_err(|error| about(path, error))?;
        }
    }
    let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let mut out = BufWriter::new(io::stdout().lock());
    if args.steps || (args.svg.is_none() && args.html.is_none()) {
        writeln!(out, "{}", printable(&title))?;
        if colour && io::stdout().is_terminal() && !args.steps {
            animate(&film, args.delay, &cancel, &mut out)?;
        } else {
            for frame in film.frames() {
                writeln!(
                    out,
                    "{}\n{}",
                    frame.caption(),
                    frame.text(colour, usize::MAX, usize::MAX)
                )?;
            }
        }
    }
    match answer {
        Some(answer) if film.error().is_none() => {
            writeln!(out, "{} The answer is {answer}", film.verdict())?
        }
        Some(_) => writeln!(out, "{}", film.verdict())?,
        None => writeln!(out, "No answer: {status}.")?,
    }
    out.flush()?;
    Ok(if film.error().is_some() { Exit::No } else { status.into() })
}

impl Args {
    fn given_answer(&self) -> io::Result<Option<Answer>> {
        let found = match (&self.answer, &self.answers) {
            (Some(text), _) => {
                AnswerReader::new("--answer", io::Cursor::new(text.replace(',', " "))).next()
            }
            (_, Some(path)) => (0..).zip(AnswerReader::open(path)?).find_map(|(place, answer)| {
                let index = answer.as_ref().ok().and_then(|answer| answer.index).unwrap_or(place);
                (index == self.index).then_some(answer)
            }),
            (None, None) => return Ok(None),
        };
        let found = found.ok_or_else(|| {
            io::Error::other(format!("no answer is given for board {}", self.index))
        })?;
        found.map(Some).map_err(io::Error::other)
    }

    fn solve(&self, record: &Record, cancel: &Cancel) -> io::Result<(Status, Option<Solution>)> {
        let options = self.solving.options();
        let progress = Progress::new(self.quiet.quiet);
        let mut follower = Follower::new(&progress, None);
        let mut found = (Status::Invalid, None);
        let run = Run::new(options.cancel(cancel.clone())).observe(|event| follower.observe(event));
        run.solve([record.clone()], |_, outcome| {
            outcome.inspect(|outcome| found = (outcome.status(), outcome.solution().cloned()));
            Ok(())
        })?;
        Ok(found)
    }
}

/// Draws each position over the last, cropped to the terminal.
fn animate(
    film: &Film,
    delay: Option<Duration>,
    cancel: &Cancel,
    out: &mut impl Write,
) -> io::Result<()> {
    let (Width(columns), Height(lines)) =
        terminal_size::terminal_size().unwrap_or((Width(80), Height(24)));
    let moves = film.frames().len() as u32;
    let delay = delay.unwrap_or((LONGEST_ANIMATION / moves).min(Duration::from_millis(400)));
    let mut drawn = 0;
    for frame in film.frames() {
        if drawn > 0 {
            std::thread::sleep(delay);
            write!(out, "\x1b[{drawn}F")?;
        }
        if cancel.is_cancelled() {
            write!(out, "\x1b[{drawn}E")?;
            return Err(ErrorKind::Interrupted.into());
        }
        let caption: String =
            frame.caption().chars().take(usize::from(columns).saturating_sub(1)).collect();
        let grid = frame.text(true, columns.into(), usize::from(lines).saturating_sub(4));
        write!(out, "{caption}\x1b[K\n{grid}")?;
        out.flush()?;
        drawn = 1 + grid.lines().count();
    }
    Ok(())
}
