"""Six floods, each timed from the command's start until all of it is kept, and then checked."""

import functools
import os
import re
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from benchmarks import inputs
from benchmarks.figures import Figure, Setting, check, in_turns, timed
from benchmarks.rigs import ROWS, Host, need, own_host, own_tmux

SIZE = 20_000_000
NUMBERS = 3_000_000
SOURCES: dict[str, inputs.Source | None] = {
    "seq": None,
    "80-column text": inputs.text,
    "coloured diff": inputs.diff,
    "compiler errors": inputs.compiler_errors,
    "nested progress bars": inputs.progress_bars,
    "full-screen program": inputs.full_screen,
}
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


@dataclass(frozen=True)
class Flood:
    command: str
    size: int
    lines: list[str]
    """What it leaves in a history."""


def prepare(setting: Setting, source: inputs.Source | None) -> Flood:
    if source is None:
        lines = list(map(str, range(1, NUMBERS + 1)))
        return Flood(f"seq {NUMBERS}", sum(map(len, lines)) + NUMBERS, lines)
    path = setting.folder / source.__name__
    inputs.write(path, source, SIZE)
    text = path.read_bytes().decode()
    if source is inputs.full_screen:
        with path.open("a") as file:
            file.write("\x1b[?1049l\x1b[?25hthe last frame\n")
        lines = ["the last frame"]
    elif source is inputs.progress_bars:
        lines = re.findall(r"epoch \d+: loss .*", text)
    else:
        lines = _COLOUR.sub("", text).splitlines()
    return Flood(f"cat {path}", path.stat().st_size, lines)


def with_jupyter_pty(setting: Setting, flood: Flood, engine: str) -> float:
    with own_host(setting, engine) as host:
        host.open("flood")
        return run_whole(host, flood)


def run_whole(host: Host, flood: Flood) -> float:
    client, outcomes = host.client, []

    def run() -> None:
        outcomes.append(client.run_command(flood.command, "flood"))
        # An engine that puts its work off must have done it by the end.
        client.read_screen("flood")

    seconds = timed(run)
    check(client.search_output(flood.lines[-1], limit=1).matches, "a line is not searchable")
    kept = client.read_output(command_id=outcomes[0].command_id, since=0, max_chars=10**8)
    check(kept.text.splitlines() == flood.lines, "the transcript is not whole")
    check(client.terminal_status("flood").bytes > flood.size, "the recording is not whole")
    return seconds


def with_tmux(setting: Setting, flood: Flood) -> float:
    with own_tmux(setting, history=2 * len(flood.lines) + ROWS) as tmux:
        seconds = timed(lambda: tmux.run(flood.command))
        kept = int(tmux("display-message", "-p", "#{history_size}")) + ROWS
        check(kept >= len(flood.lines), "tmux did not keep every line")
        return seconds


def with_bare_loop(flood: Flood) -> float:
    """The limit: reading the PTY and throwing everything away."""
    master, slave = os.openpty()

    def read_all() -> None:
        with subprocess.Popen(flood.command.split(), stdout=slave), suppress(OSError):
            os.close(slave)
            while os.read(master, 2**16):
                pass

    try:
        return timed(read_all)
    finally:
        os.close(master)


def measure(setting: Setting) -> Iterator[Figure]:
    need("tmux")
    figures = []
    for name, source in SOURCES.items():
        flood = prepare(setting, source)
        trials = {
            e: functools.partial(with_jupyter_pty, setting, flood, e) for e in setting.engines
        }
        trials["tmux"] = functools.partial(with_tmux, setting, flood)
        trials["bare"] = functools.partial(with_bare_loop, flood)
        times = in_turns(trials, setting.runs)
        tmux, remark = times.pop("tmux"), f"os.read alone: {times.pop('bare'):.2f} s"
        figures.append(Figure(f"Flood: {name}", "s", times, "tmux", tmux, 1.5, remark))
        yield figures[-1]
    means = {e: statistics.geometric_mean(f.score(e) for f in figures) for e in setting.engines}
    yield Figure("Floods: geometric mean, to tmux", "x", means, most=1)
