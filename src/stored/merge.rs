//! Joins the results of shards.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::run::{Entry, StoredRun};
use super::tally::Tally;
use crate::files::refuse;
use crate::input::{InputError, Warning};
use crate::puzzle::EdgeRule;
use crate::results::{Answer, Ending, ResultFormat};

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
    /// It was killed, or its total timeout cut off some boards.
    #[error("{file}: the run that wrote it has not finished; --resume goes on with it")]
    Unfinished { file: String },
    /// Something that could not be checked. Unlike the others, it need not be a fault.
    #[error("{0}")]
    Doubt(Warning),
}

fn missing(first: u64, last: u64) -> String {
    if first == last {
        format!("board {first} is missing")
    } else {
        format!("boards {first} to {last} are missing")
    }
}

/// One file, with the result that it is at.
struct Part {
    name: String,
    run: StoredRun,
    head: Option<Answer>,
    /// Whether it has been reported as unfinished.
    is_reported: bool,
}

impl Part {
    fn open(path: &Path, problem: &mut impl FnMut(MergeProblem)) -> io::Result<Self> {
        let (name, run) = (path.display().to_string(), StoredRun::open(path)?);
        match run.warning().zip(run.stale_log.as_ref()) {
            Some((Warning { file, cause, .. }, log)) if !log.listed.is_empty() => {
                let cause = format!("{cause}, but it holds results: resume the run, or delete it");
                let line = log.listed[0].line;
                problem(MergeProblem::Unreadable(
                    InputError::new(line, cause).in_file(&file.into()),
                ));
            }
            Some((warning, _)) => problem(MergeProblem::Doubt(warning)),
            None => {}
        }
        Ok(Self { name, run, head: None, is_reported: false })
    }

    /// Moves on to the next usable result, which cannot be for a board before `least`.
    fn advance(&mut self, least: u64, problem: &mut impl FnMut(MergeProblem)) -> Option<u64> {
        loop {
            let entry = self.run.next_entry();
            if !self.is_reported && self.run.is_finished() == Some(false) {
                self.is_reported = true;
                problem(MergeProblem::Unfinished { file: self.name.clone() });
            }
            let Entry { index, read, is_from_log, .. } = entry?;
            // In the other formats, a row that is cut short cannot be read at all.
            let may_be_cut = !is_from_log && self.run.reader.ending() != Ending::Whole;
            let error = match read {
                Ok(answer) if answer.index.is_none() && self.run.log.header.is_none() => {
                    let cause =
                        "results without an index can be merged only beside their .meta file";
                    problem(MergeProblem::Unreadable(answer.error(cause)));
                    return None;
                }
                Ok(answer) if answer.index.is_none() && may_be_cut => {
                    answer.error("the file ends within this result")
                }
                Ok(answer) if index >= least => {
                    self.head = Some(answer);
                    return Some(index);
                }
                Ok(answer) => answer.error(format!(
                    "board {index} is out of order: give each shard as its own file"
                )),
                Err(error) => error,
            };
            problem(MergeProblem::Unreadable(error));
        }
    }
}

/// Writes the best results of `files` to `out` in input order, and tells `problem` of each fault.
///
/// Boards missing from the very end can be noticed only if a file still has its `.meta` beside it.
/// Results in different formats, under different edge rules or from different input are an error, and
/// so is a log that is damaged.
pub fn merge(
    files: &[impl AsRef<Path>],
    mut out: impl Write,
    mut problem: impl FnMut(MergeProblem),
) -> io::Result<Tally> {
    let mut parts = Vec::new();
    let mut heads = BinaryHeap::new();
    let mut agreement = Agreement::default();
    for (number, path) in files.iter().map(AsRef::as_ref).enumerate() {
        let mut part = Part::open(path, &mut problem)?;
        heads.extend(part.advance(0, &mut problem).map(|index| Reverse((index, number))));
        agreement
            .add(&part, number)
            .map_err(|cause| refuse(path, ErrorKind::InvalidData, cause))?;
        parts.push(part);
    }
    if let Some(doubt) = agreement.doubt(&parts) {
        problem(MergeProblem::Doubt(doubt));
    }
    out.write_all(agreement.layout.unwrap_or_default().1.as_bytes())?;
    let (mut tally, mut expected) = (Tally::default(), 0);
    let (mut kept, mut is_contradicted) = (None::<Answer>, false);
    while let Some(Reverse((index, number))) = heads.pop() {
        let part = &mut parts[number];
        let Some(answer) = part.head.take() else { continue };
        if !agrees(&mut agreement.edge, answer.edge) {
            return Err(answer.error("its edge rule is not that of the results before").into());
        }
        match &kept {
            Some(earlier) if earlier.contradicts(&answer) => {
                let (status, earlier) = (answer.status, earlier.status);
                problem(MergeProblem::Contradicted(answer.error(format!(
                    "board {index} is {status} here and {earlier} elsewhere, so it is left out"
                ))));
                is_contradicted = true;
            }
            Some(_) => {
                problem(MergeProblem::Doubled(answer.error(format!("board {index} is doubled"))))
            }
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
    /// Releases hash the input in three ways: its boards, its text, or the bytes of its files.
    hashes: [Option<String>; 3],
    /// The files whose input could not be compared with that of any before them.
    uncompared: Vec<usize>,
}

impl Agreement {
    /// Takes in the file of this `number`.
    fn add(&mut self, Part { run, .. }: &Part, number: usize) -> Result<(), &'static str> {
        let (header, end) = (run.log.header.as_ref(), run.log.end);
        let spell = |hash: Option<u64>| hash.map(|hash| hash.to_string());
        let hashes = [
            spell(end.and_then(|end| end.text)),
            spell(end.and_then(|end| end.old_text)),
            header.and_then(|header| header.input.clone()),
        ];
        // The first way that both sides have decides, since the later ones depend on spelling.
        let is_same_input = (self.hashes.iter().zip(&hashes))
            .find_map(|(known, own)| Some(known.as_ref()? == own.as_ref()?));
        for (known, own) in self.hashes.iter_mut().zip(hashes) {
            *known = known.take().or(own);
        }
        if is_same_input.is_none() && number > 0 {
            self.uncompared.push(number);
        }
        if !agrees(&mut self.layout, run.layout())
            || !agrees(&mut self.query, header.map(|header| header.query.clone()))
        {
            Err("it has another format, or other columns, than the files before it")
        } else if !agrees(&mut self.edge, header.map(|header| header.edge)) {
            Err("its edge rule is not that of the files before it")
        } else if !agrees(&mut self.total, end.map(|end| end.total)) || is_same_input == Some(false)
        {
            Err("it was made from other input than the files before it")
        } else {
            Ok(())
        }
    }

    fn doubt(&self, parts: &[Part]) -> Option<Warning> {
        let (&first, others) = self.uncompared.split_first()?;
        let others = match others.len() {
            0 => String::new(),
            count => format!(", nor can that of {count} more"),
        };
        let cause = format!(
            "its input cannot be compared with that of the files before it{others}: that takes the \
             .meta files of finished runs, in one version"
        );
        Some(Warning { file: parts[first].name.clone(), line: None, cause })
    }
}

/// Whether a value is the `known` one. The first to be given becomes that.
fn agrees<T: PartialEq + Clone>(known: &mut Option<T>, own: Option<T>) -> bool {
    own.is_none_or(|own| *known.get_or_insert_with(|| own.clone()) == own)
}
