"""Windows' Python under Wine: the wheel, the tests of `tests/windows`, and a Linux server."""

import os
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from tests.support.hosts import eventually
from tests.wine.stand_in import ssh_for_wine

ROOT = Path(__file__).parents[2]
PYTHON = str(ROOT / "tests/wine/python")

pytestmark = pytest.mark.timeout(3600)


def run(env, cwd, *argv):
    """Through pipes, since Wine hands on no file as a standard stream."""
    done = subprocess.run(argv, env=env, cwd=cwd, input=b"", capture_output=True)
    printed = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0, printed
    return printed


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The variables with which `PYTHON` has the wheel, in a Wine of its own."""
    folder = tmp_path_factory.mktemp("wine")
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PIP", "PYT"))}
    env |= {"WINEPREFIX": str(folder / "prefix")}
    del env["SHELL"]

    try:
        options = ["--wheel", "--no-isolation", "--outdir", folder]
        run(os.environ, folder, sys.executable, "-m", "build", *options, ROOT)
        # pip finds the dependencies in the Python beneath, and fails if one is missing there.
        options = ["--system-site-packages", "--without-pip"]
        run(env, folder, PYTHON, "-m", "venv", *options, "environment")
        env["WINE_PYTHON"] = str(folder / "environment/Scripts/python.exe")
        (wheel,) = folder.glob("*.whl")
        run(env, folder, PYTHON, "-m", "pip", "install", "--no-index", wheel.name)
        yield env
    finally:
        subprocess.run(["wineserver", "-k"], env=env)


def test_windows_own_tests(installed, sshd, tmp_path):
    with ssh_for_wine(sshd, tmp_path) as ssh:
        print(
            run(installed | ssh, tmp_path, PYTHON, "-m", "pytest", "-v", f"Z:{ROOT}/tests/windows")
        )


def test_a_windows_client_uses_a_linux_server(installed, jupyter, client):
    env = installed | {"JUPYTER_PTY_URL": jupyter.url, "JUPYTER_PTY_TOKEN": jupyter.token}
    pty = [PYTHON, "-m", "jupyter_pty"]
    done = subprocess.run(
        [*pty, "run", "-t", "far", "uname; echo 日本; (exit 3)"],
        env=env,
        input=b"",
        capture_output=True,
    )
    assert (done.stdout.decode(), done.returncode) == ("Linux\n日本\n", 3), done.stderr

    # On a tty, Wine gives the program a console. The usual key to detach ends the program there.
    attach = [*pty[1:], "attach", "--detach-key", "C-b", "far"]
    with pexpect.spawn(pty[0], attach, env=env, timeout=240) as person:
        person.expect("Linux")
        person.send("echo é$((6 * 7070))\r")
        person.expect("é42420".encode())
        person.send("echo $((2 * 4040)); sleep 999\r")
        person.expect("8080")
        person.send("\x03")
        eventually(lambda: client.list_commands()[0].exit_code == 130)
        person.send("\x02")
        person.expect("Detached")
        person.expect(pexpect.EOF)
    assert person.exitstatus == 0
    assert client.terminal_status("far").state == "running"
