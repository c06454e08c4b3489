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
fn many_hard_boards_on_one_thread_hold_up_no_easy_one() {
    let records = (0..2000)
        .map(|index| Record::new(index, if index < 20 { endless_board() } else { board("..a") }));
    let (cancel, mut solved) = (Cancel::new(), 0);
    let run = Run::new(Options::new().threads(1).cancel(cancel.clone())).unordered(true);
    let ended = run.solve(records, |_, outcome| {
        solved += u64::from(outcome.unwrap().status() == Status::Solved);
        (solved == 1980).then(|| cancel.cancel());
        Ok(())
    });
    assert_eq!((ended.unwrap_err().kind(), solved), (ErrorKind::Interrupted, 1980));
}

#[test]
fn setting_boards_aside_changes_no_deterministic_result() {
    let boards = crate::generate(pusherboy::generate::Recipe::new(22, 22, 90).seed(4), 8);
    let options = Options::new().deterministic(true).max_nodes(3_000_000).threads(1);
    let alone = boards.iter().map(|board| pusherboy::solve(board, &options).solution().cloned());
    let (alone, mut in_turns) = (alone.collect::<Vec<_>>(), Vec::new());
    let records = (0..).zip(boards).map(|(index, board)| Record::new(index, board));
    let each = |_: &Record, outcome: Option<&pusherboy::Outcome>| {
        in_turns.push(outcome.unwrap().solution().cloned());
        Ok(())
    };
    Run::new(options.threads(3)).solve(records, each).unwrap();
    assert!(in_turns == alone && alone.iter().any(Option::is_some));
}

#[test]
fn an_endless_corpus_is_read_only_a_window_ahead_of_a_slow_consumer() {
    let (read, cancel) = (Arc::new(AtomicU64::new(0)), Cancel::new());
    let (counter, (has_begun, begun)) = (Arc::clone(&read), std::sync::mpsc::channel());
    let records = (0..).map(move |index| {
        // Until the consumer has the first result it is not slow, and later boards may pass that one.
        if index == 1 {
            begun.recv().unwrap();
        }
        counter.fetch_add(1, Relaxed);
        Record::new(index, board("..a"))
    });
    let (run, mut ahead) = (Run::new(Options::new().threads(2).cancel(cancel.clone())), None);
    let error = run.solve(records, |_, _| {
        ahead.get_or_insert_with(|| {
            has_begun.send(()).unwrap();
            std::thread::sleep(Duration::from_millis(500));
            read.load(Relaxed)
        });
        cancel.cancel();
        Ok(())
    });
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Interrupted);
    assert!((2..30_000).contains(&ahead.unwrap()), "{ahead:?}");
}

#[test]
fn a_cancelled_solve_all_returns_though_one_worker_has_no_job() {
    let cancel = Cancel::new();
    cancel.cancel();
    let solver = pusherboy::Solver::new(Options::new().threads(2).cancel(cancel));
    let outcomes = solver.solve_all(&[board("..."), board("..a")]);
    assert_eq!(outcomes[0].status(), Status::Solved);
    assert_eq!(outcomes[1].limit(), Some(pusherboy::Limit::Cancelled));
}
