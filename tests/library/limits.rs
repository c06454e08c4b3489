//! Each limit ends a search that would otherwise never end. How promptly is for the benchmarks.

use std::time::Duration;

use pusherboy::{
    Call, Cancel, CountOptions, Limit, Options, Solver, Status, Strategy, count, solve,
};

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
fn another_thread_can_cancel_a_running_search_and_the_solver_goes_on() {
    for &strategy in Strategy::ALL {
        let (solver, cancel) = (Solver::new(Options::new().strategy(strategy)), Cancel::new());
        let (report, reports) = std::sync::mpsc::channel();
        let outcome = std::thread::scope(|scope| {
            let call =
                || Call::new().cancel(cancel.clone()).progress(|now| _ = report.send(now.nodes));
            let solver = &solver;
            let search = scope.spawn(move || solver.solve_with(&endless_board(), call()));
            assert!(reports.iter().any(|nodes| nodes > 100_000));
            cancel.cancel();
            search.join().unwrap()
        });
        assert!(outcome.limit() == Some(Limit::Cancelled) && outcome.nodes() > 100_000);
        assert_eq!(solver.solve(&crate::board("..a")).status(), Status::Solved);
    }
}

#[test]
fn the_beam_stops_widening_at_the_memory_limit() {
    let outcome = solve(&endless_board(), &Options::new().strategy(Strategy::Beam).memory_mib(1));
    assert_eq!(outcome.limit(), Some(Limit::Memory));
}
