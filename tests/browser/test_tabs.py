"""Terminal tabs: their marks, and what they survive."""

from playwright.sync_api import expect

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.browser.panel import HTML, Panel, Tab, open_tab


def test_commands_are_marked_whether_they_ran_before_the_tab_opened_or_after(lab, client):
    client.run_command("echo gone; clear", "job")
    client.run_command("printf '%0300d\\n' 0", "job")
    client.run_command("echo one\n(exit 3)", "job")
    client.run_command("read", "job")
    tab = open_tab(lab, client.terminal_status("job"))
    earlier = [("success", "", "$ printf '%0300d\\n' 0"), ("failure", "3", "$ echo one")]
    lab.eventually(lambda: tab.marked() == [*earlier, ("running", "", "$ read")])

    tab.type("\n")
    expect(tab.marks.last).to_have_attribute("data-tone", "success")
    lab.page.keyboard.type(f"echo '{HTML}'; false\n")
    later = [("success", "", "$ read"), ("failure", "1", f"$ echo '{HTML}'; false")]
    lab.eventually(lambda: tab.marked() == earlier + later)
    assert "Exit code 1 after" in tab.marks.last.get_by_role("img").get_attribute("title")
    expect(tab.node.locator("img")).to_have_count(0)

    lab.page.keyboard.type("clear\n")
    expect(tab.marks).to_have_count(0)


def test_marks_wait_for_a_full_screen_program_to_leave(lab, client):
    client.run_command("false", "job")
    program = r"printf '\e[?1049hfull'; read; printf '\e[?1049l'"
    client.run_command(program, "job")
    tab = open_tab(lab, client.terminal_status("job"))
    tab.shows("full")
    assert tab.marked() == []
    tab.type("\n")
    marks = [("failure", "1", "$ false"), ("success", "", f"$ {program}")]
    lab.eventually(lambda: tab.marked() == marks)


def test_jumping_between_commands_and_finding_in_the_scrollback(lab, client):
    for start in (100, 300):
        client.run_command(f"seq {start} {start + 150}", "job")
    tab = open_tab(lab, client.terminal_status("job"))
    tab.type("true\n")
    expect(tab.marks).to_have_count(1)
    for key, row in [("Up", "true"), ("Up", "300 450"), ("Up", "100 250"), ("Down", "300 450")]:
        lab.page.keyboard.press(f"Control+Arrow{key}")
        lab.eventually(lambda row=row: row in str(tab.marked(".jp-mod-current")))

    lab.page.keyboard.press("Control+f")
    tab.node.get_by_label("Use a regular expression").click()
    tab.node.get_by_role("textbox", name="Find in terminal").fill("^12[34]")
    expect(tab.node.locator(".jp-pty-search-count")).to_contain_text("/2")
    tab.shows("124")


def test_a_tab_restarts_its_ended_terminal_and_follows_its_name(lab, client):
    terminal = client.create_terminal("job")
    tab = open_tab(lab, terminal)
    client.run_command("exit 4", "job")
    tab.node.get_by_role("button", name="Restart").click()
    expect(tab.node.get_by_role("button", name="Restart")).to_be_hidden()
    client.run_command("echo again", "job")
    tab.shows("again")
    client.configure_terminal("job", name=HTML)
    expect(lab.page.locator(f".lm-DockPanel [data-id='jp-pty-tab-{terminal.id}']")).to_have_text(
        HTML
    )


def test_tabs_outlast_the_server_and_the_page_and_a_link_opens_one(lab, client):
    client.run_command("echo before", "job")
    page, job, doomed = lab.page, client.terminal_status("job"), client.create_terminal("doomed")
    with page.expect_response(lambda reply: saves_tabs(reply.request, job, doomed)):
        open_tab(lab, doomed)
        panel, tab = Panel(lab), open_tab(lab, job)
    tab.shows("before")
    assert lab.take_errors() == []

    lost = page.locator(".jp-Dialog", has_text="Server Connection Error")
    page.add_locator_handler(lost, lambda: lost.get_by_role("button").last.click())
    lab.server.kill()
    try:
        expect(panel.node.get_by_role("status")).to_contain_text("Reconnecting")
        client.run_command("echo meanwhile; false", "job")
        linked = client.create_terminal("linked")
    finally:
        lab.server.start()
    expect(panel.names).to_have_text(["linked", "doomed", "job"])
    expect(panel.node.get_by_role("status")).to_be_hidden()
    tab.shows("meanwhile")
    tab.type("echo after\n")
    commands = ["$ echo before", "$ echo meanwhile; false", "$ echo after"]
    screen = [commands[0], "before", commands[1], "meanwhile", commands[2], "after", "$"]
    lab.eventually(lambda: tab.rows() == screen)
    lab.eventually(lambda: [row for *_, row in tab.marked()] == commands)

    page.goto("about:blank")
    page.remove_locator_handler(lost)
    lab.take_errors()  # The browser logs every request that found no server.
    client.delete_terminal("doomed")
    with Client(caller=Caller.here("agent")) as agent:
        agent.run_command("read -sp 'Password: '", "deploy")
    lab.visit(client.web_url("linked").url.removeprefix(lab.server.url))
    expect(Tab(page, linked).node.locator("textarea")).to_be_focused()
    assert "pty=" not in page.url
    titles = page.locator(".lm-DockPanel .lm-TabBar-tab[data-id^='jp-pty-tab']")
    expect(titles).to_have_count(2)
    titles.get_by_text("job").click()
    lab.eventually(lambda: [row for *_, row in tab.marked()] == commands)
    expect(page.locator(".Toastify__toast")).to_contain_text("needs a password in deploy")
    page.evaluate("jupyterapp.shell.collapseLeft()")


def saves_tabs(request, *terminals):
    saved = request.post_data if "/workspaces/" in request.url else None
    return saved and all(f"jupyter-pty-tabs:{each.id}" in saved for each in terminals)


def test_a_login_that_may_only_read_gets_to_watch(lab, client):
    client.run_command("echo shown", "job")
    context = lab.page.context
    context.add_cookies([{"name": "may", "value": "read", "url": lab.server.url}])
    try:
        tab = open_tab(lab, client.terminal_status("job"))
        tab.shows("shown")
        expect(tab.node.locator(".jp-pty-hint")).to_have_text("Read-only")
    finally:
        context.clear_cookies(name="may")
