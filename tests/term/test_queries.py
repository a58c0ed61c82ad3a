import pytest
from hypothesis import given

from jupyter_pty.term.queries import QueryFilter
from jupyter_pty.term.screen import load_engine
from tests.term.output_strategies import garbage, in_pieces


def filtered(*pieces):
    viewer = QueryFilter()
    return b"".join(map(viewer.feed, pieces))


@pytest.mark.parametrize(
    "sequence",
    [
        "\x05",
        "\x1b[=c",
        "\x1b[06n",
        "\x1b[?996n",
        "\x1b[14t",
        "\x1b[?4m",
        "\x1b[?1;1S",
        "\x1b[>1u",
        "\x1b[1;1;1;1;1;1*y",
        "\x1b[?2048h",
        "\x1b[?9001h",
        "\x1b]52;c;aGk=\x07",
        "\x1b]052;c;aGk=\x1b\\",
        "\x1b]4;1;red;2;?\x07",
        "\x1b]1337;ReportCellSize\x07",
        "\x1b]1\x001;?\x07",
        "\x1bPtmux;\x1b\x1b]52;c;aGk=\x07\x1b\\",
        pytest.param(f"\x1b]52;c;{'A' * 100_000}\x07", id="long"),
    ],
)
def test_removed(sequence):
    data = f"a{sequence}b".encode()
    assert filtered(data).replace(b"\x1b\\", b"") == b"ab"
    assert filtered(data[:-3], data[-3:-2], data[-2:]) == filtered(data)


@pytest.mark.parametrize(
    "output",
    [
        "plain 日本 🚀\t\x07\r\n",
        "\x1b[1;38:2::1:2:3m\x1b[2J\x1b[H\x1b[s\x1b[u\x1b[3S\x1b7\x1bc\x1b(0",
        "\x1b[?1049;2004h\x1b[?25l\x1b[5 q\x1b[!p\x1b[22;0t\x1b[>4;2m",
        "\x1b]0;who?\x07\x1b]8;;https://example.org/?q\x1b\\\x1b]11;#000000\x07\x1b]104\x07",
    ],
)
def test_kept(output):
    data = output.encode()
    assert filtered(data) == data
    assert filtered(*(bytes([byte]) for byte in data)) == data


def test_only_the_reporting_modes_are_taken_from_a_list():
    assert filtered(b"\x1b[?1002;1004;1006h") == b"\x1b[?1002;1006h"


@pytest.mark.parametrize(
    ("data", "sent"),
    [
        (b"\x1b[\x1b[c6n", b"6n"),
        (b"\x1b[6\rn", b"\r"),
        (b"\xc2\x9b6n", b"6n"),
        (b"\xc2\x05\x9b6n", "\ufffd\ufffd6n".encode()),
        (b"\x1b]11;?\x1b[m", b"\x1b[m"),
    ],
)
def test_a_query_in_disguise_does_not_pass(data, sent):
    assert filtered(data) == sent


def test_only_an_unfinished_sequence_is_held_back():
    viewer = QueryFilter()
    assert [viewer.feed(b"$ \x1b[3"), viewer.feed(b"1mx")] == [b"$ ", b"\x1b[31mx"]


@given(in_pieces(garbage))
def test_any_split_gives_output_that_draws_the_same_and_asks_nothing(pieces):
    data, sent = b"".join(pieces), filtered(*pieces)
    assert sent == filtered(data)
    host, viewer = (load_engine("pyte").new(10, 4) for _ in range(2))
    host.feed(data)
    assert viewer.feed(sent) == b""
    assert viewer.ansi() == host.ansi()
