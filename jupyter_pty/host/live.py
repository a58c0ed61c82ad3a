"""A terminal's running shell or program: one life of the terminal, from its start to its exit."""

import asyncio
import functools
import os
import time
from typing import TYPE_CHECKING, Any

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host import processes
from jupyter_pty.host.asking import Waiting
from jupyter_pty.host.changes import in_background
from jupyter_pty.host.input_watch import QUIET, InputWatch
from jupyter_pty.host.journal import Sender
from jupyter_pty.host.keeper_link import Child
from jupyter_pty.host.launch import Inside
from jupyter_pty.host.probe import Probe
from jupyter_pty.host.pty import FLOOD, Pty
from jupyter_pty.host.sandboxes.entry import Entry
from jupyter_pty.host.setup import Setup
from jupyter_pty.host.shell import recovery
from jupyter_pty.host.shell.dialects import DIALECTS, dialect_of
from jupyter_pty.host.shell.driver import Shell
from jupyter_pty.host.shell.ledger import Ledger
from jupyter_pty.host.shell.takeover import Takeover

if TYPE_CHECKING:
    from jupyter_pty.host.terminal import HostedTerminal

_MOST_BACKLOG = 2 * 2**20
_START_PATIENCE = 5.0
"""Seconds for which input is kept from a shell's rc files. After that they may be asking."""
_LOOK_FOR = 10.0
"""Seconds of silence after which a terminal is left alone, so that an idle one costs nothing."""


