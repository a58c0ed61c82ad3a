"""`%pty run`: starting a command and staying with it until it ends."""

import contextlib
import functools
import getpass
import io
import math
import os
import sys
import threading
import time
from collections.abc import Callable

from jupyter_pty.client.conditions import ConditionNews
from jupyter_pty.client.follow import entered_shell
from jupyter_pty.client.places import ANYWHERE, Place
from jupyter_pty.client.shells import shell_for, shell_of
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Outcome, Terminal
from jupyter_pty.notebook import variables
from jupyter_pty.notebook.displays import Display, LiveDisplay, QuietDisplay, TextDisplay, as_shown
from jupyter_pty.notebook.earlier_jobs import EarlierJobs, Start
from jupyter_pty.notebook.expansion import Namespace, expand_command, mentions
from jupyter_pty.notebook.following import follow_kernel
from jupyter_pty.notebook.kernel import (
    KernelClient,
    in_kernel,
    is_shutting_down,
    is_unattended,
    may_have_extension,
)
from jupyter_pty.notebook.options import RunOptions
from jupyter_pty.notebook.relay import relayed_viewers
from jupyter_pty.notebook.results import CommandFailed, RunOutcome, quote
from jupyter_pty.ops.spelling import as_magic
from jupyter_pty.steps import advice

_QUICK = 0.15
"""A command that ends within this time never opens a live view."""
_POLL = 0.25
_TIME_TO_ATTACH = 5.0
"""A page loads its terminal code at the first command, which may ask a question at once."""
_TIME_TO_STOP = 2.0
_TIME_TO_SHUT_DOWN = 0.5
"""A shutdown begins with an interrupt, so wait this long to tell it from the stop button."""
_TIME_TO_ANSWER = 2.0
"""Where no one can answer, a question must stand this long before its command is stopped."""


def run(client: KernelClient, options: RunOptions, namespace: Namespace) -> RunOutcome:
    place = Place(options.workspace, options.sandbox)
    if options.expand:
        is_elsewhere = options.background and options.terminal is None and place != ANYWHERE
        name = None if is_elsewhere else options.terminal or client.caller.terminal
        shell = shell_for(client, name, place, is_remote=client.server is not None)
        options.command = expand_command(options.command, namespace, shell)
    values = variables.look_up(options.variables, namespace)
    notice = follow_kernel(client) if options.terminal is None else None
    earlier, start = EarlierJobs(client), Start.of(client, options, values)
    if job := earlier.reattach(start):
        attached = _Run(client, job.terminal, options, ends_terminal=job.kind == "job")
        earlier.note(start, job.terminal, job.command.id)
        return attached.attach(job.command.id)
    has_own_terminal = options.background and options.terminal is None
    if has_own_terminal:
        terminal = client.create_job_terminal(place)
    else:
        if options.terminal is None:
            earlier.make_way(start)
        terminal = client.prepare(options.terminal, place, must_be_fresh=True)
    started = _Run(client, terminal, options, ends_terminal=has_own_terminal)
    started.tell(notice)
    is_copy = has_own_terminal and place == ANYWHERE
    if is_copy:
        started.tell(follow_kernel(client, terminal))
    carried = variables.unexported(client, terminal, options.command, values) if is_copy else {}
    if values or carried:
        started.tell(variables.assign(client, terminal, carried | values))
        started.labels = variables.as_labels(values)
    if not options.expand:
        started.point_out(set(namespace) - set(values))
    return started.start(functools.partial(earlier.note, start, terminal))


