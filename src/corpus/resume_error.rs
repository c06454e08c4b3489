//! Why a result file cannot be written or resumed.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::format::ResultFormat;
use crate::puzzle::EdgeRule;

/// A result file that was refused, and left as it was. It comes inside an [`io::Error`].
///
/// ```
/// use pusherboy::corpus::{Refusal, ResumeError, Run, WriteMode};
/// use pusherboy::format::{Input, ResultFormat};
///
/// let (run, input) = (Run::new(pusherboy::Options::new()), Input::new(["data/sample.txt"])?);
/// let result = run.write_file(input, ResultFormat::Jsonl, "Cargo.toml".as_ref(), WriteMode::New);
/// assert_eq!(ResumeError::of(&result.unwrap_err()).unwrap().cause, Refusal::Exists);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", .path.display(), .cause.line())]
#[non_exhaustive]
pub struct ResumeError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: Refusal,
}

/// The cause of a [`ResumeError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Refusal {
    #[error("the file exists already")]
    Exists,
    #[error("another run is writing it")]
    Busy,
    #[error("cannot resume: its .meta file is missing or damaged")]
    NoMeta,
    #[error("it was written by a later release")]
    LaterRelease,
    #[error("cannot resume: it was made under the edge rule {0}")]
    OtherEdge(EdgeRule),
    #[error("cannot resume: it is in the {0} format")]
    OtherFormat(ResultFormat),
    #[error("cannot resume: it holds shard {0}")]
    OtherShard(String),
    #[error("cannot resume: it was made from other input")]
    OtherInput,
    #[error("this is not a result of {board}, so the file cannot be resumed")]
    OtherResult { line: u64, board: String },
}

impl ResumeError {
    /// The one inside `error`, if there is one.
    pub fn of(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }
}

impl Refusal {
    pub(super) fn of(self, path: &Path) -> io::Error {
        let kind = match self {
            Self::Exists => ErrorKind::AlreadyExists,
            Self::Busy => ErrorKind::ResourceBusy,
            Self::LaterRelease => ErrorKind::Other,
            _ => ErrorKind::InvalidData,
        };
        io::Error::new(kind, ResumeError { path: path.into(), cause: self })
    }

    fn line(&self) -> String {
        if let Self::OtherResult { line, .. } = self { format!(":{line}") } else { String::new() }
    }
}
