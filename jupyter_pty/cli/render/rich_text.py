"""Results for a person. Every string becomes a `Text` here, so none is read as markup."""

import re
from collections.abc import Iterator
from dataclasses import fields
from itertools import pairwise
from typing import Any, cast

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from jupyter_pty import models
from jupyter_pty.cli.render import sparklines, tables
from jupyter_pty.cli.render.footnotes import footnote
from jupyter_pty.cli.render.job_table import JobTable
from jupyter_pty.cli.render.plain_text import plain
from jupyter_pty.cli.render.records import numbered_lines, starts_with, trouble
from jupyter_pty.cli.render.wording import counted, harmless, one_line, size
from jupyter_pty.term.framing import SEQUENCE

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def draw(result: object) -> RenderableType:
    parts = list(_parts(result))
    # A broadcast says beside each result how it went.
    if not isinstance(result, models.Broadcast) and (note := footnote(result)):
        parts.append(Text(note, "dim"))
    return Group(*parts)


def _parts(result: object) -> Iterator[RenderableType]:
    match result:
        case models.Outcome():
            yield from _printed(result.output if result.screen is None else result.screen)
        case models.Output():
            yield from _printed(result.text_with_times())
        case models.Screen():
            yield from _printed(result.text)
        case models.Metrics(rows=[]) | models.Plot(curves=[]):
            yield Text("No such numbers have been printed.", "dim")
        case models.Metrics():
            yield _grid(sparklines.of_metrics(result))
        case models.Plot():
            yield _grid(sparklines.of_plot(result))
        case models.Listing() if not result:
            yield Text(f"No {fields(cast(Any, result))[0].name}.", "dim")
        case models.Jobs():
            yield JobTable(result.jobs)
        case models.Matches():
            yield from _matches(result)
        case models.Broadcast():
            for each in result:
                yield from _one_of_many(each)
        case models.Events():
            yield tables.listing(result.events)
            for event in filter(lambda event: event.capture, result):
                yield Text(one_line(f"Captured by {event.label} (event {event.id}):"), "bold")
                yield Text(harmless(event.capture or "").removesuffix("\n"))
        case models.Listing():
            yield tables.listing(list(result))
        case models.Diff():
            yield from _diff(result)
        case models.Health():
            yield tables.details(result, without={"problems"})
            yield from (Text(harmless(problem), "yellow") for problem in result.problems)
            if not result.problems:
                yield Text("No problems.", "green")
        case models.Checkpoint():
            yield tables.details(result, without={"screen", "env", "secrets"})
        case models.Deleted():
            yield Text(one_line(f"Deleted {result.terminal} and its history."))
        case models.Redacted():
            places = counted(result.count, "place")
            where = ", ".join(result.found_in) or result.terminal.replace("*", "all terminals")
            yield Text(one_line(f"Erased from {places} in the history of {where}."))
        case models.WorkspaceStatus():
            yield tables.details(result, without={"members", "terminals"})
            yield from _parts(models.Terminals(terminals=result.terminals))
        case models.Exported():
            yield Text(one_line(f"Wrote {result.path} ({result.format}, {size(result.bytes)})."))
        case models.Imported():
            yield Text(one_line(f"Imported {result.name}, with {counted(result.lines, 'line')}."))
        case models.Terminal():
            yield tables.terminal_details(result)
        case models.ImportReview():
            for profile in result.profiles:
                yield Text(one_line(f"{profile.kind.capitalize()} {profile.name}"), "bold")
                yield tables.pairs((f"  {what}", value) for what, value in starts_with(profile))
        case models.Recording():
            yield tables.pairs(
                (f"{each.time:.3f}", each.text) for each in result.frames if each.text
            )
        case models.Answer() | models.Question() | models.NewToken():
            yield Text(plain(result).removesuffix("\n"))
        case _:
            yield tables.details(result)


def _grid(rows: Iterator[list[str]]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for place, name in enumerate(next(rows)):
        table.add_column(Text(one_line(name)), no_wrap=place > 0, overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    return table


def _one_of_many(result: models.BroadcastResult) -> Iterator[RenderableType]:
    problem, outcome = trouble(result), result.outcome
    standing = (one_line(problem), "red") if problem else ("ok", "green")
    yield Text.assemble((one_line(result.terminal), "bold"), "  ", standing)
    if outcome is not None:
        yield from _parts(outcome)


def _printed(text: str) -> Iterator[Text]:
    """Of the escape sequences in raw output, only colours take effect."""
    text = SEQUENCE.sub(lambda found: found[0] if _COLOUR.fullmatch(found[0]) else "", text)
    if not text:
        return
    text = re.sub(r"\r+\n", "\n", text).removesuffix("\n")
    if not _COLOUR.search(text) and "\r" not in text:
        yield Text(harmless(text))
        return
    # Colours and carriage returns are left for rich to act on.
    safe = re.sub(rf"({_COLOUR.pattern}|\r)|\x1b|[^\x1b\r]+", _unless_kept, text)
    yield Text.from_ansi(safe)


def _unless_kept(found: re.Match[str]) -> str:
    return found[1] or harmless(found[0])


def _matches(matches: models.Matches) -> Iterator[Text]:
    has_context = any(match.before or match.after for match in matches)
    for index, match in enumerate(matches):
        if index and has_context:
            yield Text("--", "dim")
        for number, text in numbered_lines(match):
            found = number == match.line
            mark = (":" if found else "-", "dim")
            place = (one_line(match.terminal), "magenta"), mark, (str(number), "green"), mark
            when = f"{models.clock(match.time if found else None)} ", "dim"
            yield Text.assemble(when, *place, *_highlighted(text, match.spans if found else []))


def _highlighted(text: str, spans: list[list[int]]) -> Iterator[tuple[str, str]]:
    """The text is cut first, since spelling out a control character would move the spans."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for index, (start, end) in enumerate(pairwise(edges)):
        yield harmless(text[start:end]), "bold red" if index % 2 else ""


def _diff(diff: models.Diff) -> Iterator[RenderableType]:
    has_lines = diff.first_line <= diff.last_line
    lines = f"lines {diff.first_line} to {diff.last_line}" if has_lines else "no output"
    heading = f"{diff.terminal}, from {diff.start} to {diff.end or 'now'}: {lines}"
    yield Text(one_line(heading), "bold")
    if diff.commands:
        yield tables.listing(diff.commands)
    if diff.cwd:
        yield from _change("cd ", diff.cwd)
    for name, change in diff.env.items():
        yield from _change(f"{name}=", change)


def _change(prefix: str, change: models.Change) -> Iterator[Text]:
    for sign, value, colour in (("-", change.before, "red"), ("+", change.after, "green")):
        if value is not None:
            yield Text(one_line(f"{sign} {prefix}{value}"), colour)
