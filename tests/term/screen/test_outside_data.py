"""Screens as tmux and xterm show them."""

from tests.support.needs import outside_data

# The scores in docs/reference/formats.md, out of 76.
XTERM_SCORES = {"ghostty": 60, "pyte": 70}


def expected_text(path):
    rows = path.read_text(encoding="utf-8").split("\n")
    return "\n".join(row.expandtabs().rstrip(" ") for row in rows).rstrip("\n")


def test_recorded_programs(show):
    recordings = sorted(outside_data("streams").glob("*.bin"))
    assert recordings
    for recording in recordings:
        size = [int(number) for number in recording.suffixes[0][1:].split("x")]
        screen = show(recording.read_bytes(), *size)
        assert screen.text() == expected_text(recording.with_suffix(".screen")), recording.name
        copy = show(screen.snapshot(), *size)
        assert (copy.lines(), copy.caret) == (screen.lines(), screen.caret), recording.name


def test_xterm_screens(engine, show):
    inputs = sorted(outside_data("xterm-screens").glob("*.in"))
    wrong = [
        path.stem
        for path in inputs
        if show(path.read_bytes().replace(b"\n", b"\r\n"), 80, 25).text()
        != expected_text(path.with_suffix(".text"))
    ]
    assert len(inputs) - len(wrong) >= XTERM_SCORES[engine.name], wrong
