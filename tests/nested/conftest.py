import getpass
import os
import socket

import pytest

from tests.support import needs


@pytest.fixture
def way_in(request):
    """The command that opens a nested shell, that shell's kind, and its user."""

    def command(way):
        me = getpass.getuser()
        if way == "ssh":
            return request.getfixturevalue("sshd").command(), "bash", me
        if way.startswith("script"):  # A relay with a tty of its own, as `docker exec -it` is.
            kind = way.removeprefix("script-")
            program = needs.program(kind)
            return f"{needs.program('script')} -q /dev/null -ec {program}", kind, me
        if way in ("sudo", "su"):
            if os.geteuid() != 0 or os.environ.get("CI") != "true":
                pytest.skip("changing user needs root, and CI=true")
            needs.program(way)
            words = "sudo -u nobody -s" if way == "sudo" else "su -s /bin/bash nobody"
            return f"(cd /; {words})", "bash", "nobody"
        return needs.program(way), way, me

    return command


@pytest.fixture
def inner(request, shell, way_in):
    """A terminal that has opened a nested shell and not yet run anything in it."""
    shell.opener, shell.kind, user = way_in(request.param)
    shell.login = f"{user}@{socket.gethostname()}"
    opened = shell.run(shell.opener, timeout=60)
    assert (opened.state, opened.at_shell_prompt) == ("waiting_input", True)
    return shell
