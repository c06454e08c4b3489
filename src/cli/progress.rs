//! Progress, once the work has proved long: a bar on a terminal, and elsewhere a line now and then.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use super::exit::say;

const DELAY: Duration = Duration::from_millis(300);
const REDRAW: Duration = Duration::from_millis(100);
/// The time between two lines of a log grows from the first of these to the second.
const LOG_INTERVALS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(60)];

pub struct Progress {
    quiet: bool,
    is_terminal: bool,
    started: Instant,
    next_draw: Cell<Duration>,
    bar: RefCell<Option<ProgressBar>>,
}

impl Progress {
    pub fn new(quiet: bool) -> Self {
        // A dumb terminal cannot draw a bar.
        let is_terminal = io::stderr().is_terminal() && !ProgressBar::no_length().is_hidden();
        let next_draw = Cell::new(if is_terminal { DELAY } else { LOG_INTERVALS[0] });
        Self { quiet, is_terminal, started: Instant::now(), next_draw, bar: RefCell::default() }
    }

    /// Writes a line clear of the bar.
    pub fn say(&self, message: impl Display) {
        self.clear();
        say(message);
    }

    /// Writes a summary, which `--quiet` hides. A warning is never hidden.
    pub fn summarise(&self, message: impl Display) {
        if !self.quiet {
            self.say(message);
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
        let elapsed = self.elapsed();
        if self.quiet || elapsed < self.next_draw.get() {
            return;
        } else if !self.is_terminal {
            self.next_draw.set(elapsed + elapsed.min(LOG_INTERVALS[1]));
            let total = total.map(|total| format!(" of {}", total.max(done))).unwrap_or_default();
            return say(format_args!(
                "after {} s, {done}{total} done; {}",
                elapsed.as_secs(),
                message()
            ));
        }
        self.next_draw.set(elapsed + REDRAW);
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

    pub fn pace(&self, done: u64, left: Option<u64>) -> String {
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
        if let Some(progress) = self.shared_with {
            progress.clear();
        }
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// `1 board`, `2 boards`.
pub fn boards(count: u64) -> String {
    format!("{count} board{}", if count == 1 { "" } else { "s" })
}
