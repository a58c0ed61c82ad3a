"""What a model reads. `Model` holds every default reply to 10,000 bytes."""

import asyncio
import dataclasses
import re
import subprocess

import pytest

from jupyter_pty import AsyncClient
from jupyter_pty.mcp import limits
from jupyter_pty.mcp.replies import reply_for
from tests.mcp.agents import body, in_process, notes
from tests.support import needs

pytestmark = pytest.mark.usefixtures("client")

WIDE = "训练完成🚀" * 8
WIDE_LINES = [f"{number} {WIDE}" for number in range(1, 401)]


@pytest.fixture
def wide(tmp_path):
    (tmp_path / "wide").write_text("\n".join(WIDE_LINES) + "\n")


async def read_to_the_end(model, page):
    text = body(page)
    while notes(page)[-1].startswith("[More follows"):
        # A page that ends inside a line is followed by a newline of the reply's own.
        text = text[:-1] if "offset=" in notes(page)[-1] else text
        page = await model.follow(page, "read_output")
        text += body(page)
    return text


async def test_a_short_command_costs_one_line_more_than_its_output(client):
    async with in_process() as model:
        reply = await model("run_command", command="echo hi")
    (command,) = client.list_commands()
    took = r"(, \d+ s)?" if command.duration >= 1 else ""
    assert re.fullmatch(rf"Exit 0 \(command {command.id}{took}\)\nhi\n", reply)


@pytest.mark.parametrize("timeout", [None, 600])
async def test_a_long_command_returns_as_running_and_a_wait_ends_it(tmp_path, monkeypatch, timeout):
    command = "echo early; until [ -e go ]; do sleep 0.05; done; echo ok"
    async with in_process() as model:
        await model("create_terminal", name="t")
        with monkeypatch.context() as patch:
            patch.setattr(limits, "GRACE", 20)
            patch.setattr(limits, "LONGEST_TIMEOUT" if timeout else "DEFAULT_TIMEOUT", 0.3)
            running = await model("run_command", command=command, terminal="t", timeout=timeout)
        assert running.startswith("Still running in t ")
        (tmp_path / "go").touch()
        ended = await model.follow(running, "wait_for_output")
    assert (ended[:7], body(running) + body(ended)) == ("Exit 0 ", "early\nok\n")


async def test_a_host_that_does_not_answer_is_not_awaited_for_ever(monkeypatch):
    monkeypatch.setattr(AsyncClient, "call", lambda *_, **__: asyncio.Event().wait())
    monkeypatch.setattr(limits, "LONGEST_TIMEOUT", 0)
    monkeypatch.setattr(limits, "GRACE", 0.01)
    async with in_process() as model:
        assert "may yet take effect" in await model.refused("run_command", command="true")


async def test_a_password_is_left_to_the_person(client):
    async with in_process() as model:
        asked = await model(
            "run_command", terminal="a b", command="read -rsp 'Key: ' p; echo ${#p}"
        )
        assert asked.startswith("Waiting for a password in a b ")
        assert "`jupyter pty attach 'a b'`" in asked
        assert "send_input" not in asked
        client.send_input("hunter2", "a b")
        ended = await model.follow(asked, "wait_for_output")
    assert (ended[:7], body(ended)) == ("Exit 0 ", "Key: 7\n")


@pytest.mark.parametrize("count", [100, 400])
@pytest.mark.parametrize("tool", ["run_command", "wait_for_output"])
async def test_what_a_wide_output_leaves_out_can_be_read(wide, client, count, tool):
    command = f"echo once >> ran; head -{count} wide"
    async with in_process() as model:
        reply = await model("run_command", command=command)
        if tool == "wait_for_output":
            reply = await model(tool, command_id=client.terminal_status().command_id)
        rest = await read_to_the_end(model, await model.follow(reply, "read_output"))
    head, omitted, tail = re.split(r"\[… (\d+) lines omitted …\]\n", body(reply))
    assert notes(reply)[0].startswith(f"[{omitted} lines left out")
    middle = rest.splitlines()[: int(omitted)]
    assert head.splitlines() + middle + tail.splitlines() == WIDE_LINES[:count]
    assert client.run_command("cat ran").output == "once\n"


@pytest.mark.parametrize("raw", [False, True])
async def test_pages_give_every_character_once(client, tmp_path, raw):
    text = f"first\n{'🚀' * 9000}\nlast\n"
    (tmp_path / "long").write_text(text)
    command_id = client.run_command("cat long").command_id
    async with in_process() as model:
        first = await model("read_output", command_id=command_id, since=0, raw=raw)
        read = await read_to_the_end(model, first)
    assert read.replace("\r", "").endswith(text)


