"""How a command is getting on, worked out from the end of its output when someone asks."""

import time
from dataclasses import dataclass

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.models.metrics import Number, as_number
from jupyter_pty.term.metrics.pairs import metrics_of
from jupyter_pty.term.metrics.progress import Progress, progress_of, reported_in

_LINES, _CHARS = 40, 2**13
_RECORDING_BYTES = 2**14
_LAST_LINE_CHARS = 300
_MOST_METRICS = 12
_SHORTEST_TREND = 1.0
"""Seconds of progress from which the time left is estimated."""


@dataclass(kw_only=True)
class Glance:
    progress: float | None
    eta: float | None
    last_line: str
    metrics: dict[str, Number]


async def glance(terminal: HostedTerminal, command: CommandRecord, caller: Caller) -> Glance:
    recorder, lines = terminal.recorder, terminal.lines(caller)
    first, last = terminal.commands.lines_of(command, lines)
    first = max(first, last - _LINES + 1)
    shown = (await lines.backward(first, last, _CHARS)).removesuffix("\n").split("\n")
    first = last - len(shown) + 1
    last_line = next((line.strip() for line in reversed(shown) if line.strip()), "")
    # The code that a traceback quotes is full of names with numbers.
    shown = "\n".join(shown).partition("Traceback (most recent call last)")[0].split("\n")

    end = recorder.size if command.end_byte is None else command.end_byte
    output = await recorder.recording(max(command.first_byte, end - _RECORDING_BYTES), end)
    printed = progress_of(shown, output)
    progress, eta = reported_in(output) or printed, None
    if progress and progress.fraction < 1 and command.duration is None:
        eta = progress.eta
        if eta is None:
            eta = await _estimate(recorder, command, progress, shown if printed else [], first)
    return Glance(
        progress=progress.fraction if progress else None,
        eta=eta,
        last_line=last_line[:_LAST_LINE_CHARS],
        metrics=_latest_metrics(shown),
    )


async def _estimate(
    recorder: Recorder, command: CommandRecord, now: Progress, shown: list[str], first: int
) -> float | None:
    """At the pace of the last lines, since a run may have been resumed; or else of the whole."""
    since, fraction, until = command.started, 0.0, time.time()
    middle = len(shown) // 2
    earlier = progress_of(shown[: middle + 1])
    if earlier and earlier.fraction < now.fraction:
        times = await recorder.times(first + middle, first + len(shown) - 1)
        if times[0] and times[-1] and times[-1] - times[0] >= _SHORTEST_TREND:
            since, fraction, until = times[0], earlier.fraction, times[-1]
    if until - since < _SHORTEST_TREND or now.fraction <= fraction:
        return None
    return round((1 - now.fraction) * (until - since) / (now.fraction - fraction), 1)


def _latest_metrics(lines: list[str]) -> dict[str, Number]:
    latest: dict[str, Number] = {}
    for line in reversed(lines):
        for name, value in metrics_of(line).items():
            if name not in latest and len(latest) < _MOST_METRICS:
                latest[name] = as_number(value)
    return latest
