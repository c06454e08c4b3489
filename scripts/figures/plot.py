"""The plot of boards solved against time."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

EARLIEST = 0.001


def solved_against_time(
    curves: dict[str, list[float]], seconds: float, boards: int, path: Path
) -> None:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, times in reversed(curves.items()):
        counts = [*range(len(times) + 1), len(times)]
        axes.step(
            [0, *sorted(times), seconds], counts, where="post", label=f"{name} ({len(times)})"
        )
    axes.set(xscale="log", xlim=(EARLIEST, seconds), ylim=(0, boards))
    axes.set(xlabel="Seconds allowed for each board", ylabel=f"Boards solved, of {boards}")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left")
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "pusher"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
