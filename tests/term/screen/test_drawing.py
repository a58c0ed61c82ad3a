import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.term.output_strategies import garbage, in_pieces


@pytest.mark.parametrize(
    ("output", "rows"),
    [
        ("A\x1b[?1049hB\x1b[?1049lC", "AC"),
        ("\x1b[?4mX", "X"),
        ("\x1b[?6nX", "X"),
        ("\r\n\r\n\x1b[1AX\x1b[3K", "/X"),
        ("\x1b[1;2AX", "X"),
        ("日\rX", "X"),
        ("日\bX", " X"),
        ("a👨\u200d👩b", "a👨\u200d👩b"),
        ("⚠️ ok", "⚠️ ok"),
        ("สวัสดี", "สวัสดี"),
        ("a\x01b\x7fc\x85d", "abcd"),
        ("\x1b[4:3mX", "X"),
        ("\x1b[38:2::1:2:3mX", "X"),
        ("\x1b[=5uX", "X"),
        ("\x1bP+q544e\x1b\\X", "X"),
        ("\x1b_Gi=1\x1b\\X", "X"),
        ("a\x1b[3b", "aaaa"),
        ("a\r\nb\x1b[S", "b"),
        ("a\x1b[T", "/a"),
        ("123456789日", "123456789/日"),
        ("a\x1b[sbc\x1b[uX", "aXc"),
        ("a\x1bEb", "a/b"),
        ("\x1b(0qq-0\x1b(Bq", "──-0q"),
        ("a\x1b]133;A\x07b", "ab"),
        ("abc\x1b[\r1CX", "aXc"),
        ("a\x1b[31\x18b", "ab"),
        ("\x1b[?7l0123456789abc", "012345678c"),
        ("abc\r\x1b[4hX", "Xabc"),
        ("top\x1b[2;3r\x1b[3Ha\r\nb\r\nc", "top/b/c"),
        (b"a\xffb\xe6\x97c", "a\ufffdb\ufffdc"),
    ],
)
def test_text(show, output, rows):
    assert show(output).text() == rows.replace("/", "\n")


@pytest.mark.parametrize(
    ("output", "ansi"),
    [
        ("\x1b[>4;2mX", "X"),
        ("\x1b[1;31mab\x1b[22mc\x1b[md  ", "\x1b[1;31mab\x1b[0m\x1b[31mc\x1b[0md"),
        ("\x1b[2;4:3;38:2::1:2:3;48;5;200mX", "\x1b[2;4:3;38;2;1;2;3;48;5;200mX\x1b[0m"),
        ("\x1b[92ma\r\nb", "\x1b[92ma\x1b[0m\n\x1b[92mb\x1b[0m"),
        ("\x1b[7ma\x1b[2Cb", "\x1b[7ma\x1b[0m  \x1b[7mb\x1b[0m"),
        ("\x1b[4;44m\x1b[K", f"\x1b[44m{' ' * 10}\x1b[0m"),
    ],
)
def test_colours(show, output, ansi):
    assert show(output).ansi() == ansi


def test_caret_stays_on_the_screen_while_a_wrap_is_pending(show):
    assert show("a\r\n日本").caret == (1, 4)
    assert show("0123456789").caret == (0, 9)


def test_modes_follow_the_output(show):
    screen = show("\x1b[?1;2004;1049h\x1b[?25l\x1b[?1000h\x1b[?1002h")
    assert screen.alternate
    assert [mode for mode in (1, 25, 1000, 1002, 2004, 9999) if screen.mode(mode)] == [
        1,
        1002,
        2004,
    ]
    screen.feed(b"\x1bc")
    assert (screen.alternate, screen.mode(1), screen.mode(25)) == (False, False, True)


def test_soft_reset_keeps_the_text_and_the_caret(show):
    screen = show("\x1b[1;2r\x1b[?1h\x1b[?7l\x1b(0\x1b[31m\r\n\x1b[C\x1b[!pq\r\n0123456789ab")
    assert (screen.ansi(), screen.mode(1)) == (" q\n0123456789\nab", False)


def test_a_program_cannot_change_the_size(show):
    assert show("\x1b[?40h\x1b[?3h\x1b[8;50;50t0123456789ab").text() == "0123456789\nab"


def test_resize_reflows_and_loses_no_line(show):
    screen = show("one\r\n0123456789ab\r\n$ ")
    screen.resize(20, 3)
    assert screen.text().endswith("0123456789ab\n$")
    screen.resize(5, 2)
    assert (screen.cols, screen.rows, screen.text(), screen.caret) == (5, 2, "ab\n$", (1, 2))
    assert screen.lines() == ["one", "0123456789ab", "$"]


def test_resize_under_a_full_screen_program(show):
    screen = show("0123456789ab\r\n$ \x1b[?1049h\x1b[Hfull")
    screen.resize(20, 5)
    assert screen.text() == "full"
    screen.feed(b"\x1b[?1049lx")
    assert screen.text() == "0123456789ab\n$ x"


@pytest.mark.parametrize("final", [*"@ABCDEFGHILMPSTXZ`abder", " @", " A", "'}", "'~"])
def test_huge_parameters_do_bounded_work(show, final):
    assert show(f"a\x1b[{'9' * 30}{final}\x1b[r\x1b[2J\x1b[Hok").text() == "ok"


def test_an_endless_string_is_not_kept(show):
    screen = show("a\x1b]0;")
    for _ in range(20):
        screen.feed(b"x" * 65536)
    assert len(screen.snapshot()) < 20_000
    screen.feed(b"\x07b")
    assert screen.text() == "ab"


@given(in_pieces(garbage))
def test_any_split_gives_the_same_result(engine, pieces):
    whole, split = engine.new(10, 4), engine.new(10, 4)
    answers = b""
    for piece in pieces:
        answers += split.feed(piece)
        split.text()
    assert answers == whole.feed(b"".join(pieces))
    assert split.snapshot() == whole.snapshot()


@given(st.lists(st.tuples(garbage, st.integers(1, 12), st.integers(1, 5)), max_size=3))
def test_any_bytes_at_any_size_leave_a_working_screen(engine, steps):
    screen = engine.new(10, 4)
    for data, cols, rows in steps:
        screen.resize(cols, rows)
        screen.feed(data)
        screen.snapshot()
        row, col = screen.caret
        assert 0 <= row < rows
        assert 0 <= col < cols
    screen.feed(b"\x18\x1bcx")
    assert screen.text() == "x"
