"""The real Codex, with the configuration that we print and a stand-in for its model."""

import json
import os
import re
import subprocess
import threading
from pathlib import Path

import pytest

from jupyter_pty.mcp.configs import client_config
from tests.mcp.agents import node
from tests.watches.stand_in import StandIn

DOCS = (Path(__file__).parents[2] / "docs/agents.md").read_text()
OFFLINE = """
model = "stand-in"
model_provider = "stand-in"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ apps = false, plugins = false, daemon_auto_start = false, shell_snapshot = false }}
model_providers.stand-in = {{ name = "stand-in", base_url = "{url}", wire_api = "responses" }}
"""
CALL = {
    "type": "function_call",
    "call_id": "1",
    "namespace": "mcp__jupyter_pty",
    "name": "run_command",
    "arguments": json.dumps({"command": "echo ran-$((6*7))"}),
}
ANSWER = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "."}]}


def response(item):
    events = [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "1"}},
    ]
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


@pytest.fixture
def model():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        server.will_send(response(CALL))
        server.will_send(response(ANSWER))
        yield server
        server.shutdown()


def codex_exec(model, home, *options, url=None, **variables):
    """What the model is told of its call."""
    (home / ".codex").mkdir()
    config = OFFLINE.format(url=model.url) + client_config("codex", url=url).text
    (home / ".codex/config.toml").write_text(config)
    # Whatever else it might ask of the network goes no further than the stand-in.
    variables |= {"HTTPS_PROXY": model.url, "CODEX_HOME": str(home / ".codex")}
    codex = node("node_modules/@openai/codex/bin/codex.js")
    done = subprocess.run(
        [*codex, "exec", "--skip-git-repo-check", *options, "Run it."],
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    first, second = (body for _, _, body in model.requests)
    assert "run_command" in json.dumps(first["tools"])
    return json.dumps(second["input"][-1]["output"])


def test_it_begins_with_our_tools_and_runs_nothing_unapproved(client, model, home):
    assert "approval" in codex_exec(model, home)
    assert list(client.list_commands()) == []


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_approval_in_the_docs_lets_it_run(jupyter, model, home, transport):
    approval = re.search(r"codex exec -c (\S+)", DOCS)[1]
    url = jupyter.url if transport == "http" else None
    told = codex_exec(model, home, "-c", approval, url=url, JUPYTER_PTY_TOKEN=jupyter.token)
    assert "Exit 0" in told and "ran-42" in told
