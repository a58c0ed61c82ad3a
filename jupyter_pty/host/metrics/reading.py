"""`read_metrics`."""

import asyncio
from bisect import bisect_right
from collections.abc import Sequence

import re2

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import Pattern
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.metrics.gathering import bytes_of, gather
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.term.metrics.table import Places, Table, places_of_groups

Run = tuple[HostedTerminal, CommandRecord]
_MOST_COMMANDS = 100
_LAST_ID = 2**62


def places_for(pattern: str | None) -> Places | None:
    if pattern is None:
        return None
    Pattern(pattern, regex=True)  # It words the errors.
    compiled = re2.compile(pattern.encode())
    re2.purge()
    if not compiled.groupindex:
        raise PtyError("invalid", r"The pattern needs a named group, as in loss (?P<loss>\S+).")
    return places_of_groups(compiled)


async def find_runs(
    terminals: Terminals,
    jobs: Monitor,
    caller: Caller,
    terminal: str | None,
    command_ids: Sequence[int],
) -> list[Run]:
    if len(command_ids) > _MOST_COMMANDS:
        raise PtyError("limit", f"Give at most {_MOST_COMMANDS} commands.")
    found = [
        await terminals.find_with_command(terminal, each, caller)
        for each in dict.fromkeys(command_ids)
    ]
    return [(owner, await jobs.as_job(owner, command)) for owner, command in found if command]


class MetricsReader:
    def __init__(self, terminals: Terminals, jobs: Monitor) -> None:
        self._terminals, self._jobs = terminals, jobs

    async def read(
        self,
        caller: Caller,
        terminal: str | None,
        command_ids: list[int],
        names: list[str],
        pattern: str | None,
        max_rows: int,
    ) -> models.Metrics:
        places = places_for(pattern)
        runs = await find_runs(self._terminals, self._jobs, caller, terminal, command_ids)
        result = models.Metrics(rows=[], names=[], total_rows=0, more_names=False)
        parts: Sequence[tuple[HostedTerminal, CommandRecord | None]] = runs
        for owner, command in parts or [(self._terminals.find(terminal, caller), None)]:
            history, table = owner.services.history, Table(max_rows, names, places, len(runs) or 1)
            commands = (
                [command]
                if command
                else await history.commands_between(owner.record.id, 0, _LAST_ID)
            )
            if command is None:
                table.skipped = [n for c in commands for n in range(c.echo_line, c.first_line)]
            await gather(table, owner, caller, bytes_of(owner, command))
            await asyncio.to_thread(_add_rows, result, table, [] if len(runs) == 1 else commands)
        return result


def _add_rows(result: models.Metrics, table: Table, commands: list[CommandRecord]) -> None:
    """Each row names the one of those commands that printed it."""
    names, starts = dict.fromkeys(result.names), [each.first_line for each in commands]
    for time, line, values in table.rows():
        row: dict[str, models.Number] = {"time": time, "line": line}
        if at := bisect_right(starts, line):
            command = commands[at - 1]
            if command.last_line is None or line <= command.last_line:
                row["command_id"] = command.id
        for name, value in values.items():
            row[name], names[name] = models.as_number(value), None
        result.rows.append(row)
    result.names = [*names]
    result.total_rows += table.total_rows
    result.more_names |= table.has_more_names
