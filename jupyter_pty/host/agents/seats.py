"""Which agent a call is from.

Two copies of one client give the same name and project, and only their sessions differ. A session
takes a seat, which has a default terminal and a name of its own, such as `codex#2`. The rest of the
host knows an agent by that name alone. When a session ends, the next one of that client in that
project gets its seat, so an agent that restarts finds its shell again.
"""

import dataclasses
import itertools
import time
from dataclasses import dataclass

from jupyter_pty.caller import Caller
from jupyter_pty.history import History
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import names
from jupyter_pty.system import lifetimes

_DOCUMENT = "seats"
_LONGEST_SILENCE = 12 * 3600
"""After this, a session whose end no one could see is taken to have ended."""
_STORE_EVERY = 600


@dataclass(kw_only=True)
class Seat:
    project: str
    """The name of the project's terminal, which is that of its first seat."""
    client: str | None
    terminal: str
    number: int = 0
    """0 once an agent in another project has taken it."""
    session: str = ""
    process: list[float] | None = None
    heard: float = 0
    has_ended: bool = False

    @property
    def name(self) -> str | None:
        return self.client if self.number == 1 else f"{self.client or 'agent'}#{self.number}"

    @property
    def is_taken(self) -> bool:
        if self.has_ended:
            return False
        if self.process is not None:
            return lifetimes.still_runs(self.process)
        return time.time() < self.heard + _LONGEST_SILENCE


class Seats:
    def __init__(self, history: History, terminals: Terminals) -> None:
        self._history, self._terminals = history, terminals
        self._seats = [Seat(**each) for each in history.load_document(_DOCUMENT) or []]

    def seated(self, caller: Caller) -> Caller:
        """The caller with its own name and default terminal."""
        if caller.source != "agent" or caller.session is None:
            return caller
        alike = [
            s for s in self._seats if (s.project, s.client) == (caller.terminal, caller.client)
        ]
        seat = next((each for each in alike if each.session == caller.session), None)
        if seat is None or seat.has_ended or not seat.number:
            free = (each for each in alike if not each.is_taken)
            seat = seat or max(free, key=lambda each: each.heard, default=None) or self._add(caller)
            seat.session, seat.process = caller.session, lifetimes.identity(caller.session_pid)
            seat.has_ended, seat.heard = False, 0
            self._give_number(seat)
        before, seat.heard = seat.heard, time.time()
        if before // _STORE_EVERY != seat.heard // _STORE_EVERY:
            self._store()
        return dataclasses.replace(caller, client=seat.name, terminal=seat.terminal)

    def note_session(self, session: str, *, has_ended: bool) -> list[str]:
        """Gives its default terminals."""
        seats = [each for each in self._seats if each.session == session]
        for seat in seats:
            seat.has_ended = has_ended
            self._store()
        return [each.terminal for each in seats]

    def _add(self, caller: Caller) -> Seat:
        self._seats = [s for s in self._seats if s.terminal in self._terminals or s.is_taken]
        taken = {each.terminal for each in self._seats}
        if caller.terminal in taken:
            taken.update(each.name for each in self._terminals.everything())
        terminal = names.free_name(caller.terminal, taken)
        self._seats.append(Seat(project=caller.terminal, client=caller.client, terminal=terminal))
        return self._seats[-1]

    def _give_number(self, seat: Seat) -> None:
        """Named terminals are shared between projects, so a name in use is unique in them all."""
        others = [each for each in self._seats if each is not seat and each.client == seat.client]
        held = {
            each.number
            for each in others
            if each.project == seat.project or each.is_taken or self._has_work(each)
        }
        numbers = itertools.chain([seat.number], itertools.count(1))
        seat.number = next(number for number in numbers if number and number not in held)
        for each in others:
            if each.number == seat.number:
                each.number = 0

    def _has_work(self, seat: Seat) -> bool:
        """Whether it has left a command running, or a nested shell open."""
        logs = [terminal.commands for terminal in self._terminals.loaded]
        owners = [(log.current.source, log.current.client) for log in logs if log.current]
        return ("agent", seat.name) in [*owners, *(log.nested.opener for log in logs if log.nested)]

    def _store(self) -> None:
        self._history.save_document(_DOCUMENT, [*map(vars, self._seats)])
