"""Running a command in a shell that is free, typing into it, and waiting for it."""

import dataclasses
import time

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import Pattern
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.commands import turns
from jupyter_pty.host.commands.focus import Focus
from jupyter_pty.host.commands.retries import retried
from jupyter_pty.host.commands.starting import Starter
from jupyter_pty.host.commands.visits import Visits
from jupyter_pty.host.commands.waits import Wait
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.link import signals
from jupyter_pty.host.output import bookmarks
from jupyter_pty.host.places.launch import check_command
from jupyter_pty.host.shared.changes import uninterrupted
from jupyter_pty.host.shared.journal import ITSELF
from jupyter_pty.host.terminal.access import check_access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.key_timing import ready_for
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import Outcome, Signalled, Until
from jupyter_pty.models.names import is_unique
from jupyter_pty.steps import Step
from jupyter_pty.term.keys import text_in
from jupyter_pty.term.shell import recognition
from jupyter_pty.term.shell.session import Phase

_MOST_GREETING, _FIRST_OUTPUT = 8000, 2000
_TIME_TO_BEGIN = 3.0
"""Even a call that does not wait gives a new shell this long, so that it can say `running`."""
_PATIENCE = 30.0
"""Seconds for which a call with no timeout waits for its turn."""


class Runner:
    def __init__(self, terminals: Terminals, starter: Starter, jobs: Monitor) -> None:
        self._terminals, self._starter, self._jobs = terminals, starter, jobs

    async def run(
        self,
        caller: Caller,
        name: str | None,
        text: str,
        *,
        cwd: str | None = None,
        until: str | None = None,
        regex: bool = False,
        timeout: float | None,
        max_chars: int,
        request_id: str | None = None,
    ) -> Outcome:
        check_command(text)
        ready = None if until is None else Pattern(until, regex=regex)
        if cwd is not None and "\0" in cwd:
            raise PtyError("invalid", "The folder 'cwd' holds a NUL character.", argument="cwd")
        if text.count("\n") == text.count("\r\n"):
            text = text.replace("\r\n", "\n")  # It was written on Windows.
        began = time.monotonic()
        terminal = await self._starter.for_command(caller, name)
        give_up = began + (_PATIENCE if timeout is None else timeout)
        while True:
            try:
                command, is_retry = await self._hand_in(terminal, caller, text, request_id, cwd)
                break
            except turns.BehindItsOwn as behind:
                left = give_up - time.monotonic()
                await turns.wait_for_turn(terminal, caller, behind.running, left, self._terminals)
        if timeout is not None:
            if timeout < _TIME_TO_BEGIN:
                await terminal.recorder.changes.until(
                    lambda: terminal.commands.begun, _TIME_TO_BEGIN
                )
            timeout += began - time.monotonic()
        wait = Wait(Focus(terminal, caller, command), timeout, max_chars, ready)
        outcome = await wait.for_start(command, self._jobs)
        if is_retry and not is_unique(request_id):
            _with_notice(outcome, "This is a retry: the request id is known, so nothing ran again.")
        return _with_notice(outcome, terminal.take_notice(caller, command.id))

    @uninterrupted
    async def start(
        self,
        caller: Caller,
        name: str | None,
        text: str,
        request_id: str | None,
        **place: str | None,
    ) -> Outcome:
        check_command(text)
        caller = dataclasses.replace(caller, keeps_env=True)
        name = (await self._starter.for_job(caller, name, text, request_id, place)).record.id
        return await self.run(
            caller, name, text, timeout=0, max_chars=_FIRST_OUTPUT, request_id=request_id
        )

    @uninterrupted
    async def enter_shell(self, caller: Caller, name: str | None, *, hand_over: bool) -> Outcome:
        terminal = self._terminals.find(name, caller)
        visits = Visits(terminal, caller)
        async with terminal.lock:
            await _enter(terminal, caller, vouched=hand_over)
            if (shell := terminal.commands.nested) is None:
                raise PtyError(
                    "conflict",
                    f"{terminal.name!r} is not at the empty prompt of a nested shell. Open one "
                    "there first, as with ssh or `sudo -s`.",
                )
            if hand_over:
                shell.is_handed_over = True
                visits.expect_anyone(shell.command_id)
                terminal.note("handed_over", caller.sender, shell.login)
                terminal.save()
            visits.check_right()
        return await self.wait(
            caller, terminal.record.id, shell.command_id, timeout=0, max_chars=_MOST_GREETING
        )

    async def send_input(
        self,
        caller: Caller,
        name: str | None,
        text: str | None,
        keys: list[str],
        enter: bool | None,
        *,
        timeout: float,
        max_chars: int,
    ) -> Outcome:
        terminal = self._terminals.find(name, caller)
        running = await _type(terminal, caller, text, keys, enter)
        focus = Focus.of_input(terminal, caller, running)
        outcome = await Wait(focus, timeout, max_chars).for_input()
        return _with_notice(outcome, terminal.take_notice(caller))

    async def send_signal(
        self, caller: Caller, name: str | None, signal: str, *, timeout: float, max_chars: int
    ) -> Signalled:
        terminal = self._terminals.find(name, caller)
        number, relay = signals.parse_signal(signal), None
        await turns.check_target(terminal, caller, is_for_prompt=True)
        await _refuse_for_background(terminal, caller, number)
        effect = Wait(Focus.of_signal(terminal, caller), timeout, max_chars)
        if not terminal.require_live().cancel_waiting_command(number):
            await ready_for(terminal, b"", ITSELF)
            terminal.commands.note_signal(number, caller.sender)
            relay = await terminal.require_live().signal(number)
        return Signalled(**vars(await effect.for_signal()), signal=number.name, relay=relay)

    async def wait(
        self,
        caller: Caller,
        name: str | None,
        command_id: int | None,
        *,
        pattern: str | None = None,
        regex: bool = False,
        until: Until | None = None,
        since: int | None = None,
        quiet_for: float = 0,
        timeout: float | None,
        max_chars: int,
    ) -> Outcome:
        terminal, command = await self._terminals.find_with_command(name, command_id, caller)
        focus = await Focus.of_wait(terminal, caller, command, since)
        sought = None if pattern is None else Pattern(pattern, regex=regex)
        return await Wait(focus, timeout, max_chars, sought).for_output(until, quiet_for)

    @uninterrupted
    async def _hand_in(
        self,
        terminal: HostedTerminal,
        caller: Caller,
        text: str,
        request_id: str | None,
        cwd: str | None,
    ) -> tuple[CommandRecord, bool]:
        """The command, and whether an earlier call had already brought it."""
        async with terminal.lock:
            check_access(terminal, caller)
            if earlier := await retried(terminal, caller, request_id, text):
                return earlier, True
            visits = Visits(terminal, caller)
            text = await visits.admit(text)
            if terminal.live is None:
                await self._terminals.start_again(terminal, caller, program=None)
            if (live := terminal.require_live()).child.reach.cut_at or not live.is_entering:
                await terminal.until_reached()
            await terminal.require_live().finish_startup()
            live = terminal.require_live()
            if live.is_entering and live.shell is not None and live.shell.state.startup:
                raise PtyError(
                    "busy",
                    f"{terminal.name!r} is still connecting, and has startup commands to run. "
                    "It may be asking something.",
                    Step("See its screen", "read_screen", {"terminal": terminal.name}),
                )
            await _enter(terminal, caller)
            shell = live.shell
            is_empty = (
                shell is not None
                and not shell.has_waiting_command
                and await shell.editor.is_empty()
            )
            visits.refuse_if_ended()
            running = terminal.commands.current
            if running and shell and caller.source == "agent" and bookmarks.is_by(running, caller):
                raise turns.BehindItsOwn(running)
            if running is not None or shell is None:
                raise turns.busy(terminal, caller)
            if shell is not terminal.require_live().shell or (
                not is_empty and shell.phase is Phase.PROMPT
            ):
                if not await terminal.require_reached().link.stream.catch_up():
                    raise PtyError(
                        "unavailable",
                        f"Nothing was sent to {terminal.name!r}, which does not answer. "
                        "Its connection may have failed. Try again.",
                    )
                raise PtyError(
                    "busy",
                    f"A half-typed line waits at the prompt of {terminal.name!r}. Use another "
                    "terminal, unless the line is yours.",
                    Step(
                        "Drop the line", "send_input", {"terminal": terminal.name, "keys": ["C-c"]}
                    ),
                )
            terminal.keyboard.note_stray_output(live)
            command = terminal.commands.add(text, caller.sender, request_id, cwd)
            visits.note_command(command)
            shell.offer()  # Or else its next prompt does.
            return command, False


