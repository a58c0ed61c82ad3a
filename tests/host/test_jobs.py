"""`list_jobs`: what runs, what it uses, and what has ended it."""

import dataclasses
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import restart_host
from jupyter_pty.host.jobs.gauge import Point, Series
from jupyter_pty.host.jobs.tracker import LONG
from tests.support import needs
from tests.support.cgroups import little_memory
from tests.support.hosts import eventually, in_the_host
from tests.support.shells import MAIN_SHELLS, in_shells

MB = 2**20
LISTENER = """
from jupyter_pty.host.jobs.monitor import Monitor
def start(self, *arguments, start=Monitor.__init__):
    start(self, *arguments)
    def note(terminal, change, job):
        with open({path!r}, "a") as file:
            print(job.terminal, change, file=file)
    self.listeners.append(note)
Monitor.__init__ = start
"""


def python(source):
    return shlex.join([sys.executable, "-IS", "-c", source])


def job_in(client, terminal, holds=lambda job: True):
    return eventually(lambda: [j for j in client.list_jobs(terminal) if holds(j)])[-1]


@in_shells(*MAIN_SHELLS, "dash")
def test_background_jobs_and_orphans_are_listed_without_their_children(client, shell):
    def running():
        return {job.command: job.command_id for job in client.list_jobs(shell.name, ended=0)}

    shell.run("true")
    eventually(lambda: running() == {})
    group = shell.pick("(sleep 781; true)", fish="sleep 781")
    expected = {
        "sleep 777": shell.run("sleep 777 &").command_id,
        "sh -c 'sleep 778; true'": shell.run("sh -c 'sleep 778; true' &").command_id,
        "sleep 779": shell.run("sh -c 'sleep 779 &'").command_id,
        group: shell.run(f"{group} &").command_id,
        "sleep 780": shell.run("sleep 780", timeout=0).command_id,
    }
    eventually(lambda: running() == expected)
    assert [job.background for job in client.list_jobs()] == [True] * 4 + [False]
    client.kill_terminal(shell.name)
    assert (
        job_in(client, shell.name, lambda j: not j.background).ended_by == "interrupted by script"
    )
    assert running() == {}


@in_shells(*MAIN_SHELLS, "dash")
def test_a_signal_is_named_only_on_evidence(client, shell):
    def cause(command):
        command_id = shell.run(command).command_id
        return job_in(client, shell.name, lambda job: job.command_id == command_id).ended_by

    for name in ("KILL", "SEGV", "TERM"):
        assert cause(f"sh -c 'ulimit -c 0; kill -{name} $$'") == f"SIG{name}"
    assert cause(f"sh -c 'exit {shell.pick(137, zsh=129, fish=129)}'") is None
    shell.run("sh -c 'echo ready; exec sleep 99'", timeout=0)
    shell.wait("ready")
    shell.send(keys=["C-c"])
    assert (
        job_in(client, shell.name, lambda j: j.exit_code == 130).ended_by == "interrupted by script"
    )


@pytest.mark.linux
def test_a_kill_for_memory_explains_one_end_alone(client):
    with little_memory() as group:
        join = f"open({str(group)!r}, 'w').write('0'); input('ready'); "
        ends = {"hog": "b'x' * (400 << 20)", "other": "import os; os.kill(os.getpid(), 9)"}
        for name, end in ends.items():
            assert client.run_command(python(join + end), name).state == "waiting_input"
        client.list_jobs()
        for name in ends:
            client.send_input("", name, timeout=30)
            job_in(client, name, lambda job: job.exit_code == 137)
    assert [job.ended_by for job in client.list_jobs()] == ["out of memory", "SIGKILL"]


