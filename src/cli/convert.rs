use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use pusherboy::format::{AnswerReader, BoardFormat, BoardWriter};
use pusherboy::{Board, Status};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::args::{one_of, range};
use super::exit::{Exit, about, say};
use super::input::{InputArgs, refuse_standard_output};
use super::progress::boards;
use super::signals::exit_on_interrupt;

/// Write boards in another format, or pick some out
///
/// Only jsonl keeps ids, and a JSON board's other fields. A board that cannot be read is reported
/// and left out; the exit code is then 2.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pusher convert saved-level.html
  pusher convert corpus/ --distinct --format jsonl | gzip > corpus.jsonl.gz
  pusher convert corpus/ --results results.jsonl --status unknown > hard.txt")]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// The format to write
    #[arg(long, default_value_t, value_parser = one_of!(BoardFormat))]
    format: BoardFormat,
    /// Only these boards, counted from 0, such as 3,10-20
    #[arg(long, value_name = "N,N-M", value_delimiter = ',', value_parser = |text: &str| range(&text.trim().replacen('-', "..", 1)))]
    index: Vec<RangeInclusive<usize>>,
    /// The results of these boards, for --status
    #[arg(long, value_name = "FILE", requires = "status")]
    results: Option<PathBuf>,
    /// Only the boards that have this status in --results, or one of several
    #[arg(long, value_delimiter = ',', requires = "results", value_parser = one_of!(Status))]
    status: Vec<Status>,
    /// Only the first of boards that are rotations or reflections of each other
    #[arg(long)]
    distinct: bool,
    /// Stop at the first board that cannot be read
    #[arg(long)]
    fail_fast: bool,
}

pub fn run(args: Args) -> io::Result<Exit> {
    exit_on_interrupt();
    let mut input = args.input.open()?;
    let chosen = args.results.as_deref().map(|path| with_status(path, &args.status)).transpose()?;
    args.results.as_deref().map(|results| input.exclude(results)).transpose()?;
    let last = args.index.iter().map(|range| *range.end() as u64).max();
    let mut writer =
        BoardWriter::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()), args.format);
    let (mut exit, mut seen, mut read) = (Exit::Success, AHashSet::new(), 0);

    for record in
        input.records().take(last.map_or(usize::MAX, |last| (last as usize).saturating_add(1)))
    {
        read += 1;
        let is_listed = last.is_none()
            || args.index.iter().any(|range| range.contains(&(record.index as usize)));
        match &record.board {
            _ if !is_listed
                || chosen.as_ref().is_some_and(|(chosen, _)| !chosen.contains(&record.index)) => {}
            Ok(board) if args.distinct && !seen.insert(symmetric_hash(board)) => {}
            Ok(_) => writer.write_record(&record)?,
            Err(error) => {
                say(error);
                exit = Exit::Error;
                if args.fail_fast {
                    return writer.into_inner().flush().map(|()| exit);
                }
            }
        }
    }
    writer.into_inner().flush()?;
    match (last, args.results.zip(chosen)) {
        (Some(last), _) if last >= read => Err(io::Error::other(format!(
            "there is no board {last}: the input has {}",
            boards(read)
        ))),
        (None, Some((path, (_, end)))) if end > read => Err(about(
            &path,
            format_args!(
                "these are the results of other input: board {} is not in this one",
                end - 1
            ),
        )),
        (None, Some((path, (_, end)))) if end < read => {
            say(about(
                &path,
                format_args!("warning: the results end after {end} of {}", boards(read)),
            ));
            Ok(exit)
        }
        _ => Ok(exit),
    }
}

/// The indices of the boards that have one of `statuses`, and the index after the last result's.
fn with_status(path: &Path, statuses: &[Status]) -> io::Result<(AHashSet<u64>, u64)> {
    refuse_standard_output(path)?;
    let (mut chosen, mut end) = (AHashSet::new(), 0);
    for (place, answer) in (0..).zip(AnswerReader::open(path)?) {
        let answer = answer.map_err(io::Error::other)?;
        let index = answer.index.unwrap_or(place);
        chosen.extend(statuses.contains(&answer.status).then_some(index));
        end = end.max(index.saturating_add(1));
    }
    Ok((chosen, end))
}

/// The same for all eight rotations and reflections of a board. With 128 bits, no others agree.
fn symmetric_hash(board: &Board) -> u128 {
    let (mut piles, mut width) = (board.piles().to_vec(), board.width());
    let hashes = (0..8).map(|step| {
        if step % 2 == 0 {
            piles.chunks_mut(width).for_each(<[u8]>::reverse);
        } else {
            let column = |col| piles.iter().skip(col).step_by(width).copied();
            (piles, width) = ((0..width).flat_map(column).collect(), piles.len() / width);
        }
        xxh3_128_with_seed(&piles, width as u64)
    });
    hashes.fold(u128::MAX, u128::min)
}
