"""One life of a terminal: its shell or program, from the start to the exit."""

import asyncio
import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass

from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.host.link import signals
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.child import Child, Reach
from jupyter_pty.host.link.input_wait import QUIET
from jupyter_pty.host.link.link import KEYS, Link, link_to
from jupyter_pty.host.link.relayed import RelayLink
from jupyter_pty.host.link.stream import FLOOD
from jupyter_pty.host.output.command_log import CommandLog
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.places import scripts
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.shared.journal import Sender
from jupyter_pty.host.shell.driver import Owner, ProfileChange, ShellDriver
from jupyter_pty.host.shell.injector import HookInjector
from jupyter_pty.host.terminal.entry import Entry
from jupyter_pty.host.terminal.nesting import Nesting
from jupyter_pty.host.terminal.offers import UnstoredOffers
from jupyter_pty.host.terminal.process_state import ProcessState
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.keeper.portable.frames import Kind
from jupyter_pty.term.shell.dialects import dialect_of
from jupyter_pty.term.shell.session import Phase
from jupyter_pty.term.shell.stack import NestedShell

_MOST_BACKLOG = 2 * 2**20
_BACKLOG_POLL, _MOST_POLLS = 0.002, 25
_START_TIMEOUT = 5.0
"""Seconds for which input is kept from a shell's rc files. After that they may be asking."""
_LOOK_FOR = 10.0
"""Seconds of silence after which a terminal is left alone, so that an idle one costs nothing."""


@dataclass(frozen=True, kw_only=True)
class Parts:
    """Those of a terminal that outlast each of its processes."""

    record: TerminalRecord
    recorder: Recorder
    commands: CommandLog
    services: Services
    save: Callable[[], None]
    store: Callable[[], None]
    on_python: Callable[[str], object]
    on_reach: Callable[[Reach], None]
    look_up: Callable[[ProfileChange], tuple[dict[str, str | None], str | None]]


