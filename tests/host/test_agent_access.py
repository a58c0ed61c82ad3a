"""What agents may do with a terminal, and what the activity feed says that they did."""

import dataclasses
from concurrent.futures import ThreadPoolExecutor

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import restart_host
from jupyter_pty.ops.table import OPERATIONS
from tests.support.hosts import eventually

NEEDED = {"command": "true", "query": "x", "checkpoint": "c", "start": "c"}
NEEDED |= {"pattern": "(?P<x>x)", "question": "q", "text": "x"}
ABOUT_A_TERMINAL = [each for each in OPERATIONS.values() if "terminal" in each.parameters]


@pytest.fixture
def agent(client):
    with Client(
        caller=dataclasses.replace(Caller.here("agent", "Robo"), server_url="http://x/")
    ) as agent:
        yield agent


def refused(agent, terminal):
    names = set()
    for operation in ABOUT_A_TERMINAL:
        arguments = {k: v for k, v in NEEDED.items() if k in operation.parameters}
        if operation.name in ("read_output", "list_commands", "wait_for_output"):
            arguments = {}
        try:
            agent.call(operation.name, {"terminal": terminal, **arguments})
        except PtyError as error:
            if (operation.name, error.code) == ("review_import", "conflict"):
                continue  # It was let in, and found no import to review.
            assert error.code == "forbidden", (operation.name, error)
            names.add(operation.name)
    return names


def test_read_access_refuses_every_change(client, agent):
    client.run_command("echo mine", "t")
    client.add_checkpoint("c", "t")
    client.configure_terminal("t", agent_access="read")
    assert refused(agent, "t") == {
        each.name for each in ABOUT_A_TERMINAL if each.effect != "read" or not each.for_agents
    }
    assert agent.search_output("mine", terminal="t").matches


def test_no_access_hides_it_everywhere(client, agent):
    client.run_command("echo open", "open")
    secret = client.run_command("echo private", "t")
    checkpoint = client.add_checkpoint("c", "t")
    client.open_pane("t")
    client.configure_terminal("t", agent_access="none")
    assert refused(agent, "t") == {each.name for each in ABOUT_A_TERMINAL}
    found = agent.search_output("private", limit=1)
    assert (found.matches, found.next_page) == ([], None)
    assert [each.name for each in agent.list_terminals()] == ["open"]
    assert [each.command for each in agent.list_commands()] == ["echo open"]
    assert "t" not in {event.terminal for event in agent.list_events(limit=1000)}
    assert (list(agent.list_checkpoints()), agent.list_panes()[0].terminal) == ([], None)
    for call in (
        lambda: agent.read_output(command_id=secret.command_id),
        lambda: agent.diff_checkpoints(checkpoint.id),
    ):
        with pytest.raises(PtyError, match="closed"):
            call()


def test_closing_it_during_a_wait_keeps_the_output_back(client, agent, gate):
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(agent.run_command, f"{gate.command}; echo private", "t")
        eventually(lambda: client.list_commands().commands)
        client.configure_terminal("t", agent_access="none")
        gate.open()
        assert waiting.exception().code == "forbidden"


def test_only_a_person_changes_it_and_a_browsers_terminal_starts_as_read(client, agent):
    assert agent.create_terminal("t").agent_access == "full"
    with pytest.raises(PtyError, match="Only the user"):
        agent.configure_terminal("t", name="u", agent_access="full")
    assert client.terminal_status("t").name == "t"
    with Client(caller=dataclasses.replace(Caller.here("person"), server_url="http://x/")) as page:
        assert page.create_terminal().agent_access == "read"


def test_the_feed_says_what_an_agent_did_but_never_what_it_typed(client, agent):
    before = client.list_events().last_id
    asked = agent.run_command("read -rsp 'Password: ' p; (exit 3)", "t")
    assert client.list_events(kind="input", after_id=before, timeout=30)[0].action == "password"
    agent.send_input("hunter2", "t", timeout=0)
    client.wait_for_output(terminal="t", until="finished")
    agent.search_output("hunter2")
    agent.post_event("all done", action="done", terminal="t")
    events = client.list_events(source="agent", after_id=before)
    assert [(e.kind, e.action, e.terminal, e.text[:8]) for e in events] == [
        ("terminal", "created", "t", ""),
        ("command", "started", "t", "read -rs"),
        ("input", "password", "t", "read -rs"),
        ("input", "sent", "t", "8 bytes"),
        ("command", "finished", "t", "read -rs"),
        ("tool", "search_output", None, ""),
        ("agent", "done", "t", "all done"),
    ]
    finished = events[4]
    assert (finished.client, finished.command_id, finished.exit_code) == (
        "Robo",
        asked.command_id,
        3,
    )
    assert "hunter2" not in repr(events)
    page = client.list_events(after_id=before, limit=2)
    assert client.list_events(after_id=page.last_id, limit=1).events == [events[2]]


def test_events_outlive_the_host_and_go_with_their_terminal(own_host):
    with Client() as client:
        client.run_command("true", "t")
        events = client.list_events()
        restart_host()
        assert client.list_events() == events
        client.delete_terminal("t")
        (left,) = client.list_events()
        assert (left.action, left.terminal, left.id > events.last_id) == ("deleted", None, True)
