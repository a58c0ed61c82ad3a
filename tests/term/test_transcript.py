import pytest

from jupyter_pty.term.transcript import Transcript
from jupyter_pty.term.transcript.final import LINE_LIMIT
from jupyter_pty.term.transcript.parser import STRING_LIMIT


def fed(output, cols=10, rows=4):
    transcript = Transcript(cols, rows)
    transcript.feed(output.encode())
    return transcript


def whole(transcript):
    return transcript.take().decode() + transcript.tail()


def numbers(start, stop, end="\r\n"):
    return "".join(f"{number}{end}" for number in range(start, stop))


@pytest.mark.parametrize("cols", [2, 7, 8, 9, 80])
@pytest.mark.parametrize("line_end", ["\r\n", "\r\r\n", "\n"])
@pytest.mark.parametrize(
    "text",
    [
        "  a\tb  \n\nnoeol",
        "\n\n   \n\t\n\t\t\tx\t\n",
        "12345678\n123456789\n" + "wrapped " * 40 + "\n",
        "训练完成 🚀 한글 é\n",
        "\ufeffe\u0301 👨\u200d👩 ⚠\ufe0f สวัสดี\n",
        "a" + "\u0301" * 100 + "\t" * 100 + "b\n",
        "Name? ",
    ],
)
def test_plain_lines_are_exactly_as_printed(text, line_end, cols):
    assert whole(fed(text.replace("\n", line_end), cols)) == text


EDITS = {
    "carriage return": ("10%\r20%\r\n", "20%\n"),
    "shorter text leaves the rest": ("abcdef\rXY", "XYcdef"),
    "wiping blanks": ("long text\rshort    \r\n", "short\n"),
    "wiping blanks, unfinished": ("long text\rshort    ", "short"),
    "message on a wiped row": ("bar 50%\r       \r\tm \r\n", "\tm \n"),
    "a redrawn prompt keeps its blank": ("$ \r$ ", "$ "),
    "backspace": ("abc\b \b\b \bX\r\n", "aX\n"),
    "erase to the right": ("abcdef\rab\x1b[K\r\n", "ab\n"),
    "erase to the left": ("abcdef\b\b\b\x1b[1K", "    ef"),
    "erase the row": ("abcdef\x1b[2K\rX", "X"),
    "erase at a full row": ("0123456789\x1b[m\x1b[Kab", "0123456789ab"),
    "erase cells": ("abcdef\r\x1b[2X", "  cdef"),
    "erase below": ("a\r\nb\r\nc\x1b[A\r\x1b[JX", "a\nX"),
    "insert cells": ("ad\b\x1b[2@bc", "abcd"),
    "insert mode": ("ad\b\x1b[4hbc\x1b[4lX", "abcX"),
    "delete cells": ("abXYcd\x1b[3G\x1b[2P", "abcd"),
    "insert a row": ("a\r\nc\r\x1b[Lb\r\n\r\n", "a\nb\nc\n"),
    "delete a row": ("a\r\nb\r\nc\x1b[A\x1b[M", "a\nc"),
    "forward": ("a\x1b[3Cb", "a   b"),
    "previous and next row": ("a\r\nb\x1b[FX\x1b[EY", "X\nY"),
    "reverse index": ("a\r\nb\x1bMX", "aX\nb"),
    "save and restore": ("a\x1b7bc\x1b8X\x1b[sd\x1b[uY", "aXY"),
    "repeat": ("a\x1b[3b", "aaaa"),
    "half a wide character": ("日本\rX", "X 本"),
    "other half": ("日本\x1b[2GX", " X本"),
    "a mark goes with its letter": ("e\u0301a\u0301\rX", "Xa\u0301"),
    "into a tab": ("a\tb\x1b[4GX", "a  X    b"),
    "a tab over text only moves": ("abcdefghij\r\tX", "abcdefghXj"),
    "return stays in the last row": ("0123456789abc\rX", "0123456789Xbc"),
    "up within a wrapped line": ("0123456789abc\x1b[AX", "012X456789abc"),
    "blank and return at the margin": ("0123456789 \rab\r\n", "0123456789ab\n"),
    "the same letter at the margin": ("$ " + "a" * 9 + "\r" + "a" * 11, "$ " + "a" * 19),
    "other text after a return": ("0123456789abc\rsomething else", "0123456789something else"),
    "backspace over the margin": ("0123456789ab" + "\b \b" * 4 + "X\r\n", "01234567X\n"),
    "backspace stops at the line's start": (
        "a\r\n0123456789ab" + "\b" * 20 + "X",
        "a\nX123456789ab",
    ),
    "NUL parts names": ("a\0b\0", "a␀b␀"),
    "NUL takes no cell": ("ab\0\b\bX\r\0\r\n", "␀Xb␀\n"),
    "wrapping off": ("\x1b[?7l0123456789abc\r\nd", "0123456789abc\nd"),
    "wrapping off takes one row": ("\x1b[?7l0123456789abc\r\n\x1b[Aok\x1b[K", "ok"),
    "wrapping off and a shorter frame": ("\x1b[?7l0123456789abc\rABCDEFGHIJ\x1b[K", "ABCDEFGHIJ"),
    "wrapping off for a very long line": ("\x1b[?7l" + "a日" * 5000, "a日" * 5000),
    "wrapping off and a frame that fills the row": (
        "\x1b[?7l0123456789abc\rABCDEFGHIJk",
        "ABCDEFGHIJk",
    ),
    "line drawing": ("\x1b(0lqk\r\nx\x1b(Bqx", "┌─┐\n│qx"),
    "line drawing by shifting": ("\x1b)0q\x0eq\x0fq", "q─q"),
    "a display that removes itself": ("a\r\nx\r\ny\r\x1b[2K\x1b[A\x1b[2K", "a\n"),
}


