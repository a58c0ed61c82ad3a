"""Agents' tokens: named, revocable, stored hashed, and good for nothing but MCP."""

import asyncio
import dataclasses
import os
from types import SimpleNamespace

import httpx2
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import restart_host
from tests.mcp.agents import over_http
from tests.mcp.test_stdio import run_on_stdio
from tests.support.hosts import eventually

LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@pytest.fixture
def token(client):
    return client.create_token("robo").token


def senders(client):
    """Without the number that a name gets while an earlier test's agent seems to be there."""
    return [(each.source, each.client.partition("#")[0]) for each in client.list_commands()]


def holding(server, token, **headers):
    return SimpleNamespace(url=server.url, headers={"Authorization": f"Bearer {token}", **headers})


def knock(endpoint, query=""):
    headers = endpoint.headers | {"Accept": "application/json, text/event-stream"}
    return httpx2.post(
        f"{endpoint.url}pty/mcp?{query}", json=LIST_TOOLS, headers=headers, timeout=60
    )


async def test_it_lets_an_agent_in_under_its_name_until_it_is_revoked(jupyter, client, token):
    assert client.list_tokens()[0].last_used is None
    async with over_http(holding(jupyter, token), "client=someone-else") as model:
        assert token not in await model("run_command", command="env", max_chars=10**6)
        for name in ("create_token", "list_tokens", "revoke_token", "identify_token"):
            assert "There is no tool" in await model.refused(name, name="x")
    assert senders(client) == [("agent", "robo")]
    assert client.list_tokens()[0].last_used is not None
    admitted = knock(holding(jupyter, token))
    assert (admitted.status_code, dict(admitted.cookies)) == (200, {})

    client.revoke_token("robo")
    # Not even the server's own token, given beside it, makes up for it.
    refused = knock(holding(jupyter, token), f"token={jupyter.token}")
    assert (refused.status_code, "revoked" in refused.json()["message"]) == (403, True)
    assert token not in jupyter.log()


@pytest.mark.parametrize("withdrawn", ["token", "agent_access"])
async def test_a_wait_that_has_begun_gives_nothing_once_access_is_withdrawn(
    jupyter, client, token, gate, withdrawn
):
    async with over_http(holding(jupyter, token)) as model:
        await model.session.list_tools()  # Or the SDK does so after the call, and is refused.
        command = f"{gate.command}; echo later-$((6*7))"
        call = asyncio.create_task(model.refused("run_command", command=command, terminal="t"))
        await asyncio.to_thread(eventually, lambda: len(client.list_commands()))
        if withdrawn == "token":
            client.revoke_token("robo")
        else:
            client.configure_terminal("t", agent_access="none")
        await asyncio.to_thread(gate.open)
        assert "later-42" not in await call


def test_only_the_whole_secret_in_the_header_will_do(jupyter, token):
    other = token[:-1] + ("0" if token[-1] != "0" else "1")
    for wrong in (other, token[:-1], f"{token}0", "jpty_"):
        assert knock(holding(jupyter, wrong)).status_code == 403
    assert knock(SimpleNamespace(url=jupyter.url, headers={}), f"token={token}").status_code == 403
    assert knock(holding(jupyter, token, Host="elsewhere.example")).status_code == 403
    for route in ("api/kernels", "api/contents", "api/me"):
        headers = holding(jupyter, token).headers
        assert httpx2.get(jupyter.url + route, headers=headers, timeout=60).status_code == 403
    with pytest.raises(PtyError, match="valid only at /base/pty/mcp"):
        Client(jupyter.url, token).list_terminals()
    assert token not in jupyter.log()


def test_a_client_that_only_starts_commands_can_use_it(jupyter, client, token):
    reply = run_on_stdio("echo hi", "--url", jupyter.url, JUPYTER_PTY_TOKEN=token)
    assert reply.splitlines()[1] == "hi"
    assert senders(client) == [("agent", "robo")]


def test_no_agent_manages_tokens_and_names_are_checked(client, token):
    with Client(caller=Caller.here("agent")) as agent, pytest.raises(PtyError, match="the user"):
        agent.create_token("mine")
    for attempt, code in (
        (lambda: client.create_token("robo"), "conflict"),
        (lambda: client.create_token("a\nb"), "invalid"),
        (lambda: client.revoke_token("absent"), "not_found"),
    ):
        with pytest.raises(PtyError) as refusal:
            attempt()
        assert refusal.value.code == code
    assert [each.name for each in client.list_tokens()] == ["robo"]


def test_a_new_sandbox_gets_nothing_of_a_removed_one_of_its_name(client, token):
    client.create_sandbox("box", "command", argv=["env"])
    try:
        boxed = client.create_token("boxed", sandbox="box").token
        client.create_terminal("old", sandbox="box")
        client.run_command("echo hush", "old")
        client.add_checkpoint("c", "old")
        client.kill_terminal("old")
        client.remove_sandbox("box")
        assert [each.name for each in client.list_tokens()] == ["robo"]
        assert client.create_sandbox("box", "command", argv=["env"]).members == []
        with pytest.raises(PtyError, match="revoked"):
            client.identify_token(boxed)
        with Client(caller=dataclasses.replace(Caller.here("agent"), sandbox="box")) as confined:
            assert not confined.list_terminals().terminals
            assert not confined.search_output("hush").matches
            with pytest.raises(PtyError, match="confined"):
                confined.read_output("old")
        assert "hush\n" in client.read_output("old").text
        with pytest.raises(PtyError, match="'box' was removed"):
            client.restart_terminal("old")
        with pytest.raises(PtyError, match="'box' was removed"):
            client.restore_checkpoint("c", "old")
    finally:
        client.delete_terminal("old")
        client.remove_sandbox("box")


def test_it_outlasts_the_host_and_its_secret_never_reaches_the_disk(own_host):
    with Client() as client:
        kept, revoked = client.create_token("kept").token, client.create_token("revoked").token
        client.revoke_token("revoked")
        restart_host()
        assert client.identify_token(kept).name == "kept"
        with pytest.raises(PtyError, match="revoked"):
            client.identify_token(revoked)
    stored = b"".join(path.read_bytes() for path in own_host.rglob("*") if os.path.isfile(path))
    assert b"kept" in stored
    assert kept[5:].encode() not in stored
