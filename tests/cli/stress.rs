use crate::{Sandbox, eventually};

#[test]
fn our_own_searches_pass() {
    assert!(
        Sandbox::new()
            .exits(0, "pusher stress --count 3000 --seed 1")
            .err
            .starts_with("3000 boards passed")
    );
}

#[test]
fn each_flaw_of_another_solver_is_caught_shrunk_and_repeatable() {
    let sandbox = Sandbox::new();
    sandbox.out("rustc -O --edition 2024 fixtures/flawed_solver.rs -o flawed");
    sandbox.out("pusher stress --count 200 --solver ./flawed");
    sandbox.out("pusher stress --count 200 --solver './flawed wrong-edge' --edge forbid");

    let flaws = [
        ("no-run-up", "wrong answer"),
        ("wrong-edge", "false unsolvable"),
        ("off-by-one", "wrong answer"),
        ("crash", "crash"),
    ];
    for (number, (flaw, fault)) in flaws.into_iter().enumerate() {
        let report =
            sandbox.exits(1, &format!("pusher stress --count 1000 --solver './flawed {flaw}'")).out;
        assert!(report.contains(fault), "{report}");
        let saved =
            pusherboy::parse(&sandbox.read(&format!("stress-failure-{}.txt", number + 1))).unwrap();
        assert!(saved[0].piles().len() <= 6 && saved[0].blocks() <= 3, "{report}");
        assert!(sandbox.exits(1, report.lines().last().unwrap()).out.contains(fault));
    }
}

#[test]
fn a_solver_that_answers_every_board_takes_many_at_once() {
    let sandbox = Sandbox::new();
    sandbox
        .out("pusher stress --count 256 --answers-all --solver 'echo >> starts; pusher solve -q'");
    assert_eq!(sandbox.read("starts").len(), 2);
    let report =
        sandbox.exits(1, "pusher stress --answers-all --solver 'pusher solve -q --edge stay'").out;
    assert!(report.contains("wrong answer") || report.contains("false unsolvable"), "{report}");
}

#[test]
fn a_hang_is_reported_and_leaves_no_child_running() {
    let sandbox = Sandbox::new();
    let line =
        "pusher stress --count 1 --timeout 0.3 --solver 'sleep 600 & echo $! >> children; wait'";
    assert!(sandbox.exits(1, line).out.contains("hang"));
    assert!(!sandbox.read("children").is_empty());
    for child in sandbox.read("children").lines() {
        // An orphan stays a zombie where nothing reaps it.
        eventually(|| {
            matches!(
                sandbox.run(&format!("ps -o stat= -p {child}")).out.trim().chars().next(),
                None | Some('Z')
            )
        });
    }
}

#[test]
fn a_command_that_does_not_exist_is_an_error_and_no_finding() {
    assert!(
        Sandbox::new()
            .exits(2, "pusher stress --solver ./absent")
            .err
            .contains("cannot run the solver")
    );
}
