"""The frames that a progress bar drew over before the transcript's lines were looked at."""

from collections import defaultdict

import numpy as np

from jupyter_pty.term.metrics.frames import Chunk, FrameReader, Frames, goes_back


class Overwritten:
    def __init__(self, *, alternate: bool) -> None:
        """`alternate` is whether that screen is up."""
        self._reader = FrameReader(alternate=alternate)
        self._chunks: list[Chunk] = []
        self._goes_back = False

    def add(self, data: bytes, line: int) -> None:
        self._chunks.append((data, line, 0.0))
        self._goes_back = self._goes_back or goes_back(data)

    def take(self, *, alternate: bool) -> Frames | None:
        chunks, self._chunks = self._chunks, []
        if self._goes_back:
            self._goes_back = False
            frames = self._reader.read(chunks)
            if alternate == self._reader.alternate:
                return frames
            self._reader, chunks = FrameReader(alternate=alternate), []
        if chunks:
            # Of plain lines, only an unfinished last one can be drawn over later.
            last = max((at for at, each in enumerate(chunks) if b"\n" in each[0]), default=None)
            if last is not None:
                self._reader = FrameReader(alternate=alternate)
                chunks[: last + 1] = [(chunks[last][0].rpartition(b"\n")[2], 0, 0.0)]
            self._reader.read(chunks)
        return None


def by_line(frames: Frames) -> dict[int, bytes]:
    """The frames that were drawn over on each line, each with a newline."""
    texts, found = frames.text.split(b"\n"), defaultdict(list)
    places = np.flatnonzero(frames.replaced)
    for at, line in zip(places.tolist(), frames.lines[places].tolist(), strict=True):
        found[line].append(texts[at])
    return {line: b"\n".join([*each, b""]) for line, each in found.items()}