class TerminalProcess:
    def __init__(self, parts: Parts, child: Child, state: ProcessState) -> None:
        """It goes on from `state`, whether that is a new process's or the last host's."""
        self._parts, self._services, self.state = parts, parts.services, state
        self._recorder, self._commands = parts.recorder, parts.commands
        self.exit: asyncio.Future[int | None] = asyncio.get_running_loop().create_future()
        """Done after the last output."""
        self.is_being_ended = self.is_closed = False
        self._started = time.monotonic()
        self._asked_for_password: CommandRecord | None = None
        self._looking: asyncio.Task[None] | None = None
        self._connect(child)

    def move_to(self, child: Child) -> None:
        """The login with which it began has become a connection, and a far keeper has it now."""
        self._connect(child)
        self.start()

    def _connect(self, child: Child) -> None:
        def on_exit(ended: asyncio.Future[int | None]) -> None:
            if child is self.child and not self.exit.done():
                self.exit.set_result(ended.result())

        parts, state = self._parts, self.state
        self.child, self._stream = child, child.stream
        child.on_change = parts.on_reach
        child.stream.exit.add_done_callback(on_exit)
        session = state.shell.session if state.shell else None
        self.link, self.entry = link_to(child, parts.recorder), None
        if session is not None:
            session.on_console = child.is_console and state.entry is None
        if state.entry is not None:
            if state.entry.is_remote:
                self.link = RelayLink(self.link, session.scanner.nonce if session else "")
            self.entry = Entry(
                state.entry, self.link, parts.record, parts.services, session, parts.on_python
            )
        self._offers = UnstoredOffers(
            self._services.history,
            parts.record.id,
            state.far.key if state.far else child.pid,
            self._stream,
        )
        self.shell = self._injector = self.nesting = None
        if state.shell is not None:
            self.shell = ShellDriver(
                state.shell, self.link, parts.recorder, parts.commands, self._as_owner()
            )
            self._injector = HookInjector(self.shell, self.link, self._hooks_folder)
            self.nesting = Nesting(
                self.shell, self.link, parts.recorder, parts.commands, self._nested_script
            )

    def start(self) -> None:
        self._stream.when_open(self._go_on)

    def _go_on(self) -> None:
        if self.shell is not None:
            if self._stream.delivered[Kind.KEYS] > self.state.keys:
                self.shell.session.unknown_keys_sent(time.time())
            self.shell.start()
        if self.nesting is not None:
            self.nesting.start()
        self._stream.start(self._on_output)
        self._keep_looking()

    def current_state(self) -> ProcessState:
        self.state.pid, self.state.transcript = (
            self.child.pid or 0,
            self._recorder.transcript.dump(),
        )
        self.state.offset = self._stream.offset
        self.state.keys = max(self.state.keys, self._stream.delivered[Kind.KEYS])
        return self.state

    def close(self) -> None:
        self.is_closed = True
        if self._looking is not None:
            self._looking.cancel()
        if self.shell is not None:
            self.shell.close()
        self.child.close()

    @property
    def view(self) -> Link:
        """The link that sees the current command, which may be in a nested shell."""
        return self.nesting.view if self.nesting else self.link

    @property
    def is_entering(self) -> bool:
        """It is on its way into a sandbox, where ssh, say, may have a question."""
        return self.entry is not None and self.entry.is_under_way

    @property
    def risk(self) -> str | None:
        """Why its jobs would end with a connection of ours, if they would."""
        return self.entry.risk if self.entry else None

    @property
    def is_starting(self) -> bool:
        """Its rc files are running, and have not yet been at it for suspiciously long."""
        return self._phase is Phase.STARTING and time.monotonic() < self._started + _START_TIMEOUT

    @property
    def is_left_alone(self) -> bool:
        """It is at its prompt, where nothing has been typed."""
        return self._phase is Phase.PROMPT and not (
            self.shell and self.shell.session.prompt.touched
        )

    @property
    def is_nesting(self) -> bool:
        return self.nesting is not None and self.nesting.is_under_way

    async def signal(self, number: signals.Signal) -> str | None:
        """Only those that a tty makes from a key reach the job of a shell behind a relay."""
        command = self._commands.current
        since = 0 if self.shell is None else command.started if command else math.inf
        return await (self.view if number in KEYS else self.link).signal(number, since)

    def cancel_waiting_command(self, number: signals.Signal) -> bool:
        """End a command that the shell has yet to take. Whether that is all there is to do."""
        if not (self.shell and self.shell.has_waiting_command and number in signals.ENDING):
            return False
        self._commands.begin()
        self._commands.finish(128 + number)
        return self.is_starting or self.shell.has_prompted  # Unless the rc files are stuck.

    def program_in_the_way(self) -> str | None:
        """What an rc file has started, such as tmux, if it keeps the shell from its prompt."""
        shell = self.shell
        if not (shell and shell.has_waiting_command and shell.phase is Phase.STARTING):
            return None
        if self.is_starting or self.is_entering or shell.session.awaits_echo:
            return None
        if self.link.modes().lines:
            return None
        own = self.link.shell_process()
        if own is not None and own.argv and dialect_of(own.argv) is None:
            return os.path.basename(own.argv[0])
        if not self._recorder.transcript.alternate:
            return None
        return self.link.sight.newest_program or "a full-screen program"

    async def finish_startup(self) -> None:
        """Let the profile's commands run, and a shell that was just exec'd get its hooks."""
        if self._injector is not None and await self._injector.try_now():
            await self._recorder.changes.until(lambda: not self._commands.current, _START_TIMEOUT)
        if self.shell is not None and not self.is_entering:
            await self.shell.finish_startup()

    async def finish_entering(self, timeout: float) -> None:
        """Return once it is inside, has ended or asks something."""
        give_up = time.monotonic() + timeout
        while self.is_entering and not self.is_closed and time.monotonic() < give_up:
            if self.child.reach.may_take_long or await self.waiting():
                return
            if self.is_entering:
                await self._recorder.changes.next(QUIET)

    async def waiting(self) -> Waiting | None:
        """Whether the current command waits for input. The shell's own reading is not that."""
        if self.entry is not None and self.is_entering:
            return await self.entry.question()
        shell = self.shell
        if shell is not None and self._injector is not None:
            if shell.phase is Phase.STARTING and not (
                self.is_starting or shell.session.awaits_echo
            ):
                return await self.view.waiting()
            if shell.phase is not Phase.RUNNING or self.is_nesting or self._injector.is_due():
                return None
        waiting = await self.view.waiting()
        if self._phase not in (None, Phase.RUNNING):
            return None
        waiting = shell.question(waiting) if shell else waiting
        if waiting is not None and waiting.password:
            self._asked_for_password = self._commands.current
        return waiting

    @property
    def has_asked_for_password(self) -> bool:
        return self._asked_for_password is not None

    def password_is_late(self) -> bool:
        """Whether a password prompt has gone away unanswered. It says so only once."""
        asker, self._asked_for_password = self._asked_for_password, None
        if asker is None or asker is not self._commands.latest:
            return False
        shell_asks = self.shell and self.shell.session.state.question == "password"
        return not (shell_asks or self.view.hides_input())

    def write(self, data: bytes, sender: Sender) -> None:
        self._stream.write(data)
        self._commands.interruption = None  # It has outlived the last one.
        for number in (each for each, key in KEYS.items() if key in data):
            self._commands.note_signal(number, sender)
        if self.shell is not None and not self.is_entering:
            self.shell.keys_sent(data, sender)
        self._keep_looking()
        self._asked_for_password = None
        self.view.note_input(data)
        self._recorder.note_input(data)
        self._services.commits.include(self._parts.record.id, self._parts.store)

    @property
    def _phase(self) -> Phase | None:
        return self.shell.phase if self.shell else None

    def _as_owner(self) -> Owner:
        parts = self._parts
        return Owner(
            save=parts.save,
            commit=parts.services.commits.commit,
            on_unstored_offer=self._offers.note,
            look_up=parts.look_up,
            on_variables=lambda variables: parts.services.secrets.learn(parts.record, variables),
            on_folder=lambda folder: setattr(parts.record, "cwd", folder),
            on_prompt=lambda: self._injector.hooks_work() if self._injector else None,
            on_nested=lambda event: self.nesting.follow(event) if self.nesting else None,
        )

    def _hooks_folder(self) -> str:
        return str(self.entry.state.hooks if self.entry else self._services.hooks.install())

    def _nested_script(self, shell: NestedShell) -> bytes:
        near_folder = "" if shell.is_watched else self._hooks_folder()
        return scripts.for_nested(shell, self._services.hooks, near_folder)

    def _keep_looking(self) -> None:
        if self._looking is None and self._phase is not Phase.PROMPT:
            self._looking = in_background(self._look_while_quiet())

    async def _look_while_quiet(self) -> None:
        """Notice what no mark announces: a shell that was exec'd, and a password prompt."""
        announced, watch = None, self.link.watch
        try:
            while (silence := time.monotonic() - watch.last_activity) < _LOOK_FOR:
                await asyncio.sleep(max(QUIET, silence / 2))
                if self._phase is Phase.PROMPT:
                    break
                if self._injector is not None:
                    await self._injector.try_now()
                command, moment = self._commands.current, watch.last_activity
                if (
                    command
                    and command.source == "agent"
                    and moment != announced
                    and not self.view.modes().echo
                    and (waiting := await self.waiting())
                    and waiting.password
                ):
                    announced = moment
                    self._services.journal.add_for_command("input", "password", command)
        finally:
            self._looking = None

    def _on_output(self, data: bytes, printed_at: float) -> None:
        recorder, services, was_entering = self._recorder, self._services, self.is_entering
        services.commits.include(self._parts.record.id, self._parts.store)
        services.commits.acknowledge_later(self._stream)
        recorder.printed_at = printed_at
        try:
            for piece in self._offers.between(data, self.shell):
                for part in self.entry.feed(piece) if self.entry else [piece]:
                    if self.shell is not None:
                        self.shell.stack.feed(part, printed_at)
                    else:
                        self._stream.answer(recorder.write(part))
        finally:
            recorder.printed_at = None
        if was_entering:
            self._started = time.monotonic()
            self._parts.save()
        recorder.changes.notify()
        self._keep_looking()
        # The backlog is shared, so it is the floods that wait for it, and not a key's echo.
        if services.history.backlog > _MOST_BACKLOG * (1 if len(data) >= FLOOD else 4):
            self._stream.pause()
            in_background(self._resume_when_stored())

    async def _resume_when_stored(self) -> None:
        """Or once enough of it is, so that the writer does not run dry."""
        for _ in range(_MOST_POLLS):
            await asyncio.sleep(_BACKLOG_POLL)
            if self._services.history.backlog <= _MOST_BACKLOG:
                break
        else:
            await self._services.commit()
        if not self.is_closed:
            self._stream.resume()
