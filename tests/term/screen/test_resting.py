"""A screen that holds its output back, or gives its emulator up, shows what any other would."""

import subprocess
import sys
import time

import pytest
from hypothesis import given

from jupyter_pty.term.screen import late_grid
from jupyter_pty.term.screen.screens import MOST_AWAKE, Screens
from tests.term.output_strategies import drawing


@pytest.fixture(scope="session")
def screens(engine):
    return Screens(engine.name)


def state(screen):
    return screen.lines(), screen.ansi(), screen.caret, screen.alternate, screen.mode(7)


@given(drawing, drawing)
def test_a_screen_goes_on_from_its_rest_as_from_a_snapshot(screens, show, before, after):
    rested, copy = screens.new(10, 3), show(show(before).snapshot())
    rested.feed(before)
    rested.text()
    rested.rest()
    assert rested.used_at is None
    for screen in (rested, copy):
        screen.feed(after)
    assert state(rested) == state(copy)


@pytest.mark.parametrize("is_drawn", [True, False])
def test_rests_keep_the_scrollback_the_size_and_a_sequence_that_was_cut(screens, is_drawn):
    screen, lines = screens.new(10, 3), [f"\x1b[32mline {n:9}\x1b[0m" for n in range(2003)]
    if is_drawn:
        screen.resize(20, 3)
    else:
        screen = screens.new(20, 3)
    screen.feed("\r\n".join(lines).encode() + b"\x1b[2")
    screen.rest()
    screen.rest()
    assert screen.feed(b"D\x1b[6n") == b"\x1b[3;13R"
    assert screen.lines() == lines


def test_a_rest_gives_the_emulator_up_however_much_it_shows(screens, monkeypatch):
    monkeypatch.setattr(late_grid, "_MOST_HELD", 10)
    screen = screens.new(10, 3)
    screen.feed(b"x\r\n" * 50)
    assert screen._grid.has_emulator
    screen.rest()
    screen.feed(b"y")
    assert not screen._grid.has_emulator
    assert screen.lines() == [*"x" * 50, "y"]


def test_those_that_were_not_used_for_longest_rest(screens):
    every = [screens.new(10, 3) for _ in range(MOST_AWAKE + 3)]
    began = time.monotonic()
    for screen in (*every[1:], every[1]):
        screen.text()
    assert screens.to_rest(every, now=began) == []
    expected = every[2:4] if screens.engine.name == "ghostty" else []
    assert screens.to_rest(every, now=time.monotonic() + 60) == expected


_READ_FULL_SCREENS = """
import psutil
from jupyter_pty.term.screen.screens import Screens

screens, kept = Screens("ghostty"), []
output = b"".join(b"line %d of a long job\\r\\n" % number for number in range(5000))
for count in range(51):
    kept.append(screen := screens.new(120, 40))
    screen.feed(output)
    assert "line 4999" in screen.text()
    if not count:
        before = psutil.Process().memory_info().rss
print((psutil.Process().memory_info().rss - before) // count)
"""


@pytest.mark.linux
def test_a_screen_that_is_read_after_much_output_packs_its_scrollback():
    """Unpacked, each takes over 3 MB. In a process of its own, no freed memory hides that."""
    assert int(subprocess.check_output([sys.executable, "-c", _READ_FULL_SCREENS])) < 1_000_000
