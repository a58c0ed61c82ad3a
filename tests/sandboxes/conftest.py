import pytest

from tests.support import needs
from tests.support.hosts import remove_places
from tests.support.shells import Shell


@pytest.fixture
def make_sandbox(request, client, home, tmp_path):
    def make(kind, name="box", **options):
        if kind == "ssh":
            server = request.getfixturevalue("sshd")
            options = {"host": server.host, "options": server.options()} | options
        elif kind == "bubblewrap":
            needs.program("bwrap")
            options = {"writable": [str(project)]} | options
        else:
            # `script` is a relay with a tty of its own, as `docker exec -it` is.
            options = {"argv": [needs.program("script"), "-qec", "{}", "/dev/null"]} | options
        return client.create_sandbox(name, kind, **options)

    project = tmp_path / "project"
    project.mkdir()
    yield make
    remove_places(client)


@pytest.fixture
def shell(request, client, make_sandbox, tmp_path):
    """A shell in a sandbox, in the folder `project`. The parameter is `KIND` or `KIND-SHELL`."""
    kind, _, program = request.param.partition("-")
    make_sandbox(kind)
    shell = Shell(client, program or "bash")
    shell.start(sandbox="box", cwd=str(tmp_path / "project"))
    return shell
