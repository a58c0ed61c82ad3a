"""An agent that is confined to a sandbox reaches nothing else."""

import dataclasses

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.host.daemon.requests import FOR_CONFINED_AGENTS
from jupyter_pty.ops.table import OPERATIONS

NEEDED = {"command": "true", "query": "x", "checkpoint": "c", "start": "c", "pattern": "(?P<x>x)"}


@pytest.fixture
def agent(make_sandbox):
    make_sandbox("bubblewrap")
    with Client(caller=dataclasses.replace(Caller.here("agent"), sandbox="box")) as agent:
        yield agent


def is_forbidden(call, *arguments, **options):
    with pytest.raises(PtyError, match="confined to the sandbox 'box'") as refusal:
        call(*arguments, **options)
    return refusal.value.code == "forbidden"


def test_whatever_it_starts_is_inside(agent, client, make_sandbox, home):
    make_sandbox("bubblewrap", "other")
    client.create_workspace("w", env={"K": "1"})
    agent.run_command("touch ~/x", "t")
    agent.add_checkpoint("c", "t")
    agent.restore_checkpoint("c", "t")
    agent.create_terminal(sandbox="")
    agent.restart_terminal("t", fresh=True)
    assert {each.sandbox for each in client.list_terminals()} == {"box"}
    assert not (home / "x").exists()
    assert is_forbidden(agent.create_terminal, sandbox="other")
    assert is_forbidden(agent.create_terminal, workspace="w")
    assert is_forbidden(agent.configure_terminal, "t", workspace="w")
    assert is_forbidden(agent.broadcast, "true", workspace="w")


def test_other_terminals_are_out_of_reach(agent, client):
    outside = client.run_command("echo private", "mine")
    checkpoint = client.add_checkpoint("c", "mine")
    client.post_event("a private note")
    assert OPERATIONS.keys() >= FOR_CONFINED_AGENTS
    for operation in OPERATIONS.values():
        if operation.name not in FOR_CONFINED_AGENTS:
            with pytest.raises(PtyError, match=r"confined|Only the user"):
                agent.call(operation.name, {})
        elif "terminal" in operation.parameters:
            arguments = {k: v for k, v in NEEDED.items() if k in operation.parameters}
            if operation.name == "read_output":
                arguments = {}
            assert is_forbidden(agent.call, operation.name, {"terminal": "mine", **arguments})
    assert is_forbidden(agent.read_output, command_id=outside.command_id)
    assert is_forbidden(agent.restore_checkpoint, checkpoint.id)
    assert agent.broadcast("true", terminals=["mine"])[0].error.code == "forbidden"
    seen = [
        agent.list_terminals(),
        agent.list_commands(),
        agent.list_checkpoints(),
        agent.search_output("private"),
        agent.list_events(limit=1000),
    ]
    assert not any(word in repr(seen) for word in ("mine", "private"))
