"""Alerts in the page: they show the first match, and stay until they are read."""

import pytest
from playwright.sync_api import expect

from jupyter_pty.client.control import restart_host
from tests.browser.keys import push
from tests.browser.panel import open_tab

NANS = "seq -f 'step %g loss=nan' 100 600"
COVERED = """view => {
    const toasts = document.querySelector('.Toastify__toast-container').getBoundingClientRect();
    return [...view.querySelectorAll('button, input')].filter(control => {
        const { left, right, top, bottom } = control.getBoundingClientRect();
        return right > toasts.left && left < toasts.right
            && bottom > toasts.top && top < toasts.bottom;
    }).map(control => control.outerHTML);
}"""


@pytest.fixture(autouse=True)
def no_watch_is_left(client):
    before = {watch.id for watch in client.list_watches()}
    yield
    for watch in client.list_watches():
        if watch.id not in before:
            client.remove_watch(watch.id)


def toasts(lab, text):
    return lab.page.locator(".Toastify__toast").filter(has_text=text)


def test_an_alert_outlasts_a_closed_page_other_matches_a_restart_and_a_reload(lab, client):
    lab.close_tab()
    client.add_watch("loss=nan", label="NaN")
    client.run_command(NANS, "train")
    for name in "abcd":
        client.add_watch("saved", client.create_terminal(name).id, route="none")
        client.run_command("seq -f 'saved %g' 26", name)
    assert len(client.list_events(watch="saved", limit=200)) == 104
    restart_host()
    alert = toasts(lab, "NaN in train: step 100 loss=nan")
    expect(alert).to_contain_text("First of 501 matches")

    lab.visit("lab")
    lab.take_errors()  # Of requests that the reload cut off.
    expect(alert).to_contain_text("First of 501 matches")
    expect(toasts(lab, "saved")).to_have_count(0)
    alert.get_by_role("button", name="Show").click()
    expect(lab.page.locator(".jp-pty-line.jp-mod-marked")).to_have_text("step 100 loss=nan")
    lab.eventually(lambda: not list(client.list_alerts()))


def test_an_open_page_counts_on_and_follows_what_is_read_elsewhere(lab, client):
    alert = toasts(lab, "NaN in train: step 99 loss=nan")
    client.add_watch("loss=nan", label="NaN")
    client.run_command("echo step 99 loss=nan", "train")
    expect(alert).to_be_visible()
    client.run_command(NANS, "train")
    expect(alert).to_contain_text("First of 502 matches")
    client.dismiss_alerts()
    expect(alert).to_have_count(0)


def test_many_alerts_are_counted_cover_no_control_and_are_read_one_by_one(lab, client, panel):
    def unread():
        return [each.terminal for each in client.list_alerts()]

    client.add_watch("hit")
    for name in "abcde":
        client.run_command("echo hit", name)
    expect(toasts(lab, "3 more unread alerts")).to_be_visible()
    expect(toasts(lab, "hit in ")).to_have_count(2)
    tab = open_tab(lab, client.terminal_status("a"))
    lab.command("pty:find")
    lab.eventually(lambda: tab.node.evaluate(COVERED) == [])

    toasts(lab, "hit in e").get_by_role("button", name="Dismiss").dblclick()
    expect(toasts(lab, "hit in c")).to_be_visible()
    assert unread() == [*"abcd"]
    lab.page.keyboard.press("Control+Alt+p")
    push(panel.node.get_by_role("button", name="Alerts 4"))
    client.delete_terminal("d")
    expect(panel.node.locator(".jp-pty-alert-list .jp-pty-item")).to_have_count(3)
    lab.assert_accessible("#jp-pty-panel")
    expect(panel.node.locator(".jp-pty-item:focus-within")).to_contain_text("chit")
    push(panel.node.get_by_role("button", name="Mark All as Read"), "ArrowUp")
    lab.eventually(lambda: unread() == [])
    expect(toasts(lab, "")).to_have_count(0)


def test_an_alert_in_a_pane_is_read_by_a_click_there(lab, client):
    viewer = lab.page.locator(".jp-pty-capture .cm-line")
    client.add_watch("boom", route="viewer")
    client.run_command("echo boom 1", "a")
    expect(viewer).to_have_text("boom 1")
    client.run_command("echo boom 2", "b")
    expect(viewer).to_have_text("boom 2")
    expect(toasts(lab, "boom in")).to_contain_text(["boom in a: boom 1"])
    assert len(client.list_alerts()) == 2
    viewer.click()
    lab.eventually(lambda: [each.terminal for each in client.list_alerts()] == ["a"])
    toasts(lab, "boom in a").get_by_role("button", name="Show").click()
    expect(viewer).to_have_text("boom 1")
