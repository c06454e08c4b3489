//! What is said of a corpus run: its bad records, its progress and its summary.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{HumanCount, HumanDuration};
use pusherboy::Proof;
use pusherboy::corpus::{Event, SlowBoard, Tally};

use super::progress::{Progress, boards};

/// A board that has taken this long gets its own figures.
const SLOW: Duration = Duration::from_millis(500);
/// After so many boards that may never end, the advice has been heard.
const MOST_HINTS: u32 = 10;

pub struct Reporter<'a> {
    progress: &'a Progress,
    hints_left: u32,
    tally: Tally,
    resumed: u64,
    waiting: u64,
}

impl<'a> Reporter<'a> {
    /// For a run in which each board `has_limit`, or else may take for ever.
    pub fn new(progress: &'a Progress, has_limit: bool) -> Self {
        let hints_left = if has_limit { 0 } else { MOST_HINTS };
        let tally = Tally::default();
        Self { progress, hints_left, tally, resumed: 0, waiting: 0 }
    }

    pub fn observe(&mut self, event: Event) {
        match event {
            Event::Invalid(error) => self.progress.say(error),
            Event::OtherSettings(earlier) => {
                self.progress.say(format_args!(
                    "note: the file's earlier results are from other settings: {earlier}"
                ));
            }
            Event::LongSearch(record) if self.hints_left > 0 => {
                self.hints_left -= 1;
                self.progress.say(no_limit_hint(record));
            }
            Event::Progress { tally, total, resumed, awaited, waiting, hard, .. } => {
                (self.tally, self.resumed, self.waiting) = (*tally, resumed, waiting);
                self.draw(awaited.filter(|board| board.elapsed >= SLOW), hard, total);
            }
            _ => {}
        }
    }

    fn draw(&self, slow: Option<SlowBoard>, hard: u64, total: Option<u64>) {
        let done = self.tally.total() + self.waiting;
        if hard == 0 && total.is_none() && io::stdin().is_terminal() {
            // Somebody is typing boards.
            return self.progress.clear();
        }
        self.progress.draw(done, total, || {
            let slow = slow.map(|it| {
                format!("board {}: {}", it.index, describe(it.elapsed, it.left, it.proof))
            });
            // The boards that are done say nothing of how long the hard ones will take.
            let left = total.filter(|_| hard == 0).map(|total| total.saturating_sub(done));
            let parts = [
                slow,
                (hard > 1).then(|| format!("{} hard", boards(hard))),
                (self.waiting > 0 && hard > 0)
                    .then(|| format!("{} results wait", HumanCount(self.waiting))),
                (done > self.resumed).then(|| self.progress.pace(done - self.resumed, left)),
                (self.tally.total() > 0).then(|| self.tally.to_string()),
            ];
            parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
        });
    }

    /// Prints the summary line, for a run that was finished or interrupted. The results that wait
    /// are mentioned if they `are_kept`.
    pub fn summarise<T>(&self, result: &io::Result<T>, are_kept: bool) {
        let tally = self.tally;
        let seconds = self.progress.elapsed().as_secs_f64();
        let prefix = match result {
            Ok(_) if tally.is_cut_short() => "out of time after ",
            Ok(_) => "",
            Err(error) if error.kind() == io::ErrorKind::Interrupted => "interrupted after ",
            Err(_) => return self.progress.clear(),
        };
        let parts = [
            Some(format!("{prefix}{}", boards(tally.total()))),
            (self.resumed > 0).then(|| format!(" ({} resumed)", self.resumed)),
            Some(format!(" in {seconds:.2} s")),
            (tally.total() > self.resumed + 1)
                .then(|| format!(", {}", self.progress.pace(tally.total() - self.resumed, None))),
            Some(format!(": {tally}")),
            (are_kept && self.waiting > 0)
                .then(|| format!("; {} later results are kept for --resume", self.waiting)),
        ];
        self.progress.summarise(parts.into_iter().flatten().collect::<String>());
    }
}

/// How far the search of one board has come.
pub fn describe(elapsed: Duration, left: usize, proof: Option<Proof>) -> String {
    let state =
        proof.map_or(format!("fewest blocks left {left}"), |Proof { done, time_left, .. }| {
            format!(
                "proof {:.0}% done, about {:#} left",
                (100.0 * done).floor(),
                HumanDuration(time_left)
            )
        });
    format!("{:.0} s, {state}", elapsed.as_secs_f64())
}

pub fn no_limit_hint(record: &pusherboy::format::Record) -> String {
    let place = record.file().map(|file| format!("{file}:{}: ", record.line)).unwrap_or_default();
    format!(
        "{place}{} is hard, and its search has no limit; --timeout SECONDS sets one",
        record.label()
    )
}
