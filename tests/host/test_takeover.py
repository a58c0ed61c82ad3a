"""An rc file can exec another shell before the host has looked at the process even once."""

import os
import subprocess
from types import SimpleNamespace

import pytest

from jupyter_pty.host.probe import Probe
from jupyter_pty.host.shell.curtain import Curtain
from jupyter_pty.host.shell.dialects import DIALECTS
from jupyter_pty.host.shell.takeover import Takeover


@pytest.mark.parametrize(
    ("name", "nonce", "is_due"),
    [
        pytest.param("bash", "ours", False, id="the launched shell"),
        pytest.param("bash", None, True, id="the same kind, after the hooks took the nonce"),
        pytest.param("bash", "other", True, id="the same kind, with another terminal's nonce"),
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
        launched = SimpleNamespace(
            nonce="ours", dialect=DIALECTS["bash"], curtain=SimpleNamespace(is_drawn=False)
        )
        pty = SimpleNamespace(foreground=lambda: process.pid)
        takeover = Takeover(
            launched, Probe(process.pid, pty, None), watch=None, hooks_folder=None, known=None
        )
        assert takeover.is_due() == is_due


def test_a_query_is_answered_while_our_line_is_hidden():
    recorded, replies = [], []

    def record(data):
        recorded.append(data)
        return b"answer" * (data == b"\x1b[0c")

    recorder, pty = SimpleNamespace(write=record), SimpleNamespace(reply=replies.append)
    curtain = Curtain(recorder, pty, SimpleNamespace())
    curtain.draw(" __load")
    for piece in (b" __lo\x1b[", b"0", b"cad\r\n"):
        curtain.write(piece)
    assert replies == [b"answer"]
    curtain.lift(b"$ ")
    assert recorded == [b"\x1b[0c", b"$ "]
