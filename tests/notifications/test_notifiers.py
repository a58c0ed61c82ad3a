"""Notifiers in a real host."""

import subprocess
from unittest.mock import Mock

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.host.jobs.tracker import LONG
from jupyter_pty.host.notifications.triggers import Triggers
from jupyter_pty.state import servers
from jupyter_pty.state.paths import StateFolder
from tests.support.hosts import eventually
from tests.support.webhooks import Webhook

TOKEN = "hunter2-hunter2-hunter2"


def test_a_login_that_is_needed_is_told_in_a_line_that_is_not_cut():
    terminal, add = Mock(record=Mock(id="t", sandbox="box")), Mock()
    event = Mock(terminal_id="t", kind="terminal", action="login_needed", text="Cut off. " * 30)
    Triggers(Mock(if_loaded=lambda _: terminal), add, Mock()).on_event(event)
    (fact,) = add.call_args.args[0].facts.values()
    assert (fact.kind, fact.cause) == ("disconnected", "Log in again: `jupyter pty reconnect box`.")


@pytest.mark.linux
def test_each_bad_run_is_told_once_through_an_outage_and_a_restart(own_host, gate):
    with Client() as client, Webhook() as hook:
        options = "--min-duration 0 --on failed --on waiting --on watch"
        added = client.run_command(f"jupyter-pty add-notifier {options} {hook.url}", "typed")
        assert added.exit_code == 0, added.output
        agent = Client(caller=Caller.here("agent"))
        with pytest.raises(PtyError, match="Only the user"):
            agent.list_notifiers()

        hook.status = 503
        client.add_watch("loss=nan", label="NaN")
        client.start_command("read -p 'Go on? ' x", "asks")
        client.start_command("echo fine", "good")
        client.create_terminal("bad", env={"MY_TOKEN": TOKEN})
        bad = f"echo loss=nan $MY_TOKEN erase-me; {gate.command}; sh -c 'kill -9 $$'"
        client.run_command(bad, "bad", until="erase-me")
        # Only the end of a long command is explained.
        eventually(lambda: client.wait_for_output(terminal="bad", timeout=0).duration >= LONG)
        gate.open()
        took = client.wait_for_output(terminal="bad").duration
        eventually(lambda: client.list_notifiers()[0].problem)
        assert "HTTP status 503" in client.health_report().problems[0]
        client.redact_output("bad", text="erase-me")
        eventually(lambda: client.list_notifiers()[0].unsent == 2)
        subprocess.run(["jupyter-pty", "host", "restart"], check=True, capture_output=True)
        servers.announce(StateFolder.current(), "http://localhost:8888/user/a/", "/")
        hook.status = 200
        client.create_terminal("unrecorded", record=False)
        client.run_command("echo private-words; false", "unrecorded")
        eventually(lambda: len(hook.received) >= 3 and not client.list_notifiers()[0].unsent)

        told = {each["title"]: each["message"] for each in hook.received}
        assert sorted(each["title"] for each in hook.received) == [
            "asks waits for input",
            "bad failed",
            "unrecorded failed",
        ]
        assert "Go on?" in told["asks waits for input"].split("\n\n")[1]
        assert f"exit code 137 after {took:.0f} s: SIGKILL." in told["bad failed"]
        assert "The watch NaN matched: loss=nan [hidden: MY_TOKEN] ********" in told["bad failed"]
        assert told["unrecorded failed"].endswith(
            f"\nhttp://localhost:8888/user/a/lab?pty={client.terminal_status('unrecorded').id}"
        )
        assert told["bad failed"].endswith(client.terminal_status("bad").id)
        assert not [word for word in (TOKEN, "erase-me", "private-words") if word in str(told)]

        files = [each for each in own_host.rglob("*") if each.is_file()]
        assert [f.name for f in files if hook.SECRET.encode() in f.read_bytes()] == [
            "notifiers.json"
        ]
        assert hook.SECRET not in client.read_output("typed").text
        private_id = client.terminal_status("unrecorded").id.encode()
        assert not [each for each in files if private_id in each.read_bytes()]
        assert "[hidden: " in agent.run_command(f"cat {own_host}/notifiers.json").output
