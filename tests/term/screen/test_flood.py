"""The pyte engine skips most of a flood, and must end up as if it had skipped nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jupyter_pty.term.screen import load_engine, pyte_grid
from tests.term.output_strategies import drawing

PIECES = ["a", "bcd", "日", "0123456789", "\r", "\r", "\r\n", "\r\n", "\n", "\t", "\b"]
PIECES += ["\x1b[31m", "\x1b[1;44m", "\x1b[39m", "\x1b[m", "\x1b[K", "\x1b[2K", "\x1b[1K"]
PIECES += ["long line " * 9 + "\r\n", "0123456" * 120]
simple_run = st.lists(st.sampled_from(PIECES), min_size=30, max_size=80).map("".join)


@given(drawing, simple_run)
def test_skipping_changes_nothing(setting, run):
    skipping, exact = (load_engine("pyte").new(10, 3, scrollback=2) for _ in range(2))
    skipping.feed(setting + run.encode())
    exact.feed(setting)
    # A sequence that does nothing ends the simple run, so all before it is run in full.
    exact.feed(run.encode() + b"\x1b[9K")
    assert skipping.snapshot() == exact.snapshot()


@pytest.mark.parametrize(
    ("piece", "count", "last_row"),
    [
        ("{}\r\n", 500_000, "499999"),
        ("\x1b[32mok\x1b[0m {}\r\n", 200_000, "ok 199999"),
        ("\x1b[?25l\r\x1b[36m███\x1b[m {}\x1b[K", 30_000, "███ 29999"),
        ("{:>500}\r\n", 8000, f"{7999:>20}"),
        ("{:>20}", 200_000, f"{199_999:>20}"),
    ],
)
def test_most_of_a_flood_is_never_emulated(monkeypatch, piece, count, last_row):
    emulated = []
    interpret = pyte_grid.interpret

    def counting(screen, output):
        emulated.append(len(output))
        interpret(screen, output)

    screen = load_engine("pyte").new(20, 5)
    monkeypatch.setattr(pyte_grid, "interpret", counting)
    data = "".join(map(piece.format, range(count))).encode()
    for start in range(0, len(data), 65536):
        screen.feed(data[start : start + 65536])
        assert not screen.alternate
        assert not screen.mode(1)
    assert screen.text().split("\n")[-1] == last_row
    assert sum(emulated) < len(data) / 20
