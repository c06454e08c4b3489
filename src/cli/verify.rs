use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use pusherboy::corpus::{StoredRun, Tally};
use pusherboy::format::{Record, printable};
use pusherboy::judge::{Checked, Verdict, check};
use pusherboy::{Solver, Status};

use super::args::{QuietArg, SolveArgs};
use super::exit::{Exit, say};
use super::input::{InputFormatArg, refuse_standard_output, warned};
use super::progress::boards;
use super::signals::exit_on_interrupt;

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
    /// Their results, in any format, or - for standard input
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

pub fn run(args: Args) -> io::Result<Exit> {
    exit_on_interrupt();
    if args.boards == args.answers {
        return Err(io::Error::other("the boards and the answers must come from different places"));
    }
    refuse_standard_output(&args.answers)?;
    let mut options = args.solving.options();
    let records = args.format.open(&[args.boards])?.within(&mut options).records();
    let results = warned(StoredRun::open_within(&args.answers, &mut options)?);
    let edge = args.solving.search.edge.edge;
    let solver = Solver::new(options);
    let solver = args.check_unsolvable.then_some(&solver);
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut wrong, mut missing, mut unreadable) = (0, 0, 0);
    let (mut unanswered, mut first_unanswered) = (Tally::default(), None);

    let checked =
        check(records, results, edge, solver, |Checked { record, answer, verdict, .. }| {
            let label = record.as_ref().map(Record::label);
            let status = answer.as_ref().map(|it| it.status);
            let complaint = match (verdict, status) {
                (Verdict::BadOutput(cause), _)
                    if status.is_none() || record.is_some_and(|it| it.board.is_err()) =>
                {
                    unreadable += 1;
                    say(cause);
                    return Ok(());
                }
                (Verdict::Unconfirmed, None) if solver.is_none() => {
                    missing += 1;
                    "its result is missing".into()
                }
                (Verdict::Unconfirmed | Verdict::Unknown, _) => {
                    unanswered.add(status.unwrap_or(Status::Unsolvable));
                    first_unanswered = first_unanswered.take().or(label);
                    return Ok(());
                }
                (Verdict::WrongAnswer(_, error), _) => error.to_string(),
                (Verdict::BadOutput(cause), _) => cause,
                (verdict, _) => verdict.to_string(),
            };
            wrong += 1;
            let other_rule =
                answer.as_ref().and_then(|answer| answer.edge).filter(|&own| own != edge);
            let hint = other_rule
                .map(|own| format!(" (it was found under --edge {own})"))
                .unwrap_or_default();
            let parts = [
                answer.map(|answer| format!("{}:{}", printable(&answer.file), answer.line)),
                label,
                Some(complaint + &hint),
            ];
            writeln!(out, "{}", parts.into_iter().flatten().collect::<Vec<_>>().join(": "))
        });
    let written = checked.and_then(|right| {
        if let Some(first) = first_unanswered {
            let [unsolvable, unknown] = [Status::Unsolvable, Status::Unknown].map(|it| unanswered.of(it));
            let count = boards(unanswered.total());
            writeln!(out, "no answer to replay for {count}, from {first} on: {unsolvable} unsolvable, {unknown} unknown")?;
        }
        out.flush().map(|()| right)
    });
    match written {
        // A reader that has seen enough does not make the answers right.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
        Err(error) => return Err(error),
        Ok(_) if args.quiet.quiet => {}
        Ok(right) => {
            if missing > 0 {
                say("if the solver prints nothing for an unsolvable board, add --check-unsolvable");
            }
            let unanswered = unanswered.total();
            say(format_args!(
                "{right} right, {wrong} wrong or missing, {unanswered} without an answer, {unreadable} unreadable"
            ));
        }
    }
    Ok(match () {
        _ if unreadable > 0 => Exit::Error,
        _ if wrong > 0 => Exit::No,
        _ if unanswered.total() > 0 => Exit::Unknown,
        _ => Exit::Success,
    })
}
