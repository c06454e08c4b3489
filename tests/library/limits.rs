//! Each limit ends a search that would otherwise never end. How promptly is for the benchmarks.

use std::time::Duration;

use pusherboy::{Cancel, CountOptions, Limit, Options, Status, Strategy, count, solve};

use crate::endless_board;

fn assert_stops(options: &Options, limit: Limit) {
    let board = endless_board();
    for &strategy in Strategy::ALL {
        let outcome = solve(&board, &options.clone().strategy(strategy));
        assert_eq!(
            (outcome.status(), outcome.limit()),
            (Status::Unknown, Some(limit)),
            "{strategy}"
        );
    }
    let count = count(&board, options, &CountOptions::new());
    assert_eq!((count.is_complete(), count.limit()), (false, Some(limit)));
}

#[test]
fn a_timeout_ends_every_search() {
    for milliseconds in [0, 30] {
        assert_stops(&Options::new().timeout(Duration::from_millis(milliseconds)), Limit::Timeout);
    }
}

#[test]
fn a_node_limit_ends_every_search_on_many_threads() {
    let options = Options::new().threads(4).max_nodes(300_000);
    assert_stops(&options, Limit::Nodes);
    for &strategy in Strategy::ALL {
        let outcome = solve(&endless_board(), &options.clone().strategy(strategy));
        assert!((290_000..=300_000).contains(&outcome.nodes()), "{strategy}: {}", outcome.nodes());
        assert!((1..100).contains(&outcome.left()), "{strategy}: {}", outcome.left());
    }
}

#[test]
fn another_thread_can_cancel_a_running_search() {
    for &strategy in Strategy::ALL {
        let cancel = Cancel::new();
        let options = Options::new().strategy(strategy).cancel(cancel.clone());
        let search = std::thread::spawn(move || solve(&endless_board(), &options));
        std::thread::sleep(Duration::from_millis(30));
        cancel.cancel();
        assert_eq!(search.join().unwrap().limit(), Some(Limit::Cancelled));
    }
}

#[test]
fn the_beam_stops_widening_at_the_memory_limit() {
    let outcome = solve(&endless_board(), &Options::new().strategy(Strategy::Beam).memory_mib(1));
    assert_eq!(outcome.limit(), Some(Limit::Memory));
}
