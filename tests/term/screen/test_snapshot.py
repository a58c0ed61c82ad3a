import pytest
from hypothesis import given

from jupyter_pty.term.queries import QueryFilter
from tests.term.output_strategies import drawing

MODES = (1, 7, 25, 66, 1000, 1002, 1006, 2004)


def state(screen):
    return screen.ansi(), screen.caret, screen.alternate, [screen.mode(mode) for mode in MODES]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("\x1b[1;31mred", " still"),
        ("a\r\nb\r\nc\r\nd\r\n\r\n\r\n", "e"),
        ("\x1b[44m\x1b[2J\x1b[m", "a"),
        ("\x1b[32m0123456789\x1b[m", "wraps"),
        ("01234567日", "wraps"),
        ("\r\n\r\n0123456789\x1b[44ma\x1b[m\x1b[K", "b"),
        ("123456789日\r\n1\r\n2\r\n3", "4"),
        ("\x1b[?1;2004;1002;1006h\x1b[?7;25l\x1b=", "0123456789abc"),
        ("top\x1b[2;3r\x1b[3H", "a\r\nb\r\nc"),
        ("\x1b[2;3r\x1b[?6ha", "b\x1b[Hc"),
        ("a\x1b[35m\x1b7\x1b[m\r\nb", "\x1b8c"),
        ("\x1b(0q", "q"),
        ("\x1b)0\x0eq", "q\x0fq"),
        ("\x1b[3g\x1b[4G\x1bH\r", "\ta"),
        ("abc\r\x1b[4h", "X"),
        ("1\r\n2\r\n3\r\n\x1b[36m$ \x1b[?1049h\x1b[m\x1b[Hvim", "\x1b[?1049lback"),
        ("a\x1b[3", "1mred"),
        ("a\x1b]0;title\x1b", "\\b"),
        (b"a\xe6\x97", b"\xa5"),
    ],
)
def test_a_repainted_screen_carries_on_like_the_original(show, before, after):
    original = show(before)
    copy = show(original.snapshot())
    assert state(copy) == state(original)
    after = after.encode() if isinstance(after, str) else after
    before = before.encode() if isinstance(before, str) else before
    uninterrupted = show(before + after)
    for screen in (original, copy):
        screen.feed(after)
        assert (state(screen), screen.lines()) == (state(uninterrupted), uninterrupted.lines())


def test_leaving_the_alternate_screen_shows_the_primary(show):
    copy = show(show("old\r\n1\r\n2\r\n$ vi\x1b[?1049h\x1b[H~").snapshot())
    assert (copy.text(), copy.alternate) == ("~", True)
    copy.feed(b"\x1b[?1049l")
    assert (copy.lines(), copy.caret) == (["old", "1", "2", "$ vi"], (2, 4))


@pytest.mark.parametrize("cols", [10, 80, 250])
def test_scrollback_is_the_last_2000_rows(show, cols):
    lines = [f"\x1b[32m{number}\x1b[0m" for number in range(9000)]
    assert show(show("\r\n".join(lines), cols).snapshot(), cols).lines() == lines[-2003:]


def test_a_wide_character_cut_by_a_resize(show):
    screen = show("$\x1b[?1049h\x1b[H日本語\r\nnext")
    screen.resize(5, 3)
    assert show(screen.snapshot(), cols=5).text() == screen.text() == "日本\nnext"


@given(drawing, drawing)
def test_taking_a_snapshot_disturbs_nothing(show, before, after):
    watched = show(before)
    watched.snapshot()
    watched.feed(after)
    assert state(watched) == state(show(before + after))


def test_a_query_cut_by_the_snapshot_never_reaches_the_viewer(show):
    viewer = QueryFilter()
    sent = viewer.feed(show("a\x1b[c\x1b[?1004h\x1b[6").snapshot()) + viewer.feed(b"nb")
    copy = show("")
    assert (copy.feed(sent), copy.text()) == (b"", "ab")


@given(drawing)
def test_any_screen_is_repainted_as_it_is(show, output):
    original = show(output, rows=4)
    snapshot = original.snapshot()
    assert state(show(snapshot, rows=4)) == state(original)
    assert QueryFilter().feed(snapshot) == snapshot
