"""Each engine skips most of a flood, and must end up as if it had skipped nothing."""

from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from jupyter_pty.system.compression import zstd
from jupyter_pty.term.screen import backlog, late_grid, load_engine, pyte_grid, screens
from jupyter_pty.term.screen.screens import Screens
from tests.term.output_strategies import animations, drawing, garbage, joined, one_of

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


@given(drawing, simple_run, simple_run)
def test_a_look_without_the_scrollback_sees_the_same_and_changes_nothing(setting, first, second):
    skipping, exact = (load_engine("pyte").new(10, 3, scrollback=12) for _ in range(2))
    for data in (setting, b"\r\n" * 20 + first.encode(), second.encode()):
        skipping.feed(data)
        exact.feed(data)
        exact.lines()  # This look needs the scrollback, so all is emulated.
        seen = [(s.ansi(), s.caret, s.snapshot(scrollback=False)) for s in (skipping, exact)]
        assert seen[0] == seen[1]
    assert skipping.snapshot() == exact.snapshot()


@pytest.mark.parametrize(("end", "most"), [("\r\n", 200), ("\n", 6000)])
def test_looks_at_a_flood_emulate_what_can_be_seen_and_only_once(end, most):
    screen = load_engine("pyte").new(20, 5)
    screen.feed(b"\r\n" * 9)
    screen.text()
    screen.feed(f"line{end}".encode() * 1000)
    with mock.patch.object(pyte_grid, "interpret", side_effect=pyte_grid.interpret) as interpret:
        assert len({screen.text() for _ in range(9)}) == 1
    assert 0 < sum(len(call.args[1]) for call in interpret.call_args_list) < most


@given(drawing, animations())
def test_skipping_frames_changes_nothing(setting, animation):
    skipping, exact = (load_engine("pyte").new(10, 3, scrollback=2) for _ in range(2))
    for screen, step in ((skipping, len(animation) + 1), (exact, 8)):
        for data in (
            setting,
            *(animation[at : at + step] for at in range(0, len(animation), step)),
        ):
            screen.feed(data)
            screen.lines()  # Looking makes it emulate what it has.
    assert skipping.snapshot() == exact.snapshot()


wipes = one_of(
    *("\r\n" * 9, "x\r\n" * 9, "\x1b[H\x1b[2J", "\x1b[2J\x1b[H", "\x1b[?1049l"),
    *("\x1b[?1049h", "\x1b[?1049h\x1b[Hx", "x\r\n\x1b[A" * 9, "x\r\nyz\r\n\x1b[1A" * 9),
)
settings = one_of(
    *("\x1b[1;2r", "\x1b[1;3r", "\x1b[3;1r", "\x1b[r", "\x1b(0q", "\x1b(B", "\x1b)0\x0e", "\x1b[s"),
    *("\x1b[u", "\x1b[?47h", "\x1b[?47l", "\x1b[?45h", "\x1b[?25h", "\x1b]8;;x\x07", "\x1b[9;1H"),
    *("\x1b[6n", "\x7f", "\x85", "\x1b[0m"),
)
stretches = joined(wipes | settings, 6) | drawing | garbage | simple_run.map(str.encode)
steps = stretches | st.sampled_from(["look", "save", (7, 4)])


@given(st.lists(steps, min_size=4, max_size=14), st.sampled_from([40, 400, 10**6]), st.booleans())
@example([b"\x1b[1;2r\x1b[9;1H", b"long\r\n", b"\r\n" * 9, b"\r\n" * 9], 400, False)
@example([b"\x1b[?1049h", b"\x1b[2;3r\x1b[3;1r\x1b(0\x1b[44m", b"\x1b[H\x1b[2Jq"], 400, False)
@example([b"kept" * 3 + b"\r\n", b"x\r\n\x1b[A\r\n\x1b[1A" * 9 + b"\r\n" * 2], 400, False)
@example([b"\x1b[?1049hx\x1b[?1049l\x1b[?47h"], 400, False)
def test_a_late_screen_ends_up_as_one_that_draws_everything(engine, steps, most_held, is_cut):
    with (
        mock.patch.multiple(screens, SCROLLBACK=2, _LEAST_READ=1 if is_cut else 9),
        mock.patch.multiple(late_grid, _MOST_HELD=most_held, _LITTLE=4),
        mock.patch.object(backlog, "_SMALL", 4),
    ):
        late, exact = (maker := Screens(engine.name)).new(10, 3), engine.new(10, 3, scrollback=2)
        for step in [*steps, "save", "look"]:
            if step == "look":
                assert late.snapshot() == exact.snapshot()
            elif step == "save":
                if not late._grid.has_emulator:
                    saved, late = late.saved(), maker.new(10, 3)
                    assert late.feed(zstd.decompress(saved)) == b""
            elif isinstance(step, tuple):
                late.resize(*step)
                exact.resize(*step)
            else:
                assert late.feed(step) == exact.feed(step)


@pytest.mark.parametrize(
    "unit",
    [
        "\x1b[01m\x1b[Kx.c\x1b[m\x1b[K ‘y’ \x1b]8;;url\x07-Wall\x1b]8;;\x07\r\n",
        "\x1b[?25l\x1b[1;4r\x1b[H\x1b[2J\x1b(B\x1b[m\x1b[3;2Hcell\x1b[L\x1b[1;5r\x1b[?25h",
        "a log\r\nabove a\r\nlive display\r\x1b[2K\x1b[1A\x1b[2K",
    ],
)
def test_a_flood_that_no_one_looks_at_takes_no_emulator(unit):
    screen = Screens("no such engine").new(20, 5)
    screen.feed(b"\x1b[?1049h")
    for _ in range(30):
        screen.feed(unit.encode() * 1000)
    assert len(zstd.decompress(screen.saved())) < len(unit) * 4000


def test_most_of_a_flood_never_reaches_libghostty():
    pytest.importorskip("pyghostty")
    from jupyter_pty.term.screen.ghostty_terminal import NativeTerminal

    screen = (maker := Screens("ghostty")).new(20, 5)
    assert maker.engine.name == "ghostty"
    real = NativeTerminal.write
    with mock.patch.object(NativeTerminal, "write", autospec=True, side_effect=real) as write:
        screen.feed(b"\x1b[31m")
        for start in range(0, 100_000, 1000):
            screen.feed(b"".join(b"%d\r\n" % n for n in range(start, start + 1000)))
        lines = screen.lines()
    assert lines == [f"\x1b[31m{n}\x1b[0m" for n in range(97_996, 100_000)]
    assert sum(len(call.args[1]) for call in write.call_args_list) < 30_000


@pytest.mark.parametrize("cols", [8, 80, 215, 500])
def test_packing_keeps_the_whole_scrollback(cols):
    pytest.importorskip("pyghostty")
    screen = load_engine("ghostty").new(cols, 5)
    for count in (9000, 170, 170, 170):
        screen.feed(b"\x1b[1G" + b"x\r\n" * count)
        screen.feed(b"$")
        assert len(screen.lines()) == 2005


@pytest.mark.parametrize(
    ("piece", "count", "last_row"),
    [
        ("{}\r\n", 500_000, "499999"),
        ("\x1b[32mok\x1b[0m {}\r\n", 200_000, "ok 199999"),
        ("\x1b[?25l\r\x1b[36m███\x1b[m {}\x1b[K", 30_000, "███ 29999"),
        ("\r\n\r███ {:6}\x1b[A", 60_000, "███  59999"),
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
