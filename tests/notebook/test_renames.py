"""A notebook's terminal, when its file is renamed, copied or replaced with no server to see it."""

import os
import shutil
import subprocess
import sys

import pytest

from jupyter_pty.models.names import name_for_path
from tests.notebook.kernels import Kernel
from tests.support import needs

pytestmark = pytest.mark.skipif(needs.LIKE_MACOS, reason="the stand-ins give no birth times")

# All that a kernel does to find its terminal, at a tenth of the cost.
ASK = """
import sys
from jupyter_pty.state.notebook_index import open_index
with open_index() as index:
    print(index.claim(sys.argv[1], None))
"""


def terminal_of(path):
    return subprocess.check_output([sys.executable, "-c", ASK, path], text=True).strip()


def new(path):
    path.write_text("{}")
    return path


def test_a_new_notebook_at_the_old_path_has_a_shell_of_its_own(client, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
    path = new(tmp_path / "Untitled.ipynb")
    with Kernel(tmp_path, path.name) as first:
        first.run("%pty run cd a")
        path.rename(tmp_path / "a/first.ipynb")
        with Kernel(tmp_path, new(path).name) as second:
            second.run("%pty run cd b")
            assert first.run("%pty run pwd").text == f"{tmp_path}/a\n"
            assert second.run("%pty run pwd").text == f"{tmp_path}/b\n"
    assert terminal_of(tmp_path / "a/first.ipynb") == first.terminal
    assert terminal_of(path) == f"{first.terminal}-2"


def test_it_follows_the_file_and_no_copy(own_host, tmp_path):
    path = new(tmp_path / "a.ipynb")
    own = terminal_of(path)
    assert own == name_for_path(str(path))  # As in the last release, whose terminals are so found.
    shutil.copy2(path, tmp_path / "copy.ipynb")
    path.rename(tmp_path / "b.ipynb")
    others = {terminal_of(tmp_path / "copy.ipynb"), terminal_of(new(path))}
    assert len(others - {own}) == 2
    (tmp_path / "link.ipynb").symlink_to("b.ipynb")
    assert terminal_of(tmp_path / "b.ipynb") == terminal_of(tmp_path / "link.ipynb") == own


def test_a_file_that_is_saved_by_replacing_it_is_the_same_notebook(own_host, tmp_path):
    path = new(tmp_path / os.fsdecode(b"caf\xe9.ipynb"))
    own = terminal_of(path)
    path.rename(f"{path}~")
    assert terminal_of(new(path)) == own


def test_a_deleted_notebook_s_inode_leads_nowhere(own_host, tmp_path):
    own = terminal_of(new(tmp_path / "a.ipynb"))
    (tmp_path / "a.ipynb").unlink()
    assert terminal_of(new(tmp_path / "b.ipynb")) != own


def test_a_damaged_index_stops_no_cell(own_host, tmp_path):
    own_host.mkdir()
    (own_host / "notebooks.db").write_text("not a database, " * 100)
    with Kernel(tmp_path, "a.ipynb") as kernel:
        kernel.run("r = %pty run true")
        assert kernel.value("r.terminal") == kernel.terminal
