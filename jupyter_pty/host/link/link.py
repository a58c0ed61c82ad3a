"""What the rest of the host may know of, and do to, the processes on a terminal's tty."""

import re
import time

from pydantic import TypeAdapter, ValidationError

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.child import Child
from jupyter_pty.host.link.input_wait import InputWaitDetector
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.keeper.portable.sights import Modes, ShellProcess
from jupyter_pty.keeper.portable.usage import Group
from jupyter_pty.system.signals import Signal

KEYS = {Signal.SIGINT: b"\x03", Signal.SIGQUIT: b"\x1c", Signal.SIGTSTP: b"\x1a"}
"""The signals that can cross a relay: the tty on its far side makes them from these keys."""
_ASKS_FOR_SECRET = re.compile(r"(pass(word|phrase|code)|\bPIN\b)[^>]*: *\**$", re.IGNORECASE)
_ENOUGH_TEXT = 200
TICK = 0.02
"""A process's start is known no better."""
_USAGE = TypeAdapter(tuple[float, list[Group]])


class Link:
    def __init__(self, child: Child, watch: InputWaitDetector) -> None:
        self.child, self.stream, self.watch = child, child.stream, watch
        self.sight, self.ask = child.sight, child.ask

    def near_modes(self) -> Modes:
        """Those of the keeper's tty, which behind a relay is not the shell's."""
        return self.sight.modes

    def modes(self) -> Modes:
        return self.sight.modes

    def shell_has_tty(self) -> bool:
        return self.sight.foreground == self.sight.shell_pid

    def job_has_tty(self) -> bool:
        return not self.shell_has_tty()

    def shell_process(self) -> ShellProcess | None:
        return self.sight.shell_process

    async def usage(self, *, is_shell: bool) -> tuple[float, list[Group]] | None:
        """The shell's own CPU seconds, and its jobs. None while they cannot be seen."""
        try:
            found = await self.ask("usage", is_shell)
            return found and _USAGE.validate_python(found)
        except (PtyError, ValidationError):
            return None

    async def has_jobs(self, nested: int | None, ready_at: float) -> bool | None:
        """Whether the shell, or the one nested in it with that pid, has any at its prompt.

        None while there is no evidence yet.
        """
        if nested is not None:
            return await self._holds("has_children", nested)
        return self.sight.has_jobs or bool(await self.jobs_since(ready_at))

    async def jobs_since(self, ready_at: float) -> list[Group] | None:
        """Orphans too, but for those of the rc files: a prompt may keep a helper for good."""
        usage = await self.usage(is_shell=True)
        return usage and [each for each in usage[1] if each.age < time.time() - ready_at + TICK]

    async def first_job(self) -> str | None:
        """The command line of something that would end with the shell."""
        usage = await self.usage(is_shell=True)
        return next((group.command for group in usage[1]), None) if usage else None

    async def is_at_rest(self) -> bool:
        """Whether none of its processes has run since the last `usage`."""
        return await self._holds("is_at_rest")

    async def was_killed_for_memory(self) -> bool:
        return await self._holds("was_killed_for_memory")

    async def _holds(self, question: str, *arguments: object) -> bool:
        try:
            return await self.ask(question, *arguments) is True
        except PtyError:
            return False

    async def waiting(self) -> Waiting | None:
        """Whether the foreground job waits for input."""
        return await self.watch.check()

    def hides_input(self) -> bool:
        """Whether a password prompt has the tty."""
        return self.sight.hides_input

    def note_input(self, data: bytes) -> None:
        self.watch.last_input = time.monotonic()

    async def signal(self, number: Signal, since: float) -> str | None:
        """Gives the name of a relay, such as ssh, that got the signal in place of its far job."""
        relay = await self.ask("relay")
        if relay is not None and number in KEYS:
            self._press(KEYS[number])
            return None
        if not await self.child.signal(number.name, since):
            raise PtyError(
                "forbidden", "The job belongs to another user. Send it the key C-c instead."
            )
        self.watch.last_input = time.monotonic()
        return relay and str(relay)

    def kill_command(self, number: Signal, job: int) -> str:
        """What reaches a job in the background."""
        return f"kill -{number.name[3:]} -- -{job}"

    def _press(self, key: bytes) -> None:
        self.note_input(key)
        self.stream.write(key)


class ConsoleLink(Link):
    """Each line editor turns a console's echo off, so a password prompt is known by its words."""

    _echo_seen = (-1.0, False)
    """At which activity it was looked at, which is slow, and whether it was off."""

    async def waiting(self) -> Waiting | None:
        waiting, moment = await super().waiting(), self.watch.last_activity
        if waiting is None or not self.hides_input():
            return waiting
        if self._echo_seen[0] != moment:
            self._echo_seen = moment, await self.ask("echo_is_off")
        if self.watch.last_activity != moment:
            return None
        return Waiting(asks=True, password=True) if self._echo_seen[1] else waiting

    def kill_command(self, number: Signal, job: int) -> str:
        return f"taskkill -f -t -pid {job}"

    def hides_input(self) -> bool:
        return bool(_ASKS_FOR_SECRET.search(self.watch.display().before_cursor[-_ENOUGH_TEXT:]))


def link_to(child: Child, recorder: Recorder) -> Link:
    return (ConsoleLink if child.is_console else Link)(child, InputWaitDetector(child, recorder))
