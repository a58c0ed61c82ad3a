"""Floods, each timed from the command's start until all of it is kept, and then checked."""

import functools
import os
import re
import statistics
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import psutil

from benchmarks import inputs
from benchmarks.figures import Figure, Setting, check, timed
from benchmarks.rigs import COLS, ROWS, Host, need, own_host, own_tmux
from jupyter_pty.term.transcript import Transcript

SIZE = 20_000_000
NUMBERS = 3_000_000
IMITATIONS: dict[str, inputs.Source] = {
    "80-column text": inputs.text,
    "coloured diff": inputs.diff,
    "compiler errors": inputs.compiler_errors,
    "nested progress bars": inputs.progress_bars,
    "full-screen program": inputs.full_screen,
}
FULL_SCREEN = ("full-screen program", "htop", "htop (outside)", "vim")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_LAST_LINE = "the last line"


@dataclass(frozen=True)
class Flood:
    command: str
    size: int
    lines: list[str]
    """What it leaves in a history."""
    screen: tuple[int, int] = COLS, ROWS

    @property
    def history(self) -> int:
        """Enough rows for tmux to keep it all."""
        return 4 * len(self.lines) + ROWS


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the processes that read the PTY and keep its output."""


def prepare(setting: Setting) -> Iterator[tuple[str, Flood]]:
    """Each overwrites the file of the one before."""
    lines = list(map(str, range(1, NUMBERS + 1)))
    yield "seq", Flood(f"seq {NUMBERS}", sum(map(len, lines)) + NUMBERS, lines)
    for name, source in IMITATIONS.items():
        yield name, _imitated(setting, source)
    for name, screen, output in inputs.recordings():
        yield name, _replayed(setting, output, screen)


def _imitated(setting: Setting, source: inputs.Source) -> Flood:
    inputs.write(path := setting.folder / "flood", source, SIZE)
    text = path.read_bytes().decode()
    if source is inputs.full_screen:
        with path.open("a") as file:
            file.write(f"\x1b[?1049l\x1b[?25h{_LAST_LINE}\n")
        lines = [_LAST_LINE]
    elif source is inputs.progress_bars:
        lines = re.findall(r"epoch \d+: loss .*", text)
    else:
        lines = _COLOUR.sub("", text).splitlines()
    return Flood(f"cat {path}", path.stat().st_size, lines)


def _replayed(setting: Setting, output: bytes, screen: tuple[int, int]) -> Flood:
    """A recording, again and again. The transcript's plain path says which lines it must leave."""
    output += f"\r\n{_LAST_LINE}\r\n".encode()
    transcript = Transcript(*screen, bulk=False)
    transcript.feed(output)
    transcript.seal()
    lines, times = transcript.take().decode().splitlines(), SIZE // len(output) + 1
    # The tty adds the CRs again, as it did for the program, unless that had turned it off.
    adds_returns = output.count(b"\n") == output.count(b"\r\n")
    path = setting.folder / "flood"
    path.write_bytes((output.replace(b"\r\n", b"\n") if adds_returns else output) * times)
    command = f"stty -echo {'onlcr' if adds_returns else '-onlcr'}; cat {path}"
    return Flood(command, path.stat().st_size, lines * times, screen)


def _cost(work: Callable[[], object], *processes: psutil.Process) -> Cost:
    def cpu() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    before = cpu()
    return Cost(timed(work), cpu() - before)


def with_jupyter_pty(setting: Setting, flood: Flood, engine: str) -> Cost:
    with own_host(setting, engine) as host:
        host.open("flood", *flood.screen)
        return run_whole(host, flood)


def run_whole(host: Host, flood: Flood) -> Cost:
    client, outcomes = host.client, []

    def run() -> None:
        outcomes.append(client.run_command(flood.command, "flood"))
        # An engine that puts its work off must have done it by the end.
        client.read_screen("flood")

    cost = _cost(run, host.process, host.keeper)
    check(client.search_output(flood.lines[-1], limit=1).matches, "a line is not searchable")
    kept = client.read_output(command_id=outcomes[0].command_id, since=0, max_chars=10**8)
    check(kept.text.splitlines() == flood.lines, "the transcript is not whole")
    check(client.terminal_status("flood").bytes > flood.size, "the recording is not whole")
    return cost


def with_tmux(setting: Setting, flood: Flood) -> Cost:
    with own_tmux(setting, flood.history, *flood.screen) as tmux:
        cost = _cost(lambda: tmux.run(flood.command), tmux.server)
        kept = int(tmux("display-message", "-p", "#{history_size}")) + ROWS
        check(kept >= len(flood.lines), "tmux did not keep every line")
        return cost


def with_bare_loop(flood: Flood) -> Cost:
    """The limit: reading the PTY and throwing everything away."""
    master, slave = os.openpty()

    def read_all() -> None:
        with (
            subprocess.Popen(flood.command, shell=True, stdin=slave, stdout=slave),
            suppress(OSError),
        ):
            os.close(slave)
            while os.read(master, 2**16):
                pass

    try:
        return _cost(read_all, psutil.Process())
    finally:
        os.close(master)


def _medians(setting: Setting, flood: Flood) -> dict[str, Cost]:
    trials = {e: functools.partial(with_jupyter_pty, setting, flood, e) for e in setting.engines}
    trials["tmux"] = functools.partial(with_tmux, setting, flood)
    trials["bare"] = functools.partial(with_bare_loop, flood)
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(setting.runs)]
    return {
        name: Cost(*map(statistics.median, zip(*(each[name] for each in rounds), strict=True)))
        for name in trials
    }


def measure(setting: Setting) -> Iterator[Figure]:
    need("tmux")
    engines, ratios = setting.engines, {}
    for name, flood in prepare(setting):
        costs = _medians(setting, flood)
        tmux, bare = costs["tmux"], costs["bare"]
        times = {engine: costs[engine].wall for engine in engines}
        remark = f"CPU: {', '.join(f'{costs[each].cpu:.2f}' for each in engines)}"
        remark += f", tmux {tmux.cpu:.2f} s; "
        if name == "seq":
            remark += f"tmux: {tmux.wall:.2f} s"
            yield Figure("Flood: seq", "s", times, "os.read", bare.wall, 1.05, remark)
            continue
        ratios[name] = {e: Cost(times[e] / tmux.wall, costs[e].cpu / tmux.cpu) for e in engines}
        remark += f"os.read alone: {bare.wall:.2f} s"
        yield Figure(f"Flood: {name}", "s", times, "tmux", tmux.wall, remark=remark)

    def mean(engine: str, field: str) -> float:
        return statistics.geometric_mean(getattr(each[engine], field) for each in ratios.values())

    remark = "CPU: " + ", ".join(f"{mean(engine, 'cpu'):.2f}x" for engine in engines)
    means = {engine: mean(engine, "wall") for engine in engines}
    yield Figure("Floods: geometric mean, to tmux", "x", means, most=0.5, remark=remark)
    worst = {engines[0]: max(each[engines[0]].wall for each in ratios.values())}
    yield Figure("Floods: the worst, to tmux", "x", worst, most=0.8)
    if "pyte" in engines:
        worst = {"pyte": max(ratios[name]["pyte"].wall for name in ratios.keys() & FULL_SCREEN)}
        yield Figure("Floods: the worst full-screen one, to tmux", "x", worst, most=2)