class Live:
    def __init__(
        self,
        terminal: "HostedTerminal",
        child: Child,
        state: dict[str, Any],
        inside: Inside | None = None,
    ) -> None:
        """`state` is what `state()` gave the last host, or its first form for a new process."""
        self._terminal, self._services = terminal, terminal.services
        self._recorder, self._commands = terminal.recorder, terminal.commands
        self.pid = child.pid
        self.pty = Pty(child.descriptor, self._on_output, self._services.pace)
        self.pty.write(child.unsent)
        child.unsent = b""
        self.watch = InputWatch(child.pid, self.pty, self._recorder, self._services.keeper.peek)
        self.entry: Entry | None = None
        if state.get("entry"):
            self.entry = Entry(terminal, self, state["entry"], inside, self._on_inside)
        self.probe = self.entry.probe if self.entry else Probe(child.pid, self.pty, self.watch)
        self.is_being_ended = False
        self._started = time.monotonic()
        self._asked_for_password: CommandRecord | None = None
        self.shell: Shell | None = None
        self.setup: Setup | None = None
        self._takeover: Takeover | None = None
        self._looking: asyncio.Task[None] | None = None
        if state["dialect"] is not None:
            self._follow_shell(state, child.notes)
        self._keep_looking()

    def state(self) -> dict[str, Any]:
        """What the next host needs to carry on."""
        state = {"pid": self.pid, "dialect": None, "entry": self.entry and self.entry.state()}
        if self.shell is None or self._takeover is None or self.setup is None:
            return state
        state |= self.setup.state() | recovery.state_of(self.shell)
        return state | {"fingerprint": self._takeover.known}

    @property
    def is_entering(self) -> bool:
        """It is on its way into a sandbox, where ssh, say, may have a question."""
        return self.entry is not None and self.entry.is_under_way

    @property
    def is_starting(self) -> bool:
        """Its rc files are running, and have not yet been at it for suspiciously long."""
        return (
            self.shell is not None
            and self.shell.phase == "starting"
            and time.monotonic() < self._started + _START_PATIENCE
        )

    @property
    def is_left_alone(self) -> bool:
        """It is at its prompt, where nothing has been typed."""
        return self.shell is not None and self._at_prompt and not self.shell.prompt.touched

    def program_in_the_way(self) -> str | None:
        """What an rc file has started, such as tmux, if it keeps the shell from its prompt."""
        shell = self.shell
        if shell is None or not shell.pending or shell.phase != "starting" or self.is_starting:
            return None
        if self.is_entering or shell.curtain.is_drawn or self.probe.modes().lines:
            return None
        own = self.probe.shell_process(shell.nonce)
        if own is not None and own.argv and dialect_of(own.argv) is None:
            return os.path.basename(own.argv[0])
        if not self._recorder.transcript.alternate:
            return None
        pid = self.probe.shell_pid
        children = processes.descendants(pid) if pid else []
        argv = processes.argv_of(children[-1]) if children else []
        return os.path.basename(argv[0]) if argv else "a full-screen program"

    @property
    def is_exchanging(self) -> bool:
        """Something of ours is half-way into the PTY."""
        shell = self.shell
        return bool(self.pty.unsent) or (
            shell is not None
            and (
                shell.curtain.is_drawn
                or shell.delivery.runs_unseen
                or (shell.delivery.taken_at is None and not shell.pending)
            )
        )

    def close(self) -> None:
        if self._looking is not None:
            self._looking.cancel()
        if self.shell is not None:
            self.shell.close()
        self.pty.close()

    async def finish_startup(self) -> None:
        """Let the profile's commands run, and a shell that was just exec'd get its hooks."""
        if self._takeover is not None and await self._takeover.try_now():
            await self._recorder.changes.until(
                lambda: self._commands.current is None, _START_PATIENCE
            )
        if self.setup is not None and not self.is_entering:
            await self.setup.finish_commands()

    async def finish_entering(self, patience: float) -> None:
        """Return once it is inside, has ended or asks something."""
        give_up = time.monotonic() + patience
        while self.is_entering and self._terminal.live is self and time.monotonic() < give_up:
            if await self.waiting():
                return
            if self.is_entering:
                await self._recorder.changes.next(QUIET)

    async def waiting(self) -> Waiting | None:
        """Whether the current command waits for input. The shell's own reading is not that."""
        if self.entry is not None and self.is_entering:
            return await self.entry.question()
        shell = self.shell
        if shell is not None and self._takeover is not None:
            if shell.phase == "starting" and not self.is_starting and not shell.curtain.is_drawn:
                return await self.probe.waiting(shell.marked_at)
            is_taken = shell.phase == "running" and shell.delivery.taken_at is not None
            if not is_taken or self._takeover.is_due():
                return None
        waiting = await self.probe.waiting(shell.marked_at if shell else 0)
        if shell is not None and shell.phase != "running":
            return None
        if waiting is not None and waiting.password:
            self._asked_for_password = self._commands.current
        return waiting

    @property
    def has_asked_for_password(self) -> bool:
        return self._asked_for_password is not None

    def password_is_late(self) -> bool:
        """Whether a password prompt has gone away unanswered. It says so only once."""
        asker, self._asked_for_password = self._asked_for_password, None
        return asker is not None and asker is self._commands.latest and not self.probe.hides_input()

    def write(self, data: bytes, sender: Sender) -> None:
        if self.shell is not None and not self.is_entering:
            self.shell.keys_sent(data, sender)
        self._keep_looking()
        self._asked_for_password = None
        self.probe.note_input(data)
        self._recorder.note_input(data)
        self.pty.write(data)

    def _follow_shell(self, state: dict[str, Any], notes: dict[str, Any]) -> None:
        terminal = self._terminal
        self.shell = shell = Shell(
            terminal.record,
            self._recorder,
            self._commands,
            self.pty,
            self.probe,
            DIALECTS[state["dialect"]],
            state["nonce"],
            Ledger(functools.partial(self._services.keeper.leave_note, terminal.record.id), notes),
            terminal.save,
            self._services.commit,
        )
        hooks_folder = self.entry.hooks_folder if self.entry else self._services.hooks.install
        self._takeover = Takeover(shell, self.probe, self.watch, hooks_folder, state["fingerprint"])
        self.setup = Setup(terminal, shell, state)
        shell.on_prompt, shell.questions.on_variables = self._on_prompt, terminal.learn_secrets
        if "phase" in state:
            recovery.resume(shell, self._commands, state)

    def _on_inside(self) -> None:
        self._started = time.monotonic()
        self._terminal.save()

    def _keep_looking(self) -> None:
        if self._looking is None and not self._at_prompt:
            self._looking = in_background(self._look_while_quiet())

    @property
    def _at_prompt(self) -> bool:
        return self.shell is not None and self.shell.phase == "prompt"

    async def _look_while_quiet(self) -> None:
        """Notice what no mark announces: a shell that was exec'd, and a password prompt."""
        announced = None
        try:
            while (silence := time.monotonic() - self.watch.last_activity) < _LOOK_FOR:
                await asyncio.sleep(max(QUIET, silence / 2))
                if self._at_prompt:
                    break
                if self._takeover is not None:
                    await self._takeover.try_now()
                command, moment = self._commands.current, self.watch.last_activity
                if (
                    command
                    and command.source == "agent"
                    and moment != announced
                    and not self.probe.modes().echo
                    and (waiting := await self.waiting())
                    and waiting.password
                ):
                    announced = moment
                    self._services.journal.add_for_command("input", "password", command)
        finally:
            self._looking = None

    def _on_prompt(self) -> None:
        assert self._takeover is not None and self.setup is not None
        self._takeover.hooks_work()
        self.setup.on_prompt()

    def _take(self, data: bytes) -> None:
        if self.shell is not None:
            self.shell.feed(data)
        else:
            self.pty.reply(self._recorder.write(data))

    def _on_output(self, data: bytes) -> None:
        if self.entry is not None:
            self.entry.feed(data, self._take)
        else:
            self._take(data)
        self._keep_looking()
        # The backlog is shared, so it is the floods that wait for it, and not a key's echo.
        if self._services.history.backlog > _MOST_BACKLOG * (1 if len(data) >= FLOOD else 4):
            self.pty.pause()
            in_background(self._resume_when_stored())

    async def _resume_when_stored(self) -> None:
        await self._services.commit()
        self.pty.resume()