@pytest.mark.parametrize(("output", "expected"), EDITS.values(), ids=EDITS)
def test_edited_lines_keep_their_last_state(output, expected):
    assert whole(fed(output)) == expected


def test_a_progress_bar_leaves_its_warning_and_last_frame():
    bars = [f"\r{step / 3:3.0f}%|{'█' * (step // 10):30}| {step}/300" for step in range(301)]
    bars.insert(150, "\r" + " " * 50 + "\rwarning\r\n")
    assert whole(fed("".join(bars) + "\r\n", 80)) == f"warning\n100%|{'█' * 30}| 300/300\n"


@pytest.mark.parametrize("length", [121, 200, 240, 500])
@pytest.mark.parametrize(
    "frame", ["{back}\r{text}", "{back}{text}", "\r{text}", "{text}\r", "\x1b[2K\x1b[G{text}"]
)
def test_a_line_wider_than_the_screen_keeps_its_last_frame(frame, length):
    def text(epoch, step):
        return f"epoch {epoch} step {step} ".ljust(length - 1, "=") + ">"

    epochs = (
        "".join(frame.format(back="\b" * length, text=text(epoch, step)) for step in range(100))
        for epoch in (1, 2)
    )
    assert whole(fed("\r\n".join(epochs), 120, 6)) == f"{text(1, 99)}\n{text(2, 99)}"


def test_a_short_message_replaces_frames_that_were_too_wide():
    frames = "".join(f"\r{step} of a long job" for step in range(3))
    assert whole(fed(f"{frames}\r\x1b[Kdone\r\nnext")) == "done\nnext"


def test_nested_bars_keep_the_width_that_they_began_with():
    transcript = fed("\router 0 ==========", 20)
    transcript.resize(10, 4, hold_width=True)
    transcript.feed(b"".join(b"\r\n\rinner %d ==========\x1b[A" % step for step in range(5)))
    assert whole(transcript) == "outer 0 ==========\ninner 4 =========="


def test_a_display_that_follows_a_resize_erases_only_itself():
    transcript = fed("kept\r\nspin", 20)
    transcript.resize(10, 4, hold_width=True)
    transcript.feed(b"\r\x1b[Kspinning for 1 s\r\x1b[K\x1b[A\x1b[Kdone\r\n")
    assert whole(transcript) == "kept\ndone\n"


def test_rows_redrawn_with_cursor_up_leave_the_warning_and_last_frame():
    frames = ["".join(f"\x1b[2K{job} {step}\r\n" for job in "abc") for step in range(100)]
    frames[50] = "\x1b[2Kwarning\r\n" + frames[50]
    assert whole(fed("\x1b[3A".join(frames))) == "warning\na 99\nb 99\nc 99\n"


@pytest.mark.parametrize(
    "noise",
    [
        "\x1b[1;38:2::1:2:3m",
        "\x1b[>4;2m\x1b[?u\x1b[=5u\x1b[2 q\x1b[6n\x1b[?1;2J",
        "\x1b]8;;http://x\x07",
        "\x1b]0;two\r\nlines\x1b\\",
        "\x1bP+q\x07544e\x1b\\",
        "\x1b_Gi=1\x1b\\",
        "\x1b]0;cancelled\x18",
        "\x1b[12\x1b(B\x1b=",
        "\x01\x07\x0e\x7f\x85\x9b",
        "\x1b[?47hvim\r\n\x1b[?47l",
        "\x1b[?1047h\x1b[2J\x1b[Hvim\x1b[?1047l",
        "\x1b[?1049h\x1b[1;2rvim\x1b[?1;1049l",
    ],
)
def test_controls_and_the_alternate_screen_are_left_out(noise):
    assert whole(fed(f"a{noise}b\r\n")) == "ab\n"


