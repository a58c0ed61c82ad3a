"""Finding a nested shell at its prompt, and giving it our hooks when a command is to run there."""

import asyncio
import time
from collections.abc import Callable

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.input_wait import QUIET
from jupyter_pty.host.link.link import Link
from jupyter_pty.host.link.relayed import RelayLink
from jupyter_pty.host.output.command_log import CommandLog
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.places import scripts
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.shared.journal import Sender
from jupyter_pty.host.shell.driver import ShellDriver
from jupyter_pty.keeper.portable.frames import Kind
from jupyter_pty.term.shell import recognition, stack
from jupyter_pty.term.shell.dialects import Dialect
from jupyter_pty.term.shell.recognition import Foreground
from jupyter_pty.term.shell.session import KILL_LINE, Phase
from jupyter_pty.term.shell.stack import NestedShell

_SIGHT_TIMEOUT = 2.0
"""Seconds in which `watch.sh` has reported what has the tty."""
_ANSWER_TIMEOUT = 4.0
_LOAD_TIMEOUT = 15.0


class Nesting:
    def __init__(
        self,
        shell: ShellDriver,
        link: Link,
        recorder: Recorder,
        commands: CommandLog,
        script: Callable[[NestedShell], bytes],
    ) -> None:
        self._shell, self._stack, self._link, self._script = shell, shell.stack, link, script
        self._recorder, self._commands = recorder, commands
        self._is_challenging = False
        self._failed_at: float | None = None
        """The time of the last input when it was last found to be no shell."""
        self._watch_anew()
        if shell.state.nested.shells and (report := shell.state.nested.shells[-1].report):
            self._watched.take(report)

    @property
    def view(self) -> Link:
        """The link that sees the jobs of the innermost shell."""
        shell = self._stack.innermost
        return self._watched if shell and shell.is_watched else self._link

    @property
    def is_under_way(self) -> bool:
        return self._is_challenging or self._stack.opening is not None

    def start(self) -> None:
        """The last host may have been in the middle of loading the hooks."""
        if (shell := self._stack.opening) is not None:
            if shell.session.scanner.secret:
                self._link.stream.write(self._script(shell), Kind.SHELL, shell.session.inputs)
            in_background(self._finish_loading(shell))

    def follow(self, event: stack.Event) -> None:
        match event:
            case stack.ScriptWanted(shell):
                self._stack.top.answer(self._script(shell))
            case stack.Reported(text):
                self._watched.take(text)
            case stack.ShellLeft():
                self._watch_anew()

    def is_opened_by(self, sender: Sender) -> bool:
        """Whether all that the current command has led to is this caller's doing."""
        command = self._commands.current
        opener = (command.source, command.client) if command else None
        return sender == opener and set(self._stack.state.typists) <= {sender}

    async def find(self, *, patiently: bool = False, vouched: bool = False) -> Foreground | None:
        """What has the tty, if all that can be seen says that a shell waits. It types nothing."""
        if patiently:  # The last host may have begun to load the hooks.
            await self._recorder.changes.until(lambda: not self.is_under_way, _LOAD_TIMEOUT)
        watch, give_up = self._link.watch, time.monotonic() + _SIGHT_TIMEOUT * patiently
        while command := self._commands.current:
            is_quiet = time.monotonic() >= watch.last_activity + QUIET
            if not ((is_quiet or patiently) and self._shows_prompt()):
                break
            if is_quiet and (program := await self._program()):
                modes = self.view.modes()
                found = Foreground(
                    *program,
                    modes.lines,
                    modes.raw_output,
                    is_shell_itself=self._is_shell_itself(command.command),
                    is_untouched=vouched or not self._stack.state.typists,
                )
                still_there = command is self._commands.current and self._shows_prompt()
                return found if still_there and found.candidates() else None
            if time.monotonic() >= give_up:
                break
            await asyncio.sleep(QUIET)
        return None

    async def enter(self, found: Foreground) -> str | None:
        """Load the hooks into what `find` gave. If that fails, it says why."""
        command, group = self._commands.current, self._link.sight.foreground
        assert command is not None
        self._is_challenging = True
        try:
            group = group if await self._runs(group) else None
            dialect = await self._identify(found.candidates())
        finally:
            self._is_challenging = False
            self._recorder.changes.notify()
        failure: str | None = "it is not bash, zsh or fish at a prompt"
        if dialect is not None and command is self._commands.current:
            shell = NestedShell.new(dialect, command.id, (command.source, command.client))
            shell.group, shell.is_watched = group, found.is_relay or not found.is_visible
            self._shell.push(shell, scripts.nested_line(dialect, shell.session.scanner.nonce))
            failure = await self._finish_loading(shell)
        self._failed_at = self._link.watch.last_input if failure else None
        return failure

    async def notice_silent_end(self) -> None:
        """After `ssh host; python`, no mark says that the prompt has become another program's."""
        shell = self._stack.innermost
        if shell is None or shell.group is None or await self._runs(shell.group):
            return
        await self._link.stream.catch_up()
        if shell is self._stack.innermost and self._commands.current is None:
            self._stack.pop()
            self._commands.add(f"# the rest of command {shell.command_id}", shell.opener)
            self._commands.begin()

    def _watch_anew(self) -> None:
        self._watched = RelayLink(self._link)
        self._watched.is_inside = True

    async def _program(self) -> tuple[list[str], bool] | None:
        """The arguments of the job that has the tty, and whether it can be looked at."""
        # What a far keeper last showed may be old, and keys would wait for a lost connection.
        if not (self._link.stream.is_connected and await self._link.stream.catch_up()):
            return None
        view, group = self.view, self._link.sight.foreground
        if isinstance(view, RelayLink):
            argv = view.foreground_argv()
            return None if argv is None else (argv, False)
        try:
            return None if group is None else tuple(await view.ask("program", group))
        except PtyError:
            return None

    async def _runs(self, pid: int | None) -> bool:
        return pid is not None and bool((await self._link.ask("program", pid))[0])

    def _is_shell_itself(self, command: str) -> bool:
        """What a nested shell execs is entered as one more. The injector sees to the first."""
        shell = self._stack.innermost
        if shell is not None and recognition.leaves(command):
            return False
        if shell is None or shell.is_watched:
            return self.view.shell_has_tty()
        return self._link.sight.foreground == shell.group

    def _shows_prompt(self) -> bool:
        watch, session = self._link.watch, self._stack.top
        if session.phase is not Phase.RUNNING or session.awaits_echo or self.is_under_way:
            return False
        # Until keys have been answered, the prompt is an old one.
        if not session.prompt.line_ended or self._recorder.last_output < watch.last_input:
            return False
        transcript = self._recorder.transcript
        if self._failed_at == watch.last_input or transcript.alternate or not transcript.after_text:
            return False
        has_editor = watch.display().has_line_editor
        return recognition.may_be_prompt(transcript.before_cursor, has_line_editor=has_editor)

    async def _identify(self, candidates: list[Dialect]) -> Dialect | None:
        command = self._commands.current
        for dialect in candidates:
            if command is not self._commands.current:
                break
            passes = await self._challenge(dialect) if dialect.own_variable else True
            if passes is not False:
                return dialect if passes else None
        return None

    async def _challenge(self, dialect: Dialect) -> bool | None:
        """None if the keys are not even shown."""
        recorder, command = self._recorder, self._commands.current

        def answer() -> bool | None:
            return recognition.passes(dialect, recorder.transcript.cursor_text)

        self._link.stream.write(recognition.challenge(dialect))
        await recorder.changes.until(
            lambda: answer() is not None or command is not self._commands.current, _ANSWER_TIMEOUT
        )
        passes = answer()
        self._link.stream.write(KILL_LINE)
        await recorder.changes.until(lambda: answer() is None, _ANSWER_TIMEOUT)
        return passes

    async def _finish_loading(self, shell: NestedShell) -> str | None:
        changes = self._recorder.changes
        await changes.until(
            lambda: shell.failure or self._stack.opening is not shell, _LOAD_TIMEOUT
        )
        if self._stack.opening is shell:
            self._stack.pop()
        return None if shell.is_open else shell.failure.lower() or "it did not load our hooks"
