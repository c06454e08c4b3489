"""How closely limits are kept, on unsolvable boards that are too large to prove so."""

import tempfile

from figures.process import Table, generate, peak_mib, pusher, timed

TIMEOUTS = (0.05, 0.3, 1.0, 2.0)
MEMORY_SECONDS = 15


def unfinishable(side: int, blocks: int) -> str:
    """A random board with a tall pile in a corner, from where `forbid` lets nothing push it."""
    rows = generate(f"--kind random --size {side}x{side} --blocks {blocks}").split()[2:]
    rows[0] = "b" + rows[0][1:]
    return f"{side}\n{side}\n" + "\n".join(rows) + "\n"


def limits() -> Table:
    table = [["Search", "Worst overshoot of a timeout", f"Peak memory in {MEMORY_SECONDS} s"]]
    cases = [
        ("--strategy dfs", 25, 200),
        ("--strategy auto", 100, 4000),
        ("--memory 32", 100, 4000),
        ("--strategy auto", 25, 200),
        ("--memory 32", 25, 200),
    ]
    for flags, side, blocks in cases:
        board, solve = unfinishable(side, blocks), f"solve --edge forbid {flags} --timeout"
        runs = {timeout: timed(pusher(f"{solve} {timeout}"), board) for timeout in TIMEOUTS}
        if not all(run.output.endswith("unknown\n") for run in runs.values()):
            raise SystemExit(f"a search with {flags} ended before its timeout")
        overshoot = max(run.seconds - timeout for timeout, run in runs.items())
        with tempfile.TemporaryFile("w+") as file:
            file.write(board)
            file.seek(0)
            peak = peak_mib(pusher(f"{solve} {MEMORY_SECONDS}"), file)
        table.append(
            [
                f"`{flags}`, {side} x {side}, {blocks:,} blocks",
                f"{overshoot * 1000:.0f} ms",
                f"{peak:.0f} MiB",
            ]
        )
    return table
