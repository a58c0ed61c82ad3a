"""What replies and reads hold, and what they leave out."""

import pytest

from tests.support.hosts import eventually
from tests.support.shells import MAIN_SHELLS, in_shells


def pages(client, terminal, since=0, **options):
    offset = 0
    while True:
        page = client.read_output(terminal, since=since, offset=offset, **options)
        assert len(page.text) <= options.get("max_chars", 8000)
        assert page.omitted_lines == 0
        yield page.text
        if not page.more:
            return
        since, offset = page.cursor, page.next_offset or 0


@in_shells(*MAIN_SHELLS)
def test_a_progress_bar_keeps_its_last_state(shell, tmp_path):
    (tmp_path / "bar.py").write_text(
        "from tqdm import tqdm\n"
        "for n in tqdm(range(300), mininterval=0, ascii=True, ncols=60):\n"
        "    if n == 150: tqdm.write('warning: odd')\n"
    )
    warning, bar = shell.run("python bar.py").output.splitlines()
    assert warning == "warning: odd"
    assert bar.startswith("100%|###")
    assert "300/300" in bar


@in_shells(*MAIN_SHELLS)
def test_redrawn_lines_keep_their_last_state(shell, tmp_path):
    (tmp_path / "redraw.py").write_text(
        "for n in range(100):\n"
        "    if n: print('\\x1b[3A', end='')\n"
        "    if n == 50: print('\\x1b[Kwarning')\n"
        "    for job in 'abc': print(f'\\x1b[K{job} {n}', flush=True)\n"
    )
    assert shell.run("python redraw.py").output == "warning\na 99\nb 99\nc 99\n"


def test_the_cursor_stops_short_of_lines_that_are_redrawn(shell, client, gate):
    draw = r"printf 'log\na 0\nb 0\n\033[2Aa 1\nb 1\n'"
    shell.run(rf"{draw}; {gate.command}; printf '\033[2Aa 2\nb 2\n'", timeout=0)
    eventually(lambda: shell.transcript().endswith("b 1\n"))
    first = shell.wait("b 1")
    assert first.output == "log\na 1\nb 1\n"
    gate.open()
    shell.wait()
    rest = client.read_output(shell.name, since=first.cursor, command_id=first.command_id)
    assert rest.text == "a 2\nb 2\n"


@in_shells(*MAIN_SHELLS)
def test_long_output_is_cut_and_can_be_paged(shell, client):
    numbers = [str(n) for n in range(1, 200_001)]
    outcome = shell.run("seq 200000")
    assert 7000 < len(outcome.output) <= 8000
    head, tail = outcome.output.split(f"[… {outcome.omitted_lines} lines omitted …]\n")
    kept = len(head.split())
    assert head.split() == numbers[:kept]
    assert tail.split() == numbers[kept + outcome.omitted_lines :]
    left_out = client.read_output(shell.name, since=outcome.omitted_since, head=1)
    assert left_out.text == f"{kept + 1}\n"
    read = pages(client, shell.name, command_id=outcome.command_id, max_chars=50_000)
    assert "".join(read).split("\n") == [*numbers, ""]


@in_shells(*MAIN_SHELLS)
def test_one_huge_line_is_cut_and_can_be_paged(shell, client, tmp_path):
    line = "".join(f"{n:09}é" for n in range(100_000))
    (tmp_path / "f").write_text(f"{line}\n")
    outcome = shell.run("cat f")
    head, notice, tail = outcome.output.splitlines()
    assert (notice, outcome.omitted_lines) == ("[… 1 line omitted or cut …]", 1)
    assert len(outcome.output) <= 8000
    assert line.startswith(head) and line.endswith(tail) and min(len(head), len(tail)) > 3000
    read = pages(client, shell.name, command_id=outcome.command_id, max_chars=70_000)
    assert "".join(read) == f"{line}\n"


@in_shells(*MAIN_SHELLS)
def test_text_survives_any_split_and_bad_bytes(shell, client, tmp_path):
    (tmp_path / "drip.py").write_text(
        "import os, time\n"
        "for byte in '训练完成 🚀 한글 é\\n'.encode() + b'a\\xff\\xfeb\\n':\n"
        "    os.write(1, bytes([byte])); time.sleep(0.005)\n"
    )
    assert shell.run("python drip.py").output == "训练完成 🚀 한글 é\na\ufffd\ufffdb\n"
    assert [match.text for match in client.search_output("完成 🚀")] == ["训练完成 🚀 한글 é"]


