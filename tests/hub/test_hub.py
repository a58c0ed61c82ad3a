"""Two users of one JupyterHub, each with a host of their own. It takes root, so only CI runs it."""

import contextlib
import logging
import os
import pwd
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import httpx2
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from jupyter_pty import Client, PtyError
from tests.browser.conftest import CHROMIUM_OPTIONS
from tests.browser.lab import Lab
from tests.browser.notebook import View
from tests.browser.panel import Panel
from tests.hub.hub import PASSWORD, PROXY, Hub
from tests.mcp.agents import over_http
from tests.support import needs
from tests.support.hosts import eventually

pytestmark = pytest.mark.timeout(400)

COUNT = "n=0; until [ -e stop ]; do echo $((n+=1)); sleep 0.05; done; echo $n > last"


@pytest.fixture(scope="module")
def hub():
    if os.environ.get("CI") != "true":
        pytest.skip("it acts as other users, which is done only under CI=true")
    if os.geteuid() != 0 or not PROXY.exists():
        needs.missing("the Hub needs root, and `sh tests/hub/proxy/install.sh`")
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, contextlib.ExitStack() as stack:
        os.chmod(folder, 0o755)
        hub = Hub(Path(folder), stack)
        hub.start()
        ours = psutil.Process(hub.pid).children(recursive=True)
        yield hub
        ours += psutil.Process(hub.pid).children(recursive=True)
        log = hub.log()
    assert not [each for each in ours if each.is_running()]
    assert not {user.name for user in hub.users} & {each.pw_name for each in pwd.getpwall()}
    assert not any(user.token in log for user in hub.users)


def knock(server, headers):
    return httpx2.post(f"{server.url}pty/mcp", json={}, headers=headers, timeout=60).status_code


async def test_each_reaches_their_own_terminals_and_neither_the_other_s(hub):
    for user in hub.users:
        async with over_http(user) as model:
            command = 'echo "$(id -un) [$JUPYTERHUB_API_TOKEN]"'
            reply = await model("run_command", command=command, terminal=user.name, timeout=55)
            assert reply.splitlines()[1] == f"{user.name} []"

    for user, other in (hub.users, hub.users[::-1]):
        assert knock(other, user.headers) == 403
        with Client(other.url, user.token) as intruder:
            for attempt in (intruder.list_terminals, lambda: intruder.terminal(other.name)):  # noqa: B023
                with pytest.raises(PtyError) as refusal:
                    attempt()
                assert refusal.value.code == "forbidden"
        with Client(user.url, user.token) as own:
            assert {each.name for each in own.list_terminals()} & {user.name, other.name} == {
                user.name
            }
            theirs = other.root / ".local/share/jupyter/pty"
            assert (theirs / "history.db").exists()
            assert own.run_command(f"cat {theirs}/history.db", user.name).output.endswith(
                "denied\n"
            )
            assert own.web_url(user.name).url.startswith(f"{user.url}lab?")
            assert f"serves MCP at {user.url}pty/mcp" in hub.log()


async def test_an_agent_token_passes_the_hub_s_proxy_to_its_own_server_alone(hub):
    ann, bob = hub.users
    with Client(ann.url, ann.token) as own:
        secret = own.create_token("robo").token
    endpoint = SimpleNamespace(url=ann.url, headers={"Authorization": f"Bearer {secret}"})
    async with over_http(endpoint) as model:
        reply = await model("run_command", command="id -un", terminal="robo", timeout=55)
    assert reply.splitlines()[1] == ann.name
    assert knock(bob, endpoint.headers) == 403
    for url in (f"{ann.url}api/kernels", f"{hub.url}hub/api/user"):
        assert httpx2.get(url, headers=endpoint.headers, timeout=60).status_code == 403
    assert secret not in hub.log()


def test_the_panel_and_a_widget_after_the_hub_s_login(hub):
    ann = hub.users[0]
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright, Client(ann.url, ann.token) as own:
        chromium = needs.program("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_OPTIONS)
        context = browser.new_context(viewport={"width": 1280, "height": 1000})
        context.set_default_timeout(120_000)
        lab = Lab(context, ann)
        page, lab.folder = lab.new_tab(), ann.root
        page.goto(f"{ann.url}lab")
        page.fill("[name=username]", ann.name)
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored; }")

        cell = "import jupyter_pty\njupyter_pty.TerminalWidget('widget', transport='websocket')"
        notebook = lab.open(lab.write(cell, trusted=False), kernel=True)
        notebook.run()
        view = View(notebook.cell().locator(".jp-pty-view"))
        view.type("echo I am $(id -un); sleep 600\n")
        view.shows(f"I am {ann.name}")

        Panel(lab).press("widget", "Interrupt")
        lab.eventually(lambda: own.terminal_status("widget").last_exit_code == 130)
        lab.end_test()
        browser.close()


async def test_a_job_keeps_the_culler_away_and_outlives_its_server(hub, monkeypatch):
    import jupyterhub_idle_culler as culler

    def last_activity(user):
        return datetime.fromisoformat(hub.server_of(user)["last_activity"])

    ann, bob = hub.users
    with Client(ann.url, ann.token) as own:
        started = own.run_command(COUNT, "job", timeout=0)
        own.wait_for_output("^3$", "job", regex=True)

        # No request reaches either server from here on. The culler's clock is set so that only
        # what happened after this moment counts, however slow the machine is.
        moment, hour = datetime.now(UTC) + timedelta(seconds=1), timedelta(hours=1)
        eventually(lambda: time.sleep(0.2) or last_activity(ann) > moment)
        monkeypatch.setattr(culler, "utcnow", lambda: moment + hour)
        log = logging.getLogger(__name__)
        await culler.cull_idle(f"{hub.url}hub/api", hub.token, hour.seconds, log)
        hub.await_stop(bob)
        assert hub.server_of(ann)["ready"]
        with pytest.raises(PtyError, match="JupyterHub is not running the server"):
            Client(bob.url, bob.token).list_terminals()

        hub.api.delete(f"users/{ann.name}/server").raise_for_status()
        hub.await_stop(ann)
        hub.start_servers(ann)
        assert own.terminal_status("job").command == COUNT
        (ann.root / "stop").touch()
        ended = own.wait_for_output(command_id=started.command_id, max_chars=10**6)
    counted = int((ann.root / "last").read_text())
    assert (ended.exit_code, ended.output.split()) == (0, [str(n + 1) for n in range(counted)])
