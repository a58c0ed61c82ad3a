"""What comes of a match: captures, rate limits, waiting for it, and telling agents."""

import dataclasses
import os
import signal

import pytest

from jupyter_pty import AsyncClient, Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import restart_host
from jupyter_pty.host.events.reports import BURST
from jupyter_pty.mcp.agent import Agent
from jupyter_pty.mcp.limits import REPLY_BYTES
from jupyter_pty.state.paths import StateFolder
from tests.support.hosts import eventually, is_gone


def events(client, action):
    return [e for e in client.list_events(kind="watch", limit=1000) if e.action == action]


def test_captures_end_with_the_command_or_after_some_lines(client, shell):
    client.add_watch("^3$", regex=True, capture="command", label="all")
    client.add_watch("^[36]$", regex=True, capture=2, label="two", route="viewer")
    shell.run("seq 7")
    assert sorted((e.label, e.capture, e.route) for e in events(client, "captured")) == [
        ("all", "3\n4\n5\n6\n7\n", "none"),
        ("two", "3\n4\n5\n", "viewer"),
        ("two", "6\n7\n", "viewer"),
    ]
    assert {e.route for e in client.list_events(watch="all")} == {"notification", "none"}


def test_a_capture_ends_at_a_pause_and_is_bounded(client, shell, gate):
    client.add_watch("boom", capture="quiet")
    stream = client.events(kind="watch", timeout=60)
    shell.run(rf"printf 'boom\nwhy\n'; {gate.command}; echo boom; seq -f %0100g 5000", timeout=0)
    assert [(next(stream)).capture for _ in range(2)] == [None, "boom\nwhy\n"]
    gate.open()
    _, long = next(stream), next(stream)
    assert len(long.capture) <= 32_000 and long.last_line - long.line <= 1000
    assert long.capture.startswith("boom\n")


def test_too_many_matches_are_dropped_and_counted(client, shell):
    client.add_watch("7", shell.name)
    shell.run("seq 20000")
    (watch,) = [each for each in client.list_watches() if each.terminal]
    matched, total = events(client, "matched"), sum("7" in str(n) for n in range(1, 20001))
    assert [e.text for e in matched[:3]] == ["7", "17", "27"]
    assert BURST <= len(matched) < 2 * BURST
    assert (watch.matches, watch.dropped, watch.estimated) == (total, total - len(matched), False)
    assert sum(e.dropped for e in client.list_events(kind="watch", limit=100)) == watch.dropped


def test_a_flood_of_matches_is_counted_by_sampling(client, shell):
    for number in range(5):
        client.add_watch("y", shell.name, label=str(number))
    shell.run("yes | head -n 200000")
    watches = [each for each in client.list_watches() if each.terminal]
    assert [each.matches for each in watches] == pytest.approx([200_000] * 5, rel=0.01)
    assert any(each.estimated for each in watches)


def test_scopes_and_switching_off(client):
    client.run_command("true", "a")
    own, everywhere = client.add_watch("hit", "a"), client.add_watch("hit", label="all")
    assert client.add_watch("hit", "a").id == own.id
    for name in "ab":
        client.run_command("echo hit", name)
    client.configure_watch("all", enabled=False)
    client.run_command("echo hit", "b")
    assert sorted((e.terminal, e.label) for e in events(client, "matched")) == [
        ("a", "all"),
        ("a", "hit"),
        ("b", "all"),
    ]
    assert [(w.id, w.matches) for w in client.list_watches("b")][4:] == [(everywhere.id, 1)]
    client.delete_terminal("a")
    assert [(w.id, w.matches) for w in client.list_watches()][4:] == [(everywhere.id, 1)]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"pattern": ""}, "invalid", "empty"),
        ({"pattern": "(", "regex": True}, "invalid", "not valid"),
        ({"pattern": "a\nb"}, "invalid", "one line"),
        ({"pattern": "a", "capture": 1001}, "invalid", "from 1 to 1000"),
        ({"pattern": "a", "capture": "all"}, "invalid", "command, quiet"),
        ({"pattern": "a", "label": "a\x1bb"}, "invalid", "printable"),
        ({"pattern": "a", "workspace": "nowhere"}, "not_found", "workspace"),
    ],
)
def test_a_bad_watch_is_refused(client, arguments, code, words):
    before = client.list_watches()
    with pytest.raises(PtyError, match=words) as raised:
        client.add_watch(**arguments)
    assert (raised.value.code, client.list_watches()) == (code, before)


