"""Terminals of the first release run on through the upgrade."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import restart_host, stop_host
from tests.support import needs
from tests.support.counters import Counter, write_counter
from tests.support.hosts import eventually, is_gone

RELEASE = "02fde81"
SHELLS = ["bash", "zsh", "fish", "dash"]
WITH_THE_RELEASE = f"""
import jupyter_pty
client = jupyter_pty.Client()
for shell in {SHELLS}:
    client.create_terminal(shell, shell=shell)
    client.run_command("export K=7", shell)
client.create_terminal("private", record=False)
client.run_command("echo before", "private")
client.run_command({Counter.command!r}, "counter", timeout=0)
client.wait_for_output("<20>", "counter")
print(jupyter_pty.__file__, client.health_report().keeper_pid)
"""


@pytest.fixture
def release(tmp_path):
    """The package is pure Python, so its files on the path are an installation."""
    archive = subprocess.run(
        [needs.program("git"), "archive", RELEASE, "jupyter_pty"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
    )
    if archive.returncode:
        pytest.skip(f"This checkout lacks commit {RELEASE}")
    (tmp_path / "release").mkdir()
    subprocess.run(["tar", "-x", "-C", tmp_path / "release"], input=archive.stdout, check=True)
    return tmp_path / "release"


@pytest.mark.linux
def test_jobs_shells_and_history_outlive_the_upgrade(own_host, home, release, tmp_path):
    write_counter(tmp_path)
    env = os.environ | {"PYTHONPATH": str(release)}
    said = subprocess.check_output([sys.executable, "-c", WITH_THE_RELEASE], env=env, text=True)
    module, old_keeper = said.split()
    assert module.startswith(str(release))
    assert restart_host().keeper_pid != int(old_keeper)
    with Client() as client:
        counter = Counter(client, tmp_path)
        counter.goes_on()
        export = "import jupyter_pty; jupyter_pty.Client().export_terminal('bash')"
        refused = subprocess.run([sys.executable, "-c", export], env=env, capture_output=True)
        assert b"Restart Jupyter" in refused.stderr
        restart_host()
        counter.check()
        for shell in SHELLS:
            outcome = client.run_command("echo $K; false", shell)
            assert (shell, outcome.output, outcome.exit_code) == (shell, "7\n", 1)
        assert client.run_command("exit 3", "private").exit_code == 3
        assert "\nbefore\n" in client.read_output("private", since=0).text
        assert (client.health_report().problems, client.search_output("__pty").matches) == ([], [])
    stop_host(force=True)
    eventually(lambda: is_gone(int(old_keeper)))
