//! Someone else's solver, run as a child process.

use std::io::{self, Cursor, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crate::format::{AnswerReader, BoardFormat, BoardWriter, excerpt};
use crate::puzzle::{Board, Solution};
use crate::search::{Cancel, Status};

/// How long to wait for a pipe that something outside the solver's process group keeps open.
const PIPE_GRACE: Duration = Duration::from_secs(2);

/// A shell command that reads judge-format boards and prints judge-format answers.
///
/// On Unix it runs in a process group of its own, all of which is killed when it ends or hangs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ExternalSolver {
    pub(crate) command: String,
    pub(crate) answers_all: bool,
}

/// What a solver says of one board: an answer, or a status without one.
pub(crate) type Claim = Result<Solution, Status>;

/// How one process ended.
pub(crate) enum Reply {
    /// One claim for each board.
    Claims(Vec<Claim>),
    Garbled(String),
    Crashed(String),
    Hung,
}

impl ExternalSolver {
    /// A solver that, like a contest entry, may print nothing for a board that it finds
    /// unsolvable. It is therefore started once for each board.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), answers_all: false }
    }

    /// Says that it prints a result for every board, so that one process can take many.
    pub fn answers_all(self, answers_all: bool) -> Self {
        Self { answers_all, ..self }
    }

    /// Runs one process on `boards`. Also gives the time that it took.
    pub(crate) fn ask(
        &self,
        boards: &[Board],
        timeout: Option<Duration>,
        cancel: &Cancel,
    ) -> io::Result<(Reply, Duration)> {
        let mut input = BoardWriter::new(Vec::new(), BoardFormat::Judge);
        boards.iter().try_for_each(|board| input.write(board, None))?;
        let most_output =
            boards.iter().map(|board| board.blocks() as u64 + 64).sum::<u64>() + (1 << 16);

        let started = Instant::now();
        let mut process = Process(
            shell(&self.command)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?,
        );
        let mut stdin = process.0.stdin.take().expect("it is piped");
        // A solver may well exit without reading everything.
        thread::Builder::new().spawn(move || drop(stdin.write_all(&input.into_inner())))?;
        let stdout = collect(process.0.stdout.take().expect("it is piped"), most_output)?;
        let stderr = collect(process.0.stderr.take().expect("it is piped"), 200)?;
        let status = process.wait(timeout, cancel)?;
        let elapsed = started.elapsed();
        drop(process);

        let text = |pipe: Receiver<Vec<u8>>| pipe.recv_timeout(PIPE_GRACE).unwrap_or_default();
        let Some(status) = status else { return Ok((Reply::Hung, elapsed)) };
        if let Some(126 | 127) = status.code() {
            let complaint = String::from_utf8_lossy(&text(stderr)).trim().to_owned();
            return Err(io::Error::other(format!("cannot run the solver: {complaint}")));
        }
        let output = text(stdout);
        // A solver may report its verdicts in the exit code too, as `pusher` does.
        let reported = matches!(status.code(), Some(1 | 3)) && !output.is_empty();
        if !status.success() && !reported {
            let complaint = String::from_utf8_lossy(&text(stderr)).trim().to_owned();
            let complaint = if complaint.is_empty() {
                complaint
            } else {
                format!(", after {}", excerpt(&complaint))
            };
            return Ok((Reply::Crashed(format!("{status}{complaint}")), elapsed));
        }
        Ok((self.read_claims(output, boards.len()), elapsed))
    }

    fn read_claims(&self, output: Vec<u8>, boards: usize) -> Reply {
        let answers = AnswerReader::new("its output", Cursor::new(output));
        let claims =
            answers.map(|answer| answer.map(|answer| answer.solution.ok_or(answer.status)));
        match claims.collect::<Result<Vec<_>, _>>() {
            Err(error) => Reply::Garbled(error.to_string()),
            Ok(claims) if claims.len() == boards => Reply::Claims(claims),
            Ok(claims) if claims.is_empty() && boards == 1 && !self.answers_all => {
                Reply::Claims(vec![Err(Status::Unsolvable)])
            }
            Ok(claims) => Reply::Garbled(format!(
                "{} results were printed where {boards} were due",
                claims.len()
            )),
        }
    }
}

/// Keeps the first `most` bytes of a pipe, and drains the rest so that the writer never blocks.
fn collect(mut pipe: impl Read + Send + 'static, most: u64) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        // What came before a read error is judged like any other output.
        let _ = pipe.by_ref().take(most).read_to_end(&mut bytes);
        let _ = sender.send(bytes);
        let _ = io::copy(&mut pipe, &mut io::sink());
    })?;
    Ok(receiver)
}

/// A child that is killed, with all that it started, on drop.
struct Process(Child);

impl Process {
    /// `None` if the time ran out.
    fn wait(
        &mut self,
        timeout: Option<Duration>,
        cancel: &Cancel,
    ) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let status = self.0.try_wait()?;
            if cancel.is_cancelled() {
                return Err(io::ErrorKind::Interrupted.into());
            } else if status.is_some()
                || timeout.is_some_and(|timeout| started.elapsed() >= timeout)
            {
                return Ok(status);
            }
            // Short enough to time the process within about 1%.
            thread::sleep(
                (started.elapsed() / 100)
                    .clamp(Duration::from_micros(50), Duration::from_millis(5)),
            );
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to kill or to wait for.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("sh");
    command.args(["-c", line]).process_group(0);
    command
}

#[cfg(not(unix))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    command.args(["/C", line]);
    command
}
