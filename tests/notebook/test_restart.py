"""A job outlives its kernel, and the next kernel's cell takes it up again."""

import dataclasses
import re

from jupyter_pty import Client
from tests.notebook.kernels import Kernel
from tests.support.hosts import eventually


def test_a_restart_and_a_shutdown_interrupt_no_job(client, tmp_path, gate):
    with Kernel(tmp_path, "a.ipynb") as kernel:
        for name, end in (("one", kernel.restart), ("two", kernel.manager.shutdown_kernel)):
            cell = kernel.start(f"%pty run -t {name} echo ready; {gate.command}; echo done")
            kernel.until(lambda cell=cell: "ready" in cell.text)
            end()
            assert client.terminal_status(name).busy
            gate.open()
            outcome = client.wait_for_output(terminal=name, until="finished")
            assert (outcome.output, outcome.exit_code) == ("ready\ndone\n", 0)


def test_the_job_of_a_killed_kernel_with_no_notebook_runs_to_its_end(client, tmp_path, gate):
    with Kernel(tmp_path) as kernel:
        cell = kernel.start(f"%pty run echo ready; {gate.command}; echo done", stdin=False)
        kernel.until(lambda: "ready" in cell.text)
    (busy,) = client.list_terminals()
    # Once this one has been closed, the host has looked at the first too.
    with Kernel(tmp_path) as kernel:
        kernel.run("%pty run true")
    eventually(lambda: client.list_terminals()[1].state == "exited")
    assert client.terminal_status(busy.id).busy
    gate.open()
    eventually(lambda: client.terminal_status(busy.id).state == "exited")
    outcome = client.wait_for_output(command_id=busy.command_id)
    assert (outcome.output, outcome.exit_code) == ("ready\ndone\n", 0)


def starts(folder):
    return (folder / "starts").read_text().split()


def test_run_all_reattaches_to_background_jobs_and_a_loop_starts_each(client, tmp_path):
    job = "echo $n >> starts; echo ready $n; until [ -e go ]; do sleep 0.05; done"
    sweep = "jobs = []\nfor n in {}:\n    job = %pty run --background --var n {}\n"
    sweep += "    job.wait('ready')\n    jobs.append(job)"
    ids = "[job.command_id for job in jobs]"
    (tmp_path / "other").mkdir()
    with Kernel(tmp_path, "a.ipynb") as kernel:
        assert "Reattached" not in kernel.run(sweep.format([1, 1, 2], job)).text
        one, again, two = kernel.value(ids)
        with Kernel(tmp_path, "b.ipynb") as other:
            assert "Reattached" not in other.run(sweep.format([1], job)).text
        assert starts(tmp_path) == ["1", "1", "2", "1"]

        kernel.restart()
        kernel.run(f"%pty run cd other\n{sweep.format([1], job)}\n%pty run cd ..")
        assert starts(tmp_path / "other") == ["1"]
        cell = kernel.run(sweep.format([3, 2, 1, 1, 1], job))
        assert cell.text.count("Reattached") == 3
        assert kernel.value(ids)[1:4] == [two, one, again]
        assert starts(tmp_path)[4:] == ["3", "1"]
        (tmp_path / "go").touch()
        assert kernel.value("[job.wait().output for job in jobs]") == [
            f"ready {n}\n" for n in (3, 2, 1, 1, 1)
        ]
        eventually(lambda: client.terminal_status(f"{kernel.terminal}-job1").state == "exited")


def test_run_all_passes_the_cells_before_a_job_and_goes_on_in_its_shell(client, tmp_path, gate):
    (tmp_path / "a").mkdir()
    job = f"%%pty\nB=2; echo x >> starts; echo ready; {gate.command}; echo done"
    with Kernel(tmp_path, "a.ipynb") as kernel:
        kernel.run("%pty run true\n%pty configure --set-env P=profile --agent-access read")
        for restarts in (True, True, False):
            before = kernel.run("%pty run cd a; A=1; echo $P\n%pty run pwd")
            assert before.text.endswith(f"profile\n{tmp_path}/a\n")
            cell = kernel.start(job)
            kernel.until(lambda cell=cell: "\nready" in f"\n{cell.text}")
            if restarts:
                kernel.restart()
        assert "still running" in before.text and cell.text.startswith("[Reattached")
        gate.open()
        assert kernel.finish(cell).status == "ok" and cell.text.endswith("\nready\ndone\n")
        assert kernel.run("%pty run echo $A $B").text == "1 2\n"
    assert starts(tmp_path / "a") == ["x"]
    assert [(each.state, each.agent_access) for each in client.list_terminals()] == [
        ("running", "read"),
        ("exited", "read"),
        ("exited", "read"),
    ]


def test_an_edited_job_waits_for_the_old_one_to_be_stopped(client, tmp_path):
    (tmp_path / "a").mkdir()
    job = "%pty run --timeout 0 sh -c 'echo ready; exec sleep {}'\n%pty wait ready"
    with Kernel(tmp_path, "a.ipynb") as kernel:
        token = "hf_" + "aB3" * 12
        first = job.format(f"500 # {token}")
        kernel.run(f"%pty run cd a\n{first}")
        kernel.restart()
        assert f"in {tmp_path}/a" in kernel.fail(first).error["evalue"]
        message = kernel.fail(f"%pty run cd a\n{job.format(600)}").error["evalue"]
        assert "sleep 500" in message and token[:8] not in message
        (stop,) = re.findall(r"Interrupt it: (.*)", message)
        kernel.run(stop)
        client.wait_for_output(terminal=kernel.terminal, until="finished")
        kernel.run(job.format(600))
        (running,) = [each for each in client.list_terminals() if each.busy]
        assert running.cwd == f"{tmp_path}/a"

        kernel.restart()
        cell = kernel.start("%pty run cd a\n%pty run sh -c 'echo ready; exec sleep 600'")
        kernel.until(lambda: "Reattached" in cell.text and "\nready" in cell.text)
        kernel.manager.interrupt_kernel()
        assert kernel.finish(cell).text.endswith("[exit code 130]\n")


def test_a_job_in_a_named_terminal_is_reattached_by_its_notebook_alone(client, tmp_path, gate):
    code = f"job = %pty run --background -t train {gate.command}"
    with Kernel(tmp_path, "a.ipynb") as kernel:
        kernel.run(code)
    with Kernel(tmp_path, "b.ipynb") as other:
        assert "is running" in other.fail(code).error["evalue"]
    with Kernel(tmp_path, "a.ipynb") as kernel:
        assert kernel.run(code).text.startswith("[Reattached")
        gate.open()
        assert kernel.value("job.wait().exit_code") == 0
    assert len(client.list_commands()) == 1


def test_a_job_that_the_index_does_not_know_is_reattached(client, tmp_path, gate):
    """As one that was started under the last release."""
    with Kernel(tmp_path, "a.ipynb") as kernel:
        caller = dataclasses.replace(client.caller, source="notebook", client="a.ipynb")
        with Client(caller=caller) as released:
            old = released.run_command(gate.command, f"{kernel.terminal}-job1", timeout=0)
        kernel.run(f"job = %pty run --background {gate.command}")
        assert kernel.value("job.command_id") == old.command_id