class _Run:
    def __init__(
        self, client: KernelClient, terminal: Terminal, options: RunOptions, *, ends_terminal: bool
    ) -> None:
        self._client, self._terminal, self._options = client, terminal, options
        self._ends_terminal = ends_terminal
        self._on_running: Callable[[int], None] = lambda _: None
        self._until = options.until
        is_redirected = isinstance(sys.stdout, io.StringIO)  # As by `%%capture`.
        self._is_live = in_kernel() and not is_unattended() and not is_redirected
        live = LiveDisplay(client, terminal, options.written) if self._is_live else None
        self._display: Display = (
            QuietDisplay(client, live) if options.captures else live or TextDisplay(client)
        )
        # With this id, a call repeated after an interrupt does not run the command twice.
        self._request_id = options.request_id or os.urandom(12).hex()
        self._command_id: int | None = None
        self._began = time.monotonic()
        self._shown_since = None if options.captures else self._began
        timeout = 0 if options.background and options.until is None else options.timeout
        self._deadline = self._began + (math.inf if timeout is None else timeout)
        self._was_watched = False
        self._interrupts = 0
        self._question: tuple[object, float] | None = None
        """What the command has asked without a break, and since when."""
        self._unanswered: str | None = None
        self._notices: list[str] = []
        self.labels: dict[str, str] = {}
        self._news = ConditionNews(as_magic)

    def tell(self, notice: str | None) -> None:
        if notice and notice not in self._notices:
            self._notices.append(notice)
            print(f"[{notice}]")

    def point_out(self, names: set[str]) -> None:
        """Say so if the command names variables that only Python has."""
        named = dict(mentions(self._options.command, names, shell_of(self._terminal)))
        unset, notice = variables.unset_among(self._client, self._terminal, named.values())
        self.tell(notice)
        if written := [text for text, name in named.items() if name in unset]:
            print(
                f"The shell does not know Python's {', '.join(written)}. To put the "
                f"value{'s' * (len(written) > 1)} in, add --expand: %pty run --expand …",
                file=sys.stderr,
            )

    def start(self, on_running: Callable[[int], None]) -> RunOutcome:
        """`on_running` is given the id of a command that does not end at once."""
        self._on_running = on_running
        return self._stay()

    def attach(self, command_id: int) -> RunOutcome:
        self._command_id = command_id
        return self._stay()

    def _stay(self) -> RunOutcome:
        outcome = self._follow_through_interrupts()
        self._until = None
        self._display.finish(outcome)
        self.tell(outcome.notice)
        if outcome.condition:
            print(f"[{outcome.condition}]", *advice(outcome.steps, as_magic), sep="\n")
        if not _is_over(outcome):
            threading.Thread(target=self._follow_from_behind, name="pty-run", daemon=True).start()
        else:
            self._end_job_terminal()
        result = RunOutcome(outcome, self._client.server)
        result.notice = " ".join(self._notices) or None
        self._raise_if_failed(result)
        return result

    def _follow_through_interrupts(self) -> Outcome:
        """Pass an interrupt on as Ctrl-C, unless a shutdown follows. A second ends the cell."""
        due: float | None = None
        while not (due and is_shutting_down()):
            try:
                if due is None:
                    return self._follow()
                if time.monotonic() < due:
                    time.sleep(0.01)
                    continue
                due = None
                if self._interrupts > 1:
                    self._deadline = min(self._deadline, time.monotonic() + _TIME_TO_STOP)
                self._press("C-c")
            except KeyboardInterrupt:
                self._interrupts += 1
                due = due or time.monotonic() + _TIME_TO_SHUT_DOWN * in_kernel()
        raise KeyboardInterrupt(
            f"The kernel is ending. {quote(self._options.written)} runs on in "
            f"{self._terminal.name}."
        )

    def _follow(self) -> Outcome:
        while True:
            outcome = self._next(max(0, min(_POLL, self._deadline - time.monotonic())))
            is_ready = outcome.reason == "matched"
            if _is_over(outcome) or is_ready or time.monotonic() >= self._deadline:
                return outcome
            if entered_shell(self._client, outcome):
                continue
            terminal = self._client.terminal_status(self._terminal.id)
            is_watched = self._is_watched(terminal)
            self._display.progress(outcome, is_watched=is_watched)
            if not is_watched and (news := self._news.of(terminal)):  # A view has a banner.
                print(f"[{news}]")
            if outcome.state == "waiting_input" and not outcome.condition:
                self._attend_to_question(outcome)
            else:
                self._question = None
                if outcome.state == "waiting_input":
                    time.sleep(_POLL)  # It cannot be answered until the terminal is back.

    def _next(self, timeout: float) -> Outcome:
        options = self._options
        if self._command_id is not None:
            return self._client.wait_for_output(
                self._until,
                regex=options.regex,
                command_id=self._command_id,
                timeout=timeout,
                max_chars=options.max_chars,
            )
        outcome = self._client.run_command(
            options.command,
            self._terminal.id,
            cwd=options.cwd,
            until=self._until,
            regex=options.regex,
            timeout=min(timeout, _QUICK),
            max_chars=options.max_chars,
            request_id=self._request_id,
        )
        self._command_id = outcome.command_id
        self.tell(outcome.notice)
        if outcome.command_id is not None and self.labels:
            self._client.configure_job(outcome.command_id, variables=self.labels)
        if outcome.command_id is not None and not _is_over(outcome):
            self._on_running(outcome.command_id)
        return outcome

    def _is_watched(self, terminal: Terminal) -> bool:
        is_watched = terminal.viewers > relayed_viewers(terminal.id)
        self._was_watched |= is_watched
        return is_watched

    def _attend_to_question(self, outcome: Outcome) -> None:
        may_attach = self._is_live and may_have_extension()
        self._shown_since = self._shown_since or time.monotonic()
        if (
            self._was_watched
            or self._unanswered is not None
            or (may_attach and time.monotonic() < self._shown_since + _TIME_TO_ATTACH)
        ):
            time.sleep(_POLL)
        elif not is_unattended():
            self._ask(outcome)
        elif self._options.timeout is not None or not self._is_stuck(outcome):
            time.sleep(_POLL)  # The wait has an end, and a later cell may answer.
        else:
            self._unanswered = as_shown(self._client, outcome).output.rpartition("\n")[2].strip()
            self._press("C-c")
            self._deadline = time.monotonic() + _TIME_TO_STOP

    def _is_stuck(self, outcome: Outcome) -> bool:
        """The host is sure that only an answer lets the command go on, and has been for a while."""
        if outcome.listening:
            self._question = None
            return False
        question = outcome.cursor, outcome.output
        if self._question is None or self._question[0] != question:
            self._question = question, time.monotonic()
        return time.monotonic() >= self._question[1] + _TIME_TO_ANSWER

    def _ask(self, outcome: Outcome) -> None:
        prompt = self._display.prompt(outcome)
        try:
            answer = getpass.getpass(prompt) if outcome.password else input(prompt)
        except EOFError:
            self._press("C-d")
        else:
            self._press("Enter", answer)

    def _press(self, key: str, text: str | None = None) -> None:
        # Once the command has ended, an answer would be run by the shell.
        if not _is_over(self._next(0)):
            self._client.send_input(text, self._terminal.id, keys=[key], timeout=0)

    def _follow_from_behind(self) -> None:
        """Keep the output current after the cell has ended, for as long as the host is there."""
        with contextlib.suppress(PtyError):
            while self._client.may_poll():
                # Poll, since retrying a long wait would restart a host that the user stopped.
                outcome = self._next(0)
                if _is_over(outcome):
                    if self._is_live:
                        self._display.finish(outcome)
                    self._end_job_terminal()
                    return
                if self._is_live:
                    terminal = self._client.terminal_status(self._terminal.id)
                    self._display.progress(outcome, is_watched=self._is_watched(terminal))
                time.sleep(2 * _POLL)

    def _end_job_terminal(self) -> None:
        if self._ends_terminal:
            terminal = self._client.terminal_status(self._terminal.id)
            if terminal.command_id == self._command_id:
                self._client.end_unless_busy(terminal.id)

    def _raise_if_failed(self, outcome: RunOutcome) -> None:
        command = quote(self._options.written)
        left = "" if _is_over(outcome) else f" It is still running in {outcome.terminal}."
        if self._interrupts:
            raise KeyboardInterrupt(f"{command} was sent Ctrl-C.{left}")
        if self._unanswered is not None:
            question = f" ({self._unanswered[-80:]!r})" if self._unanswered else ""
            raise CommandFailed(
                f"{command} asked for input{question}, but no one can answer here, so it was sent "
                f"Ctrl-C.{left} Pipe the answer in, or pass an option such as --yes.",
                outcome,
            )
        if self._options.check and outcome.state == "lost":
            raise CommandFailed(f"{command} was lost with its shell. Run it again.", outcome)
        if self._options.check and outcome.exit_code and not self._options.background:
            raise CommandFailed(f"{command} ended with exit code {outcome.exit_code}.", outcome)


def _is_over(outcome: Outcome) -> bool:
    return outcome.state in ("finished", "lost")
