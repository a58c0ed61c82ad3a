"""`run`. With a tty it hands over to `interactive/attach.py`; the rest is for pipes."""

import contextlib
import os
import queue
import signal
import stat
import threading
import time
from collections.abc import Callable, Iterator

from jupyter_pty.cli import statuses
from jupyter_pty.cli.conditions import telling_condition
from jupyter_pty.cli.invocation import (
    Invocation,
    has_keyboard,
    has_own_tty,
    tell,
    tell_notice,
    tell_steps,
    write,
)
from jupyter_pty.cli.subcommands.viewing import DETACH_KEY
from jupyter_pty.client import Client
from jupyter_pty.client.follow import entered_shell, follow_text, wait_past_guesses
from jupyter_pty.client.places import ANYWHERE, Place
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Outcome


def run(invocation: Invocation) -> int:
    """Run a command in a persistent shell, show its output and exit with its status.

    Options come first. A command of several words is a program and its arguments, which arrive as
    they are. One word is shell text, so quote all of a command that has pipes or variables.
    Folder, variables and functions last between commands. If `run` leaves early, the command
    goes on.
    """
    arguments = invocation.arguments
    detach_key = arguments.pop("detach_key", DETACH_KEY)
    place = Place(arguments.pop("workspace", None), arguments.pop("sandbox", None))
    if place != ANYWHERE:
        place.ensure(invocation.client, arguments.get("terminal"))
    if not (invocation.json or invocation.url or "cwd" in arguments):
        _name_another_folder(invocation.client, arguments.get("terminal"))
    timeout = arguments.get("timeout")
    if timeout is not None and timeout <= 0:
        outcome = invocation.client.run_command(**arguments)
        if invocation.json:
            invocation.show(outcome)
        else:
            tell_notice(outcome)
            if outcome.condition:
                tell(outcome.condition)
            tell_steps(outcome.steps, invocation.url)
            invocation.leave(outcome, f"Started command {outcome.command_id}.")
        return 0
    if "until" in arguments:
        return _run_until_ready(invocation)
    all_at_once = invocation.json or "max_chars" in arguments
    if not all_at_once and has_own_tty():
        from jupyter_pty.cli.interactive.attach import run_on_tty

        outcome = run_on_tty(invocation, detach_key)
    else:
        outcome = _run_plainly(invocation, _print_at_end if all_at_once else _print_as_it_comes)
    if outcome.condition and not all_at_once:
        tell(outcome.condition)
    if not all_at_once:
        tell_steps(outcome.steps, invocation.url)
    if outcome.state == "lost":
        tell(f"The command was lost with the shell of {outcome.terminal!r}.")
    elif outcome.state != "finished":
        state = "waits for its shell" if outcome.state == "starting" else "is still running"
        state = "waits for input" if statuses.is_stuck(outcome) else state
        invocation.leave(outcome, f"The command {state}, and goes on.")
        if statuses.is_stuck(outcome) and _has_piped_input():
            tell("It does not get what is piped to `run`. Redirect inside it: run 'COMMAND < FILE'")
    return statuses.of_command(outcome)


def _run_until_ready(invocation: Invocation) -> int:
    outcome = invocation.client.run_command(**invocation.arguments)
    invocation.show(outcome)
    return 0 if outcome.reason == "matched" else statuses.of_command(outcome) or statuses.FAILED


def _name_another_folder(client: Client, name: str | None) -> None:
    with contextlib.suppress(PtyError):  # A new terminal starts here.
        terminal = client.terminal_status(name)
        is_local = not (terminal.sandbox or terminal.nested or terminal.busy)
        if is_local and os.path.realpath(terminal.cwd) != os.path.realpath(client.caller.cwd):
            tell(f"This runs in {terminal.cwd}, the folder of {terminal.name!r}.")


def _run_plainly(
    invocation: Invocation, show: Callable[[Invocation, Outcome, float | None], Outcome]
) -> Outcome:
    client, arguments = invocation.client, invocation.arguments
    start: queue.SimpleQueue[Outcome] = queue.SimpleQueue()
    with _passing_on_ctrl_c(client, start):
        started = client.run_command(**{**arguments, "timeout": 0})
        start.put(started)
        if not invocation.json:
            tell_notice(started)
        try:
            with telling_condition(invocation, started.terminal):
                return show(invocation, started, arguments.get("timeout"))
        except KeyboardInterrupt:
            invocation.leave(started, "The command may go on.")
            raise


def _print_at_end(invocation: Invocation, started: Outcome, timeout: float | None) -> Outcome:
    outcome = wait_past_guesses(
        invocation.client,
        command_id=started.command_id,
        timeout=timeout,
        max_chars=invocation.arguments.get("max_chars", 8000),
    )
    if entered_shell(invocation.client, outcome):
        return _print_at_end(invocation, started, 0)
    notices = dict.fromkeys([started.notice, outcome.notice])
    if not invocation.json:
        del notices[started.notice]  # It has been told.
    outcome.notice = " ".join(filter(None, notices)) or None
    invocation.show(outcome)
    return outcome


def _print_as_it_comes(invocation: Invocation, started: Outcome, timeout: float | None) -> Outcome:
    deadline = None if timeout is None else time.monotonic() + timeout
    outcome = started
    for item in follow_text(invocation.client, started, timeout=timeout):
        if isinstance(item, str):
            write(item)
            continue
        outcome = item
        if item.reason == "waiting_input" and item.condition:
            continue  # An answer would be refused, so it is asked for once the terminal is back.
        if item.reason == "waiting_input" and entered_shell(invocation.client, item):
            continue
        if item.reason == "waiting_input" and item.screen is None and has_keyboard():
            from jupyter_pty.cli.interactive.prompts import pass_on_answer

            pass_on_answer(invocation.client, item, deadline)
        elif statuses.is_stuck(item):
            break
    # Our own message follows, and should not run on from a prompt.
    write(outcome.output if outcome.output[-1:] in ("", "\n") else f"{outcome.output}\n")
    tell_notice(outcome, started)
    return outcome


@contextlib.contextmanager
def _passing_on_ctrl_c(client: Client, start: queue.SimpleQueue[Outcome]) -> Iterator[None]:
    """A second Ctrl-C ends this process, in case the command ignores the first."""

    def interrupt() -> None:
        started = start.get()  # Ctrl-C may have come while the shell was still starting.
        try:
            now = client.wait_for_output(command_id=started.command_id, timeout=0, max_chars=1)
            if now.is_under_way:
                client.send_signal("INT", now.terminal, timeout=0)
        except PtyError as error:
            if error.code == "unavailable":
                tell(f"{error.message} Another Ctrl-C leaves the command running.")

    def on_signal(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # The handler interrupts a call, whose locks a second call from this thread might need.
        threading.Thread(target=interrupt, daemon=True).start()

    earlier = signal.signal(signal.SIGINT, on_signal)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


def _has_piped_input() -> bool:
    with contextlib.suppress(OSError):
        mode = os.fstat(0).st_mode
        return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
    return False
