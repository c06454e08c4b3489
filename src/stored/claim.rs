//! The first step of a run into a file: it takes the lock and reads the log, and changes nothing.

use std::fs::TryLockError;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use fs_err::File;

use super::contents::{Contents, Header};
use super::log::{Log, SharedLog};
use super::settings::RunSettings;
use crate::files::{begins_as_log, log_path, refuse};
use crate::results::ResultFormat;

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

pub struct Claim {
    pub(super) path: PathBuf,
    pub(super) mode: WriteMode,
    /// The log, locked, if there is one yet.
    pub(super) log: Option<SharedLog>,
    /// What that says, if there is a run to go on with.
    pub(super) earlier: Option<Contents>,
    /// Of the file that is there.
    pub format: Option<ResultFormat>,
}

impl Claim {
    pub fn new(path: &Path, mode: WriteMode) -> io::Result<Self> {
        let log = log_path(path).exists().then(|| lock(path)).transpose()?;
        if let Some(log) = &log
            && log.metadata()?.len() > 0
            && !begins_as_log(log)?
        {
            let cause = "the run needs this name for its log: move the file";
            return Err(refuse(log.path(), ErrorKind::Other, cause));
        }
        let contents = match (mode, &log) {
            _ if !path.exists() => None,
            (WriteMode::New, _) => Err(exists(path))?,
            // What is overwritten may be damaged.
            (WriteMode::Overwrite, log) => log.as_ref().and_then(|log| Contents::read(log).ok()),
            (_, Some(log)) => Some(Contents::read(log)?),
            (_, None) if path.metadata()?.len() == 0 => None,
            (_, None) => Err(cannot_resume(path, "its .meta file is missing"))?,
        };
        let format = contents.as_ref().and_then(|log| Some(log.header.as_ref()?.format));
        let earlier = contents.filter(|_| mode != WriteMode::Overwrite);
        Ok(Self { path: path.into(), mode, log: log.map(Log::new), earlier, format })
    }

    /// Whether there are results to [review](super::Review) before the run may write.
    pub fn is_resumed(&self) -> bool {
        self.earlier.is_some()
    }

    /// Of the last run that wrote to the file.
    pub fn settings(&self) -> Option<&RunSettings> {
        self.earlier.as_ref()?.runs.last()
    }

    /// Fails unless a run with the `new` header may go on with the file.
    pub(super) fn admit(&self, new: &Header) -> io::Result<()> {
        let Some(own) = self.earlier.as_ref().and_then(|log| log.header.as_ref()) else {
            return Ok(());
        };
        let conflict = if own.edge != new.edge {
            format!("it was made under the edge rule {}", own.edge)
        } else if own.format != new.format {
            format!("it is in the {} format", own.format)
        } else if own.query != new.query {
            format!("it was made by `{}`", own.query)
        } else if own.shard != new.shard {
            format!("it holds shard {}", own.shard)
        } else {
            return Ok(());
        };
        Err(cannot_resume(&self.path, conflict))
    }

    /// The locked log, which is made now if there is none.
    pub(super) fn into_log(self) -> io::Result<SharedLog> {
        if let Some(log) = self.log {
            return Ok(log);
        }
        let log = lock(&self.path)?;
        // Another run may have come and gone since the claim.
        if log.metadata()?.len() > 0 { Err(exists(&self.path)) } else { Ok(Log::new(log)) }
    }
}

/// Opens the log for this process alone. The lock is the operating system's, so it goes when its
/// process dies. Some network file systems have none, and there the run goes on without.
fn lock(results: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).create(true).open(log_path(results))?;
    match file.file().try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(refuse(results, ErrorKind::ResourceBusy, "another run is writing it"))
        }
        _ => Ok(file),
    }
}

fn exists(path: &Path) -> io::Error {
    refuse(path, ErrorKind::AlreadyExists, "the file exists already")
}

/// The refusal of a file that is sound, but belongs to another run.
pub fn cannot_resume(path: &Path, cause: impl std::fmt::Display) -> io::Error {
    refuse(path, ErrorKind::InvalidData, format_args!("cannot resume: {cause}"))
}
