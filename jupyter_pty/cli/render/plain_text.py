"""Results for a pipe: a record to a line, with tabs between its fields and no heading."""

from collections.abc import Iterable, Iterator
from typing import Any

from jupyter_pty import models
from jupyter_pty.cli.render import jobs, sparklines
from jupyter_pty.cli.render.records import (
    INSTANTS,
    activity,
    as_text,
    cells_of,
    fields_of,
    numbered_lines,
    reach,
    scope,
    starts_with,
)
from jupyter_pty.cli.render.wording import harmless, one_line


def plain(result: object) -> str:
    """Output is given exactly. All else ends with a newline, unless there is nothing to show."""
    match result:
        case models.Signalled():
            told = ("terminal", "signal", "relay", "state", "exit_code")
            return _rows(field for field in fields_of(result) if field[0] in told)
        case models.Outcome():
            return result.output if result.screen is None else _ended(result.screen)
        case models.Output():
            return result.text_with_times()
        case models.Screen():
            return _ended(result.text)
        case models.Matches():
            return "".join(like_grep(result))
        case models.Metrics():
            return _table(result)
        case models.Plot():
            return _rows(list(sparklines.of_plot(result))[1:])
        case models.Broadcast():
            return "".join(_by_terminal(result))
        case models.Exported():
            return _rows([[result.path]])
        case models.Imported():
            return _rows([[result.name]])
        case models.Answer():
            return _ended(harmless(result.answer))
        case models.Question():
            return "".join(
                f"[{each.role}]\n{_ended(harmless(each.content))}" for each in result.messages
            )
        case models.NewToken():
            return _rows([[result.token]])
        case models.ImportReview():
            return _rows(
                (each.kind, each.name, *fact)
                for each in result.profiles
                for fact in starts_with(each)
            )
        case models.Recording():
            return _rows((each.time, each.text) for each in result.frames if each.text)
        case models.Listing():
            return _rows(map(_cells, result))
        case _:
            return _rows((name, _dated(name, value)) for name, value in fields_of(result))


def _cells(record: object) -> Iterable[Any]:
    match record:
        case models.Terminal() as each:
            state = activity(each)
            return each.name, each.id, state, each.exit_code, each.lines, each.cwd, each.command
        case models.Command() as each:
            return (
                *(each.id, each.terminal, each.source, each.exit_code),
                *(models.clock(each.started), each.duration, each.cwd, each.command),
            )
        case models.Job() as each:
            return (
                *(each.command_id, each.terminal, each.state, each.exit_code, each.ended_by),
                *(each.duration, each.progress, each.eta, each.cpu_percent, each.memory),
                *(each.peak_memory, jobs.variables(each), each.command, each.last_line),
            )
        case models.Checkpoint() as each:
            created = models.clock(each.created)
            return each.label, each.id, each.terminal, each.line, created, each.cwd, each.note
        case models.Event() as each:
            return (
                *(each.id, models.clock(each.time), each.terminal, each.kind, each.action),
                *(each.source, each.label, each.line, each.exit_code, each.dropped),
                *(each.text, each.capture),
            )
        case models.Watch() as each:
            return (
                *(each.id, each.label, "on" if each.enabled else "off", scope(each), each.capture),
                *(each.route, each.matches, each.dropped, each.pattern),
            )
        case models.Workspace() as each:
            return each.name, each.sandbox, each.shell, each.cwd, *each.members
        case models.Sandbox() as each:
            return each.name, each.kind, reach(each), *each.members
        case _:
            return (_dated(name, value) for name, value in cells_of(record).items())


def _dated(name: str, value: Any) -> Any:
    is_instant = name.rpartition(".")[2] in INSTANTS and isinstance(value, int | float)
    return models.clock(value) if is_instant else value


def _by_terminal(broadcast: models.Broadcast) -> Iterator[str]:
    for each in broadcast:
        if each.outcome and (text := plain(each.outcome)):
            for line in text.removesuffix("\n").split("\n"):
                yield f"{one_line(each.terminal)}: {line}\n"


def _rows(rows: Iterable[Iterable[Any]]) -> str:
    return "".join("\t".join(one_line(as_text(cell)) for cell in row) + "\n" for row in rows)


def _table(metrics: models.Metrics) -> str:
    """Its columns depend on the output, so this alone has a heading."""
    columns = metrics.columns
    return _rows([columns, *([str(row.get(name, "")) for name in columns] for row in metrics)])


def like_grep(matches: models.Matches, *, with_times: bool = False) -> Iterator[str]:
    has_context = any(match.before or match.after for match in matches)
    for index, match in enumerate(matches):
        if index and has_context:
            yield "--\n"
        for number, text in numbered_lines(match):
            mark = ":" if number == match.line else "-"
            when = f"{models.clock(match.time if mark == ':' else None)} " * with_times
            yield f"{when}{one_line(match.terminal)}{mark}{number}{mark}{harmless(text)}\n"


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else f"{text}\n"
