"""Whose command a terminal runs, and what that leaves another call to do."""

from collections.abc import Container

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.commands.focus import Focus
from jupyter_pty.host.commands.waits import Wait
from jupyter_pty.host.output import bookmarks
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.models.names import free_name
from jupyter_pty.steps import Step

_LONGEST_QUOTE = 200
_TIME_TO_ASK_AGAIN = 2.0
_PATIENCE_WITH_A_SERVER = 2.0


class BehindItsOwn(Exception):
    """An agent's command has to wait for that agent's last one."""

    def __init__(self, running: CommandRecord) -> None:
        self.running = running


def busy(terminal: HostedTerminal, caller: Caller, remark: str = "") -> PtyError:
    running, there = terminal.commands.current, {"terminal": terminal.name}
    text = quoted(terminal, caller, running.command if running else terminal.record.shell)
    if running is None or bookmarks.is_by(running, caller):
        whose = ""
        steps = [
            Step("Wait for it", "wait_for_output", there),
            Step("Type into it", "send_input", there | {"enter": True}, needs="text"),
            Step("Stop it", "send_signal", there),
        ]
    else:
        whose = f" for {bookmarks.name_of((running.source, running.client))}"
        steps = [Step("Wait for it", "wait_for_output", there | {"command_id": running.id})]
        if mark := bookmarks.of(terminal.record, caller):
            mark.heard = running.id
    return PtyError(
        "busy",
        f"{terminal.name!r} is running {text}{whose}. {remark}"
        + (_outside(terminal, caller) or "Another terminal can run yours now."),
        *steps,
    )


async def wait_for_turn(
    terminal: HostedTerminal,
    caller: Caller,
    running: CommandRecord,
    left: float,
    names: Container[str],
) -> None:
    """Behind the agent's own command. A refusal proposes a terminal that is not among `names`."""
    if (mark := bookmarks.of(terminal.record, caller)) and mark.told == "ready":
        left = min(left, _PATIENCE_WITH_A_SERVER)
    ahead = await Wait(Focus(terminal, caller, running), left, 1).for_output()
    if not ahead.is_under_way or (ahead.at_shell_prompt and left > 0):
        return
    beside = free_name("side" if terminal.name == caller.terminal else terminal.name, names)
    there, new = {"terminal": terminal.name}, {"terminal": beside}
    if terminal.name != caller.terminal:  # A new one starts where the default one stands.
        new["cwd"] = terminal.cwd()
    outside, asks = _outside(terminal, caller), ahead.state == "waiting_input"
    raise PtyError(
        "conflict",
        f"Nothing was run: your own {quoted(terminal, caller, running.command)} "
        f"{'waits for input' if asks else 'still runs'} there. {outside}".rstrip(),
        *[Step("Run it in a new terminal", "run_command", new, needs="command")] * (not outside),
        Step("Answer", "send_input", there, needs="text")
        if asks
        else Step("Wait for it", "wait_for_output", there),
    )


def _outside(terminal: HostedTerminal, caller: Caller) -> str:
    """A command that was meant for another machine must not be steered to this one."""
    if nested := terminal.commands.nested:
        return (
            f"A new terminal is outside this nested shell of {nested.login}: "
            "open that again there before you run yours."
        )
    if (sandbox := terminal.record.sandbox) != caller.sandbox:
        return f"To run yours now, create a terminal in the sandbox {sandbox!r}."
    return ""


async def check_target(terminal: HostedTerminal, caller: Caller, *, is_for_prompt: bool) -> None:
    """Refuse an agent's keys or signal if the program that they were meant for has ended.

    `is_for_prompt`: they do no harm at an idle prompt, as Ctrl-C does not.
    """
    mark, commands = bookmarks.of(terminal.record, caller), terminal.commands
    if mark is None or mark.command is None:
        return
    # Once is not enough to refuse, since the second of two calls would then get through.
    if not (mark.told == "asking" or (mark.was_sent and (mark.told != "ended" or mark.has_asked))):
        return
    meant = await commands.find(mark.command)
    if meant is None or meant.duration is None:
        return
    if commands.nested is not None and commands.nested.command_id == meant.id:
        return
    if is_for_prompt if commands.current is None else commands.current.id <= mark.heard:
        return
    there = {"terminal": terminal.name}
    raise PtyError(
        "conflict",
        f"Nothing was sent: {quoted(terminal, caller, meant.command)}, which it was meant for, "
        "has ended.",
        *[Step("See how", "wait_for_output", there)] * (mark.told != "ended"),
        Step("Run a command", "run_command", there, needs="command"),
    )


async def check_listening(terminal: HostedTerminal, caller: Caller) -> None:
    """Someone else may just have answered or interrupted an agent's program, whose end is then
    on its way. Input that it does not read would be run by the shell."""
    mark, commands = bookmarks.of(terminal.record, caller), terminal.commands
    running, signalled = commands.current, commands.interruption
    if mark is None or running is None or running.id != mark.command or mark.told != "asking":
        return
    if not (mark.typist or (signalled and signalled.sender != caller.sender)):
        return
    now = await Wait(Focus(terminal, caller, running), _TIME_TO_ASK_AGAIN, 1).for_output()
    if now.state == "running" and not now.listening:
        raise PtyError(
            "conflict",
            "Nothing was sent: someone else has answered or interrupted the program, and it no "
            "longer asks.",
            Step("See what it does", "wait_for_output", {"terminal": terminal.name}),
        )


def quoted(terminal: HostedTerminal, caller: Caller, text: str, most: int = _LONGEST_QUOTE) -> str:
    """Secrets are hidden before the cut, which leaves their markers whole."""
    if hider := terminal.hider_for(caller):
        text = hider.text(text)
    text = " ".join(text.split())
    if text.rfind("[hidden", 0, most + len("hidden")) > text.rfind("]", 0, most):
        most = text.find("]", most) + 1 or most
    return f"`{text[:most]}{'…' * (len(text) > most)}`"
