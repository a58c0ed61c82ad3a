"""Alerts: a watch's first match and a count, kept by the host until the user has read them."""

import os
import signal

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import host_status, restart_host
from jupyter_pty.state.paths import StateFolder
from tests.support.hosts import eventually, is_gone


def unread(client):
    return [(each.terminal, each.label, each.text, each.count) for each in client.list_alerts()]


def nans(first, last):
    return f"seq -f 'step %g loss=nan' {first} {last}"


def test_an_alert_has_the_first_match_and_a_count_until_it_is_dismissed(client):
    client.add_watch("loss=nan", label="NaN")
    client.add_watch("step", route="none")
    client.run_command(nans(100, 600), "t")
    assert unread(client) == [("t", "NaN", "step 100 loss=nan", 501)]
    (first,) = client.list_alerts()
    assert first.line == client.search_output("step 100 ").matches[0].line
    assert list(client.dismiss_alerts([first.id])) == []

    client.run_command(nans(601, 602), "t")  # Too soon for an event of its own.
    client.dismiss_alerts([first.id])
    assert unread(client) == [("t", "NaN", "step 601 loss=nan", 2)]


def test_the_first_match_is_found_in_a_flood(client, gate):
    client.add_watch("y", label="flood")
    command = f"yes | head -n 50000; echo held; {gate.command}; echo y first; yes | head -n 50000"
    client.run_command(command, "t", timeout=0)
    client.wait_for_output("held", "t")
    eventually(lambda: [each for each in client.list_alerts() if each.count > 49_000])
    eventually(lambda: client.list_events(kind="watch")[-1].action == "dropped")
    client.dismiss_alerts()
    gate.open()
    client.wait_for_output(terminal="t", until="finished")
    assert unread(client) == [("t", "flood", "y first", pytest.approx(50_000, rel=0.02))]


def test_an_agent_is_told_of_the_first_match_that_it_has_not_seen(client, agent):
    client.add_watch("loss=nan", label="NaN")
    told = [agent.run_command(nans(*steps), "t").alerts for steps in [(100, 600), (601, 700)]]
    assert told == [
        'Watch matched: "NaN" 501 times, first at line 2: "step 100 loss=nan"',
        'Watch matched: "NaN" 100 times, first at line 504: "step 601 loss=nan"',
    ]
    assert unread(client) == [("t", "NaN", "step 100 loss=nan", 601)]


def test_only_the_user_or_deleting_the_terminal_ends_an_alert(client, agent):
    watch = client.add_watch("hit")
    for name in "abc":
        client.run_command("echo hit", name)
    with pytest.raises(PtyError, match="Only the user"):
        agent.dismiss_alerts()
    agent.remove_watch(watch.id)
    client.restart_terminal("a", fresh=True)
    client.kill_terminal("a")
    assert [each.terminal for each in client.list_alerts()] == ["a", "b", "c"]
    assert [each.terminal for each in client.list_alerts("b")] == ["b"]
    client.delete_terminal("b")
    assert [each.terminal for each in client.dismiss_alerts(terminal="c")] == ["a"]


def test_unread_and_read_both_outlive_the_host(own_host):
    with Client() as client:
        client.add_watch("loss=nan", label="NaN")
        for name in ("live", "ended", "read"):
            client.run_command(nans(100, 600), name)
        client.kill_terminal("ended")
        client.dismiss_alerts(terminal="read")
        expected = [(name, "NaN", "step 100 loss=nan", 501) for name in ("live", "ended")]
        host = host_status().host_pid
        os.kill(host, signal.SIGKILL)
        eventually(lambda: is_gone(host))
        assert unread(client) == expected
        restart_host()
        assert unread(client) == expected


def test_an_alert_outlasts_the_line_that_it_matched(own_host, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_HISTORY_MB", "1")
    with Client() as client:
        client.add_watch("loss=nan", label="NaN")
        client.run_command("echo loss=nan", "t")
        client.run_command("head -c 3000000 /dev/urandom | od -An -tx8", "t")
        eventually(lambda: not client.search_output("loss=nan").matches)
        assert unread(client) == [("t", "NaN", "loss=nan", 1)]


def test_redacting_and_privacy_reach_an_alert(client):
    client.add_watch("key=")
    client.create_terminal("private", record=False)
    client.run_command("echo key=zq$((40 + 4))x", "private")
    client.run_command("echo key=zq$((40 + 5))x", "t")
    client.redact_output(terminal="t", text="zq45x")
    assert [each.text for each in client.list_alerts()] == ["key=zq44x", "key=*****"]
    files = [path for path in StateFolder.current().root.rglob("*") if path.is_file()]
    assert not [path for path in files if b"zq44x" in path.read_bytes()]


def test_an_alert_is_kept_no_longer_than_history_days(own_host, monkeypatch):
    monkeypatch.setenv("JUPYTER_PTY_HISTORY_DAYS", str(1 / 86_400))
    with Client() as client:
        client.add_watch("hit")
        client.create_terminal("t")
        client.configure_terminal("t", pinned=True)
        client.run_command("echo hit", "t")
        assert unread(client) == [("t", "hit", "hit", 1)]
        client.configure_terminal("t", pinned=False)
        eventually(lambda: not unread(client))
