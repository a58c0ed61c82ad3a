"""What is kept with a terminal about its latest jobs."""

import re
from collections.abc import Mapping

from jupyter_pty.history.records import CommandRecord, JobNote, TerminalRecord
from jupyter_pty.host.terminal.hosted import HostedTerminal

_MOST_NOTES = 20
_NUMBER = re.compile(r"[-+]?(\d{1,9}(\.\d*)?|\.\d+)(e[-+]?\d+)?|True|False|None")
FORGOTTEN = "?"


def read(record: TerminalRecord, command_id: int | None) -> JobNote:
    return record.jobs.get(str(command_id), {})


def edit(record: TerminalRecord, command_id: int) -> JobNote:
    """The caller saves the record."""
    note = record.jobs.setdefault(str(command_id), {})
    if len(record.jobs) > _MOST_NOTES:
        del record.jobs[next(iter(record.jobs))]
    return note


def stalled_after(terminal: HostedTerminal, command: CommandRecord | None) -> float:
    """0 is never."""
    note = read(terminal.record, command.id if command else None)
    return note.get("stalled_after", terminal.services.settings.stalled_after)


def for_the_disk(variables: Mapping[str, str]) -> dict[str, str]:
    """`--var` is a way to keep a secret out of history, and any text could be one."""
    return {
        name: text if _NUMBER.fullmatch(text) else FORGOTTEN for name, text in variables.items()
    }