async def test_a_larger_max_chars_lifts_the_limit_up_to_that_of_the_clients(wide):
    async with in_process() as model:
        whole = await model("run_command", command="head -200 wide", max_chars="100000")
        for command in ("cat wide", "seq 6000"):
            cut = await model("run_command", command=command, max_chars=10**6)
            page = await model("read_output", since=0, max_chars=10**6)
            assert "left out" in notes(cut)[0]
            assert max(len(each.encode()) for each in (cut, page)) < 40_000
            assert max(each.count("\n") for each in (cut, page)) < 2000
        assert (await model("read_output", tail=6000, max_chars=10**6)).count("\n") < 2000
    assert body(whole).splitlines() == WIDE_LINES[:200]


async def test_exact_repeats_are_folded_and_can_be_read_whole(client):
    command = "yes again | head -5000; echo 42; yes $'a\\n b' | head -200; seq 9; yes | head -5"
    async with in_process() as model:
        reply = await model("run_command", command=command, terminal="t")
        page = await model("read_output", terminal="t", tail=20)
        ends = await model("read_output", command_id=client.list_commands("t")[0].id)
    assert body(reply).split("\n") == [
        *("again", "[… that line 5000 times in all …]", "42"),
        *("a", " b", "[… those 2 lines 100 times in all …]", *"123456789", *"yyyyy", ""),
    ]
    assert "a\n b\n" * 2 in page
    assert "again\n" * 50 in ends


async def test_errors_among_the_omitted_lines_are_shown_with_their_numbers(client, tmp_path):
    log = [f"cc -Werror error.c test_error{n} PASSED, 0 errors, 0 failed" for n in range(5000)]
    log[1000:3000] = (f"ERROR: timeout after {n} ms" for n in range(2000))
    log[4000] = "a.c:3:1: error: expected ';'"
    (tmp_path / "log").write_text("\n".join(log) + "\n")
    async with in_process() as model:
        lone = await model("run_command", command="seq 500000 | sed 's/^250000$/ERROR disk/'")
        crowd = "seq 9000; ls {a..z}; echo ERROR disk; seq 9000"
        crowded = await model("run_command", command=crowd)
        reply = await model("run_command", command="cat log")
        command = client.list_commands()[0]
        again = await model("read_output", command_id=command.id)
    assert re.findall(r"\[omitted line \d+\] (.*)", lone) == ["ERROR disk"]
    assert "] ERROR disk\n[… 17 more of the omitted lines look like errors" in crowded
    assert len(lone) < 2500
    for each in (reply, again):
        assert re.findall(r"\[omitted line (\d+)(.*)", each) == [
            (str(command.first_line + 1000), ", first of 2000 alike] ERROR: timeout after 0 ms"),
            (str(command.first_line + 4000), "] a.c:3:1: error: expected ';'"),
        ]


async def test_a_search_begins_in_the_project_and_can_keep_to_a_command(client):
    client.create_terminal("away", cwd="/")
    async with in_process() as model:
        first = client.run_command("echo f$?und 1", "t").command_id
        client.run_command("echo f$?und 2", "t")
        client.run_command("echo f$?und 3; echo el$?sewhere", "away")
        here = await model("search_output", query="f0und")
        rest = await model("search_output", query="f0und", page=re.search('"(.*)"', here)[1])
        one = await model("search_output", query="f0und", command_id=first)
        assert "el0sewhere" in await model("search_output", query="el0se")
        assert "regex=true" in await model("search_output", query="f.*d [0-9]")
    assert here.startswith("2 hits in this project")
    assert [re.findall(r"f0und (\d)", each) for each in (here, rest)] == [["2", "1"], ["3"]]
    heading = rf"== t, command {first} `echo f\$\?und 1`, \d+ s ago"
    assert re.fullmatch(rf"1 hit\n{heading}\n\d+: f0und 1", one)


async def test_a_message_is_written_in_vim_in_one_call(tmp_path):
    needs.program("vim")
    async with in_process() as model:
        opened = await model("run_command", command="vim -u NONE -N message")
        typed = await model(
            "send_input", keys=["i训练 <b><lt>Tab><Escape>OFirst<Escape>j0l"], timeout=30
        )
        same = [await model("wait_for_output"), await model("read_screen")]
        moved = await model("send_input", keys="l", timeout=30)
        ended = await model("send_input", keys=":wq<Enter>", timeout=30)
    assert re.search(r"screen ---\n<cursor>\n\[… \d+ rows of ~ …\]\n", opened)
    assert "First\n训<cursor>练 <b><Tab>\n" in typed
    assert ("First" in same[0], notes(same[0])[0]) == (False, "[The screen has not changed]")
    assert ", unchanged\nFirst\n" in same[1]
    assert "训练<cursor> <b>" in moved
    assert ended.startswith("Exit 0 ")
    assert (tmp_path / "message").read_text() == "First\n训练 <b><Tab>\n"