def test_watches_captures_and_iteration_outlive_the_host(own_host, gate):
    with Client() as client:
        client.create_terminal("t")
        client.add_watch("hit", "t", capture="command")
        client.configure_watch("nan-loss", enabled=True)
        stream = client.events(kind="watch", timeout=60)
        client.run_command(f"echo hit; {gate.command}; echo loss=nan", "t", timeout=0)
        assert next(stream).text == "hit"
        restart_host()
        gate.open()
        assert [next(stream).text, next(stream).capture] == ["loss=nan", "hit\nloss=nan\n"]
        assert [w.matches for w in client.list_watches() if w.enabled] == [1, 1]


def test_a_line_in_a_flood_of_matches_fires_though_the_host_crashes(own_host, gate):
    with Client() as client:
        client.add_watch(r"\d", regex=True)
        client.add_watch("loss=nan", label="rare")
        client.run_command(
            f"seq 99999; {gate.command}; echo loss=nan; seq 99; echo end; cat", "t", timeout=0
        )
        client.wait_for_output("99999", "t")
        pid = client.health_report().host_pid
        gate.open()
        client.wait_for_output("end", "t")  # Its reply comes after the commit.
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: is_gone(pid))
        assert [event.text for event in client.list_events(watch="rare")] == ["loss=nan"]


async def test_python_iterates_over_events(client):
    client.add_watch("hit")
    client.create_terminal("t")
    with client.terminal("t") as handle:
        stream = handle.events(kind="watch", timeout=0)
        client.run_command("echo hit 1; echo hit 2", "t")
        client.run_command("echo hit 3", "other")
        assert [event.text for event in stream] == ["hit 1", "hit 2"]
    async with AsyncClient().terminal("other") as handle:
        found = [e.text async for e in handle.events(watch="hit", after_id=0, timeout=0)]
    assert found == ["hit 3"]


def test_an_agent_is_told_once_of_what_it_has_not_seen(client, agent):
    client.add_watch("nan", label="NaN")
    assert client.run_command("echo loss=nan", "t").alerts is None
    assert agent.run_command("true", "other").alerts is None
    assert agent.read_screen("t").alerts == 'Watch matched: "NaN" once, at line 2: "loss=nan"'
    assert agent.read_output("t").alerts is None
    assert '"NaN" once' in agent.broadcast("echo nan", terminals=["t"])[0].outcome.alerts
    assert "2 times" in agent.run_command("echo nan; echo nan", "t").alerts
    client.run_command("echo nan", "t")
    agent.list_events(kind="watch")
    assert agent.read_output("t").alerts is None


def test_an_agent_learns_nothing_of_a_closed_terminal(client, agent):
    client.create_terminal("t")
    client.configure_terminal("t", agent_access="none")
    own, shared = client.add_watch("secret", "t"), client.add_watch("secret")
    agent.add_watch("secret-1")
    client.run_command("echo secret-1", "t")
    assert {e.watch for e in client.list_events(kind="watch")} == {own.id, shared.id}
    assert list(agent.list_events(kind="watch")) == []
    assert [(w.pattern, w.matches) for w in agent.list_watches()][4:] == [
        ("secret", 0),
        ("secret-1", 0),
    ]
    with pytest.raises(PtyError, match="no watch"):
        agent.remove_watch(own.id)
    client.configure_terminal("t", agent_access="read")
    with pytest.raises(PtyError, match="only read"):
        agent.configure_watch(own.id, enabled=False)


