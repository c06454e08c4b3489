//! A file of results that survives its run being killed at any moment.
//!
//! Rows are only added to it. A better result for a row that it has goes to the log, and when the run
//! ends, a copy with those results takes the file's place.

use std::collections::BTreeSet;
use std::fs::TryLockError;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fs_err::File;
use parking_lot::Mutex;
use same_file::Handle;
use serde_json::json;

use super::checkpoint::OTHER_INPUT;
use super::log::{Contents, End, Header, Log, cannot_resume, note_cut_off};
use super::pipeline::Sink;
use super::result_batch::ResultBatch;
use super::settings::RunSettings;
use super::syncer::Syncer;
use super::upgrade::upgrade;
use crate::files::{is_log, log_path, refuse, replace, sync};

/// What to do about a result file that exists already. Each starts one if there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WriteMode {
    /// Refuse it.
    #[default]
    New,
    /// Replace it.
    Overwrite,
    /// Keep its results and add the rest.
    Resume,
    /// As `Resume`, and search again for the boards that it has as unknown.
    RetryUnknown,
}

pub struct ResultFile {
    path: PathBuf,
    file: File,
    pub log: Arc<Mutex<Log>>,
    /// For the bytes of the file that have better results now, the offset of those in the log.
    revisions: Vec<(Range<u64>, u64)>,
    cut_off: BTreeSet<u64>,
    syncer: Syncer,
}

impl ResultFile {
    /// Locks the file, and starts it anew or checks that it fits `header`. Gives what its log says.
    pub fn open(path: &Path, header: Header, mode: WriteMode) -> io::Result<(Self, Contents)> {
        let has_bytes = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
        let log_path = log_path(path);
        let is_resumed =
            matches!(mode, WriteMode::Resume | WriteMode::RetryUnknown) && path.exists();
        let no_log = || cannot_resume(path, "its .meta file is missing or damaged");
        let check = || match is_log(&log_path) {
            false if has_bytes(&log_path) => Err(refuse(
                &log_path,
                ErrorKind::Other,
                "the run needs this name for its log: move the file",
            )),
            false if is_resumed && has_bytes(path) => Err(no_log()),
            _ if mode == WriteMode::New && path.exists() => {
                Err(refuse(path, ErrorKind::AlreadyExists, "the file exists already"))
            }
            _ => Ok(()),
        };
        // Checked before the lock, to leave no log beside a stranger's file, and again under it.
        let mut locked = check().and_then(|()| lock(path))?;
        check()?;
        let mut earlier =
            if is_resumed { Contents::read(&mut locked)? } else { Contents::default() };
        if let Some(own) = &earlier.header {
            conflict(own, &header).map_or(Ok(()), |cause| Err(cannot_resume(path, cause)))?;
            if own.version < header.version {
                locked = upgrade(path, &earlier, header.size)?;
                earlier = Contents::read(&mut locked)?;
            }
        } else if is_resumed && has_bytes(path) {
            return Err(no_log());
        } else if path.exists() {
            // Old results go before the old log does, so that they never stand beside a new one.
            sync(&File::create(path)?)?;
        }
        let mut log = Log::new(locked, &earlier)?;
        if earlier.header.is_none() {
            log.append(earlier.header.insert(header))?;
        }
        let file = File::options().append(true).create(true).open(path)?;
        let log = Arc::new(log.into());
        let path = path.into();
        let cut_off = earlier.cut_off.clone();
        let syncer = Syncer::new();
        Ok((Self { path, file, log, revisions: Vec::new(), cut_off, syncer }, earlier))
    }

    pub fn log_run(&self, settings: &RunSettings) -> io::Result<()> {
        self.log.lock().append(&json!({ "run": settings })).map(drop)
    }

    /// Ends a run. If every board has a result, there are so many in all shards, with this hash.
    pub fn close(mut self, whole: Option<(u64, u64)>) -> io::Result<()> {
        self.syncer.wait()?;
        self.revise()?;
        sync(&self.file)?;
        if let Some((total, text)) = whole {
            let end = End { total, text: Some(text), finished: self.cut_off.is_empty() };
            let mut log = self.log.lock();
            let contents = Contents::read(&mut log.file)?;
            if end.finished && !contents.batches.is_empty() {
                // The file has all that the result batches say.
                return contents.write_anew(&self.path, |log| log.append(&end).map(drop)).map(drop);
            }
            log.append(&end)?;
        }
        sync(&self.log.lock().file)
    }

    /// Replaces the file with a copy that has the better results.
    fn revise(&mut self) -> io::Result<()> {
        if self.revisions.is_empty() {
            return Ok(());
        }
        self.revisions.sort_by_key(|(bytes, _)| bytes.start);
        let mut old = File::open(&self.path)?.into_parts().0;
        let mut copied = 0;
        let copy = replace(&self.path, |mut new| {
            for (bytes, offset) in &self.revisions {
                io::copy(&mut (&old).take(bytes.start - copied), &mut new)?;
                new.write_all(&self.log.lock().get::<ResultBatch>(*offset)?.output)?;
                copied = old.seek(SeekFrom::Start(bytes.end))?;
            }
            io::copy(&mut old, &mut new).map(drop)
        });
        copy.map(|copy| self.file = copy)
    }
}

impl Sink for ResultFile {
    fn log(&self) -> Option<Arc<Mutex<Log>>> {
        Some(Arc::clone(&self.log))
    }

    /// What is not simply a new row is logged at once, even if it then waits for its turn.
    fn note(&mut self, results: &mut ResultBatch) -> io::Result<()> {
        if results.is_revision || !results.cut_off.is_empty() {
            let offset = self.log.lock().append(results)?;
            self.revisions.extend(results.replaces.clone().map(|bytes| (bytes, offset)));
            note_cut_off(&mut self.cut_off, results.places(), &results.cut_off);
        }
        if results.replaces.is_some() {
            results.output = Vec::new();
        }
        Ok(())
    }

    fn put(&mut self, results: &ResultBatch) -> io::Result<()> {
        self.syncer.unsynced += results.output.len();
        let written = self.file.file_mut().write_all(&results.output);
        written.map_err(|error| refuse(&self.path, error.kind(), error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.syncer.begin_if_due(|| Ok([self.log.lock().file.try_clone()?, self.file.try_clone()?]))
    }
}

/// Opens the log for this process alone. The lock is the operating system's, so it goes when its
/// process dies. Some network file systems have none, and there the run goes on without.
fn lock(results: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).create(true).open(log_path(results))?;
    let is_busy = matches!(file.file().try_lock(), Err(TryLockError::WouldBlock));
    // Another run may have put a new log in its place just now.
    let is_current =
        Handle::from_file(file.file().try_clone()?)? == Handle::from_path(file.path())?;
    if is_busy || !is_current {
        Err(refuse(results, ErrorKind::ResourceBusy, "another run is writing it"))
    } else {
        Ok(file)
    }
}

/// Why a run with the `new` header may not continue one that had the `earlier`.
fn conflict(earlier: &Header, new: &Header) -> Option<String> {
    Some(match earlier {
        _ if earlier.edge != new.edge => {
            format!("it was made under the edge rule {}", earlier.edge)
        }
        _ if earlier.format != new.format => format!("it is in the {} format", earlier.format),
        _ if earlier.query != new.query => format!("it was made by `{}`", earlier.query),
        _ if earlier.shard != new.shard => format!("it holds shard {}", earlier.shard),
        _ if earlier.size.zip(new.size).is_some_and(|(a, b)| a != b) => OTHER_INPUT.into(),
        _ => return None,
    })
}
