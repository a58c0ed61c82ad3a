"""What is stored about watches, and the ones that a new state folder starts with."""

import os
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypedDict, get_args

from jupyter_pty.errors import PtyError
from jupyter_pty.history import Pattern
from jupyter_pty.host.terminal.index import Listed
from jupyter_pty.models import Route

MOST_WATCHES = 500
"""Of all terminals and workspaces together, and again of each terminal."""
MOST_CAPTURED_LINES = 1000
_LONGEST_LABEL = 100
_PORTABLE: dict[str, Any] = {"pattern": str, "regex": bool, "ignore_case": bool, "label": str}
_PORTABLE |= {"capture": str | int, "route": str, "enabled": bool}


@dataclass(frozen=True, kw_only=True)
class WatchRecord:
    id: str = field(default_factory=lambda: f"w-{os.urandom(4).hex()}")
    pattern: str
    regex: bool = False
    ignore_case: bool = False
    label: str = ""
    """Empty while it follows the pattern."""
    workspace: str | None = None
    capture: str | int = "none"
    route: Route = "notification"
    enabled: bool = True
    by_agent: bool = False
    """An agent chose the pattern, so it must learn nothing of terminals closed to agents."""

    @property
    def name(self) -> str:
        cut = len(self.pattern) > _LONGEST_LABEL
        return self.label or self.pattern[:_LONGEST_LABEL] + "…" * cut

    @property
    def query(self) -> tuple[str, bool, bool]:
        return self.pattern, self.regex, self.ignore_case

    @property
    def compiled(self) -> Pattern:
        return _compile(*self.query)

    def portable(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _PORTABLE}


def checked(**fields: Any) -> WatchRecord:
    fields["capture"] = _capture(fields.get("capture", "none"))
    record = WatchRecord(**fields)
    _compile(*record.query)
    if len(record.label) > _LONGEST_LABEL or not record.label.isprintable():
        raise PtyError(
            "invalid", f"A label is one line of up to {_LONGEST_LABEL} printable characters."
        )
    if record.route not in get_args(Route):
        raise PtyError("invalid", f"A watch's route is one of {', '.join(get_args(Route))}.")
    return record


def from_portable(watches: object) -> list[WatchRecord]:
    """Watches that came from a file, with new ids. Fields that a later version added are left."""
    if not isinstance(watches, list) or len(watches) > MOST_WATCHES:
        raise PtyError("invalid", f"The watches must be a list of at most {MOST_WATCHES}.")
    records = []
    for each in watches:
        if not isinstance(each, dict) or "pattern" not in each:
            raise PtyError("invalid", "A watch has no pattern.")
        fields = {name: each[name] for name in _PORTABLE if name in each}
        for name, value in fields.items():
            if not isinstance(value, _PORTABLE[name]):
                raise PtyError("invalid", f"A watch's {name!r} has the wrong type.")
        records.append(checked(**fields))
    return records


def _capture(given: str | int) -> str | int:
    text = str(given)
    if text in ("none", "command", "quiet"):
        return text
    if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_CAPTURED_LINES:
        return int(text)
    raise PtyError(
        "invalid",
        "'capture' takes command, quiet, none, or a number of lines from 1 to "
        f"{MOST_CAPTURED_LINES}, not {text[:80]!r}.",
        argument="capture",
    )


@lru_cache(2 * MOST_WATCHES)
def _compile(pattern: str, regex: bool, ignore_case: bool) -> Pattern:
    return Pattern(pattern, regex=regex, ignore_case=ignore_case)


class Tally(TypedDict):
    """One watch's matches in one terminal."""

    matches: int
    dropped: int
    unreported: int
    """Of the dropped ones, those that no event has counted yet."""
    estimated: bool
    time: float
    line: int
    """Of the last one that got an event."""


class Capture(TypedDict):
    first: int
    last: int
    """The line at which it is full."""
    until_quiet: bool
    command_id: int | None


class Unread(TypedDict):
    """One watch's matches in one terminal, since the user last dismissed them."""

    id: str
    label: str
    route: Route
    text: str
    """A copy of the first, which pruning may take from history before anyone has looked."""
    line: int
    time: float
    count: int
    estimated: bool


class State(TypedDict):
    """A terminal's share of the watches. The only output in it is the text of its alerts.

    It lives in the terminal's record, so it is stored, kept private and erased along with that.
    """

    own: list[dict[str, Any]]
    scanned: int
    """The last line that was whole at the latest look."""
    since: dict[str, int]
    """For each watch that applies, the last line from before it did."""
    fired: dict[str, list[int]]
    """For each watch, the lines that it has matched and that may still change."""
    covered: list[list[int]]
    """The first and last of lines that are echo, until they are final."""
    drawn: dict[str, list[int]]
    """For lines that begin with echo, its length and checksum."""
    tallies: dict[str, Tally]
    captures: dict[str, Capture]
    seen: dict[str, dict[str, int]]
    """For each agent's client, how many of each watch's matches it has been told of."""
    firsts: dict[str, dict[str, int]]
    """For each watch and each number in `seen`, the line of the next match."""
    alerts: dict[str, Unread]
    """By watch, oldest first."""


def state_of(record: Listed) -> State:
    """With the parts that it lacks, being new or from an earlier release."""
    stored: Any = record.watches
    stored.setdefault("own", [])
    stored.setdefault("scanned", 0)
    stored.setdefault("covered", [])
    for part in ("since", "fired", "drawn", "tallies", "captures", "seen", "firsts", "alerts"):
        stored.setdefault(part, {})
    state: State = stored
    return state


def _ready(name: str, label: str, pattern: str, capture: str | int) -> WatchRecord:
    return WatchRecord(
        id=name, label=label, pattern=pattern, regex=True, capture=capture, enabled=False
    )


READY = (
    _ready("traceback", "Python traceback", r"Traceback \(most recent call last\)", "quiet"),
    _ready(
        "compiler-error",
        "Compiler error",
        r"(:\d+|\(\d+(,\d+)?\)) ?[:-] (fatal )?error\b|^error\[E\d+\]|^\S+\.go:\d+:\d+: ",
        "quiet",
    ),
    _ready("nan-loss", "NaN loss", r"""(?i)loss\w*['"]?( is |[ :=]+)(tensor\()?-?nan\b""", "none"),
    _ready(
        "out-of-memory",
        "Out of memory",
        r"(?i)out ?of ?memory|MemoryError|cannot allocate memory|std::bad_alloc|oom[-_ ]?kill",
        "none",
    ),
)
