"""Hiding the secrets in a range of a recording, which may begin or end inside one."""

from collections.abc import Sequence

from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.secrets.hider import CONTEXT, CUT, Hider, edited


async def before(recorder: Recorder, offset: int) -> bytes:
    return await recorder.recording(max(0, offset - CONTEXT), offset)


async def hidden(
    hider: Hider | None, recorder: Recorder, offset: int, pieces: Sequence[bytes]
) -> Sequence[bytes]:
    """The pieces follow one another in the recording, from that offset on."""
    if hider is None:
        return pieces
    end, size = offset + sum(map(len, pieces)), recorder.size
    after = await recorder.recording(end, min(size, end + CONTEXT)) + CUT * (size <= end + CONTEXT)
    return [*map(edited, pieces, hider.edits(await before(recorder, offset), pieces, after))]
