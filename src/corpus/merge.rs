//! Joins the results of shards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use fs_err::File;

use super::log::Contents;
use super::pairing::Results;
use super::tally::Tally;
use crate::input::InputError;
use crate::puzzle::EdgeRule;
use crate::results::{Answer, AnswerReader, ResultFormat};
use crate::search::Status;

/// Something wrong with a set of shards. Everything else is merged all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum MergeProblem {
    #[error("{}", missing(*.first, *.last))]
    Missing { first: u64, last: u64 },
    /// A second result for one board. The one that says more, or else the first, is kept.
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
    results: Results,
    head: Option<Answer>,
}

impl Part {
    fn open(path: &Path) -> io::Result<Self> {
        let reader = match path.is_file() {
            true => AnswerReader::new(
                &path.display().to_string(),
                Reopening { path: path.into(), offset: 0 },
            ),
            false => AnswerReader::open(path)?,
        };
        Ok(Self { results: Results::of_file(path, reader)?, head: None })
    }

    /// Moves on to the next usable result, which cannot be for a board before `least`.
    fn advance(&mut self, least: u64, problem: &mut impl FnMut(MergeProblem)) -> Option<u64> {
        loop {
            let error = match self.results.read()? {
                (_, Ok(Answer { index: None, line, .. })) if self.results.log.header.is_none() => {
                    let cause =
                        "results without an index can be merged only beside their .meta file";
                    problem(MergeProblem::Unreadable(self.error(line, cause)));
                    return None;
                }
                (index, Ok(answer)) if index >= least => {
                    self.head = Some(answer);
                    return Some(index);
                }
                (index, Ok(Answer { line, .. })) => self.error(
                    line,
                    &format!("board {index} is out of order: give each shard as its own file"),
                ),
                (_, Err(error)) => error,
            };
            problem(MergeProblem::Unreadable(error));
        }
    }

    fn error(&self, line: u64, cause: &str) -> InputError {
        self.results.reader.error(line, cause)
    }
}

/// Writes the results in `files` to `out` in input order, and tells `problem` of each fault.
///
/// Boards missing from the very end can be noticed only if a file still has its `.meta` beside it.
/// Results in different formats, under different edge rules or from different input are an error.
pub fn merge(
    files: &[impl AsRef<Path>],
    mut out: impl Write,
    mut problem: impl FnMut(MergeProblem),
) -> io::Result<Tally> {
    let mut parts = Vec::new();
    let mut heads = BinaryHeap::new();
    let mut agreement = Agreement::default();
    for (number, path) in files.iter().map(AsRef::as_ref).enumerate() {
        let (mut part, file) = (Part::open(path)?, path.display().to_string());
        heads.extend(part.advance(0, &mut problem).map(|index| Reverse((index, number))));
        agreement
            .add(&part)
            .map_err(|it| io::Error::new(ErrorKind::InvalidData, format!("{file}: {it}")))?;
        if let Contents { header: Some(_), end: None, .. } = part.results.log {
            problem(MergeProblem::Unfinished { file });
        }
        parts.push(part);
    }
    out.write_all(agreement.layout.unwrap_or_default().1.as_bytes())?;
    let (mut tally, mut expected) = (Tally::default(), 0);
    let (mut kept, mut is_contradicted) = (None::<Answer>, false);
    while let Some(Reverse((index, number))) = heads.pop() {
        let part = &mut parts[number];
        let Some(answer) = part.head.take() else { continue };
        if !agrees(&mut agreement.edge, answer.edge) {
            let error = part.error(answer.line, "its edge rule is not that of the results before");
            return Err(io::Error::new(ErrorKind::InvalidData, error));
        }
        let status = answer.status;
        let earlier = kept.as_ref().map(|kept| kept.status);
        match earlier {
            Some(earlier) if earlier != status && ![earlier, status].contains(&Status::Unknown) => {
                let cause = format!(
                    "board {index} is {status} here and {earlier} elsewhere, so it is left out"
                );
                problem(MergeProblem::Contradicted(part.error(answer.line, &cause)));
                is_contradicted = true;
            }
            Some(_) => problem(MergeProblem::Doubled(
                part.error(answer.line, &format!("board {index} is doubled")),
            )),
            None if index > expected => {
                problem(MergeProblem::Missing { first: expected, last: index - 1 })
            }
            None => {}
        }
        let best = kept.take().filter(|kept| kept.rank >= answer.rank).unwrap_or(answer);
        expected = index.saturating_add(1);
        heads.extend(part.advance(index, &mut problem).map(|index| Reverse((index, number))));
        if heads.peek().is_some_and(|Reverse((next, _))| *next == index) {
            kept = Some(best);
        } else if !std::mem::take(&mut is_contradicted) {
            tally.add(best.status);
            out.write_all(&best.text)?;
        }
    }
    if let Some(total) = agreement.total.filter(|&total| expected < total) {
        problem(MergeProblem::Missing { first: expected, last: total - 1 });
    }
    out.flush()?;
    Ok(tally)
}

/// What all files must have in common, as far as they say.
#[derive(Default)]
struct Agreement {
    /// The format, and the header of CSV.
    layout: Option<(ResultFormat, String)>,
    edge: Option<EdgeRule>,
    query: Option<String>,
    total: Option<u64>,
    /// The hash of the input, which a log of version 1 takes in another way.
    text: [Option<u64>; 2],
}

impl Agreement {
    fn add(
        &mut self,
        Part { results: Results { reader, log, .. }, .. }: &Part,
    ) -> Result<(), &'static str> {
        let is_old = log.header.as_ref().is_some_and(|header| header.version == 1);
        if !agrees(&mut self.layout, reader.format.map(|format| (format, reader.header.clone())))
            || !agrees(&mut self.query, log.header.as_ref().map(|it| it.query.clone()))
        {
            Err("it has another format, or other columns, than the files before it")
        } else if !agrees(&mut self.edge, log.header.as_ref().map(|header| header.edge)) {
            Err("its edge rule is not that of the files before it")
        } else if !agrees(&mut self.total, log.end.map(|end| end.total))
            || !agrees(&mut self.text[usize::from(is_old)], log.end.and_then(|end| end.text))
        {
            Err("it was made from other input than the files before it")
        } else {
            Ok(())
        }
    }
}

/// Whether a value is the `known` one. The first to be given becomes that.
fn agrees<T: PartialEq + Clone>(known: &mut Option<T>, own: Option<T>) -> bool {
    own.is_none_or(|own| *known.get_or_insert_with(|| own.clone()) == own)
}
