"""How many hard boards are solved in ten seconds each, one board at a time."""

from pathlib import Path
from statistics import median

from figures.plot import solved_against_time
from figures.process import BASELINE, Table, pusher, split, timed

SECONDS = 10
SOLVE = f"solve --timeout {SECONDS}"


def solve_times(command: list[str], path: Path) -> list[float]:
    """The times of the boards that were solved."""
    patience = SECONDS if command == BASELINE else None
    runs = [timed(command, board, patience) for board in split(path.read_text())]
    return [run.seconds for run in runs if run.verdicts() == [True]]


def climb(command: list[str], rungs: list[Path]) -> list[list[float]]:
    """A solver gives up after a rung on which it solves nothing."""
    times: list[list[float]] = []
    for rung in rungs:
        times.append(solve_times(command, rung))
        if not times[-1]:
            break
    return times


def ladder() -> Table:
    rungs = sorted(Path("data/ladder").iterdir())
    results = {
        "Plain DFS": climb(BASELINE, rungs),
        "`dfs`": climb(pusher(f"{SOLVE} --strategy dfs"), rungs),
        "`auto`": climb(pusher(SOLVE), rungs),
    }
    curves = {
        name.strip("`"): [time for rung in times for time in rung]
        for name, times in results.items()
    }
    solved_against_time(curves, SECONDS, 10 * len(rungs), Path("docs/ladder.svg"))
    results["`auto`, `forbid`"] = climb(pusher(f"{SOLVE} --edge forbid"), rungs)

    table = [["Rung", *results]]
    for at, rung in enumerate(rungs):
        _, size, blocks = rung.stem.split("-")
        counts = [str(len(times[at])) if at < len(times) else "-" for times in results.values()]
        table.append([f"{size.replace('x', ' x ')}, {int(blocks):,} blocks", *counts])
    return [*table, ["**All**", *[f"**{sum(map(len, times))}**" for times in results.values()]]]


def varied() -> Table:
    table = [["Style", "Boards", "Solved", "Median time of those"]]
    for path in sorted(Path("data/varied").iterdir()):
        times = solve_times(pusher(f"{SOLVE} --edge forbid"), path)
        middle = f"{median(times):.2f} s" if times else "-"
        table.append([path.stem, str(len(split(path.read_text()))), str(len(times)), middle])
    totals = [f"**{sum(int(row[column]) for row in table[1:])}**" for column in (1, 2)]
    return [*table, ["**All**", *totals, ""]]
