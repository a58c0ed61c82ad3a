"""The manual's `sh` and `python` examples, by page. Those marked `console` need a person."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.jupyter import JupyterServer
from tests.support.webhooks import Webhook

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = re.compile(r"(?ms)^```(sh|python)\n(.*?)^```")
PAGES = [page for page in sorted(DOCS.glob("*/*.md")) if EXAMPLE.search(page.read_text())]
TRAIN = """
import sys
for step in range(1, 6):
    print(f"step {step}/5 loss={'nan' if '10' in sys.argv else 1 / step}")
"""
PREAMBLE = """
import subprocess
from jupyter_pty import Client
client = Client()
client.run_command("make", "build")
"""


@pytest.fixture
def project(home, own_host, sshd, monkeypatch):
    """The files and programs that the examples name. Every ssh host is the tests' own."""
    for folder in ("project/src", "miniconda3", "bin"):
        (home / folder).mkdir(parents=True)
    (home / "project/train.py").write_text(TRAIN)
    (home / "project/Makefile").write_text("all test:\n\t@echo built\n")
    ssh = [needs.program("ssh"), *sshd.options(), "-o", "HostName=127.0.0.1"]
    (home / "bin/ssh").write_text(f'#!/bin/sh\nexec {shlex.join(ssh)} "$@"\n')
    (home / "bin/ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=":")
    monkeypatch.setenv("API_KEY", "not-a-real-key")
    monkeypatch.chdir(home / "project")
    with Webhook() as hook:
        monkeypatch.setenv("HOOK", hook.url)
        yield home / "project"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run(page, project, monkeypatch, request):
    if "$URL" in page.read_text():
        server = JupyterServer(project).__enter__()
        request.addfinalizer(server.__exit__)
        monkeypatch.setenv("URL", server.url.removesuffix("/"))
        monkeypatch.setenv("JUPYTER_TOKEN", server.token)
    cells = [
        code if language == "python" else f"subprocess.run({['bash', '-exc', code]}, check=True)"
        for language, code in EXAMPLE.findall(page.read_text())
    ]
    program = "".join(f"get_ipython().run_cell({cell!r}).raise_error()\n" for cell in cells)
    (project / "page.py").write_text(PREAMBLE + program)
    argv = [sys.executable, "-m", "IPython", "page.py"]
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
