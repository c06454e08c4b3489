//! Runs a shell command under limits, and leaves nothing of it running.
//!
//! Its input and output are files, so that no pipe is timed.

use std::any::Any;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use tempfile::NamedTempFile;
use wait4::Wait4;

use super::descendants::{Descendants, MARK};
use super::usage::{Usage, own_peak};
use super::verdict::Verdict;
use crate::search::Cancel;

/// How often a process is looked at: often at first, and then too seldom to slow it down.
const POLLS: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(100)];
/// The bytes that are kept of each end of standard error.
const STDERR_END: usize = 4096;

/// What a process may take.
#[derive(Clone, Copy)]
pub struct Bounds<'a> {
    pub timeout: Option<Duration>,
    /// Whether the timeout starts again whenever it prints.
    pub is_per_result: bool,
    /// Resident bytes.
    pub memory: Option<u64>,
    pub cancel: &'a Cancel,
}

pub struct Ran {
    /// How it exited, or the verdict for going past a bound.
    pub ending: Result<ExitStatus, Verdict>,
    pub output: NamedTempFile,
    pub stderr: String,
    pub usage: Usage,
}

/// Runs a `line` that may print so many bytes.
pub fn run(line: &str, input: File, bounds: Bounds, most_bytes: u64) -> io::Result<Ran> {
    let (output, (errors, stderr), mut family) =
        (NamedTempFile::new()?, io::pipe()?, Descendants::new());
    let (send_ends, ends) = mpsc::channel();
    std::thread::Builder::new().spawn(move || send_ends.send(read_ends(errors)))?;
    let mut command = system::shell(line);
    command
        .command_mut()
        .stdin(input)
        .stdout(output.reopen()?)
        .stderr(stderr)
        .env(MARK, &family.mark);

    let started = Instant::now();
    let mut group = command.spawn()?;
    drop(command);
    let leader = group.id() as i32;
    let mut watch = || {
        let mut exit_within = system::watch(group.as_mut())?;
        let mut printed = 0;
        let mut since = started;
        loop {
            let poll = (started.elapsed() / 4).clamp(POLLS[0], POLLS[1]);
            let left = bounds.timeout.map(|timeout| timeout.saturating_sub(since.elapsed()));
            let exited = exit_within(left.map_or(poll, |left| left.min(poll)));
            let now = Instant::now();
            let before = std::mem::replace(&mut printed, output.as_file().metadata()?.len());
            if bounds.cancel.is_cancelled() {
                return Err(io::Error::from(ErrorKind::Interrupted));
            } else if exited.is_some()
                || printed > most_bytes
                || bounds.memory.is_some_and(|it| family.peak > it)
            {
                return Ok((exited.unwrap_or(now), false));
            } else if bounds.is_per_result && printed > before {
                since = now;
            } else if left == Some(Duration::ZERO) {
                return Ok((now, true));
            }
            family.sample(leader);
        }
    };
    let watched = watch();
    let others = family.kill(leader);
    // This fails only if nothing is left to kill.
    let _ = group.start_kill();
    let child: &mut dyn Any = group.inner_mut();
    let used = child.downcast_mut::<Child>().expect("one wrapper holds the child").wait4()?;
    let (ended, is_late) = watched?;

    // Linux starts the peak of a process at that of its parent, and counts pages with a little lag.
    let may_be_ours = own_peak().is_some_and(|own| used.rusage.maxrss <= own + (1 << 20));
    let peak = family.peak.max(used.rusage.maxrss);
    let cpu = used.rusage.utime + used.rusage.stime + others;
    let ending = match () {
        _ if bounds
            .memory
            .is_some_and(|most| most < if may_be_ours { family.peak } else { peak }) =>
        {
            Err(Verdict::Memory)
        }
        _ if is_late => Err(Verdict::Timeout),
        _ if output.as_file().metadata()?.len() > most_bytes => {
            Err(Verdict::BadOutput(format!("it printed over {most_bytes} bytes")))
        }
        _ => Ok(used.status),
    };
    // A process that could not be killed may hold the pipe open.
    let stderr = ends.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
    let usage = Usage {
        elapsed: ended - started,
        cpu,
        peak,
        peak_is_bound: may_be_ours && peak > family.peak,
    };
    Ok(Ran { ending, output, stderr, usage })
}

/// The start and the end of a stream. Debugging output in an endless loop must not fill the memory.
fn read_ends(mut stream: impl Read) -> String {
    let (mut kept, mut is_cut) = (Vec::new(), false);
    while let Ok(1..) = stream.by_ref().take(1 << 16).read_to_end(&mut kept) {
        let middle = STDERR_END..kept.len().saturating_sub(STDERR_END);
        is_cut |= !middle.is_empty() && kept.drain(middle).count() > 0;
    }
    if is_cut {
        kept.splice(STDERR_END..STDERR_END, *b"\n...\n");
    }
    String::from_utf8_lossy(&kept).into()
}

#[cfg(unix)]
mod system {
    use process_wrap::std::ProcessGroup;
    use rustix::io::retry_on_intr;
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

    use super::*;

    pub fn shell(line: &str) -> CommandWrap {
        let mut command = CommandWrap::from(Command::new("sh"));
        command.wrap(ProcessGroup::leader()).command_mut().args(["-c", line]);
        command
    }

    /// A function that waits for the leader's exit, for at most a given time, and says when it was.
    ///
    /// The leader is not reaped, so its number still names the group when that is killed.
    pub fn watch(
        group: &mut dyn ChildWrapper,
    ) -> io::Result<impl FnMut(Duration) -> Option<Instant>> {
        let leader = Pid::from_child(group.inner_child());
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            // An error here recurs when the leader is reaped.
            let _ = retry_on_intr(|| waitid(WaitId::Pid(leader), options));
            sender.send(Instant::now())
        })?;
        Ok(move |patience| receiver.recv_timeout(patience).ok())
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;

    use process_wrap::std::JobObject;

    use super::*;

    pub fn shell(line: &str) -> CommandWrap {
        let mut command = CommandWrap::from(Command::new("cmd"));
        // cmd does not read the quoting that other programs expect. With /S it drops only the outer pair.
        command.wrap(JobObject).command_mut().raw_arg(format!("/S /C \"{line}\""));
        command
    }

    pub fn watch(
        group: &mut dyn ChildWrapper,
    ) -> io::Result<impl FnMut(Duration) -> Option<Instant>> {
        Ok(|patience: Duration| {
            std::thread::sleep(patience.min(Duration::from_millis(1)));
            (!matches!(group.inner_mut().try_wait(), Ok(None))).then(Instant::now)
        })
    }
}
