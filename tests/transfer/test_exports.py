"""The formats that are written for other programs, and the files that they go to."""

import gzip
import json
import os
import subprocess
from pathlib import Path

import nbformat
import pexpect
import pytest

from tests.support import needs
from tests.transfer.files import bundle, cast, contents, imported, refusal, text_of

HTML = "<img src=x onerror=alert(1)>"


def exported(client, terminal, path, **options):
    return Path(client.export_terminal(terminal, path, **options).path).read_text()


def test_text_is_the_transcript(client, sample):
    assert exported(client, "sample", "out.log") == text_of(client, "sample")


@pytest.mark.parametrize("name", ["o.cast", "o.LOG", "o.html", "o.ipynb"])
def test_a_name_that_ends_in_gz_gets_its_format_gzipped(client, sample, name):
    plain = exported(client, "sample", name)
    packed = client.export_terminal("sample", f"{name}.gz")
    assert gzip.decompress(Path(packed.path).read_bytes()).decode().splitlines() == (
        plain.splitlines()
    )


def test_asciinema_reads_a_cast(client, sample):
    client.export_terminal("sample", "out.cast")
    # It insists on a terminal.
    printed, status = pexpect.run(
        f"{needs.program('asciinema')} cat out.cast", withexitstatus=True, timeout=120
    )
    assert status == 0
    assert printed.decode() == client.read_output("sample", raw=True).text


@pytest.mark.parametrize(
    ("version", "times", "ending"),
    [(2, [0.5, 0.75, 1.0, 3.001], []), (3, [0.5, 0.25, 0.25, 2.001], [[0.0, "x", "3"]])],
)
def test_a_cast_keeps_times_sizes_and_markers(client, version, times, ending):
    events = [["o", "é\r\n"], ["m", "here"], ["r", "30x5"], ["o", "b"]]
    timed = ([time, *event] for time, event in zip([0.5, 0.25, 0.25, 2.001], events, strict=True))
    imported(client, cast(*timed, [0, "x", "3"], version=3, timestamp=10**9), "a.cast")
    lines = exported(client, "a", "b.cast", cast_version=version).splitlines()
    header, *written = map(json.loads, lines)
    assert written == [[time, *event] for time, event in zip(times, events, strict=True)] + ending
    assert (header["version"], header["timestamp"]) == (version, 10**9)
    assert (header.get("width") or header["term"]["cols"]) == 20
    client.import_terminal("b.cast", name="b")
    assert contents(client, "b") == contents(client, "a")


def test_a_character_split_between_reads_is_whole_in_a_cast(client):
    piece = {"type": "output", "time": 1e9, "line": 1}
    halves = piece | {"offset": 0, "base64": "5pc="}, piece | {"offset": 2, "base64": "pQ=="}
    imported(client, bundle(*halves, size=3))
    assert exported(client, "made", "out.cast").splitlines()[1:] == ['[0.0, "o", "日"]']


def test_a_page_has_colours_and_no_markup_of_the_user_s(client):
    rows = "".join(f"\x1b[31mrow\x1b[0m {number}\r\n" for number in range(1200))
    events = [[0, "o", f"{HTML}\r\n"], [1, "m", HTML], [2, "o", rows + "\x1b[H\x1b[2J\x1b[3Jafter"]]
    imported(client, cast(*events, title=HTML))
    page = exported(client, HTML, ".", format="html")
    assert "<img" not in page
    assert page.count("&lt;img src=x") == 5  # The title, heading, link, line and checkpoint.
    assert page.index('checkpoint-1">Checkpoint') < page.index("row</span> 0\n")
    assert page.count(' style="color:#d9434a">row</span>') == 1200
    assert all(f" {number}" in page for number in range(1200))


def test_a_notebook_has_a_cell_for_each_command(client):
    commands = ["printf '\\e[31m%s\\e[0m' $HOME", "echo a\necho b?", "-x", "seq 100000"]
    for command in commands:
        client.run_command(command, "t")
    client.add_checkpoint("*end*", "t")
    notebook = nbformat.reads(exported(client, "t", "t.ipynb"), 4)
    nbformat.validate(notebook)
    _, load, red, two, failed, long, mark = notebook.cells
    assert [cell.source for cell in (load, red, two, failed)] == [
        "%load_ext jupyter_pty",
        f"%pty run {commands[0]}",
        "%%pty\necho a\necho b?",
        "%pty run --no-check -- -x",
    ]
    assert f"31m{os.environ['HOME']}\x1b[0m" in red.outputs[0].text
    assert two.outputs[0].text == "a\nb?\n"
    assert failed.outputs[1].text == f"[exit code {client.list_commands('t')[1].exit_code}]\n"
    assert "lines omitted" in long.outputs[0].text
    assert long.outputs[0].text.endswith("\n100000\n")
    assert mark.source == "## Checkpoint &#42;end&#42;"


def test_a_file_is_replaced_only_on_request_and_keeps_its_mode(client, sample, tmp_path):
    kept = tmp_path / "kept.txt"
    kept.write_text("mine")
    kept.chmod(0o600)
    (tmp_path / "link.txt").symlink_to(kept)
    for options in ({}, {"overwrite": "false"}):
        assert refusal(client.export_terminal, "sample", kept, **options).code == "conflict"
    assert refusal(client.export_terminal, "absent", kept, overwrite=True).code == "not_found"
    assert kept.read_text() == "mine"
    client.export_terminal("sample", "link.txt", overwrite=True)
    assert (kept.read_text(), kept.stat().st_mode & 0o777) == (text_of(client, "sample"), 0o600)
    assert sorted(os.listdir()) == ["kept.txt", "link.txt"]


def test_a_file_that_exists_is_named_by_its_plain_path(client, sample, tmp_path):
    exported = client.export_terminal("sample").path
    assert exported == str(tmp_path / "sample.pty.gz")
    for path in ((), (".",), ("./",), ("././sample.pty.gz",), (f"{tmp_path}//.",)):
        assert f"{exported!r} exists" in refusal(client.export_terminal, "sample", *path).message


def test_a_bad_path_is_named(client, sample):
    os.mkfifo("pipe")
    for call, code, cause in [
        (lambda: client.export_terminal("sample", "no/such.txt"), "not_found", "no/such.txt"),
        (lambda: client.export_terminal("sample", "no/"), "not_found", "no/sample.pty.gz"),
        (lambda: client.export_terminal("sample", "pipe", overwrite=True), "invalid", "regular"),
        (lambda: client.export_terminal("sample", format="pdf"), "invalid", "'format'"),
        (lambda: client.export_terminal("sample", ""), "invalid", "'path'"),
        (lambda: client.import_terminal("absent"), "not_found", "absent"),
        (lambda: client.import_terminal("pipe"), "invalid", "regular"),
        (lambda: client.import_terminal("."), "invalid", "regular"),
        (lambda: client.import_terminal(), "invalid", "'path'"),
    ]:
        error = refusal(call)
        assert (error.code, cause in error.message) == (code, True), error
    assert os.listdir() == ["pipe"]


def test_a_write_that_fails_leaves_nothing(client):
    client.run_command("seq 100000", "t")
    command = "ulimit -f 64; jupyter-pty export t out.txt"
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert (done.returncode, os.listdir()) == (1, [])
    assert "File too large" in done.stderr
