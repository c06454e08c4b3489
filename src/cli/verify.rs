use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use pusherboy::EdgeRule;
use pusherboy::corpus::{Checked, Finding, check};
use pusherboy::format::{AnswerReader, Record, printable};

use super::args::{EdgeArg, QuietArg};
use super::exit::{Exit, say};
use super::input::InputFormatArg;
use super::signals::exit_on_interrupt;

/// Replay answers, and say which move of which board is wrong
///
/// Exits 1 if an answer is wrong or missing, and 3 if a board's result has no answer to replay.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher verify boards.txt answers.txt
  pusher solve boards.txt --edge stay | pusher verify boards.txt - --edge stay")]
pub struct Args {
    /// A file or folder of boards, or - for standard input
    boards: PathBuf,
    /// Their results, in either format, or - for standard input
    answers: PathBuf,
    #[command(flatten)]
    edge: EdgeArg,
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
    let records = args.format.open(&[args.boards])?.records();
    let name = args.answers.display().to_string();
    let mut out = BufWriter::new(io::stdout().lock());
    let [mut right, mut wrong, mut unanswered, mut unreadable] = [0u64; 4];

    for checked in check(records, AnswerReader::open(&args.answers)?, args.edge.edge) {
        let (count, complaint) = match &checked.finding {
            Finding::Right => (&mut right, None),
            Finding::Unreadable(error) => {
                say(error);
                (&mut unreadable, None)
            }
            Finding::Unanswered(status) => {
                (&mut unanswered, Some(format!("no answer to replay: {status}")))
            }
            Finding::Wrong(error) => {
                (&mut wrong, Some(format!("{error}{}", other_rule(&checked, args.edge.edge))))
            }
            Finding::Missing => (&mut wrong, Some("its result is missing".into())),
            _ => (&mut wrong, Some("there is no board for this result".into())),
        };
        *count += 1;
        if let Some(complaint) = complaint {
            let place = checked
                .answer
                .as_ref()
                .map(|answer| format!("{}:{}", printable(&name), answer.line));
            let parts = [place, checked.record.as_ref().map(Record::label), Some(complaint)];
            writeln!(out, "{}", parts.into_iter().flatten().collect::<Vec<_>>().join(": "))?;
        }
    }
    out.flush()?;
    if !args.quiet.quiet {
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

fn other_rule(checked: &Checked, edge: EdgeRule) -> String {
    let own = checked.answer.as_ref().and_then(|answer| answer.edge).filter(|&own| own != edge);
    own.map(|own| format!(" (it was found under --edge {own})")).unwrap_or_default()
}
