"""Real agents, with the configuration that `--install` writes and a stand-in for their models."""

import json
import re
import shlex
import subprocess

import pytest

from tests.agents import agents
from tests.mcp.agents import in_process
from tests.support import needs
from tests.support.hosts import eventually

PRINTERS = {
    "short": "seq 30000",
    "long": "seq -f %0200g 2000",
    "dense": "seq -f '%g é漢\"\\' 30000",
}
PAGES = [("read_output", {"terminal": name, "since": 0, "max_chars": 10**6}) for name in PRINTERS]


@pytest.fixture
def ssh_agent(sshd, tmp_path_factory):
    path = tmp_path_factory.mktemp("ssh") / "agent"
    command = [needs.program("ssh-agent"), "-D", "-a", path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(path.exists)
            add = [needs.program("ssh-add"), "-q", sshd.folder / "key"]
            subprocess.run(add, env={"SSH_AUTH_SOCK": path}, check=True)
            yield str(path)
        finally:
            process.terminate()


def push(sshd, remote):
    """It needs the ssh agent, and takes the author's address from git's own settings."""
    ssh = f"ssh -F /dev/null -p {sshd.port} -o UserKnownHostsFile={sshd.folder}/known"
    git = f"git -c core.sshCommand={shlex.quote(ssh)} -c user.name=Ann -c user.email=ann@test"
    return (
        f"git init -q --bare {remote} && git init -q . && "
        f'{git} commit -q --allow-empty -m "${{#GH_TOKEN}} ${{GITHUB_TOKEN-unset}}" && '
        f"{git} push -q {sshd.host}:{remote} HEAD:refs/heads/work && "
        f"git -C {remote} log --format='pushed %s by %an <%ae>' work"
    )


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("name", agents.AGENTS)
async def test_it_works_in_our_terminals(name, transport, jupyter, client, home, sshd, ssh_agent):
    for terminal, command in PRINTERS.items():
        client.run_command(command, terminal)
    async with in_process() as model:
        pages = [await model(tool, **arguments) for tool, arguments in PAGES]
    counting = ["sleep 0.5; n=1; echo ran-$n", *["n=$((n+1)); echo ran-$n"] * 2]
    pushing = push(sshd, home / "remote") if transport == "stdio" else "true"
    asking = f"echo once >>{home}/runs; read -rsp 'Password: ' p; echo; echo got-${{#p}}"

    model = agents.run(
        name,
        [("run_command", {"command": each}) for each in counting],
        [("run_command", {"command": pushing}), *PAGES],
        [("run_command", {"command": asking})],
        url=jupyter.url if transport == "http" else None,
        JUPYTER_PTY_TOKEN=jupyter.token,
        SSH_AUTH_SOCK=ssh_agent,
        GH_TOKEN="made-up7",
        GIT_AUTHOR_NAME="Bo",
    )
    counted, (pushed, *read), [asked] = model.told()

    assert [re.findall(r"ran-(\d)", each) for each in counted] == [["1"], ["2"], ["3"]], counted
    assert transport == "http" or "pushed 8 unset by Bo <ann@test>" in pushed
    assert [page in told for page, told in zip(pages, read, strict=True)] == [True] * len(PAGES)
    assert ("got-11" if name == "claude-code" else "Hand over to the person") in asked
    assert (home / "runs").read_text() == "once\n"
    seen = json.dumps(model.requests)
    assert not [each for each in ("sesame", "pty/password", jupyter.token) if each in seen]


def test_codex_runs_nothing_unapproved(client, home, monkeypatch):
    monkeypatch.setattr(agents, "CODEX_APPROVAL", [])
    [[result]] = agents.run("codex", [("run_command", {"command": "true"})]).told()
    assert "approval" in result and list(client.list_commands()) == []
