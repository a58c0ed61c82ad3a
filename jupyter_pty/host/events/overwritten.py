"""The frames that a progress bar drew over before the transcript's lines were looked at."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from jupyter_pty.history.blocks import count_lines
from jupyter_pty.term.metrics.frames import Chunk, FrameReader, Frames


class Overwritten:
    def __init__(self, *, alternate: bool) -> None:
        """`alternate` is whether that screen is up."""
        self._reader = FrameReader(alternate=alternate)
        self._chunks: list[Chunk] = []

    def add(self, data: bytes, line: int) -> None:
        self._chunks.append((data, line, 0.0))

    def take(self, matters: Callable[[bytes], object], *, alternate: bool) -> Frames | None:
        """`matters` says whether some lines are of interest. If none is, frames may be left out."""
        chunks, self._chunks = self._chunks, []
        if not chunks:
            return None
        ended = [at for at, (data, _, _) in enumerate(chunks) if b"\r" in data or b"\n" in data]
        if ended and not self._reader.may_draw_over(chunks, matters):
            # Only an unfinished last frame is left to read, with what follows it.
            data, line, _ = chunks[ended[-1]]
            rest = data[max(data.rfind(b"\r"), data.rfind(b"\n")) + 1 :]
            self._chunks = [(rest, line + count_lines(data), 0.0), *chunks[ended[-1] + 1 :]]
            self._reader = FrameReader(alternate=alternate)
            return None
        frames = self._reader.read(chunks)
        if alternate == self._reader.alternate:
            return frames
        self._reader = FrameReader(alternate=alternate)
        return None


def by_line(frames: Frames) -> dict[int, bytes]:
    """The frames that were drawn over on each line, each with a newline."""
    texts, found = frames.text.split(b"\n"), defaultdict(list)
    places = np.flatnonzero(frames.replaced)
    for at, line in zip(places.tolist(), frames.lines[places].tolist(), strict=True):
        found[line].append(texts[at])
    return {line: b"\n".join([*each, b""]) for line, each in found.items()}
