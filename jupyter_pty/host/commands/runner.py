"""Running a command in a shell that is free, typing into it, and waiting for it."""

import time
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import Pattern
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.commands.visits import Visits
from jupyter_pty.host.commands.waits import Waits
from jupyter_pty.host.link import signals
from jupyter_pty.host.places.launch import check_command
from jupyter_pty.host.shared.changes import uninterrupted
from jupyter_pty.host.terminal.access import check_access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import Outcome, Signalled
from jupyter_pty.models.names import is_id
from jupyter_pty.steps import Step
from jupyter_pty.term.keys import text_in
from jupyter_pty.term.shell import recognition
from jupyter_pty.term.shell.session import Phase

_LONGEST_QUOTE = 200
_MOST_GREETING = 8000
_TIME_TO_BEGIN = 3.0
"""Even a call that does not wait gives a new shell this long, so that it can say `running`."""


class Runner:
    def __init__(self, terminals: Terminals) -> None:
        self._terminals = terminals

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
        request_id: str | None,
    ) -> Outcome:
        check_command(text)
        ready = None if until is None else Pattern(until, regex=regex)
        if cwd is not None and "\0" in cwd:
            raise PtyError("invalid", "The folder 'cwd' holds a NUL character.", argument="cwd")
        if text.count("\n") == text.count("\r\n"):
            text = text.replace("\r\n", "\n")  # It was written on Windows.
        began = time.monotonic()
        name = caller.terminal if name is None else name
        terminal = self._terminals.find(name, caller) if is_id(name) else self._terminals.get(name)
        terminal = terminal or await self._terminals.create(
            caller, name, unless_it_exists=True, in_passing=True
        )
        command = await self._hand_in(terminal, caller, text, request_id, cwd)
        if timeout is not None:
            if timeout < _TIME_TO_BEGIN:
                await terminal.recorder.changes.until(
                    lambda: terminal.commands.begun, _TIME_TO_BEGIN
                )
            timeout = max(0, began + timeout - time.monotonic())
        waits = Waits(terminal, caller)
        outcome = await waits.after_start(command, ready, timeout=timeout, max_chars=max_chars)
        return _with_notice(outcome, terminal.take_notice(caller, command.id))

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
                terminal.note("handed_over", (caller.source, caller.client), shell.login)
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
        await _type(terminal, caller, text, keys, enter)
        outcome = await Waits(terminal, caller).after_input(timeout=timeout, max_chars=max_chars)
        return _with_notice(outcome, terminal.take_notice(caller))

    async def send_signal(
        self, caller: Caller, name: str | None, signal: str, *, timeout: float, max_chars: int
    ) -> Signalled:
        terminal = self._terminals.find(name, caller)
        number, relay = signals.parse_signal(signal), None
        effect = Waits(terminal, caller).before_signal()
        if not (live := terminal.require_live()).cancel_waiting_command(number):
            await terminal.until_reached()
            await live.until_it_takes_keys(("script", None))
            terminal.commands.note_signal(number, (caller.source, caller.client))
            relay = await terminal.require_live().signal(number)
        outcome = await effect(timeout, max_chars)
        return Signalled(**vars(outcome), signal=number.name, relay=relay)

    async def wait(
        self, caller: Caller, name: str | None, command_id: int | None, **awaited: Any
    ) -> Outcome:
        """`awaited` are the arguments of `Waits.wait`."""
        terminal, command = await self._terminals.find_with_command(name, command_id, caller)
        return await Waits(terminal, caller).wait(command, **awaited)

    @uninterrupted
    async def _hand_in(
        self,
        terminal: HostedTerminal,
        caller: Caller,
        text: str,
        request_id: str | None,
        cwd: str | None,
    ) -> CommandRecord:
        async with terminal.lock:
            check_access(terminal, caller)
            known_id = None if caller.is_new_request else request_id
            if known_id is not None and (earlier := await retried(terminal, known_id, text)):
                return earlier
            visits = Visits(terminal, caller)
            text = await visits.admit(text)
            if terminal.live is None:
                await self._terminals.start_again(terminal, caller, program=None)
            if (
                terminal.require_live().child.reach.cut_at
                or not terminal.require_live().is_entering
            ):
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
                shell is not None and not shell.has_waiting_command and await shell.line_is_empty()
            )
            visits.refuse_if_ended()
            if terminal.commands.current is not None or shell is None:
                raise _busy(terminal)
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
            command = terminal.commands.add(text, (caller.source, caller.client), request_id, cwd)
            visits.note_command(command)
            shell.offer()  # Or else its next prompt does.
            return command


async def _enter(terminal: HostedTerminal, caller: Caller, *, vouched: bool = False) -> None:
    """Go into the shell that the running command has opened, if it has. A person may vouch."""
    nesting, visits = terminal.require_live().nesting, Visits(terminal, caller)
    if nesting is None:
        return
    await nesting.notice_silent_end()
    found, opener = await nesting.find(patiently=True, vouched=vouched), terminal.commands.current
    if found is not None and opener is not None:
        if not (vouched or nesting.is_opened_by((caller.source, caller.client))):
            raise visits.not_yours()
        if not vouched:
            visits.note(opener.id)
        if failure := await nesting.enter(found):
            visits.refuse_if_ended()
            visits.forget(opener.id)
            raise _busy(terminal, f"It looks like a nested shell, but {failure}. ")
    if not vouched:
        visits.check_right()


def _with_notice(outcome: Outcome, notice: str | None) -> Outcome:
    outcome.notice = " ".join(filter(None, [notice, outcome.notice])) or None
    return outcome


async def _type(
    terminal: HostedTerminal, caller: Caller, text: str | None, keys: list[str], enter: bool | None
) -> None:
    """It waits until the input would reach the job, and not our hooks."""
    if text is None and not keys and not enter:
        raise PtyError("invalid", "There is nothing to send. Give text, keys or Enter.")
    sender = caller.source, caller.client
    terminal.require_live()
    if not await terminal.ready_for(b"".join(terminal.keyboard.encode(text, keys, enter)), sender):
        return
    live, visits = terminal.require_live(), Visits(terminal, caller)
    words = (text or "") + text_in(keys)
    if words and await visits.admit(words) != words:
        return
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
    await terminal.keyboard.send_parts(live, parts, sender)


async def retried(terminal: HostedTerminal, request_id: str, text: str) -> CommandRecord | None:
    latest = terminal.commands.latest
    earlier: CommandRecord | None = latest
    if latest is not None and latest.request_id != request_id:
        earlier = await terminal.services.history.find_request(terminal.record.id, request_id)
    if earlier is not None and earlier.command != text:
        raise PtyError(
            "conflict",
            f"The request id {request_id[:80]!r} belongs to another command. Use a new one.",
        )
    return earlier


def _busy(terminal: HostedTerminal, remark: str = "") -> PtyError:
    running = terminal.commands.current
    text = running.command if running else terminal.record.shell
    quoted = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
    there = {"terminal": terminal.name}
    return PtyError(
        "busy",
        f"{terminal.name!r} is running `{quoted}`. {remark}Another terminal can run yours now.",
        Step("Wait for it", "wait_for_output", there),
        Step("Type into it", "send_input", there | {"enter": True}, needs="text"),
        Step("Stop it", "send_signal", there),
    )
