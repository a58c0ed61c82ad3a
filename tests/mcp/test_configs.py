"""What is printed for a client to keep: its configuration, the manifest and the skill file."""

import json
import os
import subprocess
import sys
import tomllib

import pytest
import yaml

from jupyter_pty import PtyError
from jupyter_pty.mcp.configs import CLIENTS, client_config
from jupyter_pty.mcp.guide import skill_file

PASTED = "https://ann:s3cret@hub.example/user/ann/lab?token=s3cret&project=a+b"
SERVER = "https://hub.example/user/ann"


def entry_of(client, url):
    text = client_config(client, url=url).text
    document = tomllib.loads(text) if client == "codex" else json.loads(text)
    section = {"vscode": "servers", "codex": "mcp_servers", "opencode": "mcp"}
    return document[section.get(client, "mcpServers")]["jupyter-pty"]


@pytest.mark.parametrize("client", CLIENTS)
def test_stdio_names_an_absolute_command_and_this_host(client):
    entry = entry_of(client, None)
    script, word, *_ = (
        entry["command"] if client == "opencode" else [entry["command"], *entry["args"]]
    )
    assert os.path.isabs(script) and os.access(script, os.X_OK) and word == "mcp"
    variables = entry["environment" if client == "opencode" else "env"]
    assert variables["JUPYTER_PTY_DIR"] == os.environ["JUPYTER_PTY_DIR"]


@pytest.mark.parametrize(
    ("client", "url_key", "kind", "token"),
    [
        ("claude-code", "url", "http", "${JUPYTER_PTY_TOKEN}"),
        ("cursor", "url", None, "${env:JUPYTER_PTY_TOKEN}"),
        ("cline", "url", "streamableHttp", "PASTE_THE_TOKEN_HERE"),
        ("vscode", "url", "http", "${input:jupyter-token}"),
        ("opencode", "url", "remote", "{env:JUPYTER_PTY_TOKEN}"),
        ("gemini", "httpUrl", None, "${JUPYTER_PTY_TOKEN}"),
    ],
)
def test_http_is_in_each_client_s_own_words(client, url_key, kind, token):
    entry = entry_of(client, PASTED)
    assert entry[url_key] == f"{SERVER}/pty/mcp?project=a+b&client={client}"
    assert (entry.get("type"), entry["headers"]) == (kind, {"Authorization": f"Bearer {token}"})


def test_the_clients_that_take_no_header():
    assert entry_of("codex", PASTED)["bearer_token_env_var"] == "JUPYTER_PTY_TOKEN"
    desktop = entry_of("claude-desktop", PASTED)
    assert desktop["args"] == ["mcp", "--url", SERVER, "--project", "a b"]
    assert desktop["env"] == {"JUPYTER_PTY_TOKEN": "PASTE_THE_TOKEN_HERE"}


@pytest.mark.parametrize("url", [None, PASTED])
def test_codex_waits_for_the_server_and_is_granted_no_approval(url):
    entry = entry_of("codex", url)
    assert entry["required"] is True
    assert "approval" not in json.dumps(entry)


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_only_an_unconfined_agent_is_passed_the_keys_to_push(client):
    assert "SSH_AUTH_SOCK" in client_config(client).text
    assert "SSH_AUTH_SOCK" not in client_config(client, sandbox="box").text


@pytest.mark.parametrize("client", CLIENTS)
def test_no_secret_is_printed(client):
    assert "s3cret" not in repr(client_config(client, url=PASTED))


@pytest.mark.parametrize(("client", "url"), [("emacs", None), ("cursor", "localhost:8888")])
def test_bad_input_is_refused(client, url):
    with pytest.raises(PtyError, match=r"claude-code|http://"):
        client_config(client, url=url)


def test_the_skill_file_has_its_front_matter():
    nothing, head, text = skill_file().split("---\n", 2)
    assert (nothing, sorted(yaml.safe_load(head))) == ("", ["description", "name"])
    assert "| `run_command` | `jupyter pty run` |" in text


def test_none_of_them_loads_the_sdk_or_starts_a_host(own_host):
    code = (
        "import sys; from jupyter_pty.mcp import configs, guide, tools; "
        "configs.client_config('cursor', url=None), guide.skill_file(), tools.manifest('all'); "
        "print({'mcp', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    assert not own_host.exists()
