"""The frames that a progress bar drew over before the transcript's lines were looked at."""

from collections import defaultdict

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

    def take(self, *, alternate: bool) -> Frames | None:
        chunks, self._chunks = self._chunks, []
        if not chunks:
            return None
        last = next((at for at in reversed(range(len(chunks))) if b"\n" in chunks[at][0]), None)
        if last is not None and not self._reader.may_go_back(chunks):
            # Of plain lines, only an unfinished last one matters.
            data, line, _ = chunks[last]
            chunks[: last + 1] = [(data.rpartition(b"\n")[2], line + count_lines(data), 0.0)]
            self._reader = FrameReader(alternate=alternate)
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
