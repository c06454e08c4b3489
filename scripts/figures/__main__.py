"""Runs sections, and puts each one's table between its markers in the document."""

import argparse
from collections.abc import Callable
from pathlib import Path

from figures import limits, reach, throughput
from figures.process import Table

DOCUMENT = Path("docs/performance.md")
SECTIONS: dict[str, Callable[[], Table]] = {
    "speed": throughput.speed,
    "threads": throughput.threads,
    "streaming": throughput.streaming,
    "generating": throughput.generating,
    "limits": limits.limits,
    "ladder": reach.ladder,
    "varied": reach.varied,
}


def markdown(table: Table) -> str:
    heading, *rows = table
    rule = ["---", *["---:"] * (len(heading) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, rule, *rows])


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/figures.sh")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    for name in names:
        text = markdown(SECTIONS[name]())
        print(text, flush=True)
        start, end = f"<!-- {name} -->\n", "<!-- end -->"
        before, rest = DOCUMENT.read_text().split(start)
        DOCUMENT.write_text(before + start + text + rest[rest.index(end) :])


main()
