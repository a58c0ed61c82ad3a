"""Which terminal a kernel gets, and what a new kernel does with the last one's."""

import os
import sys
import sysconfig
import venv
from pathlib import Path

import jupyter_pty
from tests.notebook.kernels import Kernel
from tests.support.hosts import eventually


def test_a_new_kernel_gets_a_fresh_shell_with_the_same_history(client, tmp_path):
    with Kernel(tmp_path, "a.ipynb") as first:
        first.run("%pty run cd /usr; K=own; echo old-$K\n%pty run -t named K=kept")
    with Kernel(tmp_path, "a.ipynb", env={"FROM_KERNEL": "new"}) as second:
        assert second.run('%pty run echo "$PWD,$K,$FROM_KERNEL"; K=1').text == f"{tmp_path},,new\n"
        assert second.run("%reload_ext jupyter_pty\n%pty run echo $K").text == "1\n"
        assert second.run("%pty run -t named echo $K").text == "kept\n"
    assert [hit.terminal for hit in client.search_output("old-own")] == [second.terminal]


def test_a_job_from_the_last_kernel_is_left_alone(client, tmp_path):
    with Kernel(tmp_path, "a.ipynb") as first:
        cell = first.start("%pty run K=old; sleep 600 & sh -c 'echo ready; exec sleep 500'")
        first.until(lambda: "ready" in cell.text)
    pid = client.terminal_status(first.terminal).pid
    with Kernel(tmp_path, "a.ipynb") as second:
        message = second.fail("%pty run true").error["evalue"]
        assert "sleep 500" in message and "%pty open" in message and "%pty signal" in message
        assert "ready" in second.run("%pty open").text
        second.run("%pty signal\n%pty wait --until finished")
        assert "still running `sleep`" in second.fail("%pty run true").error["evalue"]
        assert client.terminal_status(first.terminal).pid == pid
        assert second.run("%pty kill\n%pty run echo fresh$K").text.endswith("\nfresh\n")


def test_a_kernel_without_a_notebook_takes_its_terminal_with_it(client, tmp_path):
    with Kernel(tmp_path) as kernel:
        kernel.run("%pty run true\n%pty run -t named true")
        own, named = client.list_terminals()
    eventually(lambda: client.terminal_status(own.id).state == "exited")
    assert client.terminal_status(named.id).state == "running"


def test_python_is_the_kernel_s(client, tmp_path, home):
    client.health_report()  # The host runs in the tests' environment.
    venv.create(tmp_path / "kernel", symlinks=True)
    (tmp_path / "third").mkdir()
    (tmp_path / "third/python").symlink_to(sys.executable)
    (home / ".bashrc").write_text(f"PATH={tmp_path}/third:$PATH\n")
    libraries = [str(Path(jupyter_pty.__file__).parents[1]), sysconfig.get_path("purelib")]
    python, env = tmp_path / "kernel/bin/python", {"PYTHONPATH": os.pathsep.join(libraries)}
    with Kernel(tmp_path, "a.ipynb", python, env) as kernel:
        assert kernel.run("%pty run command -v python").text == f"{python}\n"


def test_what_ipykernel_sets_for_cells_stays_out_of_the_terminal(kernel):
    assert kernel.value("__import__('os').environ['FORCE_COLOR']") == "1"
    assert kernel.run('%pty run echo "[$FORCE_COLOR$JPY_SESSION_NAME]"').text == "[]\n"


def test_loading_and_completing_start_no_host_and_import_little(own_host, tmp_path):
    heavy = {"anywidget", "ipywidgets", "rich", "websockets", "pydantic", "numpy", "pyte"}
    with Kernel(tmp_path, "a.ipynb") as kernel:
        assert not heavy & set(kernel.value("list(__import__('sys').modules)"))
        kernel.complete("%pty open ")
    assert not own_host.exists()
