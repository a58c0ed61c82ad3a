"""Waiting for something to happen in a terminal, and saying how things then stand."""

import time
from collections.abc import Awaitable, Callable

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import Pattern
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.commands.focus import Focus
from jupyter_pty.host.commands.matcher import Matcher
from jupyter_pty.host.commands.visits import Visits
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.input_wait import QUIET
from jupyter_pty.host.output import bookmarks
from jupyter_pty.host.output.digest import digest
from jupyter_pty.host.output.glance import glance
from jupyter_pty.host.output.lines import Lines
from jupyter_pty.host.output.reader import as_printed, caret_of
from jupyter_pty.host.terminal.hosted import TERMINATED, HostedTerminal
from jupyter_pty.models import Outcome, OutcomeState, Reason, Until
from jupyter_pty.steps import Step

_SLOWEST_POLL = 0.5
_SETTLED = 0.4
"""Seconds of silence after input at which its effect is taken to be over, where no one can tell."""
_TICK = 0.02
"""A process's start is known no better."""
_BESIDE_SCREEN = 1500
"""Bytes of output for an agent, when its reply also holds a screen."""


class Waits:
    def __init__(self, terminal: HostedTerminal, caller: Caller) -> None:
        self._terminal, self._caller = terminal, caller
        self._mark = bookmarks.of(terminal.record, caller)

    async def wait(
        self,
        command: CommandRecord | None,
        *,
        pattern: str | None = None,
        regex: bool = False,
        until: Until | None = None,
        since: int | None = None,
        quiet_for: float = 1,
        timeout: float | None,
        max_chars: int,
    ) -> Outcome:
        meant = None if command else await self._meant()
        focus = Focus(self._terminal, self._caller, command, since, meant=meant)
        sought = None if pattern is None else Pattern(pattern, regex=regex)
        wait = _Wait(self._terminal, self._caller, focus, sought)
        if until == "output" and since is None and focus.seen is None:
            focus.since = self._terminal.recorder.transcript.settled
        reason = await wait.poll(lambda: wait.reason(until, quiet_for), timeout)
        return await wait.outcome(reason, max_chars)

    async def after_start(
        self,
        command: CommandRecord,
        ready: Pattern | None,
        *,
        timeout: float | None,
        max_chars: int,
    ) -> Outcome:
        focus = Focus(self._terminal, self._caller, command)
        wait = _Wait(self._terminal, self._caller, focus, ready)
        if ready is None and timeout != 0 and command.duration is None:
            # No question is seen this soon, so a short command's output need not wake the wait.
            await self._terminal.commands.ends.next(min(QUIET, timeout or QUIET))
        return await wait.outcome(await wait.poll(wait.ready_or_stuck, timeout), max_chars)

    def before_signal(self) -> Callable[[float, int], Awaitable[Outcome]]:
        """The wait for its effect, which has to know the command before that ends."""
        since, running = self._terminal.recorder.transcript.settled, self._terminal.commands.current
        if running is not None and self._mark is not None:
            since = max(self._mark.line, running.first_line - 1)
        focus = Focus(self._terminal, self._caller, since=since, is_for_input=True)
        wait = _Wait(self._terminal, self._caller, focus)

        async def effect(timeout: float, max_chars: int) -> Outcome:
            return await wait.outcome(await wait.poll(wait.signal_settled, timeout), max_chars)

        return effect

    async def after_input(
        self, typed_into: CommandRecord | None, *, timeout: float, max_chars: int
    ) -> Outcome:
        meant = typed_into if self._mark else None
        focus = Focus(self._terminal, self._caller, meant=meant, is_for_input=True)
        wait = _Wait(self._terminal, self._caller, focus)
        reason = await wait.poll(wait.input_settled, timeout)
        return await wait.outcome(reason, max_chars)

    async def _meant(self) -> CommandRecord | None:
        """An agent means its own command. One that only watches moves on as each ends."""
        if self._mark is None:
            return None
        command = await self._terminal.commands.find(self._mark.command)
        is_own = command is not None and bookmarks.is_by(command, self._caller)
        return command if is_own or self._mark.told != "ended" else None


