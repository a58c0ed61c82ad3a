import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from jupyter_pty.term.transcript import Transcript, final, parser
from jupyter_pty.term.transcript.grid import Grid
from tests.term.output_strategies import animations, joined, one_of, restored


@pytest.fixture(autouse=True, scope="module")
def shortcuts_for_short_output_too():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parser, "SHORTEST_FOR_SHORTCUTS", 0)
        yield


def sequences(names, numbers=("", "0", "1", "2", "3", "2;4", "99")):
    return one_of(*(f"\x1b[{number}{name}" for name in names for number in numbers))


words = one_of("a", "bc", " ", "   ", "0123456789", "\t", "é", "█", "日本", "\u0301", "🚀")
colours = one_of("\x1b[1;31m", "\x1b[m\x1b[K", "\x1b[K", "\x1b]8;;x\x07", "\x1b]8;;\x1b\\")
lines = joined(joined(words | colours, 4).map(lambda line: line + b"\r\n"), 12)
controls = one_of(
    *"\r\n\b\x07\x18\x85\x1b",
    *("\r\r\n", "\x1b[", "\x1b[1", "\x1b]", "\x1bP", "\x1b(", "\x1b7", "\x1b8", "\x1bM", "\x1bc"),
    *(f"\x1b[{mode}{on}" for mode in ("?1049", "?25", "?7", "4") for on in "hl"),
)
anything = sequences("ABCDEFGHJKLMPSTXZ@bdr") | controls | words | st.binary(max_size=3)
outputs = joined(st.one_of(lines, animations(), joined(anything, 8)), 6)
sizes = st.tuples(st.integers(1, 14), st.integers(1, 6))
# Between outputs the terminal is resized or, for None, sealed.
scripts = st.lists(st.tuples(outputs, st.none() | sizes), min_size=1, max_size=3)


def states(size, script, *, step=None, bulk=True, restoring=False):
    transcript, taken = Transcript(*size, bulk=bulk), b""
    for output, new_size in script:
        for start in range(0, len(output), step or len(output) or 1):
            transcript.feed(output[start : start + (step or len(output))])
            if restoring:
                taken += transcript.take()
                transcript = restored(transcript)
        lines, taken = taken + transcript.take(), b""
        yield (
            (lines, transcript.tail(), transcript.alternate, transcript.at_fresh_line),
            (transcript.final, transcript.settled, transcript.cursor_line),
        )
        if new_size:
            transcript.resize(*new_size)
        else:
            transcript.seal()
    yield transcript.take()


@given(sizes, scripts, st.sampled_from([1, 2, 3, 7, 50]))
@example((11, 6), [(b"\t\x1b[4h\r1234", None)], 1)
def test_any_split_gives_the_same_result(size, script, step):
    assert list(states(size, script, step=step)) == list(states(size, script))


@given(sizes, scripts, st.sampled_from([1, 3, 7, 50]))
def test_dumping_and_restoring_anywhere_changes_nothing(size, script, step):
    assert list(states(size, script, step=step, restoring=True)) == list(states(size, script))


@given(sizes, scripts)
@example((4, 5), [(b"\n\n\n\n\x1b[4A \x1b[9d", (12, 3)), (b"\r\n" * 5, None)])
def test_the_fast_paths_equal_the_slow_one(size, script):
    assert list(states(size, script)) == list(states(size, script, bulk=False))


def test_frames_are_measured_by_the_screen_and_not_by_a_wide_line():
    wide = (b"\r" + b"0123456789" * 2) * 2
    wrapping = b"".join(b"\r" + b"%d" % n * 13 for n in range(9))
    script = [(wide, (12, 3)), (b"\r\n" + wrapping, None)]
    assert list(states((12, 3), script)) == list(states((12, 3), script, bulk=False))


@given(sizes, lines, animations(), lines)
def test_skipping_frames_changes_nothing(size, before, animation, after):
    script = [(before + animation, size), (after, None)]
    assert list(states(size, script)) == list(states(size, script, bulk=False))


ERASING = [
    "a\r\n",
    "\r\n",
    "0123456789\r\n",
    "━━ \r\n",
    "a\r\n" * 3,
    "bc",
    "━━━━━",
    "\r",
    "\x1b[2K",
]
ERASING += [
    "\r\x1b[2K",
    "\x1b[G\x1b[K",
    "\x1b[1A\x1b[2K",
    "\x1b[A\r\x1b[K",
    "\x1b[?25l",
    "\x1b[?25h",
]
OTHER = ["\n", "日", "\t", "\b", "   ", "0123456789" * 3]
OTHER += [
    f"\x1b[{each}" for each in ("A", "B", "3C", "H", "J", "L", "X", "2;3r", "r", "?7l", "?7h")
]


def test_skipping_erased_lines_changes_nothing(monkeypatch):
    """It takes far more cases than Hypothesis draws in the time."""
    monkeypatch.setattr(parser, "_PAUSE", 3)
    for chance in map(random.Random, range(800)):
        size = chance.randint(1, 14), chance.randint(1, 6)
        pieces = ERASING * chance.choice([1, 5, 100]) + OTHER
        outputs = ("".join(chance.choices(pieces, k=12)).encode() for _ in range(4))
        script = [(output, chance.choice([None, *[size] * 5])) for output in outputs]
        assert list(states(size, script)) == list(states(size, script, bulk=False)), (size, script)


