"""Ended terminals leave the host's memory, and no caller can tell."""

import json
import os
import signal

import pytest
from websockets.sync.client import unix_connect

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import restart_host
from jupyter_pty.state import paths
from tests.support.hosts import eventually, in_the_host

# On a signal, it writes how many terminals are loaded, and how many it has ever made. It holds on
# to the terminal "held", as a long call would, and has all others be made anew at their next use.
COUNTING = """
import signal
from jupyter_pty.host.daemon import lifecycle
from jupyter_pty.host.terminal.index import Index

lifecycle._ROUND, made, indexes, init = 0.05, [], [], Index.__init__

def watch(index, services):
    init(index, services)
    index.on_load.append(made.append)
    indexes.append(index)

def count(*_):
    (index,) = indexes
    for key in [key for key, each in index._still_held.items() if each.name != "held"]:
        del index._still_held[key]
    print("counted", len(index.loaded), len(made), file=sys.stderr, flush=True)

Index.__init__ = watch
signal.signal(signal.SIGUSR1, count)
"""
SECRET = "c0rrect-horse-battery-9"


@pytest.fixture
def own(own_host, home, tmp_path, monkeypatch):
    in_the_host(monkeypatch, tmp_path, COUNTING)
    with Client() as client:
        yield client


@pytest.fixture
def counts(own, own_host):
    def lines():
        log = (own_host / "host.log").read_text().split("\n")[:-1]
        return [line.split()[1:] for line in log if line.startswith("counted")]

    def ask():
        before = len(lines())
        os.kill(own.health_report().host_pid, signal.SIGUSR1)
        loaded, made = eventually(lambda: lines()[before:])[0]
        return {"loaded": int(loaded), "made": int(made)}

    return ask


def end(client, counts, *names):
    for name in names:
        client.kill_terminal(name)
    eventually(lambda: counts()["loaded"] == 0)


def test_listings_are_the_same_and_load_nothing(own, counts):
    def listings():
        return (
            list(own.list_terminals()),
            list(own.list_alerts()),
            list(own.list_watches()),
            list(own.list_commands()),
            list(own.list_checkpoints()),
            list(own.search_output("boom")),
            own.workspace_status("web"),
            own.health_report().counts,
        )

    own.create_workspace("web")
    own.add_watch("boom")
    for name, workspace in [("a", "web"), ("b", None)]:
        own.create_terminal(name, workspace=workspace)
        own.add_watch("boom", name, label=name)
        own.run_command("echo bo''om; false", name)
    own.add_checkpoint("here", "a")
    expected = [own.kill_terminal(name) for name in "ab"]
    before = listings()
    assert (before[0], len(before[1])) == (expected, 4)
    end(own, counts)
    made = counts()["made"]
    assert listings() == before
    assert counts() == {"loaded": 0, "made": made}

    restart_host()
    assert listings() == before
    own.run_command("true", "c")
    assert counts() == {"loaded": 1, "made": 1}


def test_what_is_changed_in_an_ended_terminal_stays(own, counts):
    own.add_watch("boom")
    own.run_command("echo bo''om; echo leaked-text", "a")
    own.create_terminal("b")
    end(own, counts, "a", "b")
    own.configure_terminal("a", name="c", pinned=True)
    own.dismiss_alerts()
    assert own.redact_output(text="leaked-text").found_in == ["c"]
    own.delete_terminal("b")
    end(own, counts)
    assert [(each.name, each.pinned) for each in own.list_terminals()] == [("c", True)]
    assert (list(own.list_alerts()), "leaked-text" in own.read_output("c").text) == ([], False)
    with pytest.raises(PtyError, match="already a terminal"):
        own.create_terminal("c")
    assert [own.create_terminal(name).name for name in "ab"] == ["a", "b"]


def test_secrets_and_closed_terminals_stay_hidden(own, counts, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("MY_TOKEN", SECRET)
        with Client() as creator:
            creator.create_terminal("a")
    own.run_command("echo un''seen", "closed")
    own.configure_terminal("closed", agent_access="none")
    end(own, counts, "a", "closed")
    assert own.run_command("echo $MY_TOKEN", "a").output == f"{SECRET}\n"
    end(own, counts, "a")
    restart_host()
    with Client(caller=Caller.here("agent")) as agent:
        assert list(agent.search_output("unseen")) == []
        assert [each.name for each in agent.list_terminals()] == ["a"]
        assert SECRET not in agent.run_command(f"echo {SECRET}", "other").output


def test_a_terminal_that_is_still_held_is_not_made_twice(own, counts):
    own.create_terminal("held")
    end(own, counts, "held")
    assert own.run_command("echo again", "held").output == "again\n"
    assert counts() == {"loaded": 1, "made": 1}


def test_the_feed_tells_of_ended_terminals_and_loads_none(own, counts, own_host):
    def next_change():
        while (message := json.loads(feed.recv(60)))["type"] != "terminals":
            pass
        return [each["name"] for each in message["changed"]], message["removed"]

    first, _ = own.create_terminal("a"), own.create_terminal("b")
    end(own, counts, "a", "b")
    with unix_connect(sock=paths.connect(own_host / "host.sock"), uri="ws://host/events") as feed:
        assert next_change() == (["a", "b"], [])
        assert counts() == {"loaded": 0, "made": 2}
        own.configure_terminal("b", name="c")
        assert next_change() == (["c"], [])
        end(own, counts)
        own.delete_terminal("a")
        assert next_change() == ([], [first.id])
