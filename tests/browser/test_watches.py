"""The panel's watches and inspector, and the places to which a match is routed."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.keys import accept, act, fill, go_to, push
from tests.browser.panel import HTML, open_tab
from tests.watches.stand_in import HANG_UP, KEY, chunk, inspector_of


@pytest.fixture(autouse=True)
def ready_watches_only(client):
    before = {watch.id for watch in client.list_watches()}
    yield
    for watch in client.list_watches():
        if watch.id not in before:
            client.remove_watch(watch.id)
        elif watch.enabled:
            client.configure_watch(watch.id, enabled=False)


def test_a_watch_is_added_fires_and_is_changed_in_the_panel(lab, client, panel):
    page, keyboard, dialog = lab.page, lab.page.keyboard, lab.page.locator(".jp-Dialog")
    client.create_terminal("train")
    go_to(panel, "Watches")
    expect(panel.row("NaN loss")).to_be_visible()
    keyboard.press("Enter")
    fill(page, Pattern="img(", Kind="Regular expression", Watch="train", Label=HTML)
    fill(page, Capture="The next 5 lines")
    push(dialog.get_by_role("button", name="Add"))
    expect(dialog).to_contain_text("not valid")
    assert ["400" in error for error in lab.eventually(lab.take_errors)] == [True]
    fill(page, Pattern="^<img ")
    accept(page, "Add")
    expect(panel.row(HTML)).to_contain_text("train^<img")
    assert client.list_watches()[-1].pattern == "^<img "
    keyboard.press("ArrowDown")
    keyboard.press("Space")
    lab.eventually(lambda: client.list_watches()[0].enabled)

    client.run_command(f"echo '{HTML}'; seq 9", "train")
    expect(panel.row(HTML)).to_contain_text("1 match")
    lab.assert_accessible("#jp-pty-panel")
    push(panel.node.get_by_role("button", name="Alerts 1"))
    act(panel, HTML)
    expect(page.locator(".jp-pty-line.jp-mod-marked")).to_have_text(HTML)
    expect(panel.node).to_contain_text("No unread alerts")

    go_to(panel, "Watches")
    act(panel, HTML, "Change")
    fill(page, Show="The code viewer")
    accept(page, "Save")
    act(panel, HTML)
    row = page.locator("#pty-matches").get_by_role("listitem")
    expect(row).to_contain_text(["captured 6 lines"])
    push(row.get_by_title("View the capture"))
    expect(page.locator(".jp-pty-capture .cm-line")).to_have_text([HTML, *"12345"])
    expect(page.locator("img[src=x]")).to_have_count(0)
    client.run_command("echo '<img again'", "train")
    expect(page.locator(".jp-pty-capture .cm-line")).to_have_text(["<img again"])

    go_to(panel, "Watches")
    act(panel, HTML, "Remove")
    accept(page, "Remove")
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


def test_the_inspector_sends_when_told_streams_and_keeps_the_key_back(lab, client, panel):
    page, keyboard, received = lab.page, lab.page.keyboard, []
    pane, rest = page.locator("#pty-inspector"), threading.Event()
    log, question = pane.get_by_role("log"), pane.get_by_label("Question")
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    go_to(panel, "Inspector")
    expect(panel.node).to_contain_text("The inspector is off")
    with inspector_of(client) as model:
        client.run_command("echo token-1; false", "build")
        expect(panel.node).to_contain_text(f"Questions go to tiny at {model.url}")
        with page.expect_response("**/inspector/preview*") as response:
            act(panel, "echo token-1; false")
        received.append(response.value.text())
        expect(pane).to_contain_text(f"To tiny at {model.url}")
        push(pane.get_by_text("Exactly what will be sent"))
        expect(pane.locator("pre")).to_contain_text("token-1\n[exit code 1]")
        pane.get_by_label("Output to ask about").fill("edited")
        expect(pane.locator("pre")).to_contain_text("edited")
        assert model.requests == []

        model.will_send(f'{{"error": "Bad key {KEY}"}}', status=401)
        push(question)
        expect(pane.get_by_role("alert")).to_contain_text("401: Bad key ***")
        model.will_send(chunk(HTML), rest, chunk(" and so", finish="length"))
        keyboard.press("Enter")
        expect(log).to_have_text(f"What went wrong, and how do I fix it?{HTML}")
        rest.set()
        expect(log).to_contain_text(f"{HTML} and soThe model cut this answer off")
        assert "token-1" not in repr(model.requests)

        client.add_watch("boom", route="inspector")
        client.run_command("echo boom", "build")
        expect(page.locator(".Toastify__toast").filter(has_text="boom in build")).to_be_visible()
        model.will_send(chunk("Well"), HANG_UP)
        keyboard.type("And then?\n")
        expect(log).to_contain_text("And then?Well")
        push(pane.get_by_role("button", name="Stop"))
        lab.eventually(model.hung_up.is_set)
        expect(log).to_contain_text("WellYou stopped this answer")
        *_, earlier, _ = model.requests[-1][2]["messages"]
        assert earlier == {"role": "assistant", "content": f"{HTML} and so"}
        lab.assert_accessible("#pty-inspector, #jp-pty-panel")

        go_to(panel, "Inspector")
        keyboard.press("Enter")
        accept(page, "Cancel", saying="conversation in the inspector is not stored")
        expect(log).to_contain_text("And then?")
    assert len(received) > 3 and KEY not in repr(received)
