"""Measure jupyter-pty side by side with its peers, and print medians and ratios."""

import argparse
import os
import platform
import tempfile
import time
from pathlib import Path

from benchmarks import (
    browser,
    commands,
    floods,
    footprint,
    growth,
    history,
    keystrokes,
    metrics,
    plot,
    remote,
    starting,
    watches,
)
from benchmarks.figures import Figure, Missing, Setting, print_cells
from jupyter_pty.term.screen import load_engine

ROWS = {
    "floods": floods.measure,
    "echo": commands.in_python,
    "mcp": commands.over_mcp,
    "zsh": commands.long_in_zsh,
    "keys": keystrokes.measure,
    "browser": browser.measure,
    "history": history.measure,
    "lines": footprint.beside_tmux,
    "terminals": footprint.with_many_terminals,
    "jobs": footprint.with_quiet_jobs,
    "growth": growth.measure,
    "start": starting.measure,
    "watches": watches.measure,
    "metrics": metrics.measure,
    "ssh": remote.measure,
}
ENGINES = ["ghostty", "pyte"]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}; default: all")
    parser.add_argument("--engine", choices=ENGINES, help="default: both")
    parser.add_argument("--runs", type=int, default=1, help="of each flood; others in proportion")
    parser.add_argument("--plot", type=Path, help="write an SVG of the ratios here")
    options = parser.parse_args()
    if unknown := [row for row in options.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}; the rows are {', '.join(ROWS)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    engines = [options.engine] if options.engine else ENGINES
    if "ghostty" in engines and (problem := load_engine("ghostty").problem):
        print(f"Only pyte is measured: {problem}.")
        engines = ["pyte"]

    began, load = time.monotonic(), os.getloadavg()[0]
    print(f"{platform.platform()}, Python {platform.python_version()}, ", end="")
    print(f"{os.cpu_count()} cores, load {load:.2f}\n")
    print_cells(["", *engines, "peer", "target", ""])
    figures = [each for row in options.rows or ROWS for each in _run(row, engines, options.runs)]
    print(f"\nThis took {time.monotonic() - began:.0f} s.")
    if options.plot:
        options.plot.parent.mkdir(parents=True, exist_ok=True)
        options.plot.write_text(plot.draw(figures))


def _run(row: str, engines: list[str], runs: int) -> list[Figure]:
    figures = []
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        try:
            for figure in ROWS[row](Setting(Path(folder), engines, runs)):
                print_cells(figure.cells(engines))
                figures.append(figure)
        except Missing as reason:
            print(f"Skipped {row}: {reason}.", flush=True)
    return figures


main()
