import os

import pytest

from tests.support import needs
from tests.support.hosts import remove_places
from tests.support.shells import Shell
from tests.support.slurm import Slurm


def without_python(folder):
    """A PATH on which no Python of the usual names works."""
    (folder / "broken").mkdir(exist_ok=True)
    for name in ("python", "python3"):
        (folder / "broken" / name).symlink_to("/bin/false")
    return f"{folder / 'broken'}:{os.environ['PATH']}"


@pytest.fixture(scope="module")
def cluster():
    with Slurm() as cluster:
        yield cluster


@pytest.fixture
def slurm(cluster, monkeypatch):
    monkeypatch.setenv("SLURM_CONF", cluster.conf)
    return cluster


@pytest.fixture
def make_sandbox(request, client, home, tmp_path):
    def make(kind, name="box", **options):
        if kind == "ssh":
            server = request.getfixturevalue("sshd")
            options = {"host": server.host, "options": server.options()} | options
        elif kind == "bubblewrap":
            needs.program("bwrap")
            options = {"writable": [str(project)]} | options
        elif kind == "slurm":
            request.getfixturevalue("slurm")
        else:
            # `script` is a relay with a tty of its own, as `docker exec -it` is.
            argv = [needs.program("script"), "-qec", "{}", "/dev/null"]
            if kind == "relay":
                kind, argv = "command", ["env", f"PATH={without_python(tmp_path)}", *argv]
            options = {"argv": argv} | options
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
