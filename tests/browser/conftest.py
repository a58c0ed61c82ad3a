"""One JupyterLab server, one Chromium and, until a test closes it, one tab serve all the tests."""

import re
import runpy
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import Lab
from tests.browser.panel import Panel, service
from tests.browser.server import UNUSED_PLUGINS, lab_server_in, leave_out
from tests.support import needs
from tests.support.hosts import remove_places

ASSETS = Path(__file__).parents[2] / "labextension/assets.py"
CHROMIUM_OPTIONS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-gpu",
    "--disable-software-rasterizer",
    # Each window would load pages for an address bar that no one sees.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "InitialWebUI,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
    # Pages live too briefly to repay an optimising compiler or frequent collections.
    "--js-flags=--no-opt --no-maglev --min-semi-space-size=64 --max-semi-space-size=128",
]


@pytest.fixture(scope="package")
def lab_server(isolated):
    assets = runpy.run_path(str(ASSETS))
    if not assets["is_current"](Path(sys.prefix, assets["SHARED_PATH"])):
        pytest.fail("The installed front end is out of date. Run `python labextension/assets.py`.")
    with lab_server_in(isolated / "lab") as server:
        yield server


@pytest.fixture(scope="package")
def browser_context():
    chromium = needs.program("chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_OPTIONS)
        context = browser.new_context(
            viewport={"width": 1280, "height": 1000},
            permissions=["clipboard-read", "clipboard-write"],
        )
        context.set_default_timeout(60_000)
        yield context
        browser.close()


@pytest.fixture(scope="package")
def shared_lab(browser_context, lab_server):
    return Lab(browser_context, lab_server)


@pytest.fixture
def lab(shared_lab, client):
    """JupyterLab with nothing open. The test fails if the page logs an error."""
    shared_lab.begin_test()
    yield shared_lab
    # The answer to a view's last request can come after its terminal, or its test, has gone.
    logged, known = shared_lab.end_test(), {terminal.id for terminal in client.list_terminals()}
    errors = [each for each in logged if set(re.findall(r"\bt-[0-9a-f]{8}\b", each)) <= known]
    remove_places(client)
    assert errors == []


@pytest.fixture
def panel(lab, client):
    # The page may not have heard yet that the last test's terminals are gone.
    lab.page.wait_for_function(f"{service('IPtyModel')}.terminals.size === 0")
    panel = Panel(lab)
    yield panel
    panel.turn_to("")
    panel.filter.fill("")


@pytest.fixture
def own_tab(lab):
    """For a test that changes what a tab loads: it starts with no tab, and leaves none."""
    lab.close_tab()
    yield
    lab.close_tab()


@pytest.fixture
def whole_lab(lab, own_tab):
    """A tab of its own, with every plugin but the debugger, which the tests' kernels lack."""
    leave_out(lab.server.root, ["@jupyterlab/debugger-extension"])
    yield
    leave_out(lab.server.root, UNUSED_PLUGINS)