async def _enter(terminal: HostedTerminal, caller: Caller, *, vouched: bool = False) -> None:
    """Go into the shell that the running command has opened, if it has. A person may vouch."""
    nesting, visits = terminal.require_live().nesting, Visits(terminal, caller)
    if nesting is None:
        return
    await nesting.notice_silent_end()
    found, opener = await nesting.find(patiently=True, vouched=vouched), terminal.commands.current
    if found is not None and opener is not None:
        if not (vouched or nesting.is_opened_by(caller.sender)):
            raise visits.not_yours()
        if not vouched:
            visits.note(opener.id)
        if failure := await nesting.enter(found):
            visits.refuse_if_ended()
            visits.forget(opener.id)
            raise turns.busy(terminal, caller, f"It looks like a nested shell, but {failure}. ")
    if not vouched:
        visits.check_right()


def _with_notice(outcome: Outcome, notice: str | None) -> Outcome:
    outcome.notice = " ".join(filter(None, [notice, outcome.notice])) or None
    return outcome


async def _type(
    terminal: HostedTerminal, caller: Caller, text: str | None, keys: list[str], enter: bool | None
) -> CommandRecord | None:
    """It waits until the input would reach the job, and not our hooks. Gives that job."""
    if text is None and not keys and not enter:
        raise PtyError("invalid", "There is nothing to send. Give text, keys or Enter.")
    terminal.require_live()
    data = b"".join(terminal.keyboard.encode(text, keys, enter))
    if not await ready_for(terminal, data, caller.sender):
        return None
    live, visits = terminal.require_live(), Visits(terminal, caller)
    words = (text or "") + text_in(keys)
    if words and await visits.admit(words) != words:
        terminal.keyboard.note("")  # Or else the reply would count from the input before.
        return None
    if not (only_interrupts := not text and keys == ["C-c"]):
        await turns.check_listening(terminal, caller)
    await turns.check_target(terminal, caller, is_for_prompt=only_interrupts)
    if enter is None and text and not keys and live.has_asked_for_password:
        enter = text[-1] not in "\r\n"  # Also in pinentry, which fills the screen.
    parts = terminal.keyboard.encode(text, keys, enter)  # The modes may have changed.
    data = b"".join(parts)
    terminal.keyboard.check(live, data)
    if words and live.password_is_late():
        raise PtyError(
            "conflict",
            "The password prompt has gone, so this text would be shown and stored. Nothing "
            "was sent. If it is no password, send it again.",
        )
    terminal.keyboard.note(words)
    visits.note_input(leaves=data == b"\x04" or recognition.leaves(words))
    running = terminal.commands.current
    await terminal.keyboard.send_parts(live, parts, caller.sender)
    return running


async def _refuse_for_background(
    terminal: HostedTerminal, caller: Caller, number: signals.Signal
) -> None:
    """At a prompt the shell would get it, and an agent would take its job to be stopped."""
    live = terminal.require_live()
    if caller.source != "agent" or not live.is_left_alone or not live.link.sight.has_jobs:
        return
    if terminal.commands.nested:  # Its jobs cannot be seen, and may be on another machine.
        raise PtyError(
            "conflict",
            "Nothing was signalled, since no command runs in this nested shell. "
            "For a background job, run `jobs` and `kill` there.",
        )
    usage = await live.link.usage(is_shell=True)
    if usage and usage[1] and terminal.commands.current is None:
        jobs = (
            f"{turns.quoted(terminal, caller, job.command, 60)}, which "
            f"`{live.link.kill_command(number, job.pid)}` reaches"
            for job in usage[1][:5]
        )
        raise PtyError(
            "conflict",
            f"Nothing was signalled, since no command runs. In the background: {'; '.join(jobs)}.",
        )
