"""Running commands, talking to them and waiting for them."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Outcome, Signalled, Until
from jupyter_pty.ops.types import Count, MaxChars, Seconds

if TYPE_CHECKING:
    from jupyter_pty.host.commands.runner import Runner


async def run_command(
    runner: "Runner",
    caller: Caller,
    command: str,
    terminal: str | None = None,
    *,
    cwd: str | None = None,
    until: str | None = None,
    regex: bool = False,
    timeout: Seconds | None = None,
    max_chars: MaxChars = 8000,
    request_id: str | None = None,
) -> Outcome:
    """Run a command in a persistent shell and give its output and exit code.

    Folder, variables and functions last between commands. Returns when the command ends, when it
    waits for input, or at the timeout, which stops nothing.

    Args:
        command: Shell text, of any number of lines.
        terminal: Name or id; created if need be. Default: this project's.
        cwd: A folder for this command only, absolute or from the shell's own.
        until: Also return once the output has this text, as when a server is ready.
        regex: That text is an RE2 regex.
        timeout: Seconds to wait; 0 returns at once.
        max_chars: Longer output is cut to its head and tail.
        request_id: A retry with the same one runs nothing twice.
    """
    return await runner.run(
        caller,
        terminal,
        command,
        cwd=cwd or None,
        until=until,
        regex=regex,
        timeout=timeout,
        max_chars=max_chars,
        request_id=request_id,
    )


async def enter_shell(runner: "Runner", caller: Caller, terminal: str | None = None) -> Outcome:
    """Enter the shell that your running command has opened. run_command does this by itself.

    Args:
        terminal: Name or id. Default: this project's.
    """
    return await runner.enter_shell(caller, terminal, hand_over=False)


async def hand_over_shell(runner: "Runner", caller: Caller, terminal: str | None = None) -> Outcome:
    """Let agents, notebooks and scripts run commands in a terminal's nested shell, such as ssh.

    It lasts until that shell ends. A terminal's `agent_access` still applies.

    Args:
        terminal: Name or id. Default: this project's.
    """
    return await runner.enter_shell(caller, terminal, hand_over=True)


async def send_input(
    runner: "Runner",
    caller: Caller,
    text: str | None = None,
    terminal: str | None = None,
    *,
    keys: list[str] | None = None,
    enter: bool | None = None,
    timeout: Seconds = 2,
    max_chars: MaxChars = 8000,
) -> Outcome:
    """Type into a running program: a prompt, a REPL, ssh or an editor.

    Sends text, then keys, then Enter, and gives the output or the screen that follows.

    Args:
        text: Sent as it is.
        terminal: Name or id. Default: this project's.
        keys: Such as Escape, C-c, Up, F5; or text with keys in it: `iHi<Escape>:wq<Enter>`.
        enter: Default: true for text without keys, except in a full-screen program.
        timeout: The most seconds to wait for the next question or the end.
        max_chars: Longer output is cut to its head and tail.
    """
    return await runner.send_input(
        caller, terminal, text, keys or [], enter, timeout=timeout, max_chars=max_chars
    )


async def wait_for_output(
    runner: "Runner",
    caller: Caller,
    pattern: str | None = None,
    terminal: str | None = None,
    *,
    regex: bool = False,
    until: Until | None = None,
    since: Count | None = None,
    command_id: Count | None = None,
    quiet_for: Seconds = 1,
    timeout: Seconds | None = None,
    max_chars: MaxChars = 8000,
) -> Outcome:
    """Wait for a pattern or an event. With neither, until the command ends or waits for input.

    Args:
        pattern: Text to find in the output since the command or the last input began.
        terminal: Name or id. Default: this project's.
        regex: The pattern is an RE2 regex.
        until: `exited` is the terminal's end; `output` is any line after `since`.
        since: A cursor: look at the lines after it.
        command_id: Default: the latest command.
        quiet_for: Seconds of silence that count as `quiet`.
        timeout: Seconds to wait.
        max_chars: Longer output is cut to its head and tail.
    """
    return await runner.wait(
        caller,
        terminal,
        command_id,
        pattern=pattern,
        regex=regex,
        until=until,
        since=since,
        quiet_for=quiet_for,
        timeout=timeout,
        max_chars=max_chars,
    )


async def send_signal(
    runner: "Runner",
    caller: Caller,
    signal: str = "INT",
    terminal: str | None = None,
    *,
    timeout: Seconds = 2,
    max_chars: MaxChars = 8000,
) -> Signalled:
    """Send a signal to a terminal's foreground job, and give its effect.

    Args:
        signal: Such as INT (Ctrl-C), TERM or KILL.
        terminal: Name or id. Default: this project's.
        timeout: The most seconds to wait for the job's end or its next question.
        max_chars: Longer output is cut to its head and tail.
    """
    return await runner.send_signal(caller, terminal, signal, timeout=timeout, max_chars=max_chars)
