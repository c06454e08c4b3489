"""Runs the programs under test as whole processes."""

import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

PUSHER = "target/release/pusher"
BASELINE = ["target/release/examples/baseline"]

Table = list[list[str]]


@dataclass
class Run:
    seconds: float
    output: str

    def verdicts(self) -> list[bool]:
        """Whether each board of judge-format output has an answer."""
        return [row != "-1" for row in self.output.splitlines()[::3]]


def pusher(arguments: str) -> list[str]:
    return [PUSHER, *arguments.split(), "--quiet"]


def timed(command: list[str], boards: str = "", timeout: float | None = None) -> Run:
    """Input and output are files, so that no pipe is timed. A command that is killed gives none."""
    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as sink:
        source.write(boards)
        source.seek(0)
        started = time.perf_counter()
        try:
            code = subprocess.run(
                command, stdin=source, stdout=sink, timeout=timeout, check=False
            ).returncode
        except subprocess.TimeoutExpired:
            return Run(time.perf_counter() - started, "")
        seconds = time.perf_counter() - started
        if code not in (0, 1, 3):
            raise SystemExit(f"{' '.join(command)} exited with {code}")
        sink.seek(0)
        return Run(seconds, sink.read())


def generate(arguments: str) -> str:
    return timed(pusher(f"generate {arguments}")).output


def peak_mib(command: list[str], source: IO[bytes] | IO[str] | None) -> float:
    """The most resident memory. It is polled, since wait4 would count this script's too."""
    peak = 0
    with subprocess.Popen(command, stdin=source, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.01)
    if process.returncode not in (0, 1, 3):
        raise SystemExit(f"{' '.join(command)} exited with {process.returncode}")
    return peak / 1024


def split(corpus: str) -> list[str]:
    """The boards of a clean judge-format text."""
    return re.findall(r"\d+\n\d+\n[.a-z\n]+", corpus)
