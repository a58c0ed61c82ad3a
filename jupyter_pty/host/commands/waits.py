"""Waiting for something to happen in a terminal, and saying how things then stand."""

import math
import time
from collections.abc import Awaitable, Callable

from jupyter_pty.errors import PtyError
from jupyter_pty.history import Pattern
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.commands.focus import Focus
from jupyter_pty.host.commands.matcher import Matcher
from jupyter_pty.host.commands.visits import Visits
from jupyter_pty.host.jobs.glance import glance
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.jobs.origins import AMPERSAND
from jupyter_pty.host.link.asking import Waiting
from jupyter_pty.host.link.input_wait import QUIET
from jupyter_pty.host.output.digest import digest
from jupyter_pty.host.output.reader import as_printed, caret_of
from jupyter_pty.host.terminal.hosted import TERMINATED
from jupyter_pty.models import Outcome, OutcomeState, Reason, Until
from jupyter_pty.steps import Step

_SLOWEST_POLL = 0.5
_SETTLED = 0.4
"""Seconds of silence after input at which its effect is taken to be over, where no one can tell."""
_BESIDE_SCREEN = 1500
"""Bytes of output for an agent, when its reply also holds a screen."""


class Wait:
    """One call's wait: when it ends, and what it then says."""

    def __init__(
        self, focus: Focus, timeout: float | None, max_chars: int, pattern: Pattern | None = None
    ) -> None:
        self._focus, self._terminal, self._caller = focus, focus.terminal, focus.caller
        self._commands, self._max_chars = focus.terminal.commands, max_chars
        self._began = time.monotonic()
        self._deadline = math.inf if timeout is None else self._began + timeout
        self._matcher = Matcher(pattern, focus) if pattern else None
        self._waiting: Waiting | None = None
        self._visits, self._at_shell_prompt = Visits(focus.terminal, focus.caller), False

    async def for_output(self, until: Until | None = None, quiet_for: float = 0) -> Outcome:
        if until == "output" and self._focus.since is None and self._focus.seen is None:
            self._focus.since = self._terminal.recorder.transcript.settled
        return await self._until(lambda: self._reason(until, quiet_for))

    async def for_start(self, command: CommandRecord, jobs: Monitor) -> Outcome:
        left = self._deadline - time.monotonic()
        if self._matcher is None and command.duration is None and left > 0:
            # No question is seen this soon, so a short command's output need not wake the wait.
            await self._commands.ends.next(min(QUIET, left))
        return await self._until(lambda: self._ready_or_stuck(command, jobs))

    async def for_input(self) -> Outcome:
        return await self._until(self._input_settled)

    async def for_signal(self) -> Outcome:
        return await self._until(self._signal_settled)

    async def _until(self, check: Callable[[], Awaitable[Reason | None]]) -> Outcome:
        changes = self._terminal.recorder.changes
        while True:
            seen = changes.count
            if self._terminal.deleted:
                raise PtyError("not_found", f"{self._terminal.name!r} was deleted during the wait.")
            self._focus.follow_current()
            self._refuse_if_dropped()
            reason, left = await check(), self._deadline - time.monotonic()
            if reason or left <= 0:
                return await self._outcome(reason or "timeout")
            if seen == changes.count and not self._is_behind:
                await changes.next(min(left, _SLOWEST_POLL, max(QUIET, self._silence / 4)))

    async def _reason(self, until: Until | None, quiet_for: float) -> Reason | None:
        # Noted before the lines are, so that a match in the very last of them is not missed.
        ended, is_over = self._terminal.live is None, await self._is_over(until)
        if self._matcher is not None and await self._matcher.advance():
            return "matched"
        if self._is_behind:
            return None
        if until == "output" and self._has_new_lines():
            return "output"
        if until == "quiet" and self._silence >= quiet_for:
            return "quiet"
        if is_over:
            return "finished"
        if ended:
            return "exited"
        # Checked whatever is awaited, so that the outcome's state is right.
        if await self._check_input() and (until == "waiting_input" or not (until or self._matcher)):
            return "waiting_input"
        return None

    async def _ready_or_stuck(self, command: CommandRecord, jobs: Monitor) -> Reason | None:
        """A question would keep the pattern from coming. A server that takes keys asks none."""
        focus, has_job = self._focus, False
        may_go_on = self._matcher and focus.is_finished and not focus.is_overtaken
        if may_go_on and AMPERSAND.search(command.command):
            focus.is_open_ended = True  # As after `server &`.
            has_job = await self._may_print(lambda: self._has_left_a_job(command, jobs))
        reason = await self._reason(None, 0)
        if reason == "finished" and has_job:
            return None
        return reason or ("waiting_input" if self._surely_asks and not self._is_behind else None)

    async def _signal_settled(self) -> Reason | None:
        """A program that was waiting for input seems to wait on, until the signal has told."""
        reason = await self._input_settled()
        if reason == "waiting_input" and not (self._surely_asks and self._silence >= _SETTLED):
            return None
        return reason

    async def _input_settled(self) -> Reason | None:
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

    async def _outcome(self, reason: Reason) -> Outcome:
        terminal, max_chars = self._terminal, self._max_chars
        match_line, match = (self._matcher and self._matcher.found) or (None, None)
        if self._focus.command and self._focus.command.exit_code in TERMINATED:
            await terminal.await_explained_end()
        if self._focus.is_finished and terminal.live and terminal.live.shell:
            await terminal.live.shell.until_back()
        if reason == "matched" or (reason == "quiet" and self._focus.old is None):
            await self._check_input()
        await self._focus.look_for_redrawing()
        lines, command = terminal.lines(self._caller), self._focus.command
        beyond = self._focus.is_open_ended and reason in ("matched", "output", "quiet", "timeout")
        if match_line and command and command.last_line is not None:
            beyond &= match_line > command.last_line
        first, last = self._focus.range(lines, beyond=beyond, for_pattern=bool(self._matcher))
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
            match=match,
            match_line=match_line,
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

    @property
    def _is_behind(self) -> bool:
        return self._matcher is not None and self._matcher.behind

    def _has_new_lines(self) -> bool:
        focus, lines = self._focus, self._terminal.recorder.lines()
        first, last = focus.range(
            lines, beyond=focus.is_open_ended, for_pattern=bool(self._matcher)
        )
        return first <= min(last, lines.settled)

    async def _is_over(self, until: Until | None) -> bool:
        """Whether the command has ended, and that leaves nothing more to wait for."""
        focus = self._focus
        if not focus.is_finished or until in ("exited", "quiet"):
            return False
        if until == "finished" or focus.is_named or not (self._matcher or until == "output"):
            return True
        if focus.is_overtaken and self._commands.current is not None:
            return True
        is_meant = bool(focus.followed or focus.is_overtaken)
        return is_meant and not await self._may_print(focus.has_jobs)

    async def _has_left_a_job(self, command: CommandRecord, jobs: Monitor) -> bool | None:
        """Of a nested shell's, and those behind a relay, there is no telling whose they are."""
        if await jobs.has_left_running(self._terminal, command.id):
            return True
        are_listed = jobs.tracker_of(self._terminal).is_seen and not self._commands.nested
        return False if are_listed else await self._focus.has_jobs()

    async def _may_print(self, has_jobs: Callable[[], Awaitable[bool | None]]) -> bool:
        """Whether more may come from the background. If not, all that did come is recorded."""
        if self._is_behind or await has_jobs() is not False:
            return True
        live = self._terminal.live
        return live is not None and not await live.link.stream.catch_up()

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
                self._at_shell_prompt = live.nesting.is_opened_by(self._caller.sender)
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
