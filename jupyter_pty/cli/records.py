"""Taking any result apart, so that one with no form of its own can still be shown."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from jupyter_pty import models


def fields_of(record: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value by its name. One that is nested has a name such as `counts.lines`."""
    named = record if isinstance(record, dict) else vars(record)
    for name, value in named.items():
        if isinstance(value, dict) or dataclasses.is_dataclass(value):
            yield from fields_of(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            for item in value:
                yield from fields_of({name: item}, prefix)
        else:
            yield f"{prefix}{name}", value


def cells_of(record: Any) -> dict[str, Any]:
    """The values that fit in a row of a table."""
    if not dataclasses.is_dataclass(record):
        return {"value": record}
    return {
        name: value
        for name, value in vars(record).items()
        if not (isinstance(value, list | dict) or dataclasses.is_dataclass(value))
    }


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else str(value)


def activity(terminal: models.Terminal) -> str:
    """`state`, with `running` told apart by whether a command runs."""
    if terminal.state == "running":
        return "busy" if terminal.busy else "idle"
    return terminal.state


def numbered_lines(match: models.Match) -> Iterator[tuple[int, str]]:
    """The line that was found, in its context."""
    return enumerate([*match.before, match.text, *match.after], match.line - len(match.before))
