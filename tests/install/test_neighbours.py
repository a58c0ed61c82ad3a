"""Environments that are not ours alone, and systems that are not new."""

import asyncio
import json
import re
import sys
from pathlib import Path

import mcp
import pytest
import websockets

from tests.agents import agents
from tests.agents.model import ChatCompletions, Model
from tests.mcp.agents import body, over_http
from tests.support.hosts import eventually
from tests.support.jupyter import PATIENT, JupyterServer

ROOT = Path(__file__).parents[2]
UV = ("uv", "pip")
OURS, THEIRS = "ours", "jupyter-ai==3.2.0"

pytestmark = pytest.mark.timeout(900)


def with_opencode(stand_in, python):
    """Variables with which Jupyter AI finds opencode, whose settings do not name us."""
    (program, *_), own = agents.opencode(stand_in.url)
    # Jupyter AI gives it five seconds to say its version, which a busy machine may need.
    script = python.with_name("opencode")
    script.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo 1.0.0\nexec {program} "$@"\n')
    script.chmod(0o755)
    return agents.offline(stand_in) | own


async def chat_with_opencode(server):
    address = f"{server.url.replace('http', 'ws', 1)}api/chat/ws/test.chat"
    (server.root / "test.chat").write_text("{}")
    persona = "jupyter-ai-personas::jupyter_ai_acp_client::OpenCodeAcpPersona"
    message = {"type": "client", "action": "send", "id": "1", "body": "Go."}
    async with websockets.connect(address, additional_headers=server.headers, **PATIENT) as chat:
        eventually(lambda: "Personas initialized" in server.log())
        await chat.send(json.dumps(message | {"metadata": {"to_persona": persona}}))
        async with asyncio.timeout(150):
            while "Done." not in await chat.recv():
                pass


@pytest.mark.parametrize("order", [(OURS, THEIRS), (THEIRS, OURS)], ids=" then ".join)
async def test_jupyter_ai_s_agents_have_our_tools(order, installer, wheel, environment, tmp_path):
    python = environment / "python"
    for each in order:
        installer(*UV, "install", "--python", python, f"{wheel}[lab]" if each == OURS else each)
    installer(*UV, "check", "--python", python)

    option = "--MCPExtensionApp.mcp_port=0"
    calls = [("run_command", {"command": "echo ran-$((6*7))"})]
    with (
        Model(ChatCompletions(), [calls]) as stand_in,
        JupyterServer(
            tmp_path, option, app="jupyterlab", python=python, env=with_opencode(stand_in, python)
        ) as server,
    ):
        await chat_with_opencode(server)
        assert re.match(r"Exit 0 .*\nran-42\n", stand_in.told()[0][0])
        async with over_http(server) as model:
            assert body(await model("run_command", command="echo $((6*7))")) == "42\n"
        port = eventually(lambda: re.search(r"MCP server started on port (\d+)", server.log()))[1]
        async with mcp.Client(f"http://localhost:{port}/mcp") as theirs:
            assert (await theirs.list_tools()).tools


@pytest.fixture(scope="module")
def wanted(installer, tmp_path_factory):
    """What an old system installs: we without libghostty, and the Node that builds us."""
    folder = tmp_path_factory.mktemp("old")
    build = (sys.executable, "-m", "build", "--no-isolation", "--wheel", "--outdir", folder, ROOT)
    installer(*build, JUPYTER_PTY_ENGINE="pyte")
    (wheel,) = folder.glob("*.whl")
    (folder / "wanted.txt").write_text(f"{wheel}[lab]\nnodejs-wheel>=22.12\n")
    return folder / "wanted.txt"


@pytest.mark.parametrize(
    "platform",
    [
        "x86_64-manylinux_2_17",
        "aarch64-manylinux_2_17",
        "x86_64-apple-darwin",
        "aarch64-apple-darwin",
    ],
)
def test_every_dependency_has_a_wheel_for_old_systems(platform, installer, wanted):
    target = ("--python-platform", platform, "--python-version", "3.11", "--only-binary", ":all:")
    resolved = installer(*UV, "compile", *target, wanted, MACOSX_DEPLOYMENT_TARGET="12.0")
    assert "\npyte==" in resolved
