"""Real MCP clients against a real Jupyter server."""

import asyncio
import json
import re
import subprocess
from pathlib import Path

import httpx2
import pytest

from jupyter_pty.mcp.tools import manifest
from jupyter_pty.models.names import name_for_path
from tests.mcp.agents import CLIENTS, body, installed, node, over_http
from tests.support import needs

OLD_PYTHON = Path(__file__).parents[2] / ".venv/mcp1/bin/python"
LISTED = [tool["name"] for tool in manifest("default")["tools"]]
SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "completion-complete",
    "dns-rebinding-protection",
]


def until_progress(folder):
    return f"until [ -e {folder}/progressed ]; do sleep 0.05; done; echo 训练; (exit 3)"


def output_of(argv):
    done = subprocess.run(argv, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_the_python_sdk(jupyter, tmp_path, mode, pytestconfig):
    async def progressed(*_):
        (tmp_path / "progressed").touch()

    async with over_http(jupyter, mode=mode) as model:
        is_newest = mode == "auto" and not pytestconfig.getoption("mcp1")
        assert model.session.protocol_version == ("2026-07-28" if is_newest else "2025-11-25")
        assert [tool.name for tool in (await model.session.list_tools()).tools] == LISTED
        arguments = {"command": until_progress(tmp_path), "terminal": "t"}
        ran = await model.session.call_tool("run_command", arguments, progress_callback=progressed)
    assert re.match(r"Exit 3 \(.*\)\n训练\n", ran.content[0].text)


@pytest.mark.parametrize(
    "program",
    [
        pytest.param(lambda: [installed(OLD_PYTHON), CLIENTS / "sdk1.py"], id="python-1"),
        pytest.param(lambda: [*node("sdk.mjs"), "1"], id="typescript-1"),
        pytest.param(lambda: [*node("sdk.mjs"), "2"], id="typescript-2"),
    ],
)
def test_the_other_sdks(jupyter, tmp_path, program):
    argv = [*program(), f"{jupyter.url}pty/mcp", jupyter.token, until_progress(tmp_path)]
    seen = json.loads(output_of(argv))
    assert (seen["tools"], seen["refused"]) == (LISTED, True)
    assert re.match(r"Exit 3 \(.*\)\n训练\n", seen["reply"])
    assert seen["terminals"].startswith("1 terminal\nt: idle")


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(jupyter, scenario):
    suite = node("node_modules/@modelcontextprotocol/conformance/dist/index.js")
    url = f"{jupyter.url}pty/mcp?token={jupyter.token}"
    report = output_of([*suite, "server", "--url", url, "--scenario", scenario])
    assert re.search(r"Passed: ([1-9])/\1, 0 failed", report), report


async def test_a_build_gives_its_output_and_exit_code(jupyter, client):
    needs.program("make"), needs.program("cc")
    project = jupyter.root / "build"
    project.mkdir()
    (project / "Makefile").write_text("run: hello\n\t@./hello\nhello: hello.c\n\tcc -o $@ $<\n")
    (project / "hello.c").write_text("int main(void) { return missing; }\n")
    async with over_http(jupyter, "project=build&client=builder") as model:
        failed = await model("run_command", command="make --no-print-directory")
        (project / "hello.c").write_text('#include <stdio.h>\nint main(void) { puts("built"); }\n')
        built = await model("run_command", command="make --no-print-directory")
    assert failed.startswith("Exit 2 ")
    assert re.search(r"hello\.c:1:\d+: error: .*missing", failed)
    assert (built[:7], body(built)) == ("Exit 0 ", "cc -o hello hello.c\nbuilt\n")
    ran = {(each.terminal, each.source, each.client) for each in client.list_commands()}
    assert ran == {(name_for_path(str(project)), "agent", "builder")}


async def test_a_dropped_call_stops_no_job(jupyter, tmp_path):
    waiting = asyncio.Event()

    async def progressed(*_):
        waiting.set()

    async with over_http(jupyter) as model:
        arguments = {"command": until_progress(tmp_path), "terminal": "t"}
        call = asyncio.create_task(
            model.session.call_tool("run_command", arguments, progress_callback=progressed)
        )
        await waiting.wait()
        call.cancel()
    async with over_http(jupyter) as model:
        assert "running `until" in await model("list_terminals")
        (tmp_path / "progressed").touch()
        assert (await model("wait_for_output", terminal="t")).startswith("Exit 3 ")
    assert "Traceback" not in jupyter.log()


async def test_the_address_chooses_the_tools(jupyter):
    async with over_http(jupyter, "tools=all") as model:
        assert "health_report" in [tool.name for tool in (await model.session.list_tools()).tools]


@pytest.mark.parametrize(
    ("method", "query", "status", "cause"),
    [
        ("POST", "tools=some", 400, "default or all"),
        ("POST", "projcet=a", 400, "projcet"),
        ("POST", "project=no-such", 400, "no-such"),
        ("GET", "", 405, "POST"),
    ],
)
def test_a_wrong_request_is_explained(jupyter, method, query, status, cause):
    url = f"{jupyter.url}pty/mcp?{query}"
    reply = httpx2.request(method, url, headers=jupyter.headers, timeout=60)
    assert (reply.status_code, reply.json()["code"]) == (status, "invalid")
    assert cause in reply.json()["message"]
