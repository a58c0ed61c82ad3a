"""Real interactive programs, driven through MCP alone."""

import asyncio
import re

from tests.mcp.agents import over_http
from tests.support import needs


async def screen_with(model, pattern):
    async with asyncio.timeout(60):
        while not re.search(pattern, screen := await model("read_screen", terminal="t")):
            await model("wait_for_output", terminal="t", until="quiet", quiet_for=0.1, timeout=1)
    return screen


async def leave(model, **typed):
    """The transcript, once the program has ended well."""
    await model("send_input", terminal="t", **typed)
    ended = await model("wait_for_output", terminal="t", until="finished")
    assert ended.startswith("Exit 0 ")
    return await model("read_output", terminal="t")


async def test_vim(jupyter, tmp_path):
    vim, file = needs.program("vim"), tmp_path / "notes.txt"
    async with over_http(jupyter) as model:
        opened = await model("run_command", terminal="t", command=f"{vim} -u NONE -N -n {file}")
        assert opened.startswith("Waiting for input in t ")
        assert "--- screen ---\n" in opened
        await screen_with(model, "rows of ~")
        await model("send_input", terminal="t", text="ihéllo from vim", keys=["Escape"])
        screen = await screen_with(model, "\nhéllo from vi<cursor>m\n")
        assert "full-screen program" in screen
        assert "from vim" not in await leave(model, text=":wq", enter=True)
    assert file.read_text() == "héllo from vim\n"


async def test_less(jupyter):
    command = f"seq -f 'row %g' 500 | LESS= {needs.program('less')}"
    async with over_http(jupyter) as model:
        await model("run_command", terminal="t", command=command, timeout=0)
        await screen_with(model, r"\A.*\nrow 1\nrow 2\n")
        await model("send_input", terminal="t", keys=["Down", "Down", "Down", "Up"])
        await screen_with(model, r"\A.*\nrow 3\nrow 4\n")
        assert "row 4" not in await leave(model, text="q")


async def test_htop(jupyter):
    async with over_http(jupyter) as model:
        await model("run_command", terminal="t", command=needs.program("htop"), timeout=0)
        await screen_with(model, r"(?s)Load average.*PID USER.*F10Quit")
        await model("send_input", terminal="t", keys=["F3"])
        await screen_with(model, "Search: ?")
        await model("send_input", terminal="t", keys=["Escape"])
        await screen_with(model, "F10Quit")
        assert "Load average" not in await leave(model, keys=["F10"])


async def test_a_python_repl_survives_an_interrupt(jupyter):
    async with over_http(jupyter) as model:
        started = await model("run_command", terminal="t", command="python3 -q")
        assert started.startswith("Waiting for input in t ")
        assert "send_input" in await model.refused("run_command", terminal="t", command="ls")
        await model("send_input", terminal="t", text="import time; print(6*7); time.sleep(99)")
        asleep = await model("wait_for_output", terminal="t", pattern="42")
        assert re.match(r"Matched(\.| line \d+: 42 \|) Still running in t ", asleep)
        await model("send_input", terminal="t", keys=["C-c"])
        await model("wait_for_output", terminal="t", pattern="KeyboardInterrupt")
        assert "\n2\n" in await model("send_input", terminal="t", text="1+1", timeout=30)
        await leave(model, keys=["C-d"])
