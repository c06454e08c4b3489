use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use pusherboy::corpus::Run;
use pusherboy::format::Record;
use pusherboy::{Cancel, Options, Status};

use crate::{board, endless_board};

#[test]
fn results_keep_their_order_behind_a_slow_board() {
    let boards = [endless_board(), board("..a"), board(".a.")];
    let records = (0..3000).map(move |index| {
        Record::new(
            index,
            boards[if index % 1000 == 7 { 0 } else { 1 + index as usize % 2 }].clone(),
        )
    });
    let mut results = Vec::new();
    let run = Run::new(Options::new().threads(4).max_nodes(200_000));
    run.solve(records, |record, outcome| {
        results.push((record.index, outcome.unwrap().status()));
        Ok(())
    })
    .unwrap();
    let status = |index| {
        if index % 1000 == 7 {
            Status::Unknown
        } else {
            [Status::Solved, Status::Unsolvable][index as usize % 2]
        }
    };
    assert_eq!(results, (0..3000).map(|index| (index, status(index))).collect::<Vec<_>>());
}

#[test]
fn an_endless_corpus_is_read_only_a_window_ahead_of_a_slow_board() {
    let (read, cancel) = (Arc::new(AtomicU64::new(0)), Cancel::new());
    let counter = Arc::clone(&read);
    let records = (0..).map(move |index| {
        counter.fetch_add(1, Relaxed);
        Record::new(index, if index == 0 { endless_board() } else { board("..a") })
    });
    let run = Run::new(
        Options::new().threads(2).timeout(Duration::from_millis(500)).cancel(cancel.clone()),
    );
    let mut ahead = None;
    let error = run.solve(records, |_, _| {
        ahead.get_or_insert(read.load(Relaxed));
        cancel.cancel();
        Ok(())
    });
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Interrupted);
    assert!((2..30_000).contains(&ahead.unwrap()), "{ahead:?}");
}
