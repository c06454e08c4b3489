//! What is wrong with input, and what is doubtful about it.

use std::fmt::{self, Display};
use std::io;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::text::printable;

/// Input that could not be read. It displays as `FILE:LINE: cause`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}:{line}: {}", printable(.file), printable(.cause))]
pub struct InputError {
    file: Arc<str>,
    pub(super) line: u64,
    pub(super) cause: String,
}

impl InputError {
    /// An error on some `line`. A parser does not know the file's name, which is added later.
    pub(crate) fn new(line: u64, cause: impl Display) -> Self {
        Self { file: Arc::default(), line, cause: cause.to_string() }
    }

    pub(crate) fn in_file(self, file: &Arc<str>) -> Self {
        Self { file: Arc::clone(file), ..self }
    }

    pub(crate) fn with_advice(self, advice: impl Display) -> Self {
        Self { cause: format!("{}; {advice}", self.cause), ..self }
    }

    /// The name of the file, or `<stdin>`.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl From<InputError> for io::Error {
    fn from(error: InputError) -> Self {
        Self::new(io::ErrorKind::InvalidData, error)
    }
}

/// A line or a file that was skipped, or read in one of two possible ways. It displays as
/// `FILE:LINE: warning: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The name of the file, or `<stdin>`.
    pub file: String,
    /// The line, counted from 1, unless the warning is about the whole file.
    pub line: Option<u64>,
    /// What was done, and why.
    pub cause: String,
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(f, "{}{line}: warning: {}", printable(&self.file), printable(&self.cause))
    }
}

/// Where warnings go. By default, nowhere.
#[derive(Clone)]
pub struct WarningHandler(pub Arc<dyn Fn(&Warning) + Send + Sync + RefUnwindSafe>);

impl Default for WarningHandler {
    fn default() -> Self {
        Self(Arc::new(|_| ()))
    }
}

impl fmt::Debug for WarningHandler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WarningHandler")
    }
}
