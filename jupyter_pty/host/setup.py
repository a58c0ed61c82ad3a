"""Bringing a live shell in line with its profile, at a free prompt and never inside a program."""

import posixpath
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from jupyter_pty.host import inheritance
from jupyter_pty.host.changes import in_background
from jupyter_pty.host.journal import Sender
from jupyter_pty.host.profiles import profile_of
from jupyter_pty.host.shell.driver import Shell

if TYPE_CHECKING:
    from jupyter_pty.host.terminal import HostedTerminal

_STARTUP_PATIENCE = 20.0
_SYNC_PATIENCE = 5.0


class Setup:
    def __init__(self, terminal: "HostedTerminal", shell: Shell, state: dict[str, Any]) -> None:
        self._terminal, self._shell, self._commands = terminal, shell, terminal.commands
        self._startup: list[str] = state["startup"]
        self._sender: Sender = state["sender"][0], state["sender"][1]
        self._startup_id: int | None = None
        self._since = time.monotonic()
        self._variables: set[str] = set(state.get("variables", ()))
        self._folder: bool = state.get("folder", False)
        self._changes = self._changes_sent = 0
        shell.delivery.unseen_text, shell.delivery.on_unseen_done = self._take_text, self._sent

    def state(self) -> dict[str, Any]:
        return {
            "startup": self._startup,
            "sender": self._sender,
            "variables": sorted(self._variables),
            "folder": self._folder,
        }

    @property
    def is_pending(self) -> bool:
        return bool(self._variables or self._folder or self._startup)

    @property
    def has_commands(self) -> bool:
        return bool(self._startup)

    def add_commands(self, commands: list[str], sender: Sender) -> None:
        """They take the place of any that still wait from an earlier call."""
        others = [each for each in self._startup if each not in commands]
        self._startup, self._sender, self._since = others + commands, sender, time.monotonic()

    def rewrite_commands(self, rewrite: Callable[[str], str]) -> None:
        self._startup = [*map(rewrite, self._startup)]

    async def sync(self, variables: set[str], *, with_folder: bool) -> None:
        """At a free prompt this returns once the shell has the change; otherwise at once."""
        self._variables |= variables
        self._folder |= with_folder
        self._changes += 1
        self._terminal.save()
        delivery, changes = self._shell.delivery, self._terminal.recorder.changes
        await changes.until(lambda: not self._is_between_prompts, _SYNC_PATIENCE)
        await self._at_free_prompt()
        await changes.until(lambda: not delivery.runs_unseen or self._has_ended, _SYNC_PATIENCE)

    def resume(self) -> None:
        """The last host may have died at the prompt that it was waiting for."""
        if self.is_pending:
            in_background(self._at_free_prompt())

    def on_prompt(self) -> None:
        prompt = self._shell.prompt
        if not self.is_pending:
            return
        if prompt.touched or prompt.unsettled_for:
            in_background(self._at_free_prompt())
        else:
            self._take_a_step()

    async def finish_commands(self) -> None:
        """Let the startup commands run, unless they have been at it for long."""
        while True:
            await self._at_free_prompt()
            prompts, patience = (
                self._shell.prompts,
                self._since + _STARTUP_PATIENCE - time.monotonic(),
            )
            await self._terminal.recorder.changes.until(lambda: not self._runs_commands(), patience)
            # Where someone has typed, the next one does not start until the line has been checked.
            if not self._startup or self._shell.prompts == prompts:
                return

    def _runs_commands(self) -> bool:
        current = self._commands.current
        if self._has_ended:
            return False
        if current is not None:
            return current.id == self._startup_id
        return bool(self._startup) and self._shell.phase != "prompt"

    @property
    def _is_between_prompts(self) -> bool:
        """A command has ended, and the shell is about to be free."""
        is_idle = self._commands.current is None and not self._has_ended
        return is_idle and self._shell.phase == "starting" and self._shell.prompts > 0

    @property
    def _has_ended(self) -> bool:
        return self._terminal.live is None or self._terminal.live.setup is not self

    async def _at_free_prompt(self) -> None:
        if self.is_pending and await self._shell.line_is_empty() and not self._has_ended:
            self._take_a_step()

    def _take_a_step(self) -> None:
        if self._commands.current is not None or self._shell.phase != "prompt":
            return
        if self._startup:
            self._startup_id = self._commands.add(self._startup.pop(0), self._sender).id
        self._shell.delivery.start()

    def _take_text(self) -> str:
        """What the shell has to run to be up to date. Later changes wait for another turn."""
        if not self._variables and not self._folder:
            return ""
        terminal = self._terminal
        profile = profile_of(terminal.record, terminal.services.workspaces)
        known = inheritance.beneath_profile(terminal) | profile.env
        folder = profile.cwd if self._folder else None
        if folder and (arrival := terminal.record.resume.get("arrival")) and folder[0] != "~":
            # In a sandbox it may be relative: to where terminals arrive, not to where this one is.
            folder = posixpath.join(arrival.get("PWD", ""), folder)
        text = self._shell.dialect.assignments(
            {name: known.get(name) for name in sorted(self._variables)}, folder
        )
        self._changes_sent = self._changes
        if not text:
            self._sent()
        return text

    def _sent(self) -> None:
        if self._changes_sent == self._changes:
            self._variables, self._folder = set(), False
