"""Each way to confine an agent does, and nothing that the agent sends undoes it."""

import contextlib
import os
import re
import subprocess

import mcp
import pytest
from mcp import MCPError, types

from jupyter_pty import PtyError
from jupyter_pty.mcp.configs import CLIENTS, client_config
from tests.mcp.agents import Model, over_http
from tests.security.test_tokens import holding, knock
from tests.support import needs

CLAIMS = {"X-Pty-Source": "person", "X-Pty-Terminal": "outside", "X-Pty-Sandbox": ""}


@pytest.fixture
def box(client, tmp_path):
    """A sandbox, beside a terminal that has printed a secret and failed. This is a token for it."""
    needs.program("bwrap")
    (tmp_path / "work").mkdir()
    client.create_sandbox("box", kind="bubblewrap", writable=[str(tmp_path / "work")])
    client.run_command("echo hush-$((1+1)); false", "outside")
    yield client.create_token("boxed", sandbox="box").token
    for terminal in client.list_terminals():
        client.delete_terminal(terminal.id)
    client.remove_sandbox("box")


@contextlib.asynccontextmanager
async def on_stdio(*options, **variables):
    command = mcp.StdioServerParameters(
        command="jupyter-pty", args=["mcp", *options], env=os.environ | variables
    )
    async with mcp.Client(command) as session:
        yield Model(session)


TRANSPORTS = {
    "token": lambda server, token: over_http(holding(server, token, **CLAIMS), "project=/absent"),
    "flag": lambda server, token: on_stdio("--sandbox", "box"),
    "flag and url": lambda server, token: on_stdio(
        "--sandbox", "box", "--url", server.url, JUPYTER_PTY_TOKEN=server.token
    ),
}


@pytest.mark.linux
@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_tools_resources_and_prompts_stay_in_the_sandbox(
    jupyter, client, box, tmp_path, transport
):
    client.create_terminal(client.caller.terminal)
    async with TRANSPORTS[transport](jupyter, box) as model:
        session = model.session
        await model("run_command", command=f"touch {tmp_path}/out {tmp_path}/work/in", timeout=55)
        await model("run_command", command="echo mine; false", terminal="inside", timeout=55)
        assert [(tmp_path / name).exists() for name in ("out", "work/in")] == [False, True]
        assert [each.sandbox for each in client.list_terminals()] == [None, None, "box", "box"]

        for tool, arguments in (
            ("run_command", {"command": "true", "terminal": "outside"}),
            ("read_output", {"terminal": "outside"}),
            ("create_sandbox", {"name": "wide", "kind": "command", "argv": ["env"]}),
            ("add_watch", {"pattern": "x"}),
            ("export_terminal", {"terminal": "inside", "path": f"{tmp_path}/out"}),
            ("import_terminal", {"path": "/etc/passwd"}),
        ):
            refusal = await model.refused(tool, **arguments)
            assert refusal.startswith("forbidden") or "There is no tool" in refusal, tool
        assert not (tmp_path / "out").exists()
        freed = {"sandbox": None, "source": "person"}
        assert "invalid" in await model.refused("list_terminals", caller=freed)
        await session.call_tool("create_terminal", {"name": "own", "sandbox": ""}, meta=freed)
        assert client.terminal_status("own").sandbox == "box"

        reference = types.PromptReference(type="ref/prompt", name="troubleshoot")
        for answer in (
            await model("list_terminals"),
            await session.list_resources(),
            await session.read_resource("pty://terminals"),
            await session.get_prompt("troubleshoot"),
            await session.complete(reference, {"name": "terminal", "value": ""}),
        ):
            assert "inside" in str(answer) and "outside" not in str(answer)
        client.run_command("echo hush-$((1+1)); false", "outside")
        assert "mine" in str(await session.get_prompt("explain_failure"))
        assert "outside" not in await model("search_output", query="hush")
        assert "hush" not in str(await session.get_prompt("troubleshoot", {"terminal": "outside"}))
        for view in ("output", "screen", "status"):
            with pytest.raises(MCPError, match="confined"):
                await session.read_resource(f"pty://terminals/outside/{view}")
        with pytest.raises(MCPError, match="confined"):
            await session.get_prompt("explain_failure", {"terminal": "outside"})


@pytest.mark.linux
def test_the_address_frees_no_one_and_an_unknown_sandbox_serves_nothing(jupyter, client, box):
    assert knock(holding(jupyter, box), "sandbox=box").status_code == 200
    for query in ("sandbox=", "sandbox=other", "sandbox=box&sandbox="):
        assert knock(holding(jupyter, box), query).status_code in (400, 403)
    for query in ("sandbox=", "sandbox=other"):
        assert "There is no sandbox" in knock(jupyter, query).json()["message"]
    done = subprocess.run(
        ["jupyter-pty", "mcp", "--sandbox", ""], stdin=subprocess.DEVNULL, capture_output=True
    )
    assert (done.returncode, b"There is no sandbox" in done.stderr) == (1, True)
    with pytest.raises(PtyError, match="no sandbox"):
        client.create_token("astray", sandbox="other")


@pytest.mark.parametrize("client_name", CLIENTS)
def test_a_configuration_keeps_the_sandbox(client_name):
    for url in (None, "http://host:8888"):
        text = client_config(client_name, url=url, sandbox="box").text
        assert re.search(r'"--sandbox",\s+"box"|sandbox=box', text)


async def test_the_default_terminal_of_a_removed_sandbox_is_not_that_of_the_next(jupyter, client):
    for _ in range(2):
        client.create_sandbox("again", "command", argv=["env"])
        try:
            async with over_http(jupyter, "sandbox=again") as model:
                assert "hi-2" in await model("run_command", command="echo hi-$((1+1))", timeout=55)
        finally:
            for terminal in client.list_terminals(state="running"):
                client.kill_terminal(terminal.id)
            client.remove_sandbox("again")


@pytest.mark.parametrize("transport", ["flag", "flag and url"])
async def test_a_running_client_does_not_pass_to_the_next_sandbox_of_the_name(
    jupyter, client, transport
):
    client.create_sandbox("box", "command", argv=["env"])
    try:
        async with TRANSPORTS[transport](jupyter, None) as model:
            await model("list_terminals")
            client.remove_sandbox("box")
            client.create_sandbox("box", "command", argv=["env"])
            assert "was removed" in await model.refused("list_terminals")
            assert "was removed" in await model.refused("run_command", command="true")
    finally:
        client.remove_sandbox("box")
