"""The parts of a reply, and cutting text to a size in bytes."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from jupyter_pty.mcp.limits import MOST_LINES

_REGEX_SYNTAX = re.compile(r"\S\|\S|\.[*+]|\\[bdsw.(\[]|^\^|\S\$$|\[\^|\[[^]]*\w-\w.*]|\(\?")


@dataclass
class Reply:
    """A one-line status, then plain text, then what to do next or how to get the rest."""

    status: str
    body: str = ""
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not self.notes:
            return f"{self.status}\n{self.body}" if self.body else self.status
        body = self.body if self.body.endswith("\n") or not self.body else f"{self.body}\n"
        return f"{self.status}\n{body}" + "\n".join(f"[{note}]" for note in self.notes)

    def cut_to(self, most: int, remedy: str) -> "Reply":
        """With as many of the body's first lines as fit, and a note on the others."""
        if excess(str(self), most) <= 0:
            return self
        lines = self.body.splitlines(keepends=True)

        def showing(kept: list[str]) -> Reply:
            note = f"Cut to fit: {counted(len(lines) - len(kept), 'more line')}. {remedy}"
            return Reply(self.status, "".join(kept), (note.strip(), *self.notes))

        return showing(fitting(lines[:MOST_LINES], most - size(str(showing([]))) - 1))


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def excess(text: str, most: int) -> int:
    """The bytes by which it is too large, or about those of the lines that are too many."""
    lines = text.count("\n") + 1
    return max(size(text) - most, size(text) * (lines - MOST_LINES) // lines)


def fitting(lines: Iterable[str], most: int) -> list[str]:
    """The first lines, up to that many bytes."""
    kept = []
    for line in lines:
        most -= size(line)
        if most < 0:
            break
        kept.append(line)
    return kept


def clipped(text: str, most: int = 200) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def one_line(text: str, most: int = 200) -> str:
    return clipped(text.strip().replace("\n", " ⏎ "), most)


def counted(count: int, noun: str) -> str:
    ending = "es" if noun.endswith(("ch", "x")) else "s"
    return f"{count} {noun}{ending * (count != 1)}"


def span(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def regex_hint(pattern: str, arguments: Mapping[str, object]) -> list[str]:
    """For a text that was not found."""
    if str(arguments.get("regex")).lower() in ("true", "1") or not _REGEX_SYNTAX.search(pattern):
        return []
    return ["That was taken as literal text. If it is a regex, add regex=true"]


def call(tool: str, **arguments: object) -> str:
    """A call that the model can copy."""
    given = (
        f"{name}={json.dumps(value, ensure_ascii=False)}"
        for name, value in arguments.items()
        if value is not None
    )
    return f"{tool}({', '.join(given)})"
