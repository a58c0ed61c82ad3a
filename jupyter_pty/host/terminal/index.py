"""Which terminals there are, and which of them are loaded.

An ended terminal that no one uses is unloaded: all that stays is an `Entry`. `get` loads it again,
and never makes a second object while anyone still holds the first.
"""

import pickle
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from jupyter_pty.history import Extent
from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.host.output.lines import count_lines
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.models import AgentAccess

Key = tuple[str, object]
"""A field and its value, such as `("workspace", "web")`. `_FIELDS` has them all."""

CLOSED: Key = ("agent_access", "none")
PINNED: Key = ("pinned", True)
PRIVATE: Key = ("private", True)
WITH_ALERTS: Key = ("alerts", True)
WITH_WATCHES: Key = ("own", True)
WITH_MATCHES: Key = ("tallies", True)


_FIELDS: dict[str, Callable[[TerminalRecord, CommandRecord | None], object]] = {
    "agent_access": lambda record, _: record.agent_access == "none" and "none",
    "pinned": lambda record, _: record.pinned,
    "private": lambda record, _: record.private,
    "workspace": lambda record, _: record.workspace,
    "sandbox": lambda record, _: record.sandbox,
    "request_id": lambda _, latest: latest and latest.request_id,
    "alerts": lambda record, _: bool(record.watches.get("alerts")),
    "own": lambda record, _: bool(record.watches.get("own")),
    "tallies": lambda record, _: bool(record.watches.get("tallies")),
}
"""Each one's value, from a terminal's record and its latest command. A false one makes no key."""


@dataclass
class Ended:
    """What an ended terminal is made from again."""

    record: TerminalRecord
    extent: Extent
    recent: list[CommandRecord] = field(default_factory=list)
    creators_env: dict[str, str] | None = None
    last_variables: dict[str, str] | None = None


class Entry:
    """It has a compressed copy, since history may be damaged, full or without its secrets."""

    __slots__ = (
        *("id", "name", "state", "created", "last_activity", "agent_access", "sandbox", "pinned"),
        *("cwd", "lines", "keys", "_watches", "_packed"),
    )

    def __init__(self, ended: Ended) -> None:
        record, extent = ended.record, ended.extent
        self.id, self.name, self.sandbox = record.id, record.name, record.sandbox
        self.created, self.last_activity = record.created, record.last_activity
        self.agent_access: AgentAccess = record.agent_access
        self.state, self.pinned, self.cwd = record.state, record.pinned, record.cwd
        self.lines = extent.lines + count_lines(extent.tail)
        values = ((name, read(record, extent.last_command)) for name, read in _FIELDS.items())
        self.keys = tuple(key for key in values if key[1])
        is_read_often = {WITH_ALERTS, WITH_WATCHES, WITH_MATCHES}.intersection(self.keys)
        self._watches = record.watches if is_read_often else None
        self._packed = zlib.compress(pickle.dumps(ended), 1)

    @property
    def watches(self) -> dict[str, object]:
        return self._watches or {}

    def unpack(self) -> Ended:
        ended: Ended = pickle.loads(zlib.decompress(self._packed))
        return ended


Listed = TerminalRecord | Entry
"""What can be read of any terminal without loading it. To change it, `get` the terminal."""


