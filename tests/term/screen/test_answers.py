import pytest

from jupyter_pty.term.queries import QueryFilter
from jupyter_pty.version import __version__


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("\x1b[c", "\x1b[?1;2c"),
        ("\x1b[0c", "\x1b[?1;2c"),
        ("\x1bZ", "\x1b[?1;2c"),
        ("\x1b[>c", "\x1b[>0;276;0c"),
        ("\x1b[5n", "\x1b[0n"),
        ("\x1b[6n", "\x1b[1;1R"),
        ("\x1b[?6n", "\x1b[?1;1R"),
        ("\x1b[?25$p", "\x1b[?25;1$y"),
        ("\x1b[?2004$p", "\x1b[?2004;2$y"),
        ("\x1b[?2027$p", "\x1b[?2027;0$y"),
        ("\x1b[4$p", "\x1b[4;2$y"),
        ("\x1b[>0q", f"\x1bP>|jupyter-pty({__version__})\x1b\\"),
        ("\x1b[14t", "\x1b[4;48;80t"),
        ("\x1b[16t", "\x1b[6;16;8t"),
        ("\x1b[?2;1;0S", ""),
        ("\x1b[18t", "\x1b[8;3;10t"),
        ("\x1b]10;?\x07", "\x1b]10;rgb:0000/0000/0000\x07"),
        ("\x1b]11;?\x1b\\", "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"),
        ("\x1b]4;196;?\x07", "\x1b]4;196;rgb:ffff/0000/0000\x07"),
        ("\x1bP$qm\x1b\\", "\x1bP0$r\x1b\\"),
        ("\x1bP+q544e\x1b\\", "\x1bP0+r\x1b\\"),
        ("\x1b[?u", ""),
        ("\x1b_Gi=1,a=q;AAAA\x1b\\", ""),
        ("\x1b]52;c;?\x07", ""),
        ("\x1b[21t", ""),
    ],
)
def test_the_screen_answers_and_no_viewer_is_asked(show, query, answer):
    screen = show("")
    assert screen.feed(query.encode()) == answer.encode()
    assert screen.snapshot() == show("").snapshot()
    assert QueryFilter().feed(query.encode()) == b""


def test_sixel_is_offered_with_its_limits_only_if_it_would_be_seen(show):
    screen = show("")
    screen.offers_sixel = True
    answers = screen.feed(b"\x1b[c\x1b[?1;1;0S\x1b[?2;4S")
    assert answers == b"\x1b[?62;4;9;22c\x1b[?1;0;256S\x1b[?2;0;80;48S"
    assert screen.feed(answers) == b""


def test_each_answer_is_of_the_moment_of_its_query(show):
    answers = show("").feed(b"ab\x1b[6n\r\nc\x1b[6n\x1b[?1h\x1b[?1$p\x1b[?1l")
    assert answers == b"\x1b[1;3R\x1b[2;2R\x1b[?1;1$y"


def test_position_counts_from_the_region_in_origin_mode(show):
    screen = show("\x1b[2;3r\x1b[?6h\n")
    assert (screen.feed(b"\x1b[6n"), screen.caret) == (b"\x1b[2;1R", (2, 0))


def test_echoed_answers_do_not_start_a_loop(show):
    screen = show("")
    answers = screen.feed(b"\x1b[c\x1b[>c\x1b[5n\x1b[6n\x1b[>q\x1b[18t\x1b]11;?\x07\x1bP$qm\x1b\\")
    assert answers
    assert screen.feed(answers) == b""
