"""Under nbclient, a job that only listens for keys is never interrupted."""

import nbformat
from nbclient import NotebookClient

from tests.notebook.kernels import WITHOUT_PORTS
from tests.support.listeners import BUILDS, full_screen_build


def test_ssh_and_builds_run_to_their_end(client, sshd):
    ssh = sshd.command("sleep 3; echo trained; exit 3")
    commands = [ssh, BUILDS["node, with a timer"].replace("700", "3000")]
    commands.append(full_screen_build(3))
    sources = ["%load_ext jupyter_pty", *(f"%%pty\n{command}" for command in commands)]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, config=WITHOUT_PORTS, timeout=60, allow_errors=True).execute()
    for cell in notebook.cells[1:]:
        assert cell.outputs[-1].evalue.endswith("ended with exit code 3.")
        assert "trained\\n" in repr(cell.outputs[:-1])
