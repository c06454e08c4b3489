//! All runs of one solver on one corpus.

use std::io;
use std::time::Duration;

use super::marks::Marks;
use super::measurement::{Attempt, Measurement};
use super::row::{Incident, Row, Score};

#[derive(Default)]
pub struct Scorecard {
    /// The runs that were finished.
    pub runs: Vec<Measurement>,
    worst: Marks,
    /// How many boards have each score as their worst.
    counts: [u64; Score::ALL.len()],
    incidents: Vec<Incident>,
}

impl Scorecard {
    pub fn note(&mut self, attempt: &Attempt, run: usize) -> io::Result<()> {
        let Attempt { label, score, detail, .. } = attempt;
        let worst = self.worst.get(label.place)?;
        if worst < Some(*score) {
            if let Some(worst) = worst {
                self.counts[worst as usize] -= 1;
            }
            self.counts[*score as usize] += 1;
            self.worst.set(label.place, *score)?;
        }
        if !detail.is_empty() && self.incidents.iter().all(|incident| incident.status != *score) {
            let (index, id) = (label.index, label.id.clone());
            self.incidents.push(Incident {
                status: *score,
                run,
                index,
                id,
                detail: detail.clone(),
            });
        }
        Ok(())
    }

    pub fn has_failed(&self) -> bool {
        self.count(Score::Wrong) + self.count(Score::Crash) > 0
    }

    fn count(&self, score: Score) -> u64 {
        self.counts[score as usize]
    }

    pub fn median_run(&self) -> Option<&Measurement> {
        let mut runs: Vec<_> = self.runs.iter().collect();
        runs.sort_by_key(|run| run.cost.elapsed);
        runs.get(runs.len() / 2).copied()
    }

    /// A row without its names, once a run has been finished.
    pub fn row(&self, timeout: Option<Duration>) -> Option<Row> {
        let Measurement { cost, all, .. } = self.median_run()?;
        let costs = || self.runs.iter().map(|run| &run.cost);
        let times = || costs().map(|cost| cost.elapsed);
        let hungriest = costs().max_by_key(|cost| cost.peak)?;
        let (seconds, boards) = (cost.elapsed.as_secs_f64().max(1e-9), self.counts.iter().sum());
        let [timeouts, unconfirmed, wrong_answers, crashes] =
            [Score::Timeout, Score::Unconfirmed, Score::Wrong, Score::Crash]
                .map(|it| self.count(it));
        Some(Row {
            boards,
            solved: self.count(Score::Solved),
            unsolvable: self.count(Score::Unsolvable),
            unknown: self.count(Score::Unknown) + timeouts + unconfirmed,
            timeouts,
            unconfirmed,
            wrong: wrong_answers + crashes,
            wrong_answers,
            crashes,
            incidents: self.incidents.clone(),
            run_seconds: times().map(|time| time.as_secs_f64()).collect(),
            seconds: Some(cost.elapsed.as_secs_f64()),
            spread: (times().max()? - times().min()?).as_secs_f64() / seconds,
            boards_per_second: boards as f64 / seconds,
            nodes_per_second: cost.nodes.map(|nodes| nodes as f64 / seconds),
            median_seconds: all.percentile(50),
            p99_seconds: all.percentile(99),
            worst_seconds: all.percentile(100),
            par2_seconds: timeout.filter(|_| boards > 0).map(|timeout| self.par2(boards, timeout)),
            cpu_seconds: cost.cpu.map(|cpu| cpu.as_secs_f64()),
            peak_bytes: hungriest.peak,
            peak_is_bound: hungriest.peak_is_bound,
            ..Row::default()
        })
    }

    fn par2(&self, boards: u64, timeout: Duration) -> f64 {
        let total = |run: &Measurement| {
            let undecided = (boards - run.decided.count()) as f64;
            run.decided_time.as_secs_f64() + undecided * 2.0 * timeout.as_secs_f64()
        };
        self.runs.iter().map(total).sum::<f64>() / (boards as f64 * self.runs.len() as f64)
    }
}
