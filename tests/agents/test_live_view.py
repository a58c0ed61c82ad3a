"""The live view in Chromium, behind the official bridge of MCP Apps and its default policy."""

import asyncio
import subprocess
from pathlib import Path

import pytest
from mcp.client.extension import advertise
from playwright.async_api import async_playwright, expect

from jupyter_pty.mcp.abilities import APP_TYPE
from jupyter_pty.mcp.tools import manifest
from tests.agents.agents import program
from tests.browser.conftest import CHROMIUM_OPTIONS
from tests.mcp.agents import over_http
from tests.support import needs

ESBUILD = Path(__file__).parents[2] / "labextension/node_modules/.bin/esbuild"
WITH_APPS = {"extensions": [advertise("io.modelcontextprotocol/ui", {"mimeTypes": [APP_TYPE]})]}
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
OPEN = """async ([html, policy, input]) => {
  const frame = document.body.appendChild(document.createElement('iframe'));
  Object.assign(frame, { sandbox: 'allow-scripts', csp: policy, width: 700, height: 0 });
  const host = { name: 'test', version: '1' };
  const hostContext = { theme: 'dark' };
  window.bridge = new Apps.AppBridge(null, host, { serverTools: {} }, { hostContext });
  bridge.oncalltool = params => callTool(params.name, params.arguments);
  bridge.onsizechange = ({ height }) => (frame.height = height);
  const ready = new Promise(resolve => (bridge.oninitialized = resolve));
  await bridge.connect(new Apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await ready;
  await bridge.sendToolInput({ arguments: input });
}"""


def as_json(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


@pytest.fixture
async def page():
    _, bridge = program("@modelcontextprotocol/ext-apps/dist/src/app-bridge.js")
    script = subprocess.check_output([ESBUILD, "--bundle", "--global-name=Apps", bridge], text=True)
    expect.set_options(timeout=60_000)
    async with async_playwright() as playwright:
        chromium = needs.program("chromium")
        browser = await playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_OPTIONS)
        page = await browser.new_page()
        await page.add_script_tag(content=script)
        yield page
        await browser.close()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_only_a_client_that_shows_apps_is_told_of_the_view(mode, jupyter):
    async with over_http(jupyter, mode=mode) as model:
        assert as_json(await model.session.list_tools())["tools"] == manifest()["tools"]
        assert "no tool" in await model.refused("view_command")
    async with over_http(jupyter, mode=mode, **WITH_APPS) as model:
        marked = {each.name: each.meta for each in (await model.session.list_tools()).tools}
    assert marked["view_command"] == {"ui": {"visibility": ["app"]}}
    assert marked["run_command"]["ui"]["resourceUri"].startswith("ui://")


async def test_it_follows_a_command_and_takes_nothing_from_the_agent(page, jupyter, client, gate):
    client.create_terminal("build", env={"HF_TOKEN": "made-up-9f8e7d6c"})
    client.add_watch("late", terminal="build")
    async with over_http(jupyter, **WITH_APPS) as model:
        session = model.session

        async def call_tool(name, arguments):
            return as_json(await session.call_tool(name, arguments))

        async def start(command, **more):
            given = {"command": command, "terminal": "build", **more}
            running = asyncio.create_task(call_tool("run_command", given))
            await page.evaluate(OPEN, [html.text, POLICY, given])
            view = page.frame_locator("iframe").last
            return running, view.locator("pre"), view.get_by_role("status")

        async def finish(running):
            await page.evaluate("result => bridge.sendToolResult(result)", await running)

        await page.expose_function("callTool", call_tool)
        listed = {each.name: each.meta for each in (await session.list_tools()).tools}
        (html,) = (await session.read_resource(listed["run_command"]["ui"]["resourceUri"])).contents

        first = r"printf '\033[31m<b>red</b>\033[0m %s\n' $HF_TOKEN"
        command = f"{first}; {gate.command}; echo go-$((1+1)); {gate.command}; echo late; (exit 3)"
        running, output, status = await start(command, until="go-2", timeout=55)
        await expect(output).to_have_text("<b>red</b> [hidden: HF_TOKEN]")
        await expect(output.get_by_text("<b>red</b>")).to_have_css("color", "rgb(217, 67, 74)")
        assert not running.done()
        await asyncio.to_thread(gate.open)
        await finish(running)
        await asyncio.to_thread(gate.open)
        await expect(status).to_have_text("Exit 3 · build")
        await expect(output).to_contain_text("late")
        reply = await model("wait_for_output", terminal="build")
        assert "\nlate\n" in reply and "watch" in reply.lower() and "go-2" not in reply
        assert "read_output" not in [event.action for event in client.list_events()]

        running, output, status = await start("seq 100 | less")
        await finish(running)
        await expect(output).to_contain_text("1\n2\n3")
        await output.press("q")
        await model("send_input", terminal="build", text="G")
        await expect(output).to_contain_text("(END)")
        assert await output.evaluate("e => e.scrollHeight - e.scrollTop - e.clientHeight") < 2

        client.configure_terminal("build", agent_access="none")
        await expect(status).to_have_text("Not live")

        running, output, status = await start("true")
        await finish(running)
        await expect(status).to_have_text("Failed")
        assert "closed" in await output.text_content()
