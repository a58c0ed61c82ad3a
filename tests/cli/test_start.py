"""`start`, and waiting for several jobs."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from jupyter_pty import PtyError
from jupyter_pty.mcp.replies import reply_for
from tests.support.hosts import eventually


def test_a_job_starts_where_its_caller_is_and_run_says_where_it_runs(cli, client, home, tmp_path):
    (home / ".bashrc").write_text("export GPU=rc PATH=/base/bin:$PATH\n")  # As conda's lines do.
    a, b = tmp_path / "a", tmp_path / "b"
    for folder, variables in ((a, {"GPU": "0", "OLD": "left"}), (b, {"GPU": "1"})):
        folder.mkdir()
        command = "pwd; echo $GPU $OLD; echo $PATH"
        started = cli("start", "-t", "train", command, cwd=folder, env=os.environ | variables)
        assert started[:2] == (0, "train\n")
        said = client.wait_for_output(terminal="train").output
        assert said == f"{folder}\n{' '.join(variables.values())}\n{os.environ['PATH']}\n"
    told = f"jupyter pty: This runs in {b}, the folder of 'train'.\n"
    assert cli("run", "-t", "train", "pwd", cwd=a) == (0, f"{b}\n", told)

    program = tmp_path / "my; job"
    program.write_text("#!/bin/sh\necho it ran\n")
    program.chmod(0o755)
    assert cli("start", "--", str(program))[:2] == (0, "job-1\n")
    assert cli("wait-jobs", "job-1", "train")[:2] == (0, f"job-1: it ran\ntrain: {b}\n")


@pytest.mark.parametrize("shell", ["zsh", "fish", "dash"], indirect=True)
def test_every_shell_takes_the_whole_environment_in_silence(shell, client):
    name = shell.name
    client.run_command('export ODD=\'a b"c\'; export PATH="/venv/bin:$PATH"', name)
    copy = client.copy_terminal(name)
    said = client.run_command("sh -c 'echo $ODD ${PATH%%:*}'", copy.name).output
    assert said == 'a b"c /venv/bin\n'
    assert client.read_output(copy.name).text.count("\n") == 2


def test_start_ends_no_job_and_a_retry_starts_none(client):
    first = client.start_command("sleep 99 & sleep 99", "t", request_id="once")
    assert client.start_command("sleep 99 & sleep 99", "t", request_id="once").command_id == (
        first.command_id
    )
    with pytest.raises(PtyError, match="is running `sleep 99 & sleep 99`"):
        client.start_command("true", "t")
    client.run_command("sleep 98 &", "behind")
    # Until its exec, the job has the shell's name.
    eventually(lambda: "sleep 98" in [job.command for job in client.list_jobs("behind")])
    with pytest.raises(PtyError, match="is running `sleep 98"):
        client.start_command("true", "behind")


def test_waiting_for_any_and_for_all(cli, client, tmp_path):
    gated = "until [ -e {0} ]; do sleep 0.02; done; echo {0}; (exit {1})"
    a, b = (client.start_command(gated.format(*each), each[0]) for each in (("a", 0), ("b", 3)))
    late = client.wait_for_jobs(["a", "b"], until="any", timeout=0.05)
    assert (late.timed_out, late.pending) == (True, [a.command_id, b.command_id])
    assert f"command_ids=[{a.command_id}, {b.command_id}]" in str(reply_for(late, {}, 8000))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.wait_for_jobs, command_ids=late.pending, until="any")
        both = pool.submit(cli, "wait-jobs", "a", "b")
        (tmp_path / "a").touch()
        assert (first.result().timed_out, first.result().pending) == (False, [b.command_id])
        assert first.result()[0].outcome.output == "a\n"
        (tmp_path / "b").touch()
        assert both.result()[:2] == (3, "a: a\nb: b\n")

    client.start_command("read -sp 'Sure? ' x", "a")
    assert [each.outcome.state for each in client.wait_for_jobs(["a", "b"])] == [
        "waiting_input",
        "finished",
    ]
    with pytest.raises(PtyError, match="Name the jobs"):
        client.wait_for_jobs()