class _Wait:
    """One call's wait: when it ends, and what it then says."""

    def __init__(
        self, terminal: HostedTerminal, caller: Caller, focus: Focus, pattern: Pattern | None = None
    ) -> None:
        self._terminal, self._commands, self._caller = terminal, terminal.commands, caller
        self._focus, self._began = focus, time.monotonic()
        history = terminal.services.history
        self._matcher = Matcher(pattern, history, terminal.record.id) if pattern else None
        self._earlier = focus.earlier() if pattern else []
        self._match: tuple[int, str] | None = None
        self._waiting: Waiting | None = None
        self._visits, self._at_shell_prompt = Visits(terminal, caller), False

    async def poll(
        self, check: Callable[[], Awaitable[Reason | None]], timeout: float | None
    ) -> Reason:
        recorder = self._terminal.recorder
        while True:
            seen = recorder.changes.count
            if self._terminal.deleted:
                raise PtyError("not_found", f"{self._terminal.name!r} was deleted during the wait.")
            self._focus.follow_current()
            self._refuse_if_dropped()
            if reason := await check():
                return reason
            left = _SLOWEST_POLL if timeout is None else self._began + timeout - time.monotonic()
            if left <= 0:
                return "timeout"
            if seen == recorder.changes.count and not (self._matcher and self._matcher.behind):
                await recorder.changes.next(min(left, _SLOWEST_POLL, max(QUIET, self._silence / 4)))

    async def reason(self, until: Until | None, quiet_for: float) -> Reason | None:
        # Noted before the lines are, so that a match in the very last of them is not missed.
        ended, finished = self._terminal.live is None, self._focus.is_finished
        if self._matcher is not None:
            await self._focus.look_for_redrawing()
            # A match must not confirm to an agent what is hidden from it.
            is_agent, terminal = self._caller.source == "agent", self._terminal
            lines = terminal.lines(self._caller) if is_agent else terminal.recorder.lines()
            for first, last in [
                *self._earlier,
                self._range(lines, beyond=self._focus.is_open_ended),
            ]:
                self._match = await self._matcher.advance(
                    lines, first, last, self._focus.last_input
                )
                if self._match is not None:
                    return "matched"
                if self._matcher.behind:
                    return None
        if until == "output" and self._has_new_lines():
            return "output"
        if until == "quiet" and self._silence >= quiet_for:
            return "quiet"
        if finished and (
            until == "finished" or (until != "exited" and self._nothing_follows(until))
        ):
            return "finished"
        if ended:
            return "exited"
        # Checked whatever is awaited, so that the outcome's state is right.
        if await self._check_input() and (until == "waiting_input" or not (until or self._matcher)):
            return "waiting_input"
        return None

    async def ready_or_stuck(self) -> Reason | None:
        """A question would keep the pattern from coming. A server that takes keys asks none."""
        reason = await self.reason(None, 0)
        if reason == "finished" and self._matcher is not None and await self._has_left_a_job():
            self._focus.is_open_ended = True  # As after `server &`.
            return None
        is_behind = self._matcher is not None and self._matcher.behind
        return reason or ("waiting_input" if self._surely_asks and not is_behind else None)

    async def signal_settled(self) -> Reason | None:
        """A program that was waiting for input seems to wait on, until the signal has told."""
        reason = await self.input_settled()
        if reason == "waiting_input" and not (self._surely_asks and self._silence >= _SETTLED):
            return None
        return reason

    async def input_settled(self) -> Reason | None:
        live = self._terminal.live
        if self._focus.command is not None and self._focus.is_finished:
            return "finished"
        if live is None:
            return "exited"
        if await self._check_input():
            return "waiting_input"
        if self._focus.command is not None and not (
            self._waiting and live.link.watch.display().has_prompt
        ):
            return None  # It is still at work on the input, however silently.
        return (
            "quiet"
            if self._silence >= (3 * QUIET if self._focus.is_finished else _SETTLED)
            else None
        )

    async def outcome(self, reason: Reason, max_chars: int) -> Outcome:
        terminal = self._terminal
        if self._focus.command and self._focus.command.exit_code in TERMINATED:
            await terminal.await_explained_end()
        if self._focus.is_finished and terminal.live and terminal.live.shell:
            await terminal.live.shell.until_back()
        if reason == "matched" or (reason == "quiet" and self._focus.old is None):
            await self._check_input()
        await self._focus.look_for_redrawing()
        lines, command = terminal.lines(self._caller), self._focus.command
        beyond = self._focus.is_open_ended and reason in ("matched", "output", "quiet", "timeout")
        first, last = self._range(lines, beyond=beyond and self._looks_past_the_command(reason))
        first = self._focus.with_context(first, lines)
        state, live = self._state(), terminal.live
        waiting = self._waiting if state in ("running", "waiting_input") else None
        stuck_in_rc = state == "starting" or (
            state == "waiting_input" and not (command and self._commands.begun)
        )
        at_shell_prompt = state == "waiting_input" and self._at_shell_prompt
        if at_shell_prompt and command is not None:
            self._visits.note(command.id)
        full_screen = (
            live and terminal.recorder.transcript.alternate and not self._focus.is_overtaken
        )
        outcome = Outcome(
            terminal=terminal.name,
            command_id=command.id if command else None,
            state=state,
            exit_code=command.exit_code if command else None,
            output="",
            omitted_lines=0,
            omitted_since=None,
            cursor=min(last, lines.settled),
            cwd=(command and command.end_cwd) or terminal.command_cwd(),
            duration=command.time_taken if command else None,
            screen=terminal.recorder.screen.text() if full_screen or stuck_in_rc else None,
            password=waiting is not None and waiting.password,
            listening=waiting is not None and not waiting.sure,
            shell_ended=live is None and terminal.record.program is None,
            notice=self._visits.notice(command),
            login=command.login if command else None,
            at_shell_prompt=at_shell_prompt,
            condition=terminal.condition,
            steps=terminal.steps,
            reason=reason,
            match=self._match[1] if self._match else None,
            match_line=self._match[0] if self._match else None,
        )
        if command is not None and state == "running":
            seen = await glance(terminal, command, self._caller)
            outcome.progress, outcome.eta = seen.progress, seen.eta
        if outcome.screen is not None:
            outcome.caret = caret_of(terminal.recorder.screen)
        if self._caller.source == "agent":
            most = max_chars if outcome.screen is None else min(max_chars, _BESIDE_SCREEN)
            excerpt = await digest(lines, first, last, most)
        else:
            excerpt = await lines.excerpt(first, last, max_chars)
        outcome.output = as_printed(excerpt.text, command, last)
        outcome.omitted_lines, outcome.omitted_since = excerpt.omitted_lines, excerpt.omitted_since
        return outcome

    @property
    def _silence(self) -> float:
        live = self._terminal.live
        activity = live.link.watch.last_activity if live else self._terminal.recorder.last_output
        return time.monotonic() - max(activity, self._began)

    def _range(self, lines: Lines, *, beyond: bool) -> tuple[int, int]:
        return self._focus.range(lines, beyond=beyond, for_pattern=self._matcher is not None)

    def _looks_past_the_command(self, reason: Reason) -> bool:
        command = self._focus.command
        if self._match is not None and command is not None and command.last_line is not None:
            return self._match[0] > command.last_line
        return True

    async def _has_left_a_job(self) -> bool:
        live, command = self._terminal.live, self._focus.command
        if (
            live is None
            or command is None
            or "&" not in command.command
            or self._focus.is_overtaken
        ):
            return False
        _, jobs = await live.link.usage(is_shell=True) or (0, [])
        oldest = time.time() - command.started + _TICK
        return any(job.age <= oldest and not job.is_stopped for job in jobs)

    def _has_new_lines(self) -> bool:
        lines = self._terminal.recorder.lines()
        first, last = self._range(lines, beyond=self._focus.is_open_ended)
        return first <= min(last, lines.settled)

    def _nothing_follows(self, until: Until | None) -> bool:
        """Whether the command's end leaves nothing more to wait for."""
        if until == "quiet":
            return False
        if self._focus.is_named or (self._matcher is None and until != "output"):
            return True
        # A job that it left in the background may yet print what is awaited.
        if self._focus.is_overtaken and self._commands.current is not None:
            return True
        return (
            self._focus.followed is not None or self._focus.is_overtaken
        ) and not self._focus.has_jobs

    @property
    def _has_just_begun(self) -> bool:
        """Most commands end before there has been time to tell that one waits."""
        command = self._focus.command
        return command is not None and 0 <= time.time() - command.started < QUIET

    def _refuse_if_dropped(self) -> None:
        live, command = self._terminal.live, self._focus.followed
        if command and live and live.shell and live.shell.dropped_id == command.id:
            self._visits.refuse_if_ended()
            there = {"terminal": self._terminal.name}
            raise PtyError(
                "busy",
                f"The command was not run: someone was typing in {self._terminal.name!r}, or a "
                "program there took the shell's input.",
                Step("See its screen", "read_screen", there),
                Step("Drop the line", "send_input", there | {"keys": ["C-c"]}),
            )

    async def _check_input(self) -> bool:
        live, command = self._terminal.live, self._focus.command
        runs = self._focus.is_entering if command is None else command.duration is None
        self._waiting, self._at_shell_prompt = None, False
        if live is not None and runs and not self._has_just_begun:
            self._waiting = await live.waiting()
            if live.nesting is not None and await live.nesting.find():
                self._waiting = self._waiting if self._asks else Waiting(asks=True)
                sender = self._caller.source, self._caller.client
                self._at_shell_prompt = live.nesting.is_opened_by(sender)
            if live.shell and live.shell.has_waiting_command and live.shell.session.state.failure:
                self._commands.finish(None)
                raise PtyError(
                    "conflict",
                    f"The command was not run: {live.shell.session.state.failure}, which stops our "
                    f"hooks. {self._terminal.name!r} takes only input. Another kind of shell can "
                    "run commands.",
                    Step("Type into it", "send_input", {"terminal": self._terminal.name}),
                )
            if program := live.program_in_the_way():
                self._commands.finish(None)
                raise PtyError(
                    "conflict",
                    f"The command was not run: the shell's rc file starts {program}, which keeps "
                    f"{self._terminal.name!r} from its prompt. Start it only where the variable "
                    f'JUPYTER_PTY_TERMINAL is unset, as in `[ -z "$JUPYTER_PTY_TERMINAL" ] && '
                    f"exec {program}`; then restart the terminal.",
                    Step("Restart it", "restart_terminal", {"terminal": self._terminal.name}),
                )
        return self._asks

    @property
    def _asks(self) -> bool:
        return self._waiting is not None and self._waiting.asks

    @property
    def _surely_asks(self) -> bool:
        return self._waiting is not None and self._waiting.asks and self._waiting.sure

    def _state(self) -> OutcomeState:
        command = self._focus.command
        if command is None and self._asks:
            return "waiting_input"
        if command is None:
            return "lost" if self._terminal.record.state == "lost" else "idle"
        if command.duration is None:
            unfinished: OutcomeState = "running" if self._commands.begun else "starting"
            return "waiting_input" if self._asks else unfinished
        return "lost" if command.exit_code is None else "finished"