async def test_a_model_gets_the_line_in_a_cut_reply_and_pages_through_events(client):
    caller = Caller.here("agent", "Robo")
    model = Agent(AsyncClient(), caller)
    added = await model.reply("add_watch", {"pattern": "日", "label": "wide"})
    assert 'list_events(kind="watch"' in added
    start = client.list_events().last_id
    reply = await model.reply("run_command", {"command": f"seq -f '{'日' * 200}%g' 25"})
    assert '[Watch matched: "wide" 25 times' in reply and len(reply.encode()) <= REPLY_BYTES
    first = await model.reply("list_events", {"kind": "watch", "after_id": start})
    after_id = int(first.rpartition("after_id=")[2].rstrip(")]"))
    second = await model.reply("list_events", {"kind": "watch", "after_id": after_id})
    assert "More follow" in first and len(first.encode()) <= REPLY_BYTES
    assert (first + second).count('watch "wide" matched') == 25


def test_a_workspaces_watch_follows_its_members_and_goes_with_it(client):
    client.create_workspace("group")
    client.add_watch("hit", workspace="group")
    for number, workspace in enumerate([None, "group", ""]):
        client.run_command("true", "t")
        client.configure_terminal("t", workspace=workspace)
        client.run_command(f"echo hit {number}", "t")
    assert [event.text for event in events(client, "matched")] == ["hit 1"]
    client.remove_workspace("group")
    assert len(client.list_watches()) == 4


def test_a_confined_agent_has_only_the_watches_of_its_own_terminals(client):
    client.create_sandbox("box", kind="command", argv=["env"])
    client.create_terminal("outside")
    theirs = [client.add_watch("hit"), client.add_watch("hit", "outside")]
    with Client(caller=dataclasses.replace(Caller.here("agent"), sandbox="box")) as confined:
        confined.create_terminal("inside")
        own = confined.add_watch("hit", "inside")
        client.run_command("echo hit", "outside")
        client.post_event("a note with no terminal")
        assert [watch.id for watch in confined.list_watches()] == [own.id]
        assert {event.terminal for event in confined.list_events()} == {"inside"}
        with pytest.raises(PtyError, match="single terminals"):
            confined.add_watch("hit")
        for watch in theirs:
            with pytest.raises(PtyError, match="no watch"):
                confined.configure_watch(watch.id, enabled=False)
    client.delete_terminal("inside")
    client.remove_sandbox("box")


def test_redacting_and_privacy_reach_matches_and_captures(client):
    client.add_watch("key=", capture="command")
    client.run_command("echo key=zq$((40 + 1))x; echo zq$((40 + 1))x again", "t")
    client.redact_output(terminal="t", text="zq41x")
    client.create_terminal("private", record=False)
    client.add_watch("zq43x", "private")
    client.run_command("echo key=zq$((40 + 2))x", "private")
    redacted, private = events(client, "captured")
    assert redacted.capture.endswith(" again\n") and private.capture == "key=zq42x\n"
    assert "zq41x" not in repr(client.list_events(kind="watch"))
    files = [path for path in StateFolder.current().root.rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() for path in files)
    assert [text for text in (b"key=", b"zq41x", b"zq42x", b"zq43x") if text in stored] == [b"key="]


@pytest.mark.parametrize("hit", ["key=", "02000201", "0399 end"])
def test_redacting_reaches_a_secret_that_a_match_was_cut_in(client, tmp_path, hit):
    secret = "".join(f"{number:04}" for number in range(400))
    (tmp_path / "log").write_text(f"key={secret} end\n")
    client.add_watch(hit)
    client.run_command("cat log", "t")
    client.redact_output(terminal="t", text=secret)
    (event,) = events(client, "matched")
    assert event.text.removeprefix("key=").removesuffix(" end").strip("…*") == ""


async def test_a_broadcast_leads_with_its_failures_however_much_the_others_print(client):
    for name in "abc":
        client.create_terminal(name, env={"CODE": "3" if name == "c" else "0"})
    command = f"seq -f '{'日' * 50}%g' 200; (exit $CODE)"
    arguments = {"command": command, "terminals": ["a", "b", "c", "gone"]}
    reply = await Agent(AsyncClient(), Caller.here("agent")).reply("broadcast", arguments)
    heads = [line[:13] for line in reply.splitlines() if line.startswith("==")]
    assert heads == ["== c: Exit 3 ", "== gone: not_", "== a: Exit 0 ", "== b: Exit 0 "]
    assert reply.count("日200\n") == 3 and len(reply.encode()) <= REPLY_BYTES
