//! Solves files of boards on every core, and reports the board that took the most nodes.
//!
//!     cargo run --release --example corpus data/speed

use std::io;
use std::time::Duration;

use pusherboy::Options;
use pusherboy::corpus::Run;
use pusherboy::format::Input;

fn main() -> io::Result<()> {
    let records = Input::new(std::env::args_os().skip(1))?.records();
    let mut hardest = None;
    let run = Run::new(Options::new().timeout(Duration::from_secs(1)));
    let tally = run.solve(records, |record, outcome| {
        if let Err(error) = &record.board {
            eprintln!("{error}");
        }
        hardest = hardest.max(outcome.map(|outcome| (outcome.nodes(), record.index)));
        Ok(())
    })?;
    println!("{tally}");
    if let Some((nodes, index)) = hardest {
        println!("board {index} took the most nodes: {nodes}");
    }
    Ok(())
}