near_colours = one_of(
    *("\x1b[m", "\x1b[K", "\x1b[38:5:1;4m", "\x1b[0K", "\x1b[1K", f"\x1b[{'1;' * 40}m"),
    *("\x1b", "\x1b[", "\x1b[1", "[", "m", "K", "<", "/", "\r", "\n"),
    *("\x1bP", "\x1b(", "\x1b]8;;", "\x1b]8;;x\x07", "\x1b[A", f"\x1b[{'1' * 257}m"),
) | st.sampled_from([b"\xe6", b"\x97\xa5", b"\xff"])


@given(sizes, joined(joined(near_colours | words, 5).map(lambda line: line + b"\r\n"), 3))
@example((9, 2), b"\x1b[m\x1bP\x1b[ma\x1b[1\x1b[mA\x1b[m\xe6\x1b[m\x97\xa5\x1b[\x1b[Km\r\n")
def test_only_colours_are_stripped_in_bulk(size, output):
    script = [(output * 4, None)]
    assert list(states(size, script)) == list(states(size, script, bulk=False))


@pytest.mark.parametrize(
    "unit",
    [
        "plain 日本\r\n",
        "through two terminals\r\r\n",
        "\x1b[01m\x1b[Kx.c\x1b[m\x1b[K \x1b]8;;url\x07-Wall\x1b]8;;\x07\r\n",
        "\r50% ██  |",
        "\r\n\rinner ██\x1b[A",
        "\r\x1b[2K\x1b[1A\x1b[2K\x1b[32m⠋\x1b[0m one\r\n⠋ two",
        "one\r\n\x1b[A\r\r\x1b[2K",
        "a log\r\n\x1b[?25l0%\r\x1b[2K━━ 100%\r\n\x1b[?25h\r\x1b[1A\x1b[2Kdone\r\n",
        "\r\x1b[2K\x1b[1A\x1b[2Ka log\r\n\x1b[?25labove a\r\nlive display",
    ],
)
def test_a_flood_mostly_goes_past_the_grid(unit, monkeypatch):
    printed = []
    print_text = Grid.print
    monkeypatch.setattr(
        Grid, "print", lambda grid, text: (printed.append(text), print_text(grid, text))
    )
    Transcript(80, 24).feed(unit.encode() * 20_000)
    assert 0 < len(printed) < 1000


@given(sizes, st.lists(outputs, max_size=3))
def test_final_lines_only_grow_and_sealing_keeps_what_was_shown(size, pieces):
    transcript = Transcript(*size)
    taken = ""
    for piece in pieces:
        transcript.feed(piece)
        taken += transcript.take().decode()
        assert transcript.final == taken.count("\n")
        finished = transcript.final + transcript.tail().count("\n")
        assert transcript.final <= transcript.settled <= finished
        assert transcript.settled < transcript.cursor_line
    tail = transcript.tail()
    transcript.seal()
    assert transcript.take().decode() in (tail, tail + "\n")


@given(sizes, st.lists(joined(words, 12), max_size=20))
def test_plain_lines_are_kept_exactly(size, printed):
    transcript = Transcript(*size)
    transcript.feed(b"".join(line + b"\r\n" for line in printed))
    transcript.seal()
    assert transcript.take() == b"".join(line + b"\n" for line in printed)


@given(st.lists(st.integers(0, 330), max_size=5), st.integers(1, 4), st.integers(1, 200))
@example([170, 1], 4, 1)
def test_a_long_line_is_cut_in_one_place_and_numbers_hold(lengths, rows, step):
    printed = [b"x" * length for length in lengths]
    output = b"".join(line + b"\r\n" for line in printed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(final, "LINE_LIMIT", 140)
        patch.setattr(parser, "_BATCH", 100)  # As in earnest, a batch is below the limit.
        script = [(output, None)]
        slow = list(states((20, rows), script, bulk=False))
        assert list(states((20, rows), script, step=step)) == slow
        ((taken, tail, *_), (_, settled, cursor_line)), sealed = slow
        text = taken + sealed
        assert (tail.encode(), settled, cursor_line) == (sealed, text.count(b"\n"), settled + 1)
        assert text.replace(b"[line continues]\n", b"").split(b"\n")[:-1] == printed
        assert max(map(len, text.split(b"\n"))) <= 160
        # A new host reads the last lines back in this way.
        (taken, *_), _ = next(states((20, rows), [(text.replace(b"\n", b"\r\n"), None)]))
        assert text.startswith(taken)


def assert_agrees_with_an_emulator(cols, output):
    """Blank lines and trailing blanks are not compared, since an emulator cannot tell theirs."""
    # The emulator would trim the indent of the first line, so one is scrolled off beforehand.
    output = b"first" + b"\r\n" * 4 + b"\x1b[H" + output
    transcript = Transcript(cols, 4)
    transcript.feed(output)
    with pytest.importorskip("pyghostty").Terminal(cols, 4) as emulator:
        emulator.feed(output)
        texts = transcript.take().decode() + transcript.tail(), emulator.contents()
    ours, theirs = ([line.rstrip() for line in text.split("\n") if line.strip()] for text in texts)
    assert ours == theirs


@given(
    joined(
        one_of("a", "bcd", "x y", "é", "日本", "e\u0301", "\r", "\r\n", "\b", "\x1b[31m")
        | sequences("ABCDEFG@PXKLM", ("", "1", "2"))
        | one_of("\x1b[2;4H", "\x1b7", "\x1b8", "\x1bM"),
        40,
    )
)
def test_edits_within_the_margins_agree_with_an_emulator(output):
    assert_agrees_with_an_emulator(200, output)


@given(joined(one_of("a", "bcd", "0123456789", "é", "\r", "\r\n", "\r\x1b[A", "\x1b[31m"), 40))
def test_redrawing_wrapped_lines_agrees_with_an_emulator(output):
    assert_agrees_with_an_emulator(7, output)
