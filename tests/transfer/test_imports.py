"""Other programs' files, and files that are not what they should be."""

import gzip
import json

import pytest

from jupyter_pty.formats.reading import FileReader
from jupyter_pty.formats.records import Checkpoint
from jupyter_pty.term.screen import Screen
from jupyter_pty.term.screen.screens import Screens
from tests.support import needs
from tests.transfer.files import VERSION_1, bundle, cast, imported, refusal, text_of

PACKED = VERSION_1.read_bytes()
PLAIN = gzip.decompress(PACKED)
LINES = PLAIN.splitlines(keepends=True)
OUTPUT = {"type": "output", "offset": 0, "time": 1, "line": 1, "data": "ab"}


def i4z(*events, **fields):
    stamp = {"timestamp": "2025-01-02T03:04:05.500000+00:00"}
    history = {"events": [{"type": kind, "text": text, **stamp} for kind, text in events]}
    return json.dumps({"terminal_id": "old", "history": history, **fields}, indent=1).encode()


@pytest.mark.parametrize("version", [2, 3])
def test_a_cast_is_searchable_and_its_keys_are_dropped(client, version):
    events = [[1, "o", "one\r\n5%\r"], [1, "i", "hunter2"], [1, "m", ""], [1, "o", "100%\r\n"]]
    content = cast(*events, [1, "?", {}], version=version, timestamp=10**9)
    made = imported(client, content, "-my.cast")
    assert (made.name, made.cols, text_of(client, "my")) == ("my", 20, "one\n100%\n")
    assert "keystrokes were dropped" in made.notice
    assert client.search_output("100%")[0].line == 2
    assert made.last_activity == 10**9 + (1 if version == 2 else 5)
    assert "hunter2" not in repr(client.read_recording("my"))
    (mark,) = client.list_checkpoints("my")
    assert (mark.label, mark.line, mark.screen) == ("1", 1, "one\n5%")
    client.accept_import("my")
    restored = client.restore_checkpoint("1", "my")
    assert client.run_command("ls -d ~", restored.id).output == client.caller.env["HOME"] + "\n"


def test_an_i4z_bundle_comes_without_its_inputs(client):
    content = i4z(
        *(("output", "é one\n"), ("input", "hunter2"), ("Output", "?"), ("output", "two\nthree\n")),
        profile={"env": {"A": "1", "HF_TOKEN": "hunter3"}, "startup_commands": ["shared", "own"]},
        workspace_profiles=[{"id": "w", "startup_commands": ["shared"]}],
        alerts=[{"pattern": "NaN (", "label": None}],
        checkpoints=[{"cursor": 10, "label": "c", "note": None}],
    )
    made = imported(client, content)
    assert (text_of(client, "old"), made.env) == ("é one\ntwo\nthree\n", {"A": "1"})
    assert "neither input nor output were left out: 1." in made.notice
    assert client.read_output("old", checkpoint="c").text == "three\n"
    assert [p.startup_commands for p in client.review_import("old").profiles] == [
        ["own"],
        ["shared"],
        [],
    ]
    (watch,) = (each for each in client.list_watches("old") if each.terminal)
    assert (watch.pattern, watch.regex, watch.ignore_case) == ("NaN (", False, True)
    with open(client.export_terminal("old").path, "rb") as file:
        assert b"hunter" not in gzip.decompress(file.read())


def test_files_that_other_programs_wrote(client):
    made = client.import_terminal(needs.outside_data("i4z-bundle.json"))
    assert "\nloss=nan\n" in text_of(client, made.id)
    assert client.read_output(made.id, checkpoint="epoch1").text.startswith("$ sleep 2")
    assert not client.search_output("hunter2fake").matches
    for path in needs.outside_data("casts").glob("*.cast"):
        assert client.import_terminal(path).name == path.stem
    assert text_of(client, "simple") == "hello\n" * 11
    assert (text_of(client, "resizing"), client.terminal_status("resizing").cols) == (
        "hello world!\n",
        50,
    )
    assert [(each.label, each.line) for each in client.list_checkpoints("markers")] == [
        ("first", 1),
        ("second", 2),
    ]