@pytest.mark.parametrize(
    ("options", "text", "first_line", "cursor", "omitted"),
    [
        ({"head": 2}, "1\n2\n", 1, 2, 0),
        ({"tail": 2}, "99\n100\n", 99, 100, 98),
        ({"head": 1, "tail": 1}, "1\n[… 98 lines omitted …]\n100\n", 1, 100, 98),
        ({"since": 98}, "99\n100\n", 99, 100, 0),
        ({"since": 10, "head": 1}, "11\n", 11, 11, 0),
        ({"since": 10, "max_chars": 7}, "11\n12\n", 11, 12, 0),
        ({"since": 100}, "", 101, 100, 0),
        ({"since": 500}, "", 101, 100, 0),
        ({"max_chars": 7}, "99\n100\n", 99, 100, 98),
        ({"tail": 0}, "", 101, 100, 100),
        ({"since": 10, "head": 2, "raw": True}, "11\r\n12\r\n", 11, 12, 0),
        ({"tail": 1, "raw": True}, "100\r\n", 100, 100, 0),
    ],
)
def test_ranges(client, options, text, first_line, cursor, omitted):
    client.create_terminal("t", program="seq 100")
    client.wait_for_output(terminal="t", until="exited")
    output = client.read_output("t", **options)
    assert (output.text, output.first_line, output.cursor) == (text, first_line, cursor)
    assert (output.omitted_lines, output.total_lines) == (omitted, 100)


def test_raw_keeps_colours_and_pages_without_splitting_a_character(shell, client):
    outcome = shell.run(r"printf '\033[31m日本語\033[0m\n'")
    read = pages(client, shell.name, command_id=outcome.command_id, raw=True, max_chars=6)
    assert "".join(read) == "\x1b[31m日本語\x1b[0m\r\n"


def test_the_screen_in_each_format(client):
    client.create_terminal("t", program=r"printf '\033[1m<b>\033[0m\nab'; read x", cols=20, rows=5)
    client.wait_for_output(terminal="t")
    screen = client.read_screen("t")
    assert (screen.text, screen.cols, screen.rows, screen.alternate) == ("<b>\nab", 20, 5, False)
    assert (screen.caret.row, screen.caret.col, screen.caret.visible) == (1, 2, True)
    assert "1m<b>" in client.read_screen("t", format="ansi").text
    assert "&lt;b&gt;</span>" in client.read_screen("t", format="html").text
    client.kill_terminal("t")
    assert client.read_screen("t").text == "<b>\nab"


def test_search_gives_context_pages_and_present_names(client):
    client.run_command("printf '%s\\n' a Hit-1 b Hit-2 c", "old")
    client.run_command("echo Hit-$((1+2))", "other")
    client.configure_terminal("old", name="new")
    first = client.search_output(r"^hit-\d$", regex=True, ignore_case=True, limit=2, context=1)
    assert [(m.terminal, m.text, m.spans) for m in first] == [
        ("other", "Hit-3", [[0, 5]]),
        ("new", "Hit-2", [[0, 5]]),
    ]
    assert (first[1].before, first[1].after) == (["b"], ["c"])
    rest = client.search_output(r"^hit-\d$", regex=True, ignore_case=True, page=first.next_page)
    assert ([m.text for m in rest], rest.next_page) == (["Hit-1"], None)
    assert len(client.search_output("Hit-3", terminal="new")) == 0
    assert len(client.search_output("Hit-3", newer_than=600)) == 1
    assert len(client.search_output("Hit-3", newer_than=first[0].time + 600)) == 0


def test_commands_are_filtered(client, tmp_path):
    (tmp_path / "sub").mkdir()
    for command in ("echo One", "cd sub", "false"):
        client.run_command(command, "a")
    client.run_command("true", "b")

    def found(terminal=None, **filters):
        return [each.command for each in client.list_commands(terminal, **filters)]

    assert found() == ["true", "false", "cd sub", "echo One"]
    assert found("a", limit=2) == ["false", "cd sub"]
    assert (found(failed=True), found(query="one")) == (["false"], ["echo One"])
    assert (found(cwd="sub"), found(source="agent")) == (["false"], [])
