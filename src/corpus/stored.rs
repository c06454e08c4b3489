//! What earlier runs have stored for each board: the better of its rows in the file and in the log.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fs_err::File;
use parking_lot::Mutex;

use super::checkpoint::{Checkpoint, Matcher};
use super::log::{Contents, Log, cannot_resume};
use super::pairing::first_foreign;
use super::result_batch::ResultBatch;
use crate::files::log_path;
use crate::input::Batch;
use crate::puzzle::EdgeRule;
use crate::results::{Answer, AnswerReader, Row, Table};
use crate::search::Status;

pub struct Stored {
    pub answer: Answer,
    /// Whether the board needs no more search.
    pub is_final: bool,
    /// Where the file has a row for the board, and whether that is this one.
    pub in_file: Option<(Range<u64>, bool)>,
}

impl Stored {
    /// Notes in `results` what becomes of it, and gives its text unless the `new` row says more.
    pub fn against(&self, new: &Row, results: &mut ResultBatch) -> Option<&[u8]> {
        results.resumed += u64::from(self.is_final);
        results.is_revision |= !self.is_final || matches!(self.in_file, Some((_, false)));
        if let Some((bytes, _)) = &self.in_file {
            results.replaces.get_or_insert(bytes.clone()).end = bytes.end;
        }
        (self.is_final || self.answer.rank > new.rank()).then_some(&self.answer.text)
    }
}

pub struct Store {
    path: PathBuf,
    table: Table,
    edge: EdgeRule,
    retries_unknown: bool,
    log: Arc<Mutex<Log>>,
    pub matcher: Matcher,
    /// The boards that earlier runs have logged. A row past those cannot be matched with its board.
    covered: u64,
    /// The boards that are logged now.
    logged: u64,
    /// Until its last usable row, and the bytes up to the end of the latest.
    rows: Option<AnswerReader<'static>>,
    kept: u64,
    /// The log's result batches that lie ahead, the next one last, and the rows of those reached.
    batches: Vec<(Range<u64>, u64)>,
    waiting: BTreeMap<u64, Answer>,
    cut_off: BTreeSet<u64>,
}

impl Store {
    pub fn open(
        path: &Path,
        table: &Table,
        log: Arc<Mutex<Log>>,
        earlier: Contents,
        retries_unknown: bool,
    ) -> io::Result<Self> {
        let covered = earlier.covered();
        let Contents { header, checkpoints, mut batches, cut_off, .. } = earlier;
        let header = header.expect("the log has been begun");
        let shard = header.shard.parse().map_err(io::Error::other)?;
        batches.sort_by_key(|(places, _)| std::cmp::Reverse(places.start));
        let mut store = Self {
            path: path.into(),
            table: table.clone(),
            edge: header.edge,
            retries_unknown,
            log,
            matcher: Matcher::new(header.hashing, shard, checkpoints),
            covered,
            logged: covered,
            rows: Some(AnswerReader::of_text(&path.display().to_string(), File::open(path)?)),
            kept: 0,
            batches,
            waiting: BTreeMap::new(),
            cut_off,
        };
        store.close_rows_at(0).map(|()| store)
    }

    /// Takes the next boards of all shards.
    pub fn push(&mut self, batch: Batch, hashes: &[u64]) -> io::Result<()> {
        self.matcher.push(batch, hashes).map_err(|cause| cannot_resume(&self.path, cause))?;
        self.covered = self.matcher.corrected.map_or(self.covered, |last| last.boards - 1);
        Ok(())
    }

    /// The next boards, which begin at `place`, with what is stored for them. The log covers them.
    pub fn pop(&mut self, place: u64) -> io::Result<Option<(Batch, Vec<Option<Stored>>)>> {
        let Some(batch) = self.matcher.pop() else { return Ok(None) };
        let end = place + batch.len() as u64;
        let stored = (place..end.min(self.covered)).map(|place| self.take(place));
        let stored = stored.collect::<io::Result<Vec<_>>>()?;
        let answers: Vec<_> = stored.iter().map(|it| it.as_ref().map(|it| &it.answer)).collect();
        if let Some(at) = first_foreign(&batch, &answers, &[self.edge]) {
            let Stored { answer, in_file, .. } = stored[at].as_ref().expect("it is a result");
            let (line, board) = (answer.line, batch.get(at).to_record().label());
            return Err(match in_file {
                Some((_, true)) => {
                    cannot_resume(&self.path, format!("line {line} is no result of {board}"))
                }
                _ => {
                    cannot_resume(&log_path(&self.path), format!("its result for {board} is wrong"))
                }
            });
        }
        self.close_rows_at(end)?;
        if end > self.covered {
            // The row of a board that was cut short has gone from the file by now.
            self.matcher.corrected.take().map_or(Ok(()), |last| self.log_checkpoint(last))?;
            if self.matcher.read.boards > self.logged {
                self.log_checkpoint(self.matcher.read)?;
            }
        }
        Ok(Some((batch, stored)))
    }

    fn log_checkpoint(&mut self, checkpoint: Checkpoint) -> io::Result<()> {
        self.logged = checkpoint.boards;
        self.log.lock().append(&checkpoint).map(drop)
    }

    fn take(&mut self, place: u64) -> io::Result<Option<Stored>> {
        while let Some((_, offset)) = self.batches.pop_if(|(places, _)| places.start <= place) {
            let ResultBatch { start, output, .. } = self.log.lock().get(offset)?;
            let header = self.table.header();
            let rows = AnswerReader::of_text("", header.as_bytes().chain(&output[..]));
            for (place, answer) in (start..).zip(rows.map_while(Result::ok)) {
                if self.waiting.get(&place).is_none_or(|known| known.rank < answer.rank) {
                    self.waiting.insert(place, answer);
                }
            }
        }
        let (answer, in_file) = match (self.next_row()?, self.waiting.remove(&place)) {
            (Some(row), Some(logged)) if logged.rank > row.rank => {
                (logged, Some((row.bytes, false)))
            }
            (Some(row), _) => {
                let in_file = Some((row.bytes.clone(), true));
                (row, in_file)
            }
            (None, Some(logged)) => (logged, None),
            (None, None) => return Ok(None),
        };
        let is_due = self.retries_unknown || self.cut_off.contains(&place);
        Ok(Some(Stored {
            is_final: !(is_due && answer.status == Status::Unknown),
            answer,
            in_file,
        }))
    }

    fn next_row(&mut self) -> io::Result<Option<Answer>> {
        let Some(rows) = &mut self.rows else { return Ok(None) };
        match rows.next().filter(|_| !rows.lines.is_torn) {
            Some(_) if self.kept == 0 && !rows.has_layout(&self.table) => {
                Err(cannot_resume(&self.path, "it has another format, or other columns"))
            }
            Some(row) => {
                let row = row.map_err(|it| {
                    cannot_resume(&self.path, format!("line {}: {}", it.line(), it.cause()))
                })?;
                self.kept = row.bytes.end;
                Ok(Some(row))
            }
            None => self.close_rows_at(u64::MAX).map(|()| None),
        }
    }

    /// If the file has no usable row at `place`, cuts off the rest, so that new rows can follow.
    fn close_rows_at(&mut self, place: u64) -> io::Result<()> {
        if place < self.covered || self.rows.take().is_none() {
            return Ok(());
        }
        let mut file = File::options().write(true).open(&self.path)?;
        file.set_len(self.kept)?;
        file.write_all(if self.kept == 0 { self.table.header() } else { String::new() }.as_bytes())
    }
}