@pytest.mark.linux
def test_memory_that_workers_share_counts_once_and_its_peak_stays(client):
    source = (
        "import os, sys\ndata = b'x' * (100 << 20)\nreading, writing = os.pipe()\n"
        "for _ in 'abc':\n if not os.fork(): os.close(writing); os.read(reading, 1); "
        "os._exit(0)\n"
        "input('step 3/12 loss=0.5')\nos.close(writing); del data\nwhile True: pass"
    )
    client.run_command(python(source), "t")
    # A look that falls between two forks finds the shares of both moments.
    job = job_in(client, "t", lambda job: job.memory < 150 * MB)
    assert (job.state, job.progress, job.metrics["loss"]) == ("waiting_input", 0.25, 0.5)
    assert job.memory > 100 * MB
    client.send_input("", "t", timeout=0)
    job = job_in(client, "t", lambda job: job.memory < 50 * MB and job.cpu_percent > 10)
    assert job.state == "running" and job.peak_memory > 100 * MB
    assert client.wait_for_output(terminal="t", timeout=0).progress == 0.25


@pytest.mark.linux
def test_each_change_is_told_once_across_hosts_and_a_gpu_at_work_is_no_stall(
    own_host, tmp_path, monkeypatch, gate
):
    source, told = Path(__file__).parents[1] / "support/nvml.c", tmp_path / "told"
    build = [needs.program("cc"), "-shared", "-fPIC", "-o", "libnvidia-ml.so.1", source]
    subprocess.run(build, check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    monkeypatch.setenv("GPU_USER", str(tmp_path / "user"))
    monkeypatch.setenv("JUPYTER_PTY_STALLED_AFTER", "1.5")
    in_the_host(monkeypatch, tmp_path, LISTENER.format(path=str(told)))
    told.touch()
    with Client() as client:
        client.run_command("sh -c 'echo $$ > user; exec sleep 99'", "gpu", timeout=0)
        client.run_command("read answer", "asks")
        behind = client.run_command(f"{gate.command} &", "behind").command_id
        client.configure_job(behind, stalled_after=0)
        idle = client.run_command("sleep 99", "idle", timeout=0).command_id
        client.configure_job(idle, variables={"lr": "3e-4", "name": "plain-text", "API_KEY": "k"})
        job_in(client, "behind", lambda job: job.background and job.duration >= LONG)
        gate.open()
        expected = ["asks waiting", "behind ended", "idle stalled"]
        eventually(lambda: sorted(told.read_text().splitlines()) == expected)
        gpu = job_in(client, "gpu")
        assert (gpu.state, gpu.gpu_memory, gpu.gpu_percent) == ("running", 6 << 30, 80)
        shown = {"lr": "3e-4", "name": "plain-text", "API_KEY": "********"}
        assert job_in(client, "idle").variables == shown

        restart_host()
        job = job_in(client, "idle", lambda job: job.state == "stalled")
        assert job.variables == {"lr": "3e-4", "name": "?", "API_KEY": "?"}
        client.send_signal("TERM", "idle")
        eventually(
            lambda: sorted(told.read_text().splitlines()) == sorted([*expected, "idle ended"])
        )


def test_a_series_stays_small_and_keeps_its_peaks():
    series = Series()
    for second in range(20_000):
        series.add(Point(second, 100 * (second == 777), second == 12_345))
    assert 60 <= len(series.points) <= 120
    assert [sum(column) for column in zip(*series.points, strict=True)][1:] == [100, 1]


def test_a_table_for_a_saved_notebook_has_a_private_terminal_only_by_name(client):
    client.create_terminal("unrecorded", record=False)
    client.run_command("false", "unrecorded")
    saved = dataclasses.replace(client.caller, hides_secrets=True)
    with Client(caller=saved) as notebook:
        assert not list(notebook.list_jobs())
        assert len(notebook.list_jobs("unrecorded")) == len(client.list_jobs()) == 1


def test_what_a_slow_prompt_runs_is_no_job(client, shell, gate):
    shell.run(f"PS1='$(echo drawing >&2; {gate.command})$ '")
    eventually(lambda: "\ndrawing" in shell.transcript())
    assert list(client.list_jobs(shell.name)) == []
    gate.open()
