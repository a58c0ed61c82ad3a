"""The importers on any input: the same records however it comes, and never a crash."""

import codecs
import copy
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jupyter_pty import Client, PtyError
from jupyter_pty.formats import records, unpacking
from jupyter_pty.formats.bundle import BundleWriter
from jupyter_pty.formats.reading import FileReader
from jupyter_pty.term.screen import load_engine
from jupyter_pty.term.transcript import Transcript
from tests.term.output_strategies import drawing, garbage, in_pieces
from tests.transfer.files import VERSION_1, cast, json_lines, records_of

ENGINE = load_engine(None)
STAMP = "2025-01-02T03:04:05+00:00"
EVENTS = [[0.5, "o", "日本\r\n"], [1, "m", "mark"], [1, "r", "9x3"], [2, "i", "k"], [2, "x", "0"]]
I4Z = {
    "terminal_id": "old",
    "profile": {"env": {"A": "é"}, "startup_commands": ["ls"]},
    "history": {"events": [{"type": "output", "text": "日本\n$ ", "timestamp": STAMP}]},
    "alerts": [{"pattern": "nan", "label": "n"}],
    "checkpoints": [{"cursor": 3, "label": "c", "note": "n"}],
    "workspace_profiles": [{"id": "w", "env": {}, "startup_commands": []}],
    "status": {"cwd": "/", "created_at": STAMP},
}
SAMPLES = [
    records_of(VERSION_1),
    [{"version": 2, "width": 20, "height": 4, "timestamp": 5, "title": "t"}, *EVENTS],
    [{"version": 3, "term": {"cols": 20, "rows": 4}}, *EVENTS],
    [I4Z],
]
TEXTS = [
    "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in sample) for sample in SAMPLES
] + [json.dumps(I4Z, indent=1)]
ODD_VALUES = [
    *(None, True, 0, 1, -1, 2.5, 10**6, 2**50, 2**63, 10**400, float("inf"), float("nan")),
    *("", "x", "7", "\0", "\ud800", "\udc80", "\x1b[2J\n", "0x0", "a=b", "0001-01-01T00:00:00"),
    *([], [None], ["\udc80"], {}, {"\udc80": "\udc80"}, {"pattern": "\ud800"}),
]


def read(*pieces):
    reader = FileReader(ENGINE, 10**9, now=1e9)
    found = [record for piece in pieces for record in reader.feed(piece) if record]
    return [*found, *reader.finish()]


@st.composite
def saved_otherwise(draw):
    text = draw(st.sampled_from(TEXTS))
    ending = draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \r\n\t\r\n"]))
    changed = draw(st.sampled_from(["", ending])) + text.rstrip().replace("\n", ending)
    changed += draw(st.sampled_from(["", ending]))
    data = draw(
        st.sampled_from(
            [
                *(changed.encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16")),
                codecs.BOM_UTF16_BE + changed.encode("utf-16-be"),
            ]
        )
    )
    packed = [gzip.compress(data), gzip.compress(data[:1]) + gzip.compress(data[1:])]
    return text.encode(), draw(in_pieces(st.sampled_from([data, *packed])))


@given(saved_otherwise())
def test_marks_line_ends_blank_lines_packing_and_pieces_make_no_difference(files):
    original, pieces = files
    assert read(*pieces) == read(original)


@given(st.data())
def test_a_bundle_that_is_cut_or_spoilt_is_refused_or_unchanged(data):
    packed, plain = VERSION_1.read_bytes(), TEXTS[0].rstrip().encode()
    at, bit = data.draw(st.integers(0, len(packed) - 1)), data.draw(st.integers(0, 7))
    for cut in (packed[:at], plain[: at * len(plain) // len(packed)]):
        with pytest.raises(PtyError):
            read(cut)
    try:
        spoilt = read(packed[:at] + bytes([packed[at] ^ 1 << bit]) + packed[at + 1 :])
    except PtyError:
        return
    assert spoilt == read(packed)  # gzip has a few bytes that mean nothing.


@given(in_pieces(drawing))
def test_a_cast_gives_the_lines_that_a_terminal_would(pieces):
    texts = [piece.decode(errors="ignore") for piece in pieces]
    transcript = Transcript(20, 4)
    transcript.feed("".join(texts).encode())
    transcript.seal()
    found = read(cast(*([1, "o", text] for text in texts)))
    lines = "".join(each.text for each in found if isinstance(each, records.Lines))
    assert (lines.encode(), found[-1].lines) == (transcript.take(), transcript.final)


@given(garbage)
def test_any_bytes_survive_a_bundle(data):
    written = [
        records.Header(terminal=records.Profile(cwd="/\udcff"), created=1),
        records.Output(offset=0, time=1, line=1, data=data),
        records.End(lines=0, bytes=len(data), cols=2, rows=1, last_activity=1),
    ]
    assert read("".join(map(BundleWriter().line, written)).encode()) == written


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


@st.composite
def with_odd_values(draw):
    sample = copy.deepcopy(draw(st.sampled_from(SAMPLES)))
    # By kind first, or nearly all would fall on a bundle's many records of output.
    kinds = {each.get("type") if isinstance(each, dict) else each[1]: each for each in sample}
    holder, key = draw(st.sampled_from([*places(draw(st.sampled_from([*kinds.values()])))]))
    holder[key] = draw(st.sampled_from(ODD_VALUES))
    return json_lines(*sample)


@given(with_odd_values())
def test_what_the_host_takes_in_it_can_read_and_give_back(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "odd"
    path.write_bytes(content)
    with Client() as client:
        try:
            made = client.import_terminal(path).id
        except PtyError as error:
            assert error.code in ("invalid", "limit"), error
            assert not client.list_terminals()
            return
        try:
            client.review_import(made), client.read_screen(made), client.read_recording(made)
            client.read_output(made), client.list_commands(made), client.search_output("e")
            for format in ("cast", "html", "ipynb", "bundle"):
                client.export_terminal(made, path, format=format, overwrite=True)
            assert isinstance(read(path.read_bytes())[-1], records.End)
        finally:
            client.delete_terminal(made)


@pytest.mark.parametrize("start", [b"", b"{\n"])
def test_neither_a_line_nor_a_document_grows_without_bound(start, monkeypatch):
    monkeypatch.setattr(unpacking, "LONGEST_LINE", 10**5)
    with pytest.raises(PtyError) as refused:
        read(gzip.compress(start + (b" " * 99 + start[1:]) * 2000))
    assert refused.value.code == "limit"
