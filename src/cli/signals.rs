//! Ctrl-C, and requests to terminate.
//!
//! SIGTERM is always handled. SIGINT and SIGHUP stay ignored if they were inherited so: that is how
//! `nohup` and a script's `&` ask a long run to go on.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;
use std::{io, process, thread};

use pusherboy::Cancel;

use super::exit::say;

/// How long a command gets to end by itself after Ctrl-C. It may be stuck on a pipe.
const GRACE: Duration = Duration::from_secs(2);

/// The signal that has come, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);

/// Ends the process by the signal that has come, if one has. A shell stops a loop only for that, and
/// takes any exit code to mean that the signal was dealt with.
pub fn die_if_signalled() {
    if let signal @ 1.. = RECEIVED.load(Relaxed) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        process::exit(130);
    }
}

/// A handle that Ctrl-C and a request to terminate cancel. Call it once.
pub fn cancel_on_interrupt() -> Cancel {
    let cancel = Cancel::new();
    let handle = cancel.clone();
    exit_after(move || {
        handle.cancel();
        thread::sleep(GRACE);
    });
    cancel
}

/// Makes Ctrl-C end the process at once, for commands that have nothing to put away.
pub fn exit_on_interrupt() {
    exit_after(|| ());
}

fn exit_after(put_away: impl FnOnce() + Send + 'static) {
    let handled = listen().and_then(|wait| {
        thread::Builder::new().spawn(|| {
            RECEIVED.store(wait(), Relaxed);
            put_away();
            die_if_signalled();
        })
    });
    if let Err(error) = handled {
        say(format_args!("warning: cannot handle Ctrl-C: {error}"));
    }
}

/// Takes over the signals, and gives a function that waits for one.
#[cfg(unix)]
fn listen() -> io::Result<impl FnOnce() -> i32 + Send> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let heeded = [SIGINT, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded.chain([SIGTERM]))?;
    Ok(move || signals.forever().next().unwrap_or(SIGTERM))
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    if cfg!(target_os = "linux") {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
        mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
    } else {
        // A child inherits what is ignored, and then survives the signal.
        let child =
            process::Command::new("sh").arg("-c").arg(format!("kill -{signal} $$")).status();
        child.is_ok_and(|status| status.success())
    }
}

#[cfg(not(unix))]
fn listen() -> io::Result<impl FnOnce() -> i32 + Send> {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    let raised = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&raised))?;
    }
    Ok(move || {
        while !raised.load(Ordering::Relaxed) {
            thread::sleep(Duration::from_millis(10));
        }
        signal_hook::consts::SIGINT
    })
}
