import shlex
from pathlib import Path

import pytest

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.support.made_up import GITHUB, KEY, URL, VALUE


@pytest.fixture
def agent(client):
    """It has none of the secrets in its own environment."""
    with Client(caller=Caller.here("agent", "Robo")) as agent:
        yield agent


@pytest.fixture
def leaky(client):
    """The terminal `t` has printed four secrets in many ways, and waits in a command with one."""
    Path("key.pem").write_text(f"{KEY}\n")
    Path("others").write_text(f"{GITHUB}\n{URL}\n")
    client.create_terminal("t", shell="bash", cols=40, rows=12, env={"HF_TOKEN": VALUE})
    client.add_watch(".", regex=True, terminal="t", capture=3)
    for command in [
        "cat key.pem others; env | grep ^HF_",
        "set -x; : $HF_TOKEN; set +x",
        """python3 -S -c 'import os; int(os.environ["HF_TOKEN"])'""",
        r"printf '%s\e[1;31m%s\e[0m\n\e]0;%s\a' ${HF_TOKEN:0:15} ${HF_TOKEN:15} $HF_TOKEN",
        "echo $HF_TOKEN | fold -w 12; tail -n 4 key.pem; cat others",
    ]:
        client.run_command(command, "t")
    client.add_checkpoint("c", "t", note=GITHUB)
    client.run_command(f"echo $HF_TOKEN; read # {shlex.quote('.' * 165)} {GITHUB}", "t")
    return "t"
