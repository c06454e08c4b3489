//! Searches allocate as they set up and split work, and never for a node.
//!
//! This is a program of its own, since the counter replaces the global allocator.

use pusherboy::generate::{Generator, Kind, Recipe};
use pusherboy::{Board, Options, Strategy, solve};

/// Counts on this thread alone, which does all the searching: the test harness allocates on another.
fn allocations(board: &Board, strategy: Strategy, nodes: u64) -> u64 {
    let options = Options::new().strategy(strategy).threads(1).max_nodes(nodes);
    let counted = allocation_counter::measure(|| {
        assert!(solve(board, &options).nodes() > nodes / 2, "the board is too easy for this test");
    });
    assert!(counted.count_total > 0, "the search ran on another thread");
    counted.count_total
}

#[test]
fn nodes_cost_no_allocations() {
    // The exact search has one walk for boards with few blocks, and one for the rest.
    let few = Generator::new(Recipe::new(16, 16, 62).kind(Kind::Random).seed(2)).unwrap().next();
    let many = pusherboy::parse(include_str!("fixtures/endless.txt")).unwrap().remove(0);
    // Limits that end in the same stage. The small board spends about 15,000 nodes in a sweep first.
    let few = (few.unwrap().unwrap().board, vec![[1000, 10_000], [25_000, 45_000]]);
    for (board, limits) in [few, (many, vec![[1000, 30_000]])] {
        // The first search also decodes the weights, and makes the thread's tables.
        allocations(&board, Strategy::Dfs, 45_000);

        // A sweep allocates the same however far it goes, and so does the exact search up to its
        // first split.
        for limits in limits {
            let [near, far] = limits.map(|nodes| allocations(&board, Strategy::Dfs, nodes));
            assert_eq!(near, far, "{limits:?}");
        }
        // Passes and splits set up buffers, but ever more seldom, so their share of a node falls.
        for &strategy in Strategy::ALL {
            let [few, many] = [1 << 19, 1 << 23].map(|nodes| allocations(&board, strategy, nodes));
            assert!(many / 16 < few / 2, "{strategy}: {few}, and {many} in 16 times the nodes");
        }
    }
}
