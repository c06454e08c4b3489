//! Many boards through the solver: in parallel, in input order and in bounded memory.
//!
//! ```
//! use pusherboy::corpus::Run;
//! use pusherboy::format::{Reader, ResultFormat};
//! use pusherboy::{Options, Status};
//!
//! let records = Reader::new("boards", &b"3 1 ..a  3 1 .a."[..], None);
//! let mut results = Vec::new();
//! let tally = Run::new(Options::new()).write(records, ResultFormat::Judge, &mut results)?;
//! assert_eq!(results, b"0\n0\nR\n-1\n-1\nunsolvable\n");
//! assert_eq!(tally.of(Status::Solved), 1);
//! # Ok::<(), std::io::Error>(())
//! ```

mod checkpoint;
mod event;
mod log;
mod merge;
mod pairing;
mod pipeline;
mod query;
mod queue;
mod reorder;
mod result_batch;
mod result_file;
mod run;
mod sequencer;
mod settings;
mod solve_all;
mod source;
mod stored;
mod syncer;
mod tally;
mod upgrade;
mod worker;

pub use event::{Event, SlowBoard};
pub use merge::{MergeProblem, merge};
pub(crate) use pairing::Read;
pub use pairing::{Results, pair};
pub use query::Query;
pub use result_file::WriteMode;
pub use run::Run;
pub use settings::RunSettings;
pub use source::Source;
pub use tally::Tally;
