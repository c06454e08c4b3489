//! Searches allocate as they set up and split work, and never for a node.
//!
//! This is a program of its own with one test, so that nothing else allocates meanwhile.

use std::alloc::System;

use pusherboy::generate::{Generator, Kind, Recipe};
use pusherboy::{Board, Options, Strategy, solve};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn allocations(board: &Board, strategy: Strategy, nodes: u64) -> usize {
    let options = Options::new().strategy(strategy).threads(1).max_nodes(nodes);
    let region = Region::new(ALLOCATOR);
    let outcome = solve(board, &options);
    let change = region.change();
    assert!(outcome.nodes() > nodes / 2, "the board is too easy for this test");
    change.allocations + change.reallocations
}

#[test]
fn nodes_cost_no_allocations() {
    let recipe = Recipe::new(30, 30, 150).kind(Kind::Random);
    let board = Generator::new(recipe).unwrap().next().unwrap().unwrap().board;
    // The first search also decodes the weights.
    allocations(&board, Strategy::Dfs, 1000);

    // Up to its first split, the exact search allocates the same however far it goes.
    assert_eq!(
        allocations(&board, Strategy::Dfs, 1000),
        allocations(&board, Strategy::Dfs, 15_000)
    );
    for &strategy in Strategy::ALL {
        let count = allocations(&board, strategy, 2_000_000);
        assert!(count < 2000, "{strategy} allocated {count} times in two million nodes");
    }
}
