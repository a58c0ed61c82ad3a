"""Running a shell session: carrying out its events, and offering it what waits to be run."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.link import Link
from jupyter_pty.host.output.command_log import CommandLog
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.shared.journal import Sender
from jupyter_pty.host.shell.editor import HIDDEN_TIMEOUT, Editor
from jupyter_pty.keeper.portable.frames import Kind
from jupyter_pty.term.shell import events, recognition, stack
from jupyter_pty.term.shell.marks import Mark
from jupyter_pty.term.shell.session import Phase, Session, SessionState
from jupyter_pty.term.shell.stack import NestedShell, SessionStack, StackState

_OFFER_TIMEOUT = _STARTUP_TIMEOUT = 20.0
_RETURN_TIMEOUT = _TIME_TO_ASK = 1.0
_QUIET = 0.05


@dataclass(kw_only=True)
class ProfileChange:
    """The parts of its profile that a live shell lacks. Values are looked up as they are sent."""

    variables: set[str] = field(default_factory=set)
    folder: bool = False

    def __bool__(self) -> bool:
        return bool(self.variables or self.folder)


@dataclass(kw_only=True)
class ShellState:
    session: SessionState
    nested: StackState = field(default_factory=StackState)
    startup: list[str] = field(default_factory=list)
    """Commands of the profile that have yet to run."""
    startup_sender: Sender = ("script", None)
    typist: Sender = ("person", None)
    waiting_change: ProfileChange = field(default_factory=ProfileChange)
    sent_change: ProfileChange = field(default_factory=ProfileChange)
    fingerprint: str | None = None
    """That of the process while it has our hooks. None before it has shown any."""
    ready_at: float = 0.0
    """The time of its first prompt, if that was seen."""

    @property
    def sessions(self) -> list[SessionState]:
        """The terminal's own shell comes first."""
        return [self.session, *(shell.session for shell in self.nested.shells)]


@dataclass(frozen=True, kw_only=True)
class Owner:
    """What a driver needs of its terminal."""

    save: Callable[[], None]
    commit: Callable[[], Awaitable[bool]]
    on_unstored_offer: Callable[[int, CommandRecord | None], None]
    look_up: Callable[[ProfileChange], tuple[dict[str, str | None], str | None]]
    """The variables and the folder to set."""
    on_variables: Callable[[dict[str, str]], None]
    on_folder: Callable[[str], None]
    on_prompt: Callable[[], None]
    on_nested: Callable[[stack.Event], None]