REFUSED = {
    "empty": (b"\n\n", "is empty"),
    "text": (b"just some text\n", "none of those"),
    "other JSON": (b'{\n"cells": []}', "none of those"),
    "binary": (b"\x89PNG\r\n\x1a\n", "not UTF-8"),
    "zip": (b"PK\x03\x04....", "packed with zip"),
    "cut gzip": (PACKED[:-4], "cut short"),
    "flipped bit": (PACKED[:-6] + bytes([PACKED[-6] ^ 1]) + PACKED[-5:], "damaged"),
    "cut at a line": (b"".join(LINES[:-1]), "cut short"),
    "cut in a line": (PLAIN[:-9], f"cut short at line {len(LINES)}"),
    "line missing": (b"".join(LINES[:3] + LINES[4:]), "counts otherwise"),
    "two in one": (PLAIN * 2, "after the bundle's end"),
    "newer bundle": (bundle(version=2), "version 2, which is newer"),
    "overlap": (bundle(OUTPUT, OUTPUT, size=4), "line 3: its output overlaps"),
    "beyond the end": (bundle(OUTPUT, size=1), "beyond"),
    "bad time": (bundle(OUTPUT | {"time": float("nan")}, size=2), "'time' is wrong"),
    "NUL": (bundle(terminal={"cwd": "/\0"}), "'terminal.cwd' is wrong"),
    "bad watch": (bundle(watches=[{"pattern": "(", "regex": True}]), "("),
    "newer cast": (cast(version=4), "version 4, which is newer"),
    "older cast": (b'{\n"version": 1, "stdout": []}', "asciinema convert"),
    "huge screen": (cast(width=10**6), "'cols' is wrong"),
    "cut cast": (cast([0, "o", "a\r\n"], [1, "o", "b"])[:-4], "cut short at line 3"),
    "bad event": (cast([0, "m", "c"], [0, "o", 5]), "line 3: the data of its 'o' event"),
    "deep": (cast() + b"[" * 100_000 + b"\n", "nested too deeply"),
    "cut i4z": (i4z(("output", "a"))[:-9], "cut short"),
    "bad i4z": (i4z(("output", None)), "'history.events.0.text' is wrong"),
}


def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(client):
    before = client.health_report().counts, client.list_watches()
    for kind, (content, cause) in REFUSED.items():
        error = refusal(imported, client, content)
        assert (error.code, cause in error.message) == ("invalid", True), (kind, error)
    assert (client.health_report().counts, client.list_watches()) == before
    assert client.search_output("green").matches == client.list_checkpoints().checkpoints == []


def test_a_refusal_comes_before_the_end_of_a_long_file(client):
    error = refusal(imported, client, cast() + b"oops\n" + b"\n" * 10**7)
    assert "line 2: it is not JSON" in error.message


def test_names_are_made_usable_and_free(client):
    titles = ["a/b\n", "a/b", "t-12345678", "..", "x" * 99, "x" * 99]
    assert [imported(client, cast(title=title)).name for title in titles] == [
        *("a-b", "a-b-2", "imported-t-12345678", "file", "x" * 64, "x" * 62 + "-2")
    ]
    assert client.import_terminal("file", name="a-b").name == "a-b-3"
    assert refusal(client.import_terminal, "file", name="a/b").code == "invalid"


def test_a_bundle_cannot_put_escape_sequences_in_a_transcript(client):
    lines = {"type": "lines", "line": 1, "time": 1, "text": "a\x1b[2J\tb\n\x9bc"}
    made = imported(client, bundle(lines, {"type": "added-later"}, lines=2))
    assert "were left out: 1." in made.notice
    assert text_of(client, "made") == "a[2J\tb\nc"


@pytest.mark.parametrize(
    "header", [{"width": 0, "height": 0}, {"version": 3, "term": {"cols": 0, "rows": 0}}]
)
def test_a_cast_that_was_recorded_with_no_tty_gets_a_default_size(client, header):
    events = [0, "o", "one\r\n"], [1, "r", "0x0"], [1, "o", "two\r\n"]
    made = imported(client, cast(*events, **header))
    assert (made.cols, made.rows, text_of(client, made.id)) == (80, 24, "one\ntwo\n")


def test_markers_cost_a_picture_of_the_screen_only_where_it_is_kept_and_new(monkeypatch):
    pictures, ansi = [], Screen.ansi
    monkeypatch.setattr(Screen, "ansi", lambda screen: pictures.append(1) or ansi(screen))

    def screens(*events):
        reader = FileReader(Screens("pyte").engine, 10**9, 0)
        found = [*reader.feed(cast(*events)), *reader.finish()]
        return [each.screen for each in found if isinstance(each, Checkpoint)]

    marker, output = [0, "m", ""], [0, "o", "x"]
    assert "at most 10,000" in refusal(screens, *[output, marker] * 10_001).message
    assert not pictures
    assert screens(output, *[marker] * 9_999, output, marker) == ["x"] * 9_999 + ["xx"]
    assert len(pictures) == 2
