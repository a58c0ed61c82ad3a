"""Terminal output for property tests."""

from itertools import pairwise

from hypothesis import strategies as st
from pydantic import TypeAdapter

from jupyter_pty.term.transcript import Transcript
from jupyter_pty.term.transcript.state import TranscriptState

_TEXT = ["a", "bc", "0123456789", " ", "日", "e\u0301", "\r\n", "\n", "\r", "\t", "\b", "\0"]
_SEQUENCES = (
    "[m [31m [44m [7m [1;4m [38;5;200m [K [1K [2K [J [1J [2J [A [B [C [D [H [2;5H [9;99H [@ [P [X "
    "[L [M [S [T [2;3r [r 7 8 M D E H [3g [Z [?7l [?7h [4h [4l [?6h [?6l [?1049h [?1049l [?1h "
    "[?25l [?2004h [!p c"
)
_FRAGMENTS = (
    b"\x1b \x1b[ \x1b[? \x1b] \x1bP \x1b_ \x1b\\ \x07 \x18 \x05 \x0e \x1b(0 \x1b#8 6 n c ; : ? $p "
    b"m b r h 11;? 52;c; 38 5 999999999 1049 \x1b[6n \x1b[c \xc2 \x9b \xe6\x97 \xff "
    b"\xf0\x9f\x9a\x80"
)

_drawing_piece = st.sampled_from(_TEXT + [f"\x1b{rest}" for rest in _SEQUENCES.split()])
drawing = st.lists(_drawing_piece.map(str.encode), min_size=5, max_size=40).map(b"".join)
garbage = st.lists(
    st.one_of(
        st.sampled_from(_FRAGMENTS.split(b" ")),
        _drawing_piece.map(str.encode),
        st.binary(max_size=3),
    ),
    min_size=5,
    max_size=40,
).map(b"".join)


@st.composite
def in_pieces(draw, output):
    data = draw(output)
    cuts = draw(st.lists(st.integers(0, len(data)), min_size=1, max_size=20))
    return [data[start:end] for start, end in pairwise([0, *sorted(cuts), len(data)])]


def joined(pieces, most):
    return st.lists(pieces, max_size=most).map(b"".join)


def one_of(*texts):
    return st.sampled_from([text.encode() for text in texts])


moves = one_of(
    *("\r", "\r\n", "\x1b[K\r", "\r\x1b[K", "\r\x1b[2K", "\x1b[A", "\r\x1b[A", "\x1b[A\r\n\r"),
    *("\r\x1b[2K\x1b[1A\x1b[2K", "\r\n\x1b[2A", "\r\n\r\n\r\n\x1b[3A"),
)


@st.composite
def animations(draw):
    """Frames of one shape, each drawn with other characters."""
    text = joined(one_of("#", "###", " ", "█", "\x1b[32m"), 4)
    frame = draw(joined(st.tuples(moves, text).map(b"".join), 3))
    return b"".join(frame.replace(b"#", b"%d" % n) for n in range(draw(st.integers(4, 9))))


STATES = TypeAdapter(TranscriptState)


def restored(transcript):
    """Another that goes on from its dump, by way of JSON. Its final lines have been taken."""
    new = Transcript(80, 24, transcript.final + 1)
    new.restore(STATES.validate_json(STATES.dump_json(transcript.dump())), transcript.tail())
    return new
