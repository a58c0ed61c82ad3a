"""An action applies only to what is shown, and a double click acts once."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.panel import (
    Tab,
    answer,
    catch_up,
    double_click,
    open_tab,
    options,
    requests,
)
from tests.sandboxes.conftest import without_python


def states(client):
    return {each.name: each.state for each in client.list_terminals()}


def test_the_keys_pass_over_a_selected_terminal_that_the_filter_hides(lab, client, panel):
    _, wanted = client.create_terminal("job-12"), client.create_terminal("job-13")
    catch_up(lab, client)
    keyboard = lab.page.keyboard

    def aim_past_job_12():
        panel.filter.fill("")
        panel.row("job-12").click()
        expect(lab.page.locator(".jp-pty-pane textarea:focus")).to_have_count(1)
        panel.filter.fill("job-13")
        keyboard.press("Enter")

    aim_past_job_12()
    keyboard.press("F2")
    expect(lab.page.locator(".jp-Dialog input")).to_have_value("job-13")
    answer(lab.page, "Cancel")
    aim_past_job_12()
    keyboard.press("Enter")
    expect(Tab(lab.page, wanted).node.locator("textarea")).to_be_focused()
    aim_past_job_12()
    keyboard.press("Delete")
    answer(lab.page, "Delete", saying="job-13")
    lab.eventually(lambda: list(states(client)) == ["job-12"])


def test_a_selected_terminal_that_ends_out_of_the_list_is_selected_no_more(lab, client, panel):
    client.create_terminal("older"), client.create_terminal("newer")
    expect(panel.names).to_have_text(["newer", "older"])
    keyboard = lab.page.keyboard
    with options(lab, showEnded=False):
        panel.node.get_by_role("listbox").focus()
        client.kill_terminal("newer")
        expect(panel.names).to_have_text(["older"])
        for key in ("Delete", "ArrowDown", "F2"):
            keyboard.press(key)
        expect(lab.page.locator(".jp-Dialog input")).to_have_value("older")
        answer(lab.page, "Cancel")


def test_a_double_click_on_kill_spares_the_row_that_slides_under_it(lab, client, panel):
    for name in ("last", "next", "meant"):
        client.create_terminal(name)
    expect(panel.names).to_have_text(["meant", "next", "last"])
    with requests(lab.page, "/jobs") as asked, double_click(panel.button("meant", "Kill")):
        expect(panel.names).to_have_text(["next", "last", "meant"])
    assert sum("ended=0" in each.url for each in asked) == 1  # The rest are for the table of jobs.
    assert states(client) == {"last": "running", "next": "running", "meant": "exited"}

    with double_click(panel.button("meant", "Delete")):
        expect(lab.page.locator(".jp-Dialog")).to_be_visible()
    answer(lab.page, "Cancel", saying="erased for good")


def test_no_row_moves_under_the_pointer(lab, client, panel):
    for name in ("last", "meant", "ends", "goes"):
        client.create_terminal(name)
    expect(panel.names).to_have_text(["goes", "ends", "meant", "last"])
    kill = panel.button("meant", "Kill")
    kill.hover()
    place = kill.bounding_box()

    for name in ("new-1", "new-2"):
        client.run_command("read", name, timeout=0)
    client.kill_terminal("ends")
    client.delete_terminal("goes")
    expect(panel.node.locator(".jp-pty-job", has_text="new-")).to_have_count(2)
    expect(panel.names).to_have_text(["ends", "meant", "last", *[re.compile("new-")] * 2])
    assert kill.bounding_box() == place

    lab.page.mouse.move(0, 0)
    expect(panel.names).to_have_text(["new-2", "new-1", "meant", "last", "ends"])
    expect(panel.node.locator(".jp-pty-job").last).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("height", [1000, 600], ids=["below the pointer", "under the pointer"])
def test_a_double_click_opens_the_menu_and_chooses_nothing_in_it(lab, client, panel, height):
    page, size = lab.page, lab.page.viewport_size
    client.create_terminal("job")
    page.set_viewport_size(size | {"height": height})
    try:
        panel.button("job", "More actions").dblclick()
        with double_click(page.get_by_role("menuitem", name="Rename")):
            expect(page.locator(".jp-Dialog")).to_be_visible()
        answer(page, "Cancel", saying="Rename Terminal")
    finally:
        page.set_viewport_size(size)


def test_a_double_click_opens_one_terminal(lab, client, panel):
    client.create_terminal("job")
    client.add_checkpoint("before", "job")
    client.create_sandbox("box", kind="command", argv=["env"])
    expect(panel.names).to_have_text(["job"])
    with requests(lab.page, "/restore") as restores:
        panel.turn_to("checkpoints")
        panel.button("before", "Restore before").dblclick()
        lab.eventually(lambda: len(states(client)) == 2)
    with requests(lab.page, "/terminals") as creations:
        panel.turn_to("sandboxes")
        panel.row("box").get_by_text("box").dblclick()
        lab.eventually(lambda: len(states(client)) == 3)
        panel.turn_to("")
        panel.node.get_by_role("button", name="New Terminal").dblclick()
        expect(panel.names).to_have_count(4)
    assert (len(restores), len(creations)) == (1, 2)


def test_enter_that_is_held_down_acts_once(lab, client, panel):
    client.create_workspace("group")
    panel.turn_to("workspaces")
    with requests(lab.page, "/apply") as applied:
        panel.button("group", "Apply the profile").focus()
        for _ in range(3):
            lab.page.keyboard.down("Enter")
        lab.page.keyboard.up("Enter")
    assert len(applied) == 1


def test_a_double_click_still_steps_twice_through_matches(lab, client):
    client.run_command("printf 'h%s\\n' it it it it", "job")
    tab = open_tab(lab, client.terminal_status("job"))
    tab.shows("hit")
    lab.command("pty:find")
    tab.node.get_by_role("search").get_by_label("Find in terminal").fill("hit")
    count = tab.node.get_by_role("search").get_by_text("/4")
    before = int(count.inner_text()[0])
    tab.node.get_by_label("Next match").dblclick()
    expect(count).to_have_text(f"{(before + 1) % 4 + 1}/4")


def test_a_double_click_in_the_running_tab_kills_one(lab, client, panel):
    for name in ("job-1", "job-2"):
        client.create_terminal(name)
    page = lab.page
    page.evaluate("jupyterapp.shell.activateById('jp-running-sessions')")
    section = page.locator(".jp-RunningSessions-section", has_text="job-")
    labels = section.locator(".jp-RunningSessions-itemLabel")
    labels.first.hover()
    with requests(page, "/jobs") as asked, double_click(section.get_by_title("Kill").first):
        expect(labels).to_have_text(["job-2"])
    lab.command("pty:show-panel")
    asked = [each for each in asked if "terminal=" in each.url]
    assert (len(asked), states(client)) == (1, {"job-1": "exited", "job-2": "running"})


def test_ending_a_terminal_asks_about_jobs_in_the_background(lab, client, panel, tmp_path):
    client.run_command("sleep 777 &", "job")
    (job,) = lab.eventually(lambda: [j for j in client.list_jobs("job") if "777" in j.command])
    catch_up(lab, client)
    panel.press("job", "Kill")
    answer(lab.page, "Cancel", saying="“sleep 777” in the background")
    for item in ("Restart", "Delete"):
        panel.choose("job", item)
        answer(lab.page, "Cancel", saying="“sleep 777” in the background")
    assert [each.pid for each in client.list_jobs("job")] == [job.pid]
    panel.press("job", "Kill")
    answer(lab.page, "Kill")
    expect(panel.row("job")).to_have_attribute("data-state", "exited")

    client.create_sandbox("far", kind="command", argv=["env", f"PATH={without_python(tmp_path)}"])
    client.create_terminal("away", sandbox="far")
    panel.press("away", "Kill")
    answer(lab.page, "Cancel", saying="cannot be seen from here")
