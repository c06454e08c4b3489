//! The progress bar. It is drawn only on a terminal, and only once the work has proved long.

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use pusherboy::corpus::{Event, Tally};
use pusherboy::format::{Gauge, Shard};

use super::exit::say;

const DELAY: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(100);
/// A board that has taken this long gets its own figures on the bar.
const SLOW: Duration = Duration::from_millis(500);

pub struct Progress {
    enabled: bool,
    started: Instant,
    next_draw: Cell<Duration>,
    bar: RefCell<Option<ProgressBar>>,
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        let enabled = !quiet && io::stderr().is_terminal();
        Self {
            enabled,
            started: Instant::now(),
            next_draw: Cell::new(DELAY),
            bar: RefCell::default(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Shows `done` boards of `total`, with the rate and the time left.
    pub fn boards(&self, done: u64, total: u64) {
        self.draw(done, Some(total), || self.pace(done, Some(total - done)));
    }

    /// Draws the bar, unless it has just been drawn.
    pub fn draw(&self, done: u64, total: Option<u64>, message: impl FnOnce() -> String) {
        if !self.enabled || self.elapsed() < self.next_draw.get() {
            return;
        }
        self.next_draw.set(self.elapsed() + REDRAW);
        let template = match total {
            Some(2..) => "{bar:12} {human_pos}/{human_len} {wide_msg}",
            _ => "{spinner} {wide_msg}",
        };
        let mut bar = self.bar.borrow_mut();
        let bar = bar.get_or_insert_with(ProgressBar::no_length);
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        bar.update(|state| {
            state.set_len(total.unwrap_or(0).max(done));
            state.set_pos(done);
        });
        bar.set_message(message());
    }

    /// Removes the bar until it is next drawn.
    pub fn clear(&self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Standard output, written clear of the bar.
    pub fn stdout(&self) -> impl Write {
        Stdout { shared_with: io::stdout().is_terminal().then_some(self) }
    }

    fn pace(&self, done: u64, left: Option<u64>) -> String {
        let rate = done as f64 / self.elapsed().as_secs_f64();
        let wait = left.and_then(|left| Duration::try_from_secs_f64(left as f64 / rate).ok());
        let wait = wait.map(|wait| format!(", {:#} left", HumanDuration(wait))).unwrap_or_default();
        match rate {
            100.0.. => format!("{} boards/s{wait}", HumanCount(rate as u64)),
            _ => format!("{rate:.1} boards/s{wait}"),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

struct Stdout<'a> {
    shared_with: Option<&'a Progress>,
}

impl Write for Stdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.shared_with.inspect(|progress| progress.clear());
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Follows a corpus run: its bad records, its bar and its summary.
pub struct Follower<'a> {
    progress: &'a Progress,
    gauge: Option<(Arc<Gauge>, Shard)>,
    tally: Tally,
    resumed: u64,
}

impl<'a> Follower<'a> {
    pub fn new(progress: &'a Progress, gauge: Option<(Arc<Gauge>, Shard)>) -> Self {
        Self { progress, gauge, tally: Tally::default(), resumed: 0 }
    }

    pub fn observe(&mut self, event: Event) {
        match event {
            Event::Invalid(error) => {
                self.progress.clear();
                say(error);
            }
            Event::Progress { tally, resumed, awaited, .. } => {
                (self.tally, self.resumed) = (*tally, resumed);
                let total = self.gauge.as_ref().and_then(|(gauge, shard)| gauge.estimate(*shard));
                let slow = awaited.filter(|board| board.elapsed >= SLOW);
                if self.progress.enabled
                    && slow.is_none()
                    && total.is_none()
                    && io::stdin().is_terminal()
                {
                    // Somebody is typing boards.
                    return self.progress.clear();
                }
                let (done, new) = (tally.total(), tally.total() - resumed);
                self.progress.draw(done, total, || {
                    let slow = slow.map(|board| {
                        format!(
                            "board {}: {:.0} s, fewest blocks left {}",
                            board.index,
                            board.elapsed.as_secs_f64(),
                            board.left
                        )
                    });
                    let pace = (new > 0).then(|| {
                        self.progress.pace(new, total.map(|total| total.saturating_sub(done)))
                    });
                    let parts = [slow, pace, (done > 0).then(|| tally.to_string())];
                    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
                });
            }
            _ => {}
        }
    }

    /// Prints the summary line, for a run that was finished or interrupted.
    pub fn summarise<T>(&self, result: &io::Result<T>, quiet: bool) {
        self.progress.clear();
        let prefix = match result {
            _ if quiet => return,
            Ok(_) => "",
            Err(error) if error.kind() == io::ErrorKind::Interrupted => "interrupted after ",
            Err(_) => return,
        };
        let (tally, seconds) = (self.tally, self.progress.elapsed().as_secs_f64());
        let resumed =
            if self.resumed > 0 { format!(" ({} resumed)", self.resumed) } else { String::new() };
        let pace = if tally.total() > self.resumed + 1 {
            format!(", {}", self.progress.pace(tally.total() - self.resumed, None))
        } else {
            String::new()
        };
        say(format_args!(
            "{prefix}{}{resumed} in {seconds:.2} s{pace}: {tally}",
            boards(tally.total())
        ));
    }
}

/// `1 board`, `2 boards`.
pub fn boards(count: u64) -> String {
    format!("{count} board{}", if count == 1 { "" } else { "s" })
}
