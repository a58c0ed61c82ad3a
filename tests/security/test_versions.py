"""A client that meets a host or a server of another version."""

import subprocess
import sys

import pytest

from jupyter_pty import Client, PtyError, __version__
from jupyter_pty.cli import main
from jupyter_pty.client import versions
from jupyter_pty.client.control import restart_host
from jupyter_pty.state.paths import StateFolder

ANOTHER_HOST = """
import runpy, sys, jupyter_pty.version
jupyter_pty.version.__version__ = sys.argv.pop()
from jupyter_pty.ops.table import OPERATIONS
del OPERATIONS["list_tokens"]
runpy.run_module("jupyter_pty.host")
"""


def test_an_older_host_works_or_says_what_to_run_and_that_works(own_host):
    StateFolder(own_host).make_private()
    argv = [sys.executable, "-c", ANOTHER_HOST, own_host, "0.0.1"]
    assert subprocess.run(argv, stdout=subprocess.PIPE).stdout.strip() == b"ready"
    with Client() as client:
        assert client.run_command("x=kept; echo hi", "t").output == "hi\n"
        with pytest.raises(PtyError, match=r"version 0\.0\.1 .* `jupyter pty host restart`"):
            client.list_tokens()
        assert restart_host().version == __version__
        assert list(client.list_tokens()) == []
        assert client.run_command("echo $x", "t").output == "kept\n"


def test_health_does_not_advise_replacing_a_newer_host(client, monkeypatch, capsys):
    monkeypatch.setattr(versions, "__version__", "0.0.10")
    assert main(["health"]) == 1
    said = capsys.readouterr().out
    assert ("for this client, upgrade" in said, "host restart" in said) == (True, False)


@pytest.mark.parametrize(
    ("ours", "at_host", "at_server"),
    [
        ("0.0.10", "for this client, upgrade", "for this client, upgrade"),
        ("10.0.0", "`jupyter pty host restart`", "there, upgrade"),
    ],
)
def test_the_advice_is_to_upgrade_whichever_is_older(
    jupyter, client, monkeypatch, ours, at_host, at_server
):
    monkeypatch.setattr(versions, "__version__", ours)
    with Client(jupyter.url, jupyter.token) as remote:
        for each, advice in ((client, at_host), (remote, at_server)):
            assert list(each.list_terminals()) == []
            with pytest.raises(PtyError) as refusal:
                each.call("list_terminals", {"a_later_argument": 1})
            assert advice in refusal.value.message
