"""Where there is no page: nbclient, and IPython in a terminal."""

import sys

import nbformat
import pexpect
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from tests.notebook.kernels import WITHOUT_PORTS


def test_run_all_stops_at_a_failure(client):
    sources = ["%load_ext jupyter_pty\n%pty run echo hi", "%pty run sh -c 'echo why; exit 7'", "1"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    with pytest.raises(CellExecutionError, match="ended with exit code 7"):
        NotebookClient(notebook, config=WITHOUT_PORTS, coalesce_streams=True).execute()
    loaded, failed, never = notebook.cells
    assert [output.text for output in loaded.outputs] == ["hi\n"]
    assert failed.outputs[0].text == "why\n[exit code 7]\n"
    assert never.execution_count is None


def test_lines_stream_as_they_come_and_once_each(kernel, tmp_path):
    gate = tmp_path / "gate"
    cell = kernel.start(
        f"%pty run printf 'one\\n1%%'; until [ -e {gate} ]; do sleep 0.05; done; printf '\\r99%%'",
        stdin=False,
    )
    kernel.until(lambda: cell.text == "one\n")
    gate.touch()
    assert kernel.finish(cell).text == "one\n99%\n"
    assert all(output["name"] == "stdout" for output in cell.outputs)


@pytest.mark.linux
@pytest.mark.parametrize("options", ["", "--no-check"])
def test_a_question_that_no_one_can_answer_is_an_error(kernel, client, options):
    cell = kernel.fail(f"%pty run {options} read -p 'Proceed? ' a", stdin=False)
    assert "asked for input ('Proceed?')" in cell.error["evalue"]
    assert not client.terminal_status(kernel.terminal).busy


def test_ipython_in_a_terminal(client):
    arguments = ["-m", "IPython", "--simple-prompt", "--colors=nocolor", "--ext=jupyter_pty"]
    with pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=60) as ipython:
        ipython.expect_exact("In [1]: ")
        ipython.sendline("%pty run echo $((6 * 7)); read -p \"Name$(echo '?') \" n; echo hi $n")
        ipython.expect_exact("42\r\nName? ")
        ipython.sendline("Ann")
        ipython.expect_exact("In [2]: ")
        assert ipython.before.split() == ["Ann", "hi", "Ann"]
        ipython.sendline("%pty history")
        ipython.expect_exact("COMMAND")
        ipython.sendline("exit")
        ipython.expect(pexpect.EOF)


@pytest.mark.parametrize("options", ["", "--var number"])
def test_a_cell_says_that_its_shell_is_new(kernel, options):
    kernel.run("number = 1")
    kernel.run("%%pty --no-check\nexport K=7\nexit 2", stdin=False)
    notice, output = kernel.run(f'%pty run {options} echo "<$K>"', stdin=False).text.splitlines()
    assert notice.startswith("[This shell is new, since the last one exited with code 2.")
    assert output == "<>"
    assert kernel.run("%pty run echo on", stdin=False).text == "on\n"
