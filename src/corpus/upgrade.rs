//! Makes one log of the files of a run with a log of version 1.
//!
//! That kept its waiting results in `FILE.pending`, and those of an unfinished retry in `FILE.retry`.
//! It did not say which boards its total timeout had cut off.

use std::io::{self, BufRead, BufReader};
use std::path::Path;

use fs_err::{self as fs, File};

use super::log::{Contents, Header, Log, VERSION};
use super::result_batch::ResultBatch;
use super::settings::RunSettings;
use crate::files::with_suffix;
use crate::results::{Answer, AnswerReader, ResultFormat, Table};
use crate::search::{Limit, Status};

/// Puts a new log in the place of the one with the `old` contents, and gives it, locked.
pub fn upgrade(results: &Path, old: &Contents, size: Option<u64>) -> io::Result<File> {
    let header = old.header.clone().map(|header| Header { version: VERSION, size, ..header });
    let format = header.as_ref().map(|header| header.format).unwrap_or_default();
    let new = Contents {
        header,
        checkpoints: old.checkpoints.clone(),
        runs: old.runs.clone(),
        ..Contents::default()
    };
    let [pending, retry] = [".pending", ".retry"].map(|suffix| with_suffix(results, suffix));
    let mut emptied = Vec::new();
    let log = new.write_anew(results, |log| {
        let add = |log: &mut Log, start, rows: &mut dyn Iterator<Item = Answer>, keeps_all| {
            add_rows(log, start, rows, keeps_all, &old.runs)
        };
        add(log, 0, &mut rows(File::open(results)?, format), false)?;
        if let Ok(file) = File::open(&retry) {
            let is_empty =
                file.metadata()?.len() <= Table::of_results(format).header().len() as u64;
            let is_ours = add(log, 0, &mut rows(file, format), true)? > 0
                || (is_empty && is_header(&retry, format));
            emptied.extend(is_ours.then_some(&retry));
        }
        if let Ok(file) = File::open(&pending) {
            let mut is_ours = file.metadata()?.len() == 0;
            for line in BufReader::new(file).split(b'\n') {
                let Ok(batch) = serde_json::from_slice::<ResultBatch>(&line?) else { break };
                let text = io::Cursor::new(
                    [Table::of_results(format).header().into(), batch.output].concat(),
                );
                is_ours |= add(log, batch.start, &mut rows(text, format), true)? > 0;
            }
            emptied.extend(is_ours.then_some(&pending));
        }
        Ok(())
    })?;
    emptied.into_iter().try_for_each(fs::remove_file).map(|()| log)
}

fn is_header(path: &Path, format: ResultFormat) -> bool {
    fs::read(path)
        .is_ok_and(|bytes| Table::of_results(format).header().as_bytes().starts_with(&bytes))
}

/// The whole rows at the start of some `text`.
fn rows(
    text: impl io::Read + Send + 'static,
    format: ResultFormat,
) -> impl Iterator<Item = Answer> {
    let mut reader = AnswerReader::of_text("", text);
    std::iter::from_fn(move || {
        reader.next()?.ok().filter(|_| !reader.lines.is_torn && reader.format == Some(format))
    })
}

/// Logs `rows` from a place on, or unless it `keeps_all`, only those that were cut off. Gives how many
/// there are.
fn add_rows(
    log: &mut Log,
    start: u64,
    rows: &mut dyn Iterator<Item = Answer>,
    keeps_all: bool,
    runs: &[RunSettings],
) -> io::Result<u64> {
    let mut end = start;
    while let chunk @ [_, ..] = &rows.take(1024).collect::<Vec<_>>()[..] {
        let mut batch = ResultBatch::at(end);
        for row in chunk {
            batch.tally.add(row.status);
            batch.output.extend(&row.text);
            batch.cut_off.extend(was_cut_off(row, runs).then_some(end));
            end += 1;
        }
        if keeps_all || !batch.cut_off.is_empty() {
            log.append(&batch)?;
        }
    }
    Ok(end - start)
}

/// Whether a board is unknown although it has reached no limit of its own, in any of the `runs`.
fn was_cut_off(row: &Answer, runs: &[RunSettings]) -> bool {
    let timeout = runs.iter().filter_map(|run| run.timeout).fold(f64::INFINITY, f64::min);
    let is_short = match &row.outcome {
        Some(it) => {
            it.limit() == Some(Limit::Timeout) && it.elapsed().as_secs_f64() < 0.9 * timeout
        }
        None => runs.iter().all(|run| run.timeout.is_none() && run.max_nodes.is_none()),
    };
    row.status == Status::Unknown && !runs.is_empty() && is_short
}
