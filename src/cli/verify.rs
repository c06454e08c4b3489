use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use pusherboy::corpus::{Checked, Finding, Results, Run, check};
use pusherboy::format::{Record, printable};
use pusherboy::{EdgeRule, Options, Outcome, Status};

use super::args::{QuietArg, SolveArgs};
use super::exit::{Exit, say};
use super::input::{InputFormatArg, refuse_standard_output};
use super::signals::exit_on_interrupt;

/// The bytes of boards and answers that wait while those without an answer are searched.
const BATCH_BYTES: usize = 1 << 20;

/// Replay answers, and say which move of which board is wrong
///
/// Exits 1 if an answer is wrong or missing, and 3 if a board's result has no answer to replay.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher verify boards.txt answers.txt
  pusher solve boards.txt --edge stay | pusher verify boards.txt - --edge stay
  ./my-solver < boards.txt | pusher verify boards.txt - --check-unsolvable --timeout 10")]
pub struct Args {
    /// A file or folder of boards, or - for standard input
    boards: PathBuf,
    /// Their results, in either format, or - for standard input
    answers: PathBuf,
    /// Search each board that is said to be unsolvable or is left out, under the limits below
    #[arg(long)]
    check_unsolvable: bool,
    #[command(flatten)]
    solving: SolveArgs,
    #[command(flatten)]
    format: InputFormatArg,
    #[command(flatten)]
    quiet: QuietArg,
}

#[derive(Clone, Copy)]
enum Grade {
    Right,
    Wrong,
    Unanswered,
    Unreadable,
}

pub fn run(args: Args) -> io::Result<Exit> {
    exit_on_interrupt();
    if args.boards == args.answers {
        return Err(io::Error::other("the boards and the answers must come from different places"));
    }
    refuse_standard_output(&args.answers)?;
    let records = args.format.open(&[args.boards])?.records();
    let (edge, options) = (args.solving.search.edge.edge, args.solving.options());
    let name = printable(&args.answers.display().to_string()).into_owned();
    let mut pairs = check(records, Results::open(&args.answers)?, edge);
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut counts, mut has_gaps) = ([0u64; 4], false);

    while let batch @ [_, ..] = &next_batch(&mut pairs)[..] {
        let searched = if args.check_unsolvable { search(batch, &options)? } else { Vec::new() };
        let mut searched = searched.into_iter().peekable();
        for (at, checked) in (0..).zip(batch) {
            let (grade, complaint) = match searched.next_if(|(place, _)| *place == at) {
                Some((_, outcome)) => grade_claim(checked, &outcome, edge),
                None => grade(checked, edge),
            };
            counts[grade as usize] += 1;
            has_gaps |= checked.finding == Finding::LeftOut;
            if let Some(complaint) = complaint {
                let place = checked.answer.as_ref().map(|answer| format!("{name}:{}", answer.line));
                let parts = [place, checked.record.as_ref().map(Record::label), Some(complaint)];
                writeln!(out, "{}", parts.into_iter().flatten().collect::<Vec<_>>().join(": "))?;
            }
        }
        out.flush()?;
    }
    let [right, wrong, unanswered, unreadable] = counts;
    if !args.quiet.quiet {
        if has_gaps && !args.check_unsolvable {
            say("if the solver prints nothing for an unsolvable board, add --check-unsolvable");
        }
        say(format_args!(
            "{right} right, {wrong} wrong or missing, {unanswered} without an answer, {unreadable} unreadable"
        ));
    }
    Ok(match () {
        _ if unreadable > 0 => Exit::Error,
        _ if wrong > 0 => Exit::No,
        _ if unanswered > 0 => Exit::Unknown,
        _ => Exit::Success,
    })
}

fn next_batch(pairs: &mut impl Iterator<Item = Checked>) -> Vec<Checked> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(checked) = pairs.next()
    {
        let record = checked.record.as_ref();
        let board = record.and_then(|record| record.board.as_ref().ok());
        let answer = checked.answer.as_ref().and_then(|answer| answer.solution.as_ref());
        bytes += size_of::<Checked>()
            + record.and_then(|record| record.id.as_ref()).map_or(0, String::len)
            + board.map_or(0, |board| board.piles().len())
            + answer.map_or(0, |answer| answer.moves().len());
        batch.push(checked);
    }
    batch
}

/// The outcomes of the boards that are claimed to be unsolvable, with their places in `batch`.
fn search(batch: &[Checked], options: &Options) -> io::Result<Vec<(u64, Outcome)>> {
    let claimed = (0..).zip(batch).filter_map(|(at, checked)| match checked.finding {
        Finding::Unanswered(Status::Unsolvable) | Finding::Missing | Finding::LeftOut => {
            Some(Record::new(at, checked.record.as_ref()?.board.clone().ok()?))
        }
        _ => None,
    });
    let mut outcomes = Vec::new();
    Run::new(options.clone()).solve(claimed.collect::<Vec<_>>(), |record, outcome| {
        outcomes.extend(outcome.map(|outcome| (record.index, outcome.clone())));
        Ok(())
    })?;
    Ok(outcomes)
}

fn grade(checked: &Checked, edge: EdgeRule) -> (Grade, Option<String>) {
    let (grade, complaint) = match &checked.finding {
        Finding::Right => return (Grade::Right, None),
        Finding::Unreadable(error) => {
            say(error);
            return (Grade::Unreadable, None);
        }
        Finding::Unanswered(status) => {
            (Grade::Unanswered, format!("no answer to replay: {status}"))
        }
        Finding::Wrong(error) => (Grade::Wrong, format!("{error}{}", other_rule(checked, edge))),
        Finding::Missing => (Grade::Wrong, "its result is missing".into()),
        Finding::LeftOut => {
            (Grade::Wrong, "its result is missing, so the later answers are out of step".into())
        }
        _ => (Grade::Wrong, "there is no board for this result".into()),
    };
    (grade, Some(complaint))
}

fn grade_claim(checked: &Checked, outcome: &Outcome, edge: EdgeRule) -> (Grade, Option<String>) {
    let claim = if checked.answer.is_some() { "it is called unsolvable" } else { "it is left out" };
    match (outcome.solution(), outcome.limit()) {
        (Some(answer), _) => {
            let rule = other_rule(checked, edge);
            (Grade::Wrong, Some(format!("{claim}, but {answer} solves it{rule}")))
        }
        (None, Some(limit)) => {
            (Grade::Unanswered, Some(format!("{claim}, and the check reached a limit: {limit}")))
        }
        (None, None) => (Grade::Right, None),
    }
}

fn other_rule(checked: &Checked, edge: EdgeRule) -> String {
    let own = checked.answer.as_ref().and_then(|answer| answer.edge).filter(|&own| own != edge);
    own.map(|own| format!(" (it was found under --edge {own})")).unwrap_or_default()
}
