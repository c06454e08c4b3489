use std::fmt::Display;
use std::sync::Arc;

use super::printable;

/// Input that could not be read. It displays as `FILE:LINE: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{line}: {}", printable(.file), printable(.cause))]
pub struct InputError {
    file: Arc<str>,
    line: u64,
    cause: String,
}

impl InputError {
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

/// An [`InputError`] from a parser, which does not know the file's name.
#[derive(Debug)]
pub struct Fault {
    pub line: u64,
    pub cause: String,
}

impl Fault {
    pub fn new(line: u64, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
    }

    pub fn in_file(self, file: &Arc<str>) -> InputError {
        InputError { file: Arc::clone(file), line: self.line, cause: self.cause }
    }
}
