//! A solver's output, as one claim for each board.

use std::fs::File;
use std::io::{self, Seek};
use std::iter::Peekable;

use crate::format::AnswerReader;
use crate::puzzle::{Board, EdgeRule, Solution, verify};
use crate::search::Status;

/// What a solver says of one board: an answer, or a status without one.
pub type Claim = Result<Solution, Status>;

/// Results that are all readable, and no more than the boards.
pub struct Claims {
    output: File,
    results: Peekable<AnswerReader<'static>>,
    /// The boards for which nothing was printed.
    left_out: u64,
    skipped: u64,
}

/// The number of results up to the first that cannot be read, and what is wrong with that one.
pub fn count(output: &File) -> io::Result<(u64, Option<String>)> {
    let mut count = 0;
    for result in read(output)? {
        if let Err(error) = result {
            return Ok((count, Some(error.to_string())));
        }
        count += 1;
    }
    Ok((count, None))
}

fn read(mut output: &File) -> io::Result<AnswerReader<'static>> {
    output.rewind()?;
    Ok(AnswerReader::new("its output", output.try_clone()?))
}

impl Claims {
    pub fn new(output: File, left_out: u64) -> io::Result<Self> {
        Ok(Self { results: read(&output)?.peekable(), output, left_out, skipped: 0 })
    }

    /// The same claims, from the first board again.
    pub fn rewound(self) -> io::Result<Self> {
        Self::new(self.output, self.left_out)
    }

    /// Whether every board has a result of its own.
    pub fn are_complete(&self) -> bool {
        self.left_out == 0
    }

    /// The claim on the next board. To print nothing claims that a board is unsolvable.
    ///
    /// While results are missing, a board counts as left out if the next answer does not solve it.
    /// That pairs a right solver's answers rightly, since no answer solves an unsolvable board.
    pub fn next_for(&mut self, board: &Board, edge: EdgeRule) -> Claim {
        let may_skip = self.skipped < self.left_out;
        let fits = |answer: &Solution| !may_skip || verify(board, answer, edge).is_ok();
        let next = self.results.next_if(|result| {
            result.as_ref().is_ok_and(|result| result.solution.as_ref().is_none_or(fits))
        });
        match next {
            Some(Ok(result)) => result.solution.ok_or(result.status),
            _ => {
                self.skipped += 1;
                Err(Status::Unsolvable)
            }
        }
    }

    /// Whether one of the remaining answers passes `test`.
    pub fn any(&mut self, test: impl Fn(&Solution) -> bool) -> bool {
        self.results.any(|result| result.is_ok_and(|result| result.solution.iter().any(&test)))
    }
}
