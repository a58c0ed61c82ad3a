"""Frames that no watch can match are not read, and that loses none that one does."""

from hypothesis import example, given
from hypothesis import strategies as st

from jupyter_pty.host.events.overwritten import Overwritten, by_line
from jupyter_pty.term.metrics.frames import FrameReader
from tests.term.output_strategies import joined, one_of

pieces = one_of(
    "n", "an", "nan", "x", "\r", "\r", " \n", "\b", "\a", "\x1b[31m", "\x1b[K", "\x1b[A"
)


def lines_with_nan(frames):
    return {line for line, text in by_line(frames).items() if b"nan" in text} if frames else set()


@given(st.lists(st.lists(joined(pieces, 6), min_size=1, max_size=3), max_size=5))
@example([[b"nan\r"], [b"xyz"]])
def test_only_frames_that_do_not_matter_are_left_out(looks):
    overwritten, reader, line = Overwritten(alternate=False), FrameReader(), 50
    for look in looks:
        chunks = []
        for data in look:
            overwritten.add(data, line)
            chunks.append((data, line, 0.0))
            line += data.count(b"\n") - data.count(b"\x1b[A")
        taken = overwritten.take(lambda text: b"nan" in text, alternate=False)
        assert lines_with_nan(taken) == lines_with_nan(reader.read(chunks))