def test_the_alternate_screen_is_reported_until_a_reset():
    transcript = fed("a\x1b[?1049hvim")
    assert transcript.alternate
    transcript.feed(b"\x1bcb")
    assert (transcript.alternate, whole(transcript)) == (False, "a\nb")


def test_an_unterminated_string_hides_a_bounded_amount():
    longest = "\x1b]" + "x" * STRING_LIMIT
    for rest, shown in (("shown", "[escape sequence cut]shown"), ("\x07shown", "shown")):
        split = fed(longest)
        split.feed(rest.encode())
        assert whole(fed(longest + rest)) == whole(split) == shown


@pytest.mark.parametrize("opening", ["\x1bP0;1q", "\x1b]1337;File=inline=1:"])
def test_an_image_of_any_length_leaves_no_text_but_one_that_broke_off_ends(opening):
    transcript = fed(f"a{opening[:3]}")
    transcript.feed(f"{opening[3:]}{'A' * 3 * STRING_LIMIT}\x1b\\b".encode())
    assert whole(transcript) == "ab"
    assert whole(fed(opening + "so " * (STRING_LIMIT // 3) + "it goes on")).endswith("it goes on")


@pytest.mark.parametrize(
    "clear", ["\x1b[H\x1b[2J\x1b[3J", "\x1b[2J\x1b[H", "\x1b[H\x1b[J", "\x1bc"]
)
def test_clearing_loses_nothing(clear):
    transcript = fed(numbers(0, 6) + "unfinished line" + clear + "after\r\n")
    assert whole(transcript) == numbers(0, 6, "\n") + "unfinished line\nafter\n"


def test_going_up_to_the_corner_and_erasing_is_a_redraw():
    assert whole(fed("\x1b[H" + "\x1b[2A\x1b[J".join(["a\r\nb\r\n"] * 9))) == "a\nb\n"


@pytest.mark.parametrize("before", [0, 20])
def test_a_status_line_under_a_scroll_region_loses_no_line(before):
    start = "\r\n\x1b7\x1b[0;5r\x1b8\x1b[1A"
    steps = "".join(f"{n}\r\n\x1b7\x1b[6;0f[{n}%]\x1b8" for n in range(before, 40))
    transcript = fed(numbers(0, before) + start + steps, rows=6)
    assert transcript.settled == 40
    assert transcript.tail().endswith("39\n[39%]")
    transcript.feed(b"\x1b7\x1b[0;6r\x1b8\x1b[Jdone\r\n")
    assert whole(transcript) == numbers(0, 40, "\n") + "done\n"


def test_a_header_comes_before_what_scrolls_under_it():
    transcript = fed("header\x1b[2;4r\x1b[2H" + numbers(0, 9))
    assert whole(transcript) == "header\n" + numbers(0, 9, "\n")


def test_scrolling_up_loses_nothing():
    assert whole(fed("a\r\nb\r\n\x1b[9Sc")) == "a\nb\nc"


def test_invalid_utf8_is_replaced_and_the_rest_kept():
    transcript = Transcript(80, 24)
    for byte in "训练 🚀".encode() + b" a\xffb\xe6\x97c\xe6\x1b[m\x97\r\n":
        transcript.feed(bytes([byte]))
    assert whole(transcript) == "训练 🚀 a\ufffdb\ufffdc\ufffd\ufffd\n"


def test_a_long_line_is_whole_when_it_comes_in_pieces():
    line = b"0123456" * 150_000
    transcript = Transcript(80, 24)
    for start in range(0, len(line), 4096):
        transcript.feed(line[start : start + 4096])
        assert transcript.take() == b""
    transcript.seal()
    assert (transcript.take(), transcript.final) == (line + b"\n", 1)


@pytest.mark.parametrize("bulk", [True, False])
def test_a_line_past_the_limit_is_marked_and_goes_on_as_the_next(bulk):
    fits, rest = "é" * (LINE_LIMIT // 2), "x" * 5000
    transcript = Transcript(512, 4, bulk=bulk)
    transcript.feed(f"{fits}\r\n{fits}{rest}\r\n".encode())
    assert whole(transcript).split("\n") == [fits, f"{fits}[line continues]", rest, ""]


@pytest.mark.parametrize("size", [(4, 2), (30, 9), (0, 0)])
def test_resizing_loses_nothing(size):
    transcript = fed("a\r\nb\r\n0123456789abcdefg")
    transcript.resize(*size)
    transcript.feed(b"hij\r\nc\r\n")
    assert whole(transcript) == "a\nb\n0123456789abcdefghij\nc\n"


def test_wrapping_follows_the_new_width():
    transcript = fed("")
    transcript.resize(4, 4)
    transcript.feed(b"abcdef\rX")
    assert whole(transcript) == "abcdXf"