async def test_pages_of_a_large_search_give_every_hit_once(wide):
    found, page = [], None
    async with in_process() as model:
        await model("run_command", command="cat wide", terminal="t")
        while page != "":
            reply = await model("search_output", query="🚀", limit=1000, context=1, page=page)
            found += re.findall(r"(?m)^\d+: (.*)", reply)
            page = "".join(re.findall(r'page="(.*)"', reply))
        crowded = await model("search_output", query=f"200 {WIDE}", context=100)
    assert found == WIDE_LINES[::-1]
    assert f": 200 {WIDE}\n" in crowded


async def test_a_large_screen_keeps_its_edges_and_says_where_the_rest_is(client):
    client.create_terminal("t", cols=200, rows=60)
    draw = f"printf '\\e[?1049h'; for n in $(seq 59); do echo $n {'─' * 190}; done; read"
    async with in_process() as model:
        replies = [await model("run_command", terminal="t", command=draw)]
        replies.append(await model("read_screen", terminal="t"))
    for reply in replies:
        first, last = map(int, re.search(r"rows (\d+)-(\d+) left out", reply).groups())
        shown = [int(number) for number in re.findall(r"(?m)^(\d+) ─", reply)]
        assert shown == [*range(1, first), *range(last + 1, 60)]
    command = re.search("`(.*)` prints it all", replies[1])[1]
    assert subprocess.getoutput(command).count("─" * 190) == 59


async def test_a_long_list_says_how_much_it_leaves_out(client):
    for number in range(20):
        client.run_command(f": {number} {WIDE * 5}", "t")
    async with in_process() as model:
        reply = await model("list_commands")
    left_out = int(re.match(r"\[Cut to fit: (\d+) more lines. Narrow it", notes(reply)[0])[1])
    assert re.findall(r"`: (\d+)", reply) == [str(n) for n in range(19, left_out - 1, -1)]


async def test_every_other_kind_of_result(tmp_path):
    sleeper = "sh -c 'echo up; exec sleep 99'"
    steps = [
        ("create_terminal", {"name": "t"}, rf"t: idle, in {tmp_path}, [^\n]*\Z"),
        ("terminal_status", {}, r"t: idle, .*\nid: t-"),
        ("wait_for_output", {}, r"No command is running in t"),
        ("add_checkpoint", {"label": "a"}, r"Checkpoint a \(.*\) after line \d+ of t"),
        ("run_command", {"command": "cd /; export K=7; echo out"}, r"Exit 0 "),
        ("wait_for_output", {"pattern": "absent", "timeout": 0}, r"No match\. Exit 0"),
        (
            "diff_checkpoints",
            {"start": "a"},
            r"1 command in t .*folder: .* -> /.*\$K: \(unset\) -> 7",
        ),
        ("list_checkpoints", {}, r"1 checkpoint\na \("),
        ("restore_checkpoint", {"checkpoint": "a", "name": "u"}, r"u: idle.*not rolled back"),
        ("run_command", {"command": sleeper, "timeout": 0}, r"Still running in t"),
        ("wait_for_output", {"pattern": "up"}, r"Matched\. Still running in t .*\nup\n\Z"),
        ("send_signal", {"timeout": 30}, r"Exit 130 "),
        ("wait_for_output", {}, r"Exit 130 "),
        ("list_commands", {}, rf"2 commands, newest first\n\d+\. `{sleeper}` exit 130"),
        ("search_output", {"query": "absent"}, r"No hit\Z"),
        ("kill_terminal", {}, r"Ended t\Z"),
        ("list_terminals", {}, r"2 terminals\nu: idle.*\nt: ended by SIGHUP"),
        ("delete_terminal", {}, r"Deleted t and its history\Z"),
        ("health_report", {}, r"The host has \d+ problems?\nversion: "),
    ]
    async with in_process() as model:
        schemas = {
            each.name: each.input_schema for each in (await model.session.list_tools()).tools
        }
        for tool, arguments, expected in steps:
            if "terminal" in schemas[tool]["properties"]:
                arguments["terminal"] = "t"
            assert re.match(expected, reply := await model(tool, **arguments), re.DOTALL), reply


async def test_a_terminal_that_the_agent_may_only_read_is_listed_as_such(client):
    client.create_terminal("t")
    client.configure_terminal("t", agent_access="read")
    async with in_process() as model:
        assert "t: idle, read-only for you, " in await model("list_terminals")


def test_a_kind_with_no_wording_lists_its_fields():
    watch = dataclasses.make_dataclass("Watch", ["pattern", "count", "label", "hits"])
    reply = reply_for(watch("nan", 0, None, [{"line": 1}, {"line": 2}]), {}, 10_000)
    assert str(reply) == 'Watch\npattern: nan\ncount: 0\nhits: {"line": 1}\nhits: {"line": 2}'


async def test_a_new_shell_is_mentioned_once():
    async with in_process() as model:
        await model("run_command", command="export K=7; exit 2")
        first, second = [await model("run_command", command="echo $K") for _ in range(2)]
    assert notes(first)[0].startswith("[This shell is new, since the last one exited with code 2.")
    assert "shell is new" not in second
