use super::Stress;
use super::survey::survey;
use super::trial::Trial;
use crate::puzzle::EdgeRule;
use crate::search::Strategy;

#[test]
fn a_search_of_ours_that_plays_by_the_wrong_rule_is_caught_and_shrunk() {
    for &strategy in Strategy::ALL {
        let stress = Stress { count: 600, edge: Some(EdgeRule::Clear), ..Stress::default() };
        let mut trial = Trial::new(&stress);
        let flawed = trial.own.solvers.remove(&(EdgeRule::Forbid, strategy)).unwrap();
        trial.own.solvers.insert((EdgeRule::Clear, strategy), flawed);
        let failure = survey(&trial, |_| ()).unwrap().failures.remove(0);
        assert!(failure.verdict.is_wrong() && failure.boards[0].blocks() <= 3, "{failure:?}");
    }
}
