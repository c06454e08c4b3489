//! Joins the results of shards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use fs_err::File;

use super::ledger::{self, Contents};
use super::tally::Tally;
use crate::format::{Answer, AnswerReader, InputError};
use crate::search::Status;

/// Something wrong with a set of shards. Everything else is merged all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum MergeProblem {
    #[error("{}", missing(*.first, *.last))]
    Missing { first: u64, last: u64 },
    /// A second result for one board. The one with a verdict, or else the first, is kept.
    #[error(transparent)]
    Doubled(InputError),
    /// A result whose verdict is not that of an earlier one for its board. Neither is kept.
    #[error(transparent)]
    Contradicted(InputError),
    /// A line that is no result, or is out of place.
    #[error(transparent)]
    Unreadable(InputError),
    #[error("{file}: the run that wrote it has not finished")]
    Unfinished { file: String },
}

fn missing(first: u64, last: u64) -> String {
    if first == last {
        format!("board {first} is missing")
    } else {
        format!("boards {first} to {last} are missing")
    }
}

/// Opens its file for each read, since a process may have only some hundreds open.
struct Reopening {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopening {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&count| self.offset += count as u64)
    }
}

/// One file, with the result that it is at.
struct Part {
    reader: AnswerReader,
    head: Option<Answer>,
}

impl Part {
    /// Moves on to the next usable result, which cannot be for a board before `least`.
    fn advance(&mut self, least: u64, problem: &mut impl FnMut(MergeProblem)) -> Option<u64> {
        loop {
            let error = match self.reader.next()? {
                Ok(answer @ Answer { index: Some(index), json: Some(_), .. }) if index >= least => {
                    self.head = Some(answer);
                    return Some(index);
                }
                Ok(Answer { index: Some(index), json: Some(_), line, .. }) => self.reader.error(
                    line,
                    format_args!("board {index} is out of order: give each shard as its own file"),
                ),
                Ok(Answer { line, .. }) => {
                    problem(MergeProblem::Unreadable(
                        self.reader.error(line, "only jsonl results, with an index, can be merged"),
                    ));
                    return None;
                }
                Err(error) => error,
            };
            problem(MergeProblem::Unreadable(error));
        }
    }
}

/// Writes the `jsonl` results in `files` to `out` in input order, and tells `problem` of each
/// fault.
///
/// Boards missing from the very end can be noticed only if a file still has its `.meta` beside it.
/// Results under different edge rules, or from different input, are an error.
pub fn merge(
    files: &[impl AsRef<Path>],
    mut out: impl Write,
    mut problem: impl FnMut(MergeProblem),
) -> io::Result<Tally> {
    let total = check_ledgers(files, &mut problem)?;
    let (mut parts, mut heads) = (Vec::new(), BinaryHeap::new());
    for (number, path) in files.iter().enumerate() {
        let path = path.as_ref();
        let reopening = || {
            AnswerReader::new(
                &path.display().to_string(),
                Reopening { path: path.into(), offset: 0 },
            )
        };
        let reader = if path.is_file() { reopening() } else { AnswerReader::open(path)? };
        let mut part = Part { reader, head: None };
        heads.extend(part.advance(0, &mut problem).map(|index| Reverse((index, number))));
        parts.push(part);
    }
    let (mut tally, mut expected, mut edge) = (Tally::default(), 0, None);
    let (mut kept, mut is_contradicted) = (None::<Answer>, false);
    while let Some(Reverse((index, number))) = heads.pop() {
        let part = &mut parts[number];
        let Some(answer) = part.head.take() else { continue };
        if let Some(own) = answer.edge.filter(|&own| own != *edge.get_or_insert(own)) {
            let error = part.reader.error(
                answer.line,
                format_args!("its edge rule, {own}, is not that of the results before"),
            );
            return Err(io::Error::new(ErrorKind::InvalidData, error));
        }
        let earlier = kept.as_ref().map(|kept| kept.status).filter(|&it| it != Status::Unknown);
        if let Some(earlier) = earlier.filter(|it| ![*it, Status::Unknown].contains(&answer.status))
        {
            let cause = format!(
                "board {index} is {} here and {earlier} elsewhere, so it is left out",
                answer.status
            );
            problem(MergeProblem::Contradicted(part.reader.error(answer.line, cause)));
            is_contradicted = true;
        } else if kept.is_some() {
            problem(MergeProblem::Doubled(
                part.reader.error(answer.line, format_args!("board {index} is doubled")),
            ));
        } else if index > expected {
            problem(MergeProblem::Missing { first: expected, last: index - 1 });
        }
        let best = kept.take().filter(|kept| kept.status != Status::Unknown).unwrap_or(answer);
        expected = index.saturating_add(1);
        heads.extend(part.advance(index, &mut problem).map(|index| Reverse((index, number))));
        if heads.peek().is_some_and(|Reverse((next, _))| *next == index) {
            kept = Some(best);
        } else if !std::mem::take(&mut is_contradicted) {
            tally.add(best.status);
            writeln!(out, "{}", best.json.unwrap_or_default())?;
        }
    }
    if expected < total {
        problem(MergeProblem::Missing { first: expected, last: total - 1 });
    }
    out.flush()?;
    Ok(tally)
}

/// The number of boards according to the ledgers that exist; 0 if none says.
fn check_ledgers(
    files: &[impl AsRef<Path>],
    problem: &mut impl FnMut(MergeProblem),
) -> io::Result<u64> {
    // The hash of the bytes, that of the text, and the number of boards. A ledger may lack any.
    let mut known = [const { None }; 3];
    let mut total = 0;
    for path in files.iter().map(AsRef::as_ref) {
        let Ok(mut ledger) = File::open(ledger::path_of(path)) else { continue };
        let contents = Contents::read(&mut ledger)?;
        let (last, file) = (contents.last(), path.display().to_string());
        let Some(header) = contents.header else { continue };
        let own =
            [header.input, last.text.map(|it| it.to_string()), last.total.map(|it| it.to_string())];
        let differs = |(own, known): (Option<String>, &mut Option<String>)| {
            own.is_some_and(|own| *known.get_or_insert_with(|| own.clone()) != own)
        };
        if own.into_iter().zip(&mut known).any(differs) {
            let cause = format!("{file}: it was made from other input than the files before it");
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        }
        match last.total {
            Some(boards) => total = boards,
            None => problem(MergeProblem::Unfinished { file }),
        }
    }
    Ok(total)
}
