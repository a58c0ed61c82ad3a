"""Results for a pipe: a record to a line, with tabs between its fields and no heading."""

from collections.abc import Iterable, Iterator
from typing import Any

from jupyter_pty import models
from jupyter_pty.cli.records import activity, as_text, cells_of, fields_of, numbered_lines
from jupyter_pty.cli.wording import harmless, one_line


def plain(result: object) -> str:
    """Output is given exactly. All else ends with a newline, unless there is nothing to show."""
    match result:
        case models.Outcome():
            return result.output if result.screen is None else _ended(result.screen)
        case models.Output():
            return result.text
        case models.Screen():
            return _ended(result.text)
        case models.Matches():
            return "".join(_like_grep(result))
        case models.Listing():
            return _rows(map(_cells, result))
        case _:
            return _rows(fields_of(result))


def _cells(record: object) -> Iterable[Any]:
    match record:
        case models.Terminal() as each:
            state = activity(each)
            return each.name, each.id, state, each.exit_code, each.lines, each.cwd, each.command
        case models.Command() as each:
            return (
                *(each.id, each.terminal, each.source, each.exit_code),
                *(each.started, each.duration, each.cwd, each.command),
            )
        case models.Checkpoint() as each:
            return each.label, each.id, each.terminal, each.line, each.created, each.cwd, each.note
        case _:
            return cells_of(record).values()


def _rows(rows: Iterable[Iterable[Any]]) -> str:
    return "".join("\t".join(one_line(as_text(cell)) for cell in row) + "\n" for row in rows)


def _like_grep(matches: models.Matches) -> Iterator[str]:
    has_context = any(match.before or match.after for match in matches)
    for index, match in enumerate(matches):
        if index and has_context:
            yield "--\n"
        for number, text in numbered_lines(match):
            mark = ":" if number == match.line else "-"
            yield f"{one_line(match.terminal)}{mark}{number}{mark}{harmless(text)}\n"


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else f"{text}\n"
