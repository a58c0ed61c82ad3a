"""A flood gets long turns only while no other terminal is in use."""

from types import SimpleNamespace

import pytest

from jupyter_pty.host.link import stream

FLOODING, OTHER = 3, 4


@pytest.fixture
def turn_after(monkeypatch):
    def set_clock(now):
        monkeypatch.setattr(stream, "time", SimpleNamespace(monotonic=lambda: now))

    def turn_after(activity, now):
        pacer = stream.Pace()
        for moment, descriptor in activity:
            set_clock(moment)
            pacer.note_activity(descriptor)
        set_clock(now)
        return pacer.turn(FLOODING)

    return turn_after


@pytest.mark.parametrize(
    ("activity", "now", "turn"),
    [
        ([], 0, 0.008),
        ([(0, FLOODING), (0.1, FLOODING)], 0.1, 0.008),
        ([(0, FLOODING), (0.1, OTHER)], 0.2, 0.003),
        ([(0, OTHER), (0.1, FLOODING), (0.9, FLOODING)], 0.9, 0.003),
        ([(0, OTHER), (0.1, FLOODING), (1.1, FLOODING)], 1.1, 0.008),
        ([(0, OTHER), (0.5, FLOODING), (0.6, OTHER), (1.1, FLOODING)], 1.1, 0.003),
        ([(0, OTHER)], 1.1, 0.008),
    ],
)
def test_a_turn_is_short_for_a_second_after_another_terminal_stirs(turn_after, activity, now, turn):
    assert turn_after(activity, now) == turn
