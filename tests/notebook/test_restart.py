"""A job outlives its kernel, and the next kernel's cell takes it up again."""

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
