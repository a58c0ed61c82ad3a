"""Reading a terminal's transcript and screen, and erasing a text from them."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Output, Redacted, Screen, ScreenFormat
from jupyter_pty.ops.types import Count, MaxChars

if TYPE_CHECKING:
    from jupyter_pty.host.commands.checkpoints import Checkpoints
    from jupyter_pty.host.terminal.terminals import Terminals
    from jupyter_pty.host.upkeep.redacting import Redactor


async def read_output(
    terminals: "Terminals",
    checkpoints: "Checkpoints",
    caller: Caller,
    terminal: str | None = None,
    *,
    since: Count | None = None,
    head: Count | None = None,
    tail: Count | None = None,
    command_id: Count | None = None,
    checkpoint: str | None = None,
    max_chars: MaxChars = 8000,
    offset: Count = 0,
    raw: bool = False,
    times: bool = False,
    since_time: str | float | None = None,
) -> Output:
    """Read a live or ended terminal's output. With no range, its end.

    Args:
        terminal: Name or id. Default: this project's.
        since: A cursor: page forward from it, omitting nothing.
        head: First N lines.
        tail: Last N lines.
        command_id: Only this command.
        checkpoint: Page from this label or id.
        max_chars: The page's size.
        offset: With since: continues a cut line.
        raw: Keep escape sequences.
        times: Each line's time.
        since_time: Page from 3am, 10m ago or ISO time.
    """
    target, command = await terminals.find_with_command(terminal, command_id, caller)
    reader = target.reader(caller)
    if sum(each is not None for each in (since, checkpoint, since_time)) > 1:
        raise PtyError("invalid", "Give only one place to start: a line, a checkpoint or a time.")
    if times and (raw or (head is not None and tail is not None)):
        raise PtyError("invalid", "Times go neither with raw output nor with a head and a tail.")
    if since_time is not None:
        since = await reader.cursor_at(since_time)
    if checkpoint is not None:
        since = (await checkpoints.find(target, checkpoint)).line
    if times and command is not None and tail is None:
        since = since or 0  # In pages, so that no middle is left out.
    output = await reader.read(
        command, since=since, head=head, tail=tail, max_chars=max_chars, offset=offset, raw=raw
    )
    if times:
        await reader.add_times(output)
    output.condition, output.steps = target.condition, target.steps
    return output


async def read_screen(
    terminals: "Terminals",
    caller: Caller,
    terminal: str | None = None,
    *,
    format: ScreenFormat = "text",
) -> Screen:
    """Show a terminal's screen, as for a full-screen program.

    Args:
        terminal: Name or id. Default: this project's.
        format: ansi and html keep colours.
    """
    target = terminals.find(terminal, caller)
    screen = await target.reader(caller).screen(format)
    screen.condition, screen.steps = target.condition, target.steps
    return screen


async def redact_output(
    redactor: "Redactor",
    caller: Caller,
    terminal: str = "*",
    text: str | None = None,
    *,
    variable: str | None = None,
) -> Redacted:
    """Erase a leaked text from all that is stored about the terminals. It cannot be undone.

    Asterisks take its place in the output, on the screen, and in commands, events, checkpoints and
    the profile.

    Args:
        terminal: Name or id, or `*` for all.
        text: The exact text. Of several lines, each is erased wherever it occurs.
        variable: In place of text: a variable of the caller's, or a terminal's secret one.
    """
    return await redactor.redact(caller, terminal, text, variable)
