"""How each real agent is started: with no login, its model a stand-in, and no other network."""

import json
import os
import platform
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.agents import model
from tests.support import needs

MODULES = Path(__file__).parent / "programs/node_modules"
PERSON = Path(__file__).parent / "person.py"
SYSTEM = f"{sys.platform}-{'x64' if platform.machine() == 'x86_64' else 'arm64'}"
PASSED_ON = ("PATH", "HOME", "SHELL", "LC_ALL", "PYTHONPATH", "PYTHONPYCACHEPREFIX")
PASSED_ON += ("JUPYTER_PTY_DIR", "DBUS_SYSTEM_BUS_ADDRESS")
"""Nothing else, so that no agent finds a key of whoever runs the tests."""
DOCS = (Path(__file__).parents[2] / "docs/guide/agents.md").read_text()
CODEX_APPROVAL = re.search(r"codex exec (-c \S+)", DOCS)[1].split()


def program(path):
    if not (MODULES / path).exists():
        needs.missing("`make test-agents` has not installed the agents")
    return [needs.program("node")] * path.endswith(".js") + [MODULES / path]


def write(path, text):
    path = Path(path).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def claude_code(url):
    # With no one at its keyboard, a hook follows the links that it is sent.
    hook = {"type": "command", "command": shlex.join([sys.executable, str(PERSON)])}
    write("~/.claude/settings.json", json.dumps({"hooks": {"Elicitation": [{"hooks": [hook]}]}}))
    command = program(f"@anthropic-ai/claude-code-{SYSTEM}/claude")
    return [*command, "--allowedTools", "mcp__jupyter-pty", "-p", "Go."], {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "stand-in",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "MCP_CONNECT_TIMEOUT_MS": "60000",  # It is 5 s, which a busy machine may need.
    }


def codex(url):
    write(
        "~/.codex/config.toml",
        f"""
model = "stand-in"
model_provider = "stand-in"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ apps = false, plugins = false, daemon_auto_start = false, shell_snapshot = false }}
model_providers.stand-in = {{ name = "stand-in", base_url = "{url}", wire_api = "responses" }}
""",
    )
    command = program("@openai/codex/bin/codex.js")
    return [*command, "exec", "--skip-git-repo-check", *CODEX_APPROVAL, "Go."], {}


def gemini(url):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
    }
    write("~/.gemini/settings.json", f"// Offline.\n{json.dumps(settings, indent=2)}\n")
    command = program("@google/gemini-cli/bundle/gemini.js")
    return [*command, "--yolo", "--model", "gemini-2.5-flash", "-p", "Go."], {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "stand-in",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }


def opencode(url):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": url},
        "models": {"model": {}},
    }
    settings = {"model": "stand-in/model", "provider": {"stand-in": provider}, "autoupdate": False}
    write("~/.config/opencode/opencode.jsonc", f"// Offline.\n{json.dumps(settings, indent=2)}\n")
    command = program(f"opencode-{SYSTEM}/bin/opencode")
    return [*command, "run", "--title", "Test", "Go."], {
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        "npm_config_offline": "true",
    }


AGENTS = {
    "claude-code": (claude_code, model.Anthropic()),
    "codex": (codex, model.Responses()),
    "gemini": (gemini, model.Gemini()),
    "opencode": (opencode, model.ChatCompletions()),
}


def offline(stand_in):
    env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    return env | {"HTTPS_PROXY": stand_in.url, "HTTP_PROXY": stand_in.url, "NO_PROXY": "127.0.0.1"}


def run(name, *turns, url=None, **variables):
    """The stand-in, once the agent has made the calls of each turn and has exited."""
    prepare, api = AGENTS[name]
    with model.Model(api, turns) as stand_in:
        command, own = prepare(stand_in.url)
        install = ["jupyter-pty", "mcp-config", name, "--install", *(["--url", url] if url else [])]
        subprocess.run(install, env=offline(stand_in), check=True)
        done = subprocess.run(
            command,
            env=offline(stand_in) | own | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=150,
        )
    assert done.returncode == 0 and stand_in.requests, done.stdout + done.stderr
    return stand_in
