"""An rc file can exec another shell before the host has looked at the process even once."""

import os
import subprocess
from types import SimpleNamespace

import pytest

from jupyter_pty.host.link.link import Link
from jupyter_pty.host.link.processes import PROCESSES
from jupyter_pty.host.shell.driver import ShellState
from jupyter_pty.host.shell.injector import HookInjector
from jupyter_pty.keeper.portable.probe import Probe
from jupyter_pty.term.shell.dialects import DIALECTS
from jupyter_pty.term.shell.marks import MarkScanner
from jupyter_pty.term.shell.session import SessionState


@pytest.mark.parametrize(
    ("name", "nonce", "is_due"),
    [
        pytest.param("bash", "ours", False, id="the launched shell"),
        pytest.param(
            "bash",
            None,
            True,
            id="the same kind, after the hooks took the nonce",
            marks=pytest.mark.linux,
        ),
        pytest.param(
            "bash",
            "other",
            True,
            id="the same kind, with another terminal's nonce",
            marks=pytest.mark.linux,
        ),
        pytest.param("zsh", None, True, id="another kind"),
        pytest.param("zsh", "ours", True, id="another kind, before the hooks took the nonce"),
        pytest.param("vim", None, False, id="no shell"),
    ],
)
def test_the_first_look_tells_the_launched_shell_from_its_successor(name, nonce, is_due):
    env = {"PATH": os.defpath} | ({"JUPYTER_PTY_NONCE": nonce} if nonce else {})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([name], executable="/bin/sh", env=env, text=True, **pipes) as process:
        print("echo started", file=process.stdin, flush=True)
        assert process.stdout.readline() == "started\n"
        session = SimpleNamespace(dialect=DIALECTS["bash"], awaits_echo=False)
        stack = SimpleNamespace(sessions=[session])
        state = ShellState(session=SessionState(dialect="bash", scanner=MarkScanner("ours")))
        tty = SimpleNamespace(foreground=lambda: process.pid)
        link = Link(
            SimpleNamespace(sight=Probe(process.pid, tty, PROCESSES), stream=None, ask=None), None
        )
        injector = HookInjector(SimpleNamespace(stack=stack, state=state), link, None)
        assert injector.is_due() == is_due
