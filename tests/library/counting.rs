use std::collections::HashSet;

use pusherboy::generate::Recipe;
use pusherboy::{CountOptions, Options, count, verify};

use crate::{board, generate, truth};

#[test]
fn counts_match_an_independent_exhaustive_search() {
    for (board, edge, answers) in truth() {
        // The lanes count a small tree, and the exact search lists its routes.
        let [in_lanes, count] = [false, true]
            .map(|list| count(&board, &Options::new().edge(edge), &CountOptions::new().list(list)));
        assert_eq!((in_lanes.answers(), in_lanes.routes()), (count.answers(), count.routes()));
        assert_eq!(
            (count.answers(), count.is_complete()),
            (answers.into(), true),
            "{board:?} {edge}"
        );
        assert_eq!(count.list().iter().collect::<HashSet<_>>().len() as u128, count.routes());
        assert!(count.list().iter().all(|route| verify(&board, route, edge).is_ok()));
    }
}

#[test]
fn an_empty_board_has_an_answer_for_each_cell_and_one_route() {
    let count = count(&board("...,..."), &Options::new(), &CountOptions::new());
    assert_eq!((count.answers(), count.routes()), (6, 1));
}

#[test]
fn a_route_limit_stops_early_and_says_so() {
    let limited = |limit| {
        count(&board("..a..,.....,..a.."), &Options::new(), &CountOptions::new().limit(limit))
    };
    assert_eq!((limited(2).routes(), limited(2).is_complete()), (2, false));
    assert_eq!((limited(5).routes(), limited(5).is_complete()), (4, true));
}

/// Without memory there is no table. Only its hits can fit a count into fewer nodes.
#[test]
fn neither_the_table_nor_threads_change_a_count() {
    let mut with_hits = 0;
    for board in generate(Recipe::new(10, 10, 30).max_pile(2).border(true), 6) {
        for &edge in pusherboy::EdgeRule::ALL {
            let counted =
                |options: Options| count(&board, &options.edge(edge), &CountOptions::new());
            let plain = counted(Options::new().threads(1).memory_mib(0));
            assert!(plain.is_complete() && plain.routes() > 0);
            assert_eq!(counted(Options::new().threads(3)), plain);
            let saves_nodes = |limit: u64| {
                let limited = Options::new().threads(1).max_nodes(limit);
                counted(limited.clone()) == plain && !counted(limited.memory_mib(0)).is_complete()
            };
            with_hits +=
                usize::from((40..90).map(|power| 1.2f64.powi(power) as u64).any(saves_nodes));
        }
    }
    assert!(with_hits >= 6, "the table saved nodes in only {with_hits} counts");
}
