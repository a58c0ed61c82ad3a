"""What an agent is told of programs that ask, and of those that only listen."""

from tests.mcp.agents import body, in_process
from tests.support.listeners import BUILDS, MENU


async def test_ssh_and_a_build_give_their_results(client, sshd):
    async with in_process() as model:
        for command in sshd.command("sleep 1; echo trained; exit 3"), BUILDS["a loop that polls"]:
            reply = await model("run_command", command=command)
            assert (reply[:7], body(reply).split()[-1]) == ("Exit 3 ", "trained")


async def test_an_inline_menu_and_a_slow_repl(client):
    async with in_process() as model:
        await model("run_command", command=MENU)
        moved = await model("send_input", keys=["Down"], timeout=50)
        assert "\n? Framework\n  Vanilla\n> Vue\n  React\n" in moved
        following = await model("send_input", keys=["Enter"], timeout=50)
        assert following.startswith("Waiting for input\n")
        assert "\n? Variant\n> TypeScript\n  JavaScript\n" in following
        await model("send_input", keys=["Enter"], timeout=50)

        await model("run_command", command="python3 -q")
        reply = await model("send_input", text="import time; time.sleep(1); 6*7", timeout=50)
        assert (reply.startswith("Waiting for input"), "\n42\n" in reply) == (True, True)


async def test_a_signal_stops_the_far_job_and_keeps_the_connection(client, sshd):
    async with in_process() as model:
        await model("run_command", command=sshd.command())
        await model("send_input", text="sh -c 'echo up$((6*7)); exec sleep 100'", timeout=0)
        await model("wait_for_output", pattern="up42")
        await model("send_signal")
        await model("wait_for_output")
        assert "\n130 far\n" in await model("send_input", text="echo $? $WHERE", timeout=50)
        assert "to ssh itself" in await model("send_signal", signal="TERM")
