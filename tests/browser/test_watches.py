"""The panel's watches and inspector, and the places to which a match is routed."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.panel import HTML, Panel, answer, open_tab, service
from tests.watches.stand_in import END, HANG_UP, KEY, chunk, inspector_of


@pytest.fixture(autouse=True)
def ready_watches_only(client):
    before = {watch.id for watch in client.list_watches()}
    yield
    for watch in client.list_watches():
        if watch.id not in before:
            client.remove_watch(watch.id)
        elif watch.enabled:
            client.configure_watch(watch.id, enabled=False)


def empty_panel(lab):
    """Shown too soon, it would ask for the checkpoints of the last test's terminal."""
    lab.page.wait_for_function(f"{service('IPtyModel')}.terminals.size === 0")
    return Panel(lab)


def test_a_watch_is_added_fires_and_is_changed_in_the_panel(lab, client):
    page, panel = lab.page, empty_panel(lab)
    client.create_terminal("train")
    dialog = page.locator(".jp-Dialog")
    with panel.section("Watches"):
        panel.node.get_by_label("Watch for NaN loss").check()
        lab.eventually(lambda: any(watch.enabled for watch in client.list_watches()))
        panel.choose("train", "Add Watch")
        dialog.get_by_label("Pattern").fill("img(")
        dialog.get_by_label("Kind").select_option("Regular expression")
        dialog.get_by_label("Label").fill(HTML)
        dialog.get_by_label("Capture").select_option("The next 5 lines")
        dialog.get_by_role("button", name="Add").click()
        expect(dialog).to_contain_text("not valid")
        assert ["400" in error for error in lab.eventually(lab.take_errors)] == [True]
        dialog.get_by_label("Pattern").fill("^<img")
        answer(page, "Add")
        expect(panel.row(HTML)).to_contain_text("train^<img")

        client.run_command(f"echo '{HTML}'; seq 9", "train")
        expect(panel.row(HTML)).to_contain_text("1 match")
        toast = page.locator(".Toastify__toast").filter(has_text=f"{HTML} in train: {HTML}")
        toast.get_by_role("button", name="Show").click()
        expect(page.locator(".jp-pty-line.jp-mod-marked")).to_have_text(HTML)

        panel.row(HTML).locator(".jp-pty-item-text").click()
        row = page.locator("#pty-matches").get_by_role("listitem")
        expect(row).to_contain_text(["captured 6 lines"])
        row.get_by_title("View the capture").click()
        expect(page.locator(".jp-pty-capture .cm-line")).to_have_text([HTML, *"12345"])
        expect(page.locator("img[src=x]")).to_have_count(0)

        panel.press(HTML, "Change")
        dialog.get_by_label("Show in").select_option("The code viewer")
        answer(page, "Save")
        lab.eventually(lambda: client.list_watches()[-1].route == "viewer")
        client.run_command("echo '<img again'", "train")
        expect(page.locator(".jp-pty-capture .cm-line")).to_have_text(["<img again"])

        panel.press(HTML, "Remove")
        answer(page, "Remove")
        expect(panel.row(HTML)).to_have_count(0)


def test_with_no_endpoint_the_inspector_shows_captures_and_selections(lab, client):
    page = lab.page
    terminal = client.create_terminal("train")
    tab = open_tab(lab, terminal)
    tab.node.locator("textarea").focus()
    client.add_watch("boom", capture="command", route="inspector")
    client.run_command("echo boom; echo because", "train")
    pane = page.locator("#pty-inspector")
    expect(pane.get_by_label("Output to ask about")).to_have_value("boom\nbecause\n")
    expect(pane).to_contain_text("The inspector is off")
    expect(pane.get_by_role("button", name="Send")).to_be_hidden()
    expect(tab.node.locator("textarea")).to_be_focused()

    word = tab.node.locator(".xterm-rows > div").get_by_text("because", exact=True).last
    box = lab.eventually(word.bounding_box)
    page.mouse.dblclick(box["x"] + 10, box["y"] + 5)
    lab.command("pty:inspect")
    expect(pane.get_by_label("Output to ask about")).to_have_value("because")


def test_the_inspector_sends_on_a_click_streams_and_keeps_the_key_back(lab, client):
    page, panel, received = lab.page, empty_panel(lab), []
    pane, rest = page.locator("#pty-inspector"), threading.Event()
    send, log = pane.get_by_role("button", name="Send"), pane.get_by_role("log")
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    with inspector_of(client) as model, panel.section("Inspector"):
        client.run_command("echo token-1; false", "build")
        with page.expect_response("**/inspector/preview*") as response:
            panel.row("echo token-1; false").click()
        received.append(response.value.text())
        expect(pane).to_contain_text(f"To tiny at {model.url}")
        pane.get_by_text("Exactly what will be sent").click()
        expect(pane.locator("pre")).to_contain_text("token-1\n[exit code 1]")
        pane.get_by_label("Output to ask about").fill("edited")
        expect(pane.locator("pre")).to_contain_text("edited")
        assert model.requests == []

        model.will_send(f'{{"error": "Bad key {KEY}"}}', status=401)
        send.click()
        expect(pane.get_by_role("alert")).to_contain_text("401: Bad key ***")
        model.will_send(chunk(HTML), rest, chunk(" and so on"), END)
        send.click()
        expect(log).to_have_text(f"What went wrong, and how do I fix it?{HTML}")
        rest.set()
        expect(log).to_contain_text(f"{HTML} and so on")
        assert "token-1" not in repr(model.requests)

        client.add_watch("boom", route="inspector")
        client.run_command("echo boom", "build")
        expect(page.locator(".Toastify__toast").filter(has_text="boom in build")).to_be_visible()
        model.will_send(chunk("Well"), HANG_UP)
        pane.get_by_label("Question").fill("And then?")
        send.click()
        expect(log).to_contain_text("And then?Well")
        pane.get_by_role("button", name="Stop").click()
        lab.eventually(model.hung_up.is_set)
        assert [m["role"] for m in model.requests[-1][2]["messages"]][2:] == ["assistant", "user"]
    assert len(received) > 3 and KEY not in repr(received)
