"""Ctrl-C in a JupyterLab tab in which `yes` runs, timed in the page until the prompt is drawn."""

import shutil
import statistics
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure, Missing, Setting
from benchmarks.rigs import Host, need, own_host, own_jupyter

_OPTIONS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"]
_ROWS = "document.querySelector('.jp-pty-view .xterm-rows')"
_WATCH = f"""() => {{
    window.stopped = new Promise((resolve) => {{
        const onKey = (event) => {{
            if (event.key !== 'c') return;
            window.removeEventListener('keydown', onKey, true);
            new MutationObserver((_, observer) => {{
                if (!{_ROWS}.textContent.includes('ready42')) return;
                observer.disconnect();
                resolve((performance.now() - event.timeStamp) / 1000);
            }}).observe({_ROWS}, {{ childList: true, subtree: true }});
        }};
        window.addEventListener('keydown', onKey, true);
    }});
}}"""


def measure(setting: Setting) -> Iterator[Figure]:
    need("chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise Missing("playwright is not installed") from None
    times = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_OPTIONS
        )
        for engine in setting.engines:
            with own_host(setting, engine) as host, browser.new_page() as page:
                times[engine] = statistics.median(_interrupts(host, page, 2 * setting.runs))
    yield Figure("Ctrl-C stops yes: Chromium", "ms", times, most=0.1)


def _interrupts(host: Host, page: Any, count: int) -> Iterator[float]:
    host.open("keys")
    host.client.run_command("PS1=ready$((6 * 7))", "keys")
    with own_jupyter(host) as server:
        page.goto(f"http://{server.address}/lab?token={server.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("async () => { await jupyterapp.restored; }")
        page.evaluate("void jupyterapp.commands.execute('pty:open', { terminal: 'keys' })")
        page.wait_for_function(f"{_ROWS}?.textContent.includes('ready42')")
        page.locator(".jp-pty-view .xterm").click()
        for _ in range(count):
            page.keyboard.type("yes\n")
            page.wait_for_function(f"{_ROWS}.textContent.startsWith('yyyy')")
            page.wait_for_timeout(1000)
            page.evaluate(_WATCH)
            page.keyboard.press("Control+c")
            yield page.evaluate("stopped")
        page.goto("about:blank")
