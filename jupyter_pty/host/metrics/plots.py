"""`plot_metrics`."""

import dataclasses
from collections import Counter
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.formats.chart import as_svg
from jupyter_pty.history import History
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.metrics import sweeps
from jupyter_pty.host.metrics.reading import MetricsReader, Run, bytes_of, gather, places_for
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.term.metrics.pairs import COUNTERS
from jupyter_pty.term.metrics.table import Places, Row, Table

_RECENT_COMMANDS = 50
_MOST_RUNS = 12
_POINTS = 1000
_SAMPLE_BYTES = 2**16


class Plots:
    def __init__(
        self, history: History, terminals: Terminals, jobs: Monitor, reader: MetricsReader
    ) -> None:
        self._history, self._terminals, self._jobs = history, terminals, jobs
        self._reader = reader

    async def plot(
        self,
        caller: Caller,
        metric: str | None,
        terminal: str | None,
        command_ids: list[int],
        pattern: str | None,
        *,
        picture: bool,
    ) -> models.Plot:
        caller = dataclasses.replace(caller, hides_secrets=caller.hides_secrets or picture)
        places = places_for(pattern)
        runs = await self._reader.runs(caller, terminal, command_ids)
        runs = runs or await self._latest_sweep(caller, terminal, metric, places, picture)
        sampled = [name for run in runs for name in await self._sample(caller, run, places)]
        names = sorted(dict.fromkeys(sampled), key=_rank)
        metric = metric or next(iter(names), None)
        series = [await self._rows(caller, run, metric, places) for run in runs]
        if not command_ids:
            kept = [at for at, run in enumerate(runs) if series[at] or run[1].duration is None]
            runs, series = [runs[at] for at in kept], [series[at] for at in kept]
        axis = next((each for each in COUNTERS if each != metric and _rises(each, series)), None)
        curves = [
            self._curve(run, label, rows, metric or "", axis)
            for run, label, rows in zip(runs, self._labels(caller, runs), series, strict=True)
        ]
        plot = models.Plot(metric=metric, axis=axis or "seconds", names=names, curves=curves)
        plot.picture = as_svg(plot) if picture else None
        return plot

    async def _latest_sweep(
        self,
        caller: Caller,
        terminal: str | None,
        metric: str | None,
        places: Places | None,
        is_saved: bool,
    ) -> list[Run]:
        """The newest command that printed it, and the other runs of that program in that folder.

        Those that run count before they have printed it. Of those that are alike, the newest does.
        """
        commands = await self._history.list_commands(
            terminal_id=self._terminals.find(terminal, caller).record.id if terminal else None,
            limit=_RECENT_COMMANDS,
            hidden=self._terminals.hidden_from(caller),
        )
        # Those of the caller's project come first.
        commands.sort(key=lambda each: not (terminal or Path(each.cwd).is_relative_to(caller.cwd)))
        ranked: list[tuple[int, Run]] = []
        for command in commands:
            owner = self._terminals.get(command.terminal_id)
            if owner and not (owner.record.private and is_saved and terminal is None):
                if command.id == getattr(owner.commands.latest, "id", None):
                    command = await self._jobs.as_job(owner, command)
                names = await self._sample(caller, (owner, command), places)
                # A metric that comes once in an epoch may be missing from the sample.
                if names or command.duration is None:
                    has_it = metric in names if metric else bool(names)
                    ranked.append((0 if has_it else 1 if names else 2, (owner, command)))
        runs = [run for _, run in sorted(ranked, key=itemgetter(0))]
        kinds = [(command.cwd, sweeps.program_of(command.command)) for _, command in runs]
        newest: dict[object, Run] = {}
        for (owner, command), kind in zip(runs, kinds, strict=True):
            variables = self._jobs.variables(owner, command.id)
            # Terminals may differ in their variables, so the same text in two is two runs.
            if kind == kinds[0]:
                key = command.command, owner.record.id, *variables.items()
                newest.setdefault(key, (owner, command))
        return sorted(newest.values(), key=lambda run: run[1].id)[-_MOST_RUNS:]

    async def _sample(self, caller: Caller, run: Run, places: Places | None) -> list[str]:
        """The names at the start and at the end of its output."""
        table, whole = Table(_POINTS, (), places), bytes_of(*run)
        await gather(table, run[0], caller, whole[:_SAMPLE_BYTES])
        await gather(table, run[0], caller, whole[_SAMPLE_BYTES:][-_SAMPLE_BYTES:])
        return [*table.names]

    async def _rows(
        self, caller: Caller, run: Run, metric: str | None, places: Places | None
    ) -> list[Row]:
        if metric is None:
            return []
        table = Table(_POINTS, [metric, *COUNTERS], places)
        await gather(table, run[0], caller, bytes_of(*run))
        return [row for row in table.rows() if metric in row[2]]

    def _labels(self, caller: Caller, runs: list[Run]) -> list[str]:
        texts, variables = [], []
        for owner, command in runs:
            hider, given = owner.hider_for(caller), self._jobs.variables(owner, command.id)
            texts.append(hider.text(command.command) if hider else command.command)
            variables.append(hider.within(given) if hider else given)
        labels = sweeps.labels(texts, variables)
        counts = Counter(labels)
        return [
            label if label and counts[label] == 1 else f"{label} {owner.name} #{command.id}".strip()
            for label, (owner, command) in zip(labels, runs, strict=True)
        ]

    def _curve(
        self, run: Run, label: str, rows: list[Row], metric: str, axis: str | None
    ) -> models.Curve:
        owner, command = run
        usage = self._jobs.series(command.id)
        return models.Curve(
            terminal=owner.name,
            terminal_id=owner.record.id,
            command_id=command.id,
            label=label,
            running=command.duration is None,
            x=[v[axis] if axis else round(max(t - command.started, 0), 3) for t, _, v in rows],
            values=[models.as_number(values[metric]) for _, _, values in rows],
            lines=[line for _, line, _ in rows],
            seconds=[round(time - command.started, 1) for time, _, _ in usage],
            cpu_percent=[cpu for _, cpu, _ in usage],
            memory=[memory for _, _, memory in usage],
        )


def _rank(name: str) -> tuple[bool, bool]:
    """Losses come first, and counters last."""
    return name.lower() in COUNTERS, "loss" not in name.lower()


def _rises(counter: str, series: list[list[Row]]) -> bool:
    """Whether every row has it, and most have a higher one than the last."""
    for rows in series:
        counts = [values.get(counter, float("nan")) for _, _, values in rows]
        if not all(0 <= each < 2**53 for each in counts) or 3 * len(set(counts)) < len(counts):
            return False
        if any(earlier > later for earlier, later in pairwise(counts)):
            return False
    return any(series)