class ShellDriver:
    def __init__(
        self, state: ShellState, link: Link, recorder: Recorder, commands: CommandLog, owner: Owner
    ) -> None:
        self.state, self._link, self._owner = state, link, owner
        self._recorder, self._changes, self._commands = recorder, recorder.changes, commands
        self.stack = SessionStack(state.session, state.nested, recorder.transcript, self._carry_out)
        commands.nested = self.stack.innermost
        self.editor = Editor(self.stack, link, recorder, self.type_own_line, owner.on_variables)
        self.taken_at = 0.0
        """When the shell had read the last sent command."""
        self.dropped_id: int | None = None
        """The last command that was given up before the shell had taken it."""
        self._startup_id: int | None = None
        self._startup_since = time.monotonic()
        self._offer_timer: asyncio.TimerHandle | None = None
        self._quiet_timer: asyncio.TimerHandle | None = None
        self._is_closed = False

    @property
    def session(self) -> Session:
        return self.stack.top

    @property
    def phase(self) -> Phase:
        return self.session.phase

    @property
    def has_prompted(self) -> bool:
        return self.state.session.prompts > 0

    @property
    def is_entered(self) -> bool:
        return self.session.prompt.is_entered(time.time())

    @property
    def has_waiting_command(self) -> bool:
        return self._commands.current is not None and self.phase in (Phase.STARTING, Phase.PROMPT)

    @property
    def lacks_profile(self) -> bool:
        return bool(self.state.waiting_change or self.state.sent_change or self.state.startup)

    def start(self) -> None:
        """Go on from the stored state, which may be in the middle of anything."""
        self.session.repeat_input(self._offered_text())
        if self.phase in (Phase.OFFERED, Phase.HIDDEN_OFFERED):
            self._limit_offer()
        self.offer_when_free()

    def close(self) -> None:
        self._is_closed = True
        if self._offer_timer is not None:
            self._offer_timer.cancel()
        self.stack.close()

    def keys_sent(self, data: bytes, sender: Sender) -> None:
        self.state.typist = sender
        self.stack.note_typist(sender)
        self.session.keys_sent(data, time.time(), line_mode=self._link.modes().lines)

    def offer_when_free(self) -> None:
        """Hand over what waits, unless someone's typing is in the way."""
        if self.phase is Phase.PROMPT and self._has_something_to_offer:
            if self.session.prompt.touched or self.editor.unsettled_for:
                in_background(self._offer_if_empty())
            else:
                self.offer()

    def offer(self) -> None:
        """The profile's changes go first. The caller knows that the line is empty."""
        state = self.state
        if self._is_closed or self.phase is not Phase.PROMPT:
            return
        is_own = not state.nested.shells  # A profile, and its secrets, are for no other shell.
        if self._commands.current is None and state.startup and is_own:
            self._startup_id = self._commands.add(state.startup.pop(0), state.startup_sender).id
        is_hidden = bool(self.session.state.way_back or (is_own and state.waiting_change))
        if is_hidden or self._commands.current is not None:
            self._limit_offer()
            self._skip_used_numbers()
            self.session.offer(hidden=is_hidden)

    def offer_again(self, number: int, command: CommandRecord | None) -> None:
        """In a replay, as the last host did with the input of that number."""
        session, current = self.session.state, self._commands.current
        if number <= session.inputs:
            return
        self.session.withdraw()
        if command is not None and (current is None or current.id != command.id):
            self._drop_command()
            self._commands.put(command)
        session.inputs = number - 1
        self._limit_offer()
        self.session.offer(hidden=command is None)

    def type_own_line(self, line: str) -> None:
        self._skip_used_numbers()
        self.session.type_own_line(line)

    def push(self, shell: NestedShell, line: str) -> None:
        self._skip_used_numbers()
        self.stack.push(shell, line)

    def question(self, seen: Waiting | None) -> Waiting | None:
        """What the link has seen of a wait, unless the shell itself has said that it asks."""
        kind, watch = self.session.state.question, self._link.watch
        # Where no process shows that it reads, silence shows that the question is on the screen.
        is_silent = time.monotonic() > max(watch.last_activity, watch.last_mark) + _TIME_TO_ASK
        if kind and (seen or is_silent):
            return Waiting(asks=True, sure=True, password=kind == "password")
        return seen

    def add_startup(self, commands: list[str], sender: Sender) -> None:
        """They take the place of any that still wait from an earlier call."""
        others = [each for each in self.state.startup if each not in commands]
        self.state.startup, self.state.startup_sender = others + commands, sender
        self._startup_since = time.monotonic()

    async def sync_profile(self, variables: set[str], *, with_folder: bool) -> None:
        """At a free prompt this returns once the shell has the change; otherwise at once."""
        self.state.waiting_change.variables |= variables
        self.state.waiting_change.folder |= with_folder
        self._owner.save()
        await self._changes.until(lambda: not self._is_between_prompts, HIDDEN_TIMEOUT)
        await self._offer_if_empty()
        await self._changes.until(
            lambda: self._is_closed or not self.session.runs_hidden, HIDDEN_TIMEOUT
        )

    async def until_back(self) -> None:
        """After a command that ran in a folder of its own."""
        await self._changes.until(
            lambda: self._is_closed or self.session.runs_command or not self.session.state.way_back,
            _RETURN_TIMEOUT,
        )

    async def finish_startup(self) -> None:
        """Let the startup commands run, unless they have been at it for long."""
        while True:
            await self._offer_if_empty()
            prompts = self.state.session.prompts
            left = self._startup_since + _STARTUP_TIMEOUT - time.monotonic()
            await self._changes.until(lambda: not self._runs_startup, left)
            # Where someone has typed, the next one does not start until the line has been checked.
            if not self.state.startup or self.state.session.prompts == prompts:
                return

    @property
    def _has_something_to_offer(self) -> bool:
        return self.has_waiting_command or self.lacks_profile or bool(self.session.state.way_back)

    @property
    def _is_between_prompts(self) -> bool:
        is_idle = self._commands.current is None and not self._is_closed
        return is_idle and self.phase is Phase.STARTING and self.has_prompted

    @property
    def _runs_startup(self) -> bool:
        if (current := self._commands.current) is not None:
            return current.id == self._startup_id
        return bool(self.state.startup) and self.phase is not Phase.PROMPT and not self._is_closed

    async def _offer_if_empty(self) -> None:
        if not self._has_something_to_offer:
            return
        if await self.editor.is_empty():
            self.offer()
        elif self.has_waiting_command and self.phase is Phase.PROMPT:
            self._drop_command()  # Left waiting, it would run when no one expects it.

    def _drop_command(self) -> None:
        if self._commands.current is not None:
            self.dropped_id = self._commands.current.id
            self._commands.finish(None)

    def _limit_offer(self, *, is_reached: bool = True) -> None:
        if self._offer_timer is not None:
            self._offer_timer.cancel()
        self._offer_timer = asyncio.get_running_loop().call_later(
            _OFFER_TIMEOUT, lambda: in_background(self._withdraw_offer(was_reached=is_reached))
        )

    async def _withdraw_offer(self, *, was_reached: bool) -> None:
        """A shell has not ignored an offer that a dead connection is keeping from it."""

        def still_stands() -> bool:
            is_offered = self.phase in (Phase.OFFERED, Phase.HIDDEN_OFFERED)
            return is_offered and self._offer_timer is timer and not self._is_closed

        timer = self._offer_timer
        is_reached = still_stands() and await self._link.stream.catch_up()
        if still_stands() and was_reached and is_reached:
            self.session.withdraw()
            self._drop_command()
            self._owner.save()
        elif still_stands():
            self._limit_offer(is_reached=is_reached)

    def _await_quiet(self) -> None:
        if self._quiet_timer is not None:
            self._quiet_timer.cancel()
        self._quiet_timer = asyncio.get_running_loop().call_later(_QUIET, self._on_quiet)

    def _on_quiet(self) -> None:
        if self._is_closed:
            return
        if self.editor.unsettled_for:
            self._await_quiet()
            return
        self._skip_used_numbers()
        is_interrupted = self._commands.was_signalled
        self.session.quiet(self._offered_text(), time.time(), is_interrupted=is_interrupted)
        self._owner.save()
        self._changes.notify()

    def _skip_used_numbers(self) -> None:
        """A state that a full disk or a lost history has set back would use them again."""
        session = self.session.state
        session.inputs = max(session.inputs, self._link.stream.delivered[Kind.SHELL])

    def _offered_text(self) -> str:
        session, command = self.session, self._commands.current
        if session.runs_hidden:
            change = ProfileChange() if self.state.nested.shells else self.state.sent_change
            variables, folder = self._owner.look_up(change)
            return session.dialect.assignments(variables, folder or session.state.way_back)
        if command is None or command.end_cwd is None:
            return command.command if command else ""
        return session.dialect.in_folder(command.command, command.cwd)

    def _give(self) -> None:
        state, command, shown = self.state, self._commands.current, None
        if not self.session.runs_hidden:
            self._recorder.leave_alternate()
            if command is not None and command.end_cwd is not None:
                self.session.state.way_back = self._commands.folder
                shown = f"(in {command.cwd}) {command.command}"
        elif not state.nested.shells:
            state.sent_change, state.waiting_change = state.waiting_change, ProfileChange()
        self.session.give(self._offered_text(), shown)

    def _carry_out(self, event: stack.Event) -> None:
        state, recorder, commands = self.state, self._recorder, self._commands
        match event:
            case events.Output(data):
                if answer := recorder.write(data):
                    self.session.prompt.stray_answer = True
                    self._link.stream.answer(answer)
            case events.Answer(data):
                self._link.stream.answer(data)
            case Mark():
                self._link.watch.last_mark = now = time.monotonic()
                if event.kind == "S":
                    self.taken_at = now
                self.editor.hear(event)
            case events.Input(number, data, is_unprompted):
                if is_unprompted or (data and self._link.near_modes().echo):
                    in_background(self._type_when_safe(event))
                else:
                    self._link.stream.write(data or b"", Kind.SHELL, number)
            case events.CommandWanted():
                self._give()
            case events.CommandBegan(None) if commands.current is not None:
                recorder.start_fresh_line()
                commands.begin(self.session.prompt.line)
            case events.CommandBegan(str(typed)):
                self._drop_command()  # One that was sent a moment too late never runs.
                commands.add(typed, state.typist)
                commands.begin(self.session.prompt.line)
            case events.CommandEnded(exit_code):
                commands.finish(exit_code, prompt_follows=True)
            case events.HiddenCommandEnded():
                state.sent_change = ProfileChange()
                self._owner.save()
            case events.FolderChanged(folder):
                self._owner.on_folder(folder)
            case events.PromptReady():
                if not state.nested.shells:
                    if state.session.prompts == 1:
                        state.ready_at = recorder.now
                    self._owner.on_prompt()
                self.offer_when_free()
                self._owner.save()
            case events.QuietWanted():
                self._await_quiet()
            case stack.ShellEntered(shell):
                commands.nested = shell
                commands.finish(0, prompt_follows=True)
            case stack.ShellLeft(shell):
                self._leave(shell)
                self._owner.on_nested(event)
            case stack.ScriptWanted() | stack.Reported():
                self._owner.on_nested(event)

    def _leave(self, shell: NestedShell) -> None:
        """A command that meant to leave goes on, and gets its exit code from the shell below."""
        command, self._commands.nested = self._commands.current, self.stack.innermost
        if command is not None and shell.is_open and not self._commands.begun:
            self._drop_command()
        elif command is not None and shell.is_open:
            self.state.nested.left_during = command.id
            if not (shell.is_exiting or recognition.leaves(command.command)):
                self._commands.finish(None, prompt_follows=True)
        self._owner.save()

    async def _type_when_safe(self, event: events.Input) -> None:
        if event.is_unprompted:
            self._owner.save()
            is_stored = await self._owner.commit()
            is_new = event.number > self._link.stream.delivered[Kind.SHELL]
            if not is_stored and is_new and self.phase in (Phase.OFFERED, Phase.HIDDEN_OFFERED):
                command = None if self.session.runs_hidden else self._commands.current
                self._owner.on_unstored_offer(event.number, command)
        else:
            for _ in range(50):  # Some shells ask for a command first, and only then stop the echo.
                if not self._link.near_modes().echo:
                    break
                await asyncio.sleep(0.002)
        self._link.stream.write(event.data or b"", Kind.SHELL, event.number)