class Index:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._listed: dict[str, Listed] = {}
        self._ids: dict[str, str] = {}
        """By name."""
        self._loaded: dict[str, HostedTerminal] = {}
        self._used: set[str] = set()
        """Since `unload_unused` last ran."""
        self._still_held = weakref.WeakValueDictionary[str, HostedTerminal]()
        self._unloaded: dict[Key, dict[str, Entry]] = {}
        self.on_load: list[Callable[[HostedTerminal], None]] = []
        """Called for each terminal that is loaded, created or imported, before it has output."""
        self.on_leave: list[Callable[[str], None]] = []
        """Called with the id of each terminal that is unloaded or deleted."""

    @property
    def loaded(self) -> list[HostedTerminal]:
        """All that run are among them."""
        return list(self._loaded.values())

    def if_loaded(self, terminal_id: str | None) -> HostedTerminal | None:
        return self._loaded.get(terminal_id or "")

    def everything(self) -> list[Listed]:
        return list(self._listed.values())

    def __contains__(self, name: object) -> bool:
        return name in self._ids

    def listed(self, terminal_id: str | None) -> Listed | None:
        return self._listed.get(terminal_id or "")

    def having(self, key: Key) -> list[Listed]:
        """Oldest first."""
        found: list[Listed] = [*self._unloaded.get(key, {}).values()]
        read, wanted = _FIELDS[key[0]], key[1]
        found += [t.record for t in self.loaded if read(t.record, t.commands.latest) == wanted]
        return sorted(found, key=lambda each: each.created)

    def peek(self, listed: Listed) -> HostedTerminal | Ended:
        """For reading only. It loads nothing."""
        return listed.unpack() if isinstance(listed, Entry) else self._loaded[listed.id]

    def get(self, name: str) -> HostedTerminal | None:
        """By id or name."""
        listed = self._listed.get(name) or self.listed(self._ids.get(name))
        if listed is None:
            return None
        if isinstance(listed, Entry):
            self._keep(self._still_held.get(listed.id) or self._revive(listed.unpack()))
        self._used.add(listed.id)
        return self._loaded[listed.id]

    def get_each(self, listed: Iterable[Listed]) -> Iterator[HostedTerminal]:
        """Loads each in its turn, but for those that have been deleted by then."""
        return filter(None, (self.get(each.id) for each in listed))

    def add(self, record: TerminalRecord, extent: Extent | None) -> HostedTerminal:
        terminal = self._new(record, extent)
        self._keep(terminal)
        return terminal

    def add_unloaded(self, ended: Ended) -> None:
        entry = self._listed[ended.record.id] = Entry(ended)
        self._ids.setdefault(entry.name, entry.id)
        for key in entry.keys:
            self._unloaded.setdefault(key, {})[entry.id] = entry

    def unload_unused(self) -> None:
        used, self._used = self._used, set()
        for terminal in self.loaded:
            if terminal.record.id not in used and not terminal.is_in_use:
                self._unload(terminal)

    def _unload(self, terminal: HostedTerminal) -> None:
        record, commands = terminal.record, terminal.commands
        terminal.recorder.store_tail()
        extent = self._services.history.extent_with(record.id, commands.latest)
        env, variables = terminal.inheritance.env, terminal.last_variables
        self.add_unloaded(Ended(record, extent, list(commands.recent), env, variables))
        self._still_held[record.id] = terminal
        self._leave(record.id)

    def _revive(self, ended: Ended) -> HostedTerminal:
        terminal = self._new(ended.record, ended.extent)
        if ended.recent:
            terminal.commands.recent.clear()
            terminal.commands.recent.extend(ended.recent)
        terminal.inheritance.env, terminal.last_variables = ended.creators_env, ended.last_variables
        return terminal

    def _new(self, record: TerminalRecord, extent: Extent | None) -> HostedTerminal:
        terminal = HostedTerminal(record, extent, self._services, self._note_change)
        for listener in self.on_load:
            listener(terminal)
        return terminal

    def _note_change(self, terminal: HostedTerminal) -> None:
        """Whoever has held an unloaded terminal may change it, and its entry is then stale."""
        if isinstance(self._listed.get(terminal.record.id), Entry):
            self._keep(terminal)

    def _keep(self, terminal: HostedTerminal) -> None:
        record = terminal.record
        if isinstance(entry := self._listed.get(record.id), Entry):
            for key in entry.keys:
                del self._unloaded[key][entry.id]
                if not self._unloaded[key]:
                    del self._unloaded[key]
        self._listed[record.id], self._loaded[record.id] = record, terminal
        self._ids.setdefault(record.name, record.id)
        self._used.add(record.id)

    def _set_name(self, record: TerminalRecord, name: str) -> None:
        self._ids.pop(record.name, None)
        record.name, self._ids[name] = name, record.id

    def _remove(self, terminal: HostedTerminal) -> None:
        if self.get(terminal.record.id):
            del self._listed[terminal.record.id]
            self._ids.pop(terminal.name, None)
            self._leave(terminal.record.id)

    def _leave(self, terminal_id: str) -> None:
        del self._loaded[terminal_id]
        for listener in self.on_leave:
            listener(terminal_id)
