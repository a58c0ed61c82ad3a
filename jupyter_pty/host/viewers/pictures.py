"""Output that shows a late viewer, at once, what it would have seen by now."""

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.output.recorder import ENTER_ALTERNATE, REPLAY_BYTES
from jupyter_pty.host.terminal.hosted import HostedTerminal


async def picture(
    terminal: HostedTerminal, command: CommandRecord | None, *, images: bool
) -> bytes:
    """Of the whole terminal or of one command, as of the moment of this call."""
    recorder = terminal.recorder
    if command is None:
        if terminal.live is not None:
            return recorder.screen.snapshot(images=images)
        return await recorder.recent_lines(0, recorder.size)
    is_running = command.end_byte is None and terminal.live is not None
    start, end = command.first_byte, recorder.size if command.end_byte is None else command.end_byte
    lines, cursor_line = recorder.lines(), recorder.transcript.cursor_line
    first, last = terminal.commands.lines_of(command, lines)
    full_screen = b""
    if is_running and recorder.screen.alternate:
        # What is under the alternate screen holds earlier commands too.
        full_screen = b"".join(recorder.screen.snapshot().partition(ENTER_ALTERNATE)[1:])
    elif end - start <= REPLAY_BYTES:
        return await recorder.recording(start, end)
    else:
        screenful = max(first, last - terminal.record.rows)
        history = terminal.services.history
        if await history.offset_of_line(terminal.record.id, screenful) >= end - REPLAY_BYTES:
            return await recorder.recent_lines(start, end)
    # The latest bytes only redraw a few lines, so the rest come from the transcript, uncoloured.
    text, _ = await lines.tail(first, last, REPLAY_BYTES)
    rows_up = last + text.endswith("\n") - cursor_line if is_running and text else 0
    return text.replace("\n", "\r\n").encode() + b"\x1b[A" * rows_up + full_screen
