"""Each interface says when a nested shell is entered and left."""

import subprocess

from tests.mcp.agents import in_process
from tests.notebook.kernels import Kernel


async def test_an_agent_is_told(client, sshd):
    async with in_process() as model:
        assert "run_command now runs" in await model("run_command", command=sshd.command())
        entered = await model("run_command", command="cd /usr; false")
        login = client.list_terminals()[0].nested.login
        assert entered.startswith("Exit 1 (")
        assert f"Entered a nested bash as {login}." in entered
        assert f"nested shell of {login}, in /usr" in await model("list_terminals")
        assert f", {login}:/" in await model("list_commands")
        assert "Left the nested shell" in await model("run_command", command="exit")


def test_a_script_goes_in_and_out_with_the_cli(client, sshd):
    def run(*words):
        argv = ["jupyter-pty", "run", *words]
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    status, _, told = run(sshd.command())
    assert (status, told.count("Entered a nested bash")) == (0, 1)
    assert run("echo $WHERE; false") == (1, "far\n", "")
    status, _, told = run("exit 3")
    assert (status, told.count("Left the nested shell")) == (3, 1)


def test_an_unattended_notebook_goes_in_and_out_and_may_start_again(client, sshd, tmp_path):
    with Kernel(tmp_path, "a.ipynb") as kernel:
        for attempt in range(2):
            opened = kernel.run(f"%pty run {sshd.command()}", stdin=False)
            assert opened.text.count("[Entered a nested bash") == 1
            shown = kernel.run('x = "a b"\n%pty run --var x echo "$x $WHERE"', stdin=False)
            assert ("a b far" in shown.text, "Entered" in shown.text) == (True, False)
            refused = kernel.fail("%pty run --background sleep 9")
            assert "would not be in the nested shell" in str(refused)
            if not attempt:
                kernel.restart()
        assert "[Left the nested shell" in kernel.run("%pty run exit", stdin=False).text
