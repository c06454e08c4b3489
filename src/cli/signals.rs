//! Ctrl-C, and requests to terminate.

use std::time::Duration;

use pusherboy::Cancel;

use super::exit::INTERRUPTED;

/// How long a command gets to end by itself after Ctrl-C. It may be stuck on a pipe.
const GRACE: Duration = Duration::from_secs(2);

/// A handle that Ctrl-C and a request to terminate cancel. Call it once.
pub fn cancel_on_interrupt() -> Cancel {
    let cancel = Cancel::new();
    let handle = cancel.clone();
    // Without a handler, the signal ends the process at once, which every command survives too.
    let _ = ctrlc::try_set_handler(move || {
        handle.cancel();
        std::thread::sleep(GRACE);
        std::process::exit(INTERRUPTED.into());
    });
    cancel
}

/// Makes Ctrl-C end the process at once, for commands that have nothing to put away.
pub fn exit_on_interrupt() {
    let _ = ctrlc::try_set_handler(|| std::process::exit(INTERRUPTED.into()));
}
