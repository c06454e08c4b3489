"""How fast easy boards go through."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from figures.process import BASELINE, Table, generate, peak_mib, pusher, split, timed

ROUNDS = 9
CORPORA = {
    "small": "10 x 10, 16 blocks",
    "medium": "15 x 15, 30 blocks",
    "large": "20 x 20, 40 blocks",
    "unsolvable": "16 x 16, 34 blocks",
}
HARD_UNSOLVABLE = "--kind random --size 16x16 --blocks 62 --seed 2"


def speed_corpora() -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["scripts/make-data.sh", folder], env={**os.environ, "SCALE": "4"}, check=True
        )
        return {name: Path(folder, "speed", f"{name}.txt").read_text() for name in CORPORA}


def race(commands: list[list[str]], boards: str) -> list[tuple[float, float]]:
    """For each command, its median time and its median speed-up over the first of the same round."""
    rounds = [[timed(command, boards) for command in commands] for _ in range(ROUNDS)]
    if any(run.verdicts() != runs[0].verdicts() for runs in rounds for run in runs):
        raise SystemExit(f"the verdicts of {commands} differ")
    return [
        (
            median(runs[at].seconds for runs in rounds),
            median(runs[0].seconds / runs[at].seconds for runs in rounds),
        )
        for at in range(len(commands))
    ]


def speed() -> Table:
    table = [["Corpus", "Boards", "Plain DFS, boards/s", "`dfs`", "`auto`", "`auto`, boards/s"]]
    for name, boards in speed_corpora().items():
        count = len(split(boards))
        plain, dfs, auto = race([BASELINE, pusher("solve --strategy dfs"), pusher("solve")], boards)
        figures = [
            f"{count:,}",
            f"{count / plain[0]:,.0f}",
            f"{dfs[1]:.1f}x",
            f"{auto[1]:.1f}x",
            f"{count / auto[0]:,.0f}",
        ]
        table.append([f"{name} ({CORPORA[name]})", *figures])
    return table


def threads() -> Table:
    table = [["Work", "One thread", "Two threads", "Speed-up"]]
    cases = [
        (
            "`dfs` on the medium corpus, 16 times over",
            "--strategy dfs",
            speed_corpora()["medium"] * 16,
        ),
        ("`dfs` on one hard unsolvable board", "--strategy dfs", generate(HARD_UNSOLVABLE)),
        (
            "`beam` on one board, for 5 million nodes",
            "--strategy beam --max-nodes 5000000",
            generate("--kind random --size 40x40 --blocks 200"),
        ),
    ]
    for name, flags, boards in cases:
        one, two = race([pusher(f"solve {flags} --threads {count}") for count in (1, 2)], boards)
        table.append([name, f"{one[0]:.2f} s", f"{two[0]:.2f} s", f"{two[1]:.2f}x"])
    return table


def streaming() -> Table:
    table = [["Small boards through a pipe", "Boards/s", "Peak memory"]]
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(generate("--size 10x10 --blocks 16 --count 100000"))
        file.flush()
        for copies in (10, 100):
            started = time.perf_counter()
            with subprocess.Popen(["cat", *[file.name] * copies], stdout=subprocess.PIPE) as source:
                peak = peak_mib(pusher("solve"), source.stdout)
            count = copies * 100_000
            table.append(
                [f"{count:,}", f"{count / (time.perf_counter() - started):,.0f}", f"{peak:.0f} MiB"]
            )
    return table


def generating() -> Table:
    table = [["Solvable boards", "Boards/s"]]
    for side, blocks, count in [(10, 16, 300_000), (100, 4000, 200)]:
        command = pusher(f"generate --size {side}x{side} --blocks {blocks} --count {count}")
        seconds = median(timed(command).seconds for _ in range(3))
        table.append([f"{side} x {side}, {blocks:,} blocks", f"{count / seconds:,.0f}"])
    return table
