"""JupyterLab's own terminal tab, which knows nothing of us."""

import httpx2
import pytest

from jupyter_pty import Client
from jupyter_pty.caller import Caller

LINES = """() => {
    const tab = [...jupyterapp.shell.widgets('main')].find(each => each.content?.session);
    const buffer = tab?.content._term?.buffer.active;
    const lines = Array.from({length: buffer?.length ?? 0}, (_, row) => buffer.getLine(row));
    return lines.map(line => line.translateToString(true).trimEnd()).filter(Boolean);
}"""
OPEN_AGAIN = """async () => {
    await jupyterapp.restored;
    await jupyterapp.commands.execute('terminal:open', {name: '1'});
}"""
NUMBERS = [str(n + 1) for n in range(100)]


def choose(page, *labels):
    page.locator(".lm-MenuBar-itemLabel").get_by_text("File", exact=True).click()
    for label in labels:
        page.locator(".lm-Menu-itemLabel").get_by_text(label, exact=True).click()


def shown(lab, last):
    """The tab's scrollback and screen, once they end with these lines."""

    def look():
        lines = lab.page.evaluate(LINES)
        return lines[-len(last) :] == last and lines

    return lab.eventually(look, timeout=120)


@pytest.mark.usefixtures("whole_lab")
def test_a_tab_is_recorded_outlives_the_server_and_is_all_that_shut_down_ends(lab, client):
    client.run_command("sleep 600", "named", timeout=0)
    page = lab.page
    choose(page, "New", "Terminal")
    lab.eventually(lambda: page.evaluate(LINES))
    page.locator(".jp-Terminal").click()
    page.keyboard.type("PS1='> '; clear; seq 100\n")
    before = shown(lab, ["100", ">"])
    assert before[-101:-1] == NUMBERS
    with Client(caller=Caller.here("agent")) as agent:
        assert agent.read_output("terminal-1").text.split()[-101:-1] == NUMBERS

    complaint = page.locator(".jp-Dialog", has_text="Server Connection Error")
    page.add_locator_handler(complaint, lambda: complaint.get_by_role("button").last.click())
    lab.server.kill()
    client.run_command("echo meanwhile", "terminal-1")
    lab.server.start()
    after = shown(lab, ["meanwhile", ">"])
    assert after == [*before[:-1], "> echo meanwhile", "meanwhile", ">"]
    page.locator(".jp-Terminal").click()
    page.keyboard.type("echo again\n")
    assert shown(lab, ["again", ">"]) == [*after[:-1], "> echo again", "again", ">"]

    # A tab that is opened later is painted before it knows its size.
    page.reload()
    page.wait_for_function("window.jupyterapp")
    page.evaluate(OPEN_AGAIN)
    shown(lab, ["again", ">"])
    page.locator(".jp-Terminal").click()
    page.keyboard.type("echo last\n")
    assert shown(lab, ["last", ">"])[-7:] == [
        *("> echo meanwhile", "meanwhile", "> echo again", "again", "> echo last", "last", ">")
    ]

    choose(page, "Shut Down")
    page.locator(".jp-Dialog").get_by_role("button", name="Shut Down").click()
    try:
        lab.eventually(lambda: "Shutting down on /api/shutdown" in lab.server.log())
    finally:
        lab.close_tab()
        lab.server.kill()
        lab.server.start()
        lab.begin_test()  # Forget the errors: Lab logs every request that found no server.
    stock = f"{lab.server.url}api/terminals"
    assert httpx2.get(stock, headers=lab.server.headers, trust_env=False, timeout=60).json() == []
    assert client.terminal_status("terminal-1").state == "exited"
    assert client.terminal_status("named").command == "sleep 600"
