"""In a Slurm sandbox each terminal is a job."""

import os
import signal

import pytest

from jupyter_pty import Client, PtyError
from tests.conftest import make_home
from tests.notebook.kernels import Kernel
from tests.support.hosts import eventually, is_gone
from tests.support.shells import Gate
from tests.support.sshd import Sshd


def job_of(client, name):
    return client.run_command("echo $SLURM_JOB_ID", name).output.strip()


def test_eight_jobs_queue_run_and_report(client, make_sandbox, slurm, tmp_path):
    make_sandbox("slurm", options=["--cpus-per-task=1"])
    gate = Gate(tmp_path)
    client.create_terminal("slow", sandbox="box")
    slurm("scontrol", "update", f"job={job_of(client, 'slow')}", "EndTime=now+1")
    client.run_command("echo begun; sleep 777", "slow", timeout=0)
    client.create_terminal("0", sandbox="box")
    client.run_command(f"{gate.command}; echo $PWD; exit", "0", timeout=0)
    for n in range(1, 7):
        assert client.create_terminal(str(n), sandbox="box").state == "running"
        outcome = client.run_command(f"echo run {n}; exit {n}", str(n), timeout=0)
        assert (outcome.state, "Pending in Slurm's queue" in outcome.condition) == (
            "starting",
            True,
        )
    eventually(lambda: client.terminal_status("1").queued == "Resources")
    gate.open()
    assert client.wait_for_output(terminal="0", until="exited").output.startswith(f"{tmp_path}\n")
    for n in range(1, 7):
        done = client.wait_for_output(terminal=str(n), until="exited", timeout=120)
        assert (done.output.splitlines()[0], done.exit_code) == (f"run {n}", n)
    cut = client.wait_for_output(terminal="slow", timeout=120)
    assert (cut.output.startswith("begun\n"), "reached its time limit" in cut.condition) == (
        True,
        True,
    )
    assert "reached its time limit" in client.terminal_status("slow").condition
    eventually(
        lambda: not slurm.jobs() and not list((tmp_path / "home/.cache/jupyter-pty").iterdir())
    )


def test_a_refusal_says_why(client, make_sandbox, slurm):
    make_sandbox("slurm", options=["--partition=nowhere"])
    with pytest.raises(PtyError, match="nvalid partition"):
        client.create_terminal(sandbox="box")
    assert not list(client.list_terminals())
    with pytest.raises(PtyError, match="cannot take '--array=1-9'"):
        make_sandbox("slurm", "many", options=["--array=1-9"])


def test_a_users_own_settings_for_slurm_do_no_harm(client, make_sandbox, slurm, monkeypatch):
    monkeypatch.setenv("SQUEUE_NAMES", "another")
    make_sandbox("slurm", options=["--job-name=mine", "--output=/dev/null", "--ntasks=2"])
    client.create_terminal("t", sandbox="box")
    assert client.run_command("srun printenv SLURM_JOB_NAME", "t").output == "mine\nmine\n"
    job = job_of(client, "t")
    keeper = int(client.run_command("echo $PPID", "t").output)
    assert client.run_command("sh -c 'trap \"exit 9\" USR1; read x'", "t").state == "waiting_input"
    os.kill(keeper, signal.SIGUSR1)  # As `--signal=B:USR1` has Slurm do.
    assert client.wait_for_output(terminal="t", until="finished").exit_code == 9
    assert job_of(client, "t") == job


def test_killing_and_idling_release_the_allocation(client, make_sandbox, slurm):
    make_sandbox("slurm", idle_minutes=0.03)
    make_sandbox("slurm", "held", options=["--hold"])
    assert client.create_terminal("held", sandbox="held").queued == "JobHeldUser"
    client.create_terminal("busy", sandbox="box", startup_commands=["exec sleep 777"])
    client.create_terminal("idle", sandbox="box")
    eventually(lambda: client.terminal_status("idle").state == "exited")
    assert "left idle" in client.terminal_status("idle").condition
    eventually(lambda: sorted(slurm.jobs()) == ["PENDING", "RUNNING"])
    for name in ("busy", "held"):
        assert client.kill_terminal(name).state == "exited"
    eventually(lambda: not slurm.jobs())


def test_over_ssh_a_job_ends_while_our_side_is_away(own_host, home, slurm, tmp_path):
    folder, gate = tmp_path / "d", Gate(tmp_path)
    (folder / "home").mkdir(parents=True)
    force = f'ForceCommand SLURM_CONF={slurm.conf} exec sh -c "$SSH_ORIGINAL_COMMAND"'
    sshd = Sshd(folder, make_home(folder / "home"), force)
    try:
        with Client() as client:
            client.create_sandbox("c", "slurm", host=sshd.host, ssh_options=sshd.options())
            for name in ("cancelled", "kept"):
                client.create_terminal(name, sandbox="c", cwd=str(tmp_path), shell="bash")
            cancelled = job_of(client, "cancelled")
            client.run_command("K=7", "kept")
            command = f"{gate.command}; seq 3; touch said; sleep 777"
            client.run_command(command, "cancelled", timeout=0)
            client.create_terminal("queued", sandbox="c", program="echo at last")
            assert sshd.logins == 1
            health = client.health_report()
            for pid in (health.keeper_pid, health.host_pid):
                os.kill(pid, signal.SIGKILL)
            eventually(lambda: is_gone(health.host_pid) and is_gone(health.keeper_pid))
            sshd.cut()
            gate.open()
            eventually((tmp_path / "said").exists)
            slurm("scancel", cancelled)
            eventually(lambda: slurm.jobs() == ["RUNNING", "RUNNING"])

            ended = client.wait_for_output(terminal="cancelled", until="exited")
            assert (ended.output[:6], "was cancelled" in ended.condition) == ("1\n2\n3\n", True)
            assert client.run_command("echo $K", "kept").output == "7\n"
            late = client.wait_for_output(terminal="queued", until="exited")
            assert (late.output, late.exit_code) == ("at last\n", 0)
            client.kill_terminal("kept")
            eventually(lambda: not slurm.jobs())
    finally:
        sshd.close()


def test_a_pending_job_is_told_and_a_test_leaves_none(client, make_sandbox, slurm, tmp_path):
    make_sandbox("slurm", options=["--hold"])
    assert "stayed pending (JobHeldUser)" in client.test_sandbox("box", timeout=0).problem
    eventually(lambda: not slurm.jobs())
    client.create_terminal("t", sandbox="box")
    with Kernel(tmp_path, "a.ipynb") as kernel:
        shown = kernel.run("%pty run -t t --timeout 0.5 true", stdin=False).text
    assert "[Pending in Slurm's queue: JobHeldUser.]" in shown
    client.kill_terminal("t")
    eventually(lambda: not slurm.jobs())


def test_changed_options_hold_for_the_next_job_while_one_runs(client, make_sandbox):
    make_sandbox("slurm", options=["--cpus-per-task=1", "--export=ALL,ASKED=old"])
    client.create_terminal("first", sandbox="box")
    client.configure_sandbox("box", options=["--cpus-per-task=1", "--export=ALL,ASKED=new"])
    client.create_terminal("second", sandbox="box")
    answers = [client.run_command("echo $ASKED", name).output for name in ("first", "second")]
    assert answers == ["old\n", "new\n"]
