"""Native Windows, as far as another system can play it: no POSIX modules, and `os.name` is nt."""

import subprocess
import sys

import httpx2

from tests.support.jupyter import JupyterServer

# Jupyter and the standard library need the truth, so the pretence is for our modules alone.
CONFIG = """
import builtins, os, types

POSIX_ONLY = {"fcntl", "grp", "pty", "ptyprocess", "pwd", "pyghostty", "resource", "termios", "tty"}
windows = types.SimpleNamespace(**vars(os) | {"name": "nt"})
del windows.fork, windows.geteuid, windows.getuid, windows.killpg, windows.setsid

def as_on_windows(name, globals=None, locals=None, fromlist=(), level=0, real=builtins.__import__):
    if (globals or {}).get("__name__", "").startswith("jupyter_pty"):
        if name in POSIX_ONLY:
            raise ModuleNotFoundError(name)
        if name == "os":
            return windows
    return real(name, globals, locals, fromlist, level)

builtins.__import__ = as_on_windows
"""
CLIENT = """
from jupyter_pty.cli import main
assert main(["list", "--url", sys.argv[1]]) == 0
sys.exit(main(["list"]))
"""


def test_the_extension_stays_off_and_jupyter_starts(own_host, tmp_path):
    (tmp_path / "config.py").write_text(CONFIG)
    with JupyterServer(tmp_path, f"--config={tmp_path / 'config.py'}") as server:
        with httpx2.Client(base_url=server.url, headers=server.headers, timeout=60) as http:
            assert http.get("api/contents").status_code == 200
            assert http.get("api/terminals").json() == []
            assert http.get("pty/api/terminals").status_code == 404
        log = server.log()
    assert log.count("jupyter-pty is off: it does not run on Windows yet") == 1
    assert "Traceback" not in log
    assert not own_host.exists()


def test_the_cli_reaches_a_server_and_says_why_there_is_no_host(jupyter):
    url = f"{jupyter.url}?token={jupyter.token}"
    argv = [sys.executable, "-c", f"import sys{CONFIG}{CLIENT}", url]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("jupyter-pty does not run on Windows yet. Use it in WSL.\n")
