//! Runs a shell command under limits, and leaves nothing of it running.
//!
//! Its streams are files. No pipe is timed, and a detached child that keeps one open stalls nothing.

use std::any::Any;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use tempfile::NamedTempFile;
use wait4::Wait4;

use crate::search::Cancel;

/// How often the cancel handle and the size of the output are looked at.
const POLL: Duration = Duration::from_millis(10);
/// The bytes of standard error that are kept.
const COMPLAINT: u64 = 200;

pub struct Limits<'a> {
    pub timeout: Option<Duration>,
    /// Bytes of standard output.
    pub output: u64,
    pub cancel: &'a Cancel,
}

pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// It printed too much.
    Flooded,
}

/// What a process used, with the children that it waited for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub elapsed: Duration,
    pub cpu: Duration,
    /// The most resident bytes. Linux starts this at the peak of the process that spawned it.
    pub peak: u64,
}

pub struct Ran {
    pub ending: Ending,
    pub output: File,
    /// The start of its standard error.
    pub complaint: String,
    pub usage: Usage,
}

pub fn run(line: &str, input: File, limits: &Limits) -> io::Result<Ran> {
    let ((output, stdout), (errors, stderr)) = (file_ends()?, file_ends()?);
    let mut command = system::shell(line);
    command.command_mut().stdin(input).stdout(stdout).stderr(stderr);

    let started = Instant::now();
    let mut group = command.spawn()?;
    let stopped = supervise(group.as_mut(), started, limits, &output, &errors);
    // This fails only if nothing is left to kill.
    let _ = group.start_kill();
    let leader: &mut dyn Any = group.inner_mut();
    let used = leader.downcast_mut::<Child>().expect("one wrapper holds the child").wait4()?;
    let (ending, ended) = stopped?;

    let flooded = output.metadata()?.len() > limits.output;
    let mut complaint = Vec::new();
    errors.take(COMPLAINT).read_to_end(&mut complaint)?;
    Ok(Ran {
        ending: ending.unwrap_or(if flooded {
            Ending::Flooded
        } else {
            Ending::Exited(used.status)
        }),
        output,
        complaint: String::from_utf8_lossy(&complaint).trim().into(),
        usage: Usage {
            elapsed: ended - started,
            cpu: used.rusage.utime + used.rusage.stime,
            peak: used.rusage.maxrss,
        },
    })
}

/// Waits until the leader exits or a limit is reached. Gives the limit, if any, and the time.
fn supervise(
    group: &mut dyn ChildWrapper,
    started: Instant,
    limits: &Limits,
    output: &File,
    errors: &File,
) -> io::Result<(Option<Ending>, Instant)> {
    let mut exit_within = system::watch(group)?;
    loop {
        let left = limits.timeout.map(|timeout| timeout.saturating_sub(started.elapsed()));
        let exited = exit_within(left.map_or(POLL, |left| left.min(POLL)));
        if limits.cancel.is_cancelled() {
            return Err(ErrorKind::Interrupted.into());
        } else if let Some(ended) = exited {
            return Ok((None, ended));
        } else if left == Some(Duration::ZERO) {
            return Ok((Some(Ending::TimedOut), Instant::now()));
        } else if output.metadata()?.len() > limits.output {
            return Ok((Some(Ending::Flooded), Instant::now()));
        } else if errors.metadata()?.len() > COMPLAINT {
            // Debugging output in an endless loop must not fill the disk.
            errors.set_len(COMPLAINT)?;
        }
    }
}

/// A reader and a writer of a nameless file, each with a position of its own.
fn file_ends() -> io::Result<(File, File)> {
    let file = NamedTempFile::new()?;
    let writer = file.reopen()?;
    Ok((file.into_file(), writer))
}

#[cfg(unix)]
mod system {
    use std::sync::mpsc;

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
    use process_wrap::std::JobObject;

    use super::*;

    pub fn shell(line: &str) -> CommandWrap {
        let mut command = CommandWrap::from(Command::new("cmd"));
        command.wrap(JobObject).command_mut().args(["/C", line]);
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
