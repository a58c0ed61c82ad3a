"""Search, transcripts and the command list."""

import re

from playwright.sync_api import expect

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.support.shells import Gate

HTML = "<img src=x onerror=alert(1)>"
# At 18 pixels a line, past the 33.5 million that Chromium allows an element.
MANY = 2_000_000


def test_search_as_you_type_pages_and_opens_the_line(lab, client):
    client.run_command("seq -f 'Row %g' 300", "counting")
    client.run_command(f"printf '🙂 {HTML} need%s\\n' le; printf '%0300000d\\n' 0; echo end", HTML)
    page = lab.page
    lab.command("pty:search")
    search = page.locator("#pty-search")
    field, rows = search.get_by_role("textbox"), search.get_by_role("listitem")
    status = search.get_by_role("status")
    expect(field).to_be_focused()

    held = []
    page.route(re.compile(r"/search\?query=nee&"), lambda route: held.append(route), times=1)
    page.keyboard.type("nee")
    lab.eventually(lambda: held)
    with page.expect_event("requestfailed", lambda request: "query=nee&" in request.url):
        page.keyboard.type("dle")
    expect(rows).to_have_text([re.compile(f"^🙂 .* needle{re.escape(HTML)}printf '🙂 .*line 2")])
    expect(rows.locator("mark")).to_have_text("needle")
    expect(search.locator("img")).to_have_count(0)

    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    transcript = page.locator(".jp-pty-transcript:visible")
    expect(transcript.locator(".jp-mod-marked")).to_have_text(f"🙂 {HTML} needle")
    expect(transcript.locator("[data-line='3']")).to_have_text(re.compile(r"^0+… \(cut\)$"))
    expect(transcript.locator("[data-line='4']")).to_have_text("end")
    expect(transcript.locator("img")).to_have_count(0)
    lab.assert_accessible(".jp-pty-transcript")
    transcript.get_by_role("button", name="printf").press("Enter")
    expect(transcript.locator(".jp-mod-marked")).to_contain_text("$ printf")

    transcript.get_by_label("Search this terminal").click()
    field.fill("row 1")
    expect(status).to_have_text("No matches.")
    search.get_by_label("Terminal").select_option(label="All terminals")
    expect(rows).to_have_count(50)
    for count in (100, 111):
        search.get_by_role("button", name="Show more").click()
        expect(rows).to_have_count(count)
    expect(status).to_have_text("111 matches")
    search.get_by_label("Match case").click()
    expect(status).to_have_text("No matches.")
    field.fill("^Row 1.$")
    search.get_by_label("Use a regular expression").click()
    expect(status).to_have_text("10 matches")
    lab.assert_accessible("#pty-search")
    rows.first.get_by_label("Go to seq -f 'Row %g' 300").press("Enter")
    expect(transcript.locator(".jp-mod-marked", has_text="$ seq")).to_be_visible()
    lab.command("pty:search")

    with page.expect_response(lambda response: response.status == 400) as refused:
        field.fill("(")
    expect(status).to_have_text(refused.value.json()["message"])
    [logged] = lab.take_errors()  # The browser logs every refused request.
    assert "400" in logged


def test_a_transcript_taller_than_any_element_scrolls_without_being_loaded(lab, client):
    terminal = client.create_terminal(name="long", program=f"seq {MANY}")
    page = lab.page
    client.wait_for_output(terminal="long", until="exited")
    reads = []
    page.on("request", note := lambda request: "/output" in request.url and reads.append(request))
    lab.command("pty:open-transcript", terminal=terminal.id)
    transcript = page.locator(".jp-pty-transcript")
    lines = transcript.locator(".jp-pty-line")

    def sees(number):
        line = transcript.locator(f"[data-line='{number}']")
        expect(line).to_have_text(str(number))
        expect(line).to_be_in_viewport()

    sees(MANY)
    expect(transcript).to_contain_text("Ended with code 0 · 2,000,000 lines")
    page.keyboard.press("Home")
    sees(1)
    page.keyboard.press("ArrowDown")
    expect(lines.first).to_have_text("2")

    transcript.get_by_label("Go to line").fill("1,900,000")
    page.keyboard.press("Enter")
    sees(1_900_000)
    first = int(lines.first.get_attribute("data-line"))
    lines.nth(5).hover()
    page.mouse.wheel(0, 3 * 18)
    expect(lines.first).to_have_text(str(first + 3))

    region = transcript.get_by_role("region")
    region.evaluate("node => node.scrollTop = (node.scrollHeight - node.clientHeight) / 2")
    sees(MANY // 2)
    region.evaluate("node => node.scrollTop = node.scrollHeight")
    sees(MANY)
    page.remove_listener("request", note)
    assert lines.count() < 100
    assert 0 < len(reads) < 30

    before = client.terminal_status("long").lines
    transcript.get_by_role("button", name="Restart").click()
    lab.eventually(lambda: client.terminal_status("long").lines > before)


def test_a_selection_in_a_transcript_holds_the_lines_that_have_scrolled_away(lab, client):
    terminal = client.create_terminal(name="rows", program="seq -f 'row %g' 9000")
    client.wait_for_output(terminal="rows", until="exited")
    page = lab.page
    lab.command("pty:open-transcript", terminal=terminal.id)
    first, last = (page.locator(f".jp-pty-line[data-line='{number}']") for number in (3, 8998))
    expect(last).to_have_text("row 8998")
    last.click()
    page.keyboard.press("Home")
    expect(first).to_have_text("row 3")
    expect(last).not_to_be_in_viewport()
    page.evaluate("node => getSelection().extend(node.firstChild, 2)", first.element_handle())
    page.keyboard.press("PageDown")
    rows = [f"row {number}" for number in range(1, 9001)]
    for keys, expected in (("c", "\n".join(rows[2:8998])[2:]), ("ac", "\n".join(rows))):
        for key in keys:
            page.keyboard.press(f"ControlOrMeta+{key}")
        lab.eventually(
            lambda text=expected: page.evaluate("navigator.clipboard.readText()") == text
        )


def test_a_transcript_follows_a_running_command_and_goes_with_its_terminal(lab, client, tmp_path):
    first, second = Gate(tmp_path), Gate(tmp_path)
    client.run_command(f"{first.command}; seq 500; {second.command}", "live", timeout=0)
    lab.command("pty:history")
    expect(lab.page.locator("#pty-history option", has_text="live")).to_be_attached()
    lab.command("pty:open-transcript", terminal="live")
    transcript = lab.page.locator(".jp-pty-transcript")
    expect(transcript).to_contain_text("seq 500")
    first.open()
    expect(transcript.get_by_text("500", exact=True)).to_be_in_viewport()
    second.open()
    client.wait_for_output(terminal="live", until="finished")
    client.kill_terminal("live")
    expect(transcript.get_by_role("button", name="Restart")).to_be_visible()
    client.delete_terminal("live")
    expect(transcript).to_have_count(0)
    assert all("404" in error for error in lab.take_errors())  # A read may have been on its way.


def test_commands_are_filtered_copied_and_inserted(lab, client, tmp_path):
    failing = f"echo '{HTML}'; false"
    (tmp_path / "it's").mkdir()
    client.create_terminal("work", cwd="it's")
    client.run_command(failing, "work")
    notebook = lab.open(lab.write("1 + 1"))
    page = lab.page
    lab.command("pty:history")
    history = page.locator("#pty-history")
    commands = history.locator(".jp-pty-entry-code")
    expect(commands).to_have_text([failing])
    with Client(caller=Caller.here("agent", "Robo")) as agent:
        agent.run_command("echo one\necho two", "work")
    expect(commands).to_have_text(["echo one echo two", failing])

    history.get_by_label("Source").select_option("Agents")
    expect(history.get_by_role("listitem")).to_have_text([re.compile("exit 0.*Robo")])
    history.get_by_label("Insert as a notebook cell").click()
    lab.command("pty:history")
    history.get_by_label("Result").select_option("Failed")
    expect(history.get_by_role("status")).to_have_text("No command fits these filters.")
    history.get_by_label("Source").select_option("Run by anyone")
    expect(commands).to_have_text([failing])
    history.get_by_label("Result").select_option("Any result")
    expect(commands).to_have_count(2)
    history.get_by_role("textbox").fill("img")
    expect(commands).to_have_text([failing])

    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect(history.get_by_label("Replay")).to_be_focused()
    for copied in (failing, f"{HTML}\n"):
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        lab.eventually(lambda text=copied: page.evaluate("navigator.clipboard.readText()") == text)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(notebook.cell(3)).to_be_visible()
    there = f"--cwd '{tmp_path}/it'\\''s'"
    assert [cell.source for cell in notebook.save().cells] == [
        "1 + 1",
        "%load_ext jupyter_pty",
        f"%%pty {there}\necho one\necho two",
        f"%pty run {there} {failing}",
    ]

    lab.command("pty:history")
    commands.click()
    expect(page.locator(".jp-pty-line.jp-mod-marked")).to_have_text(f"$ {failing}")
    heading = page.locator(".jp-pty-transcript-command")
    expect(heading).to_contain_text(f"{failing}exit 1")
    page.keyboard.press("Control+ArrowDown")
    expect(heading).to_contain_text("echo one echo twoexit 0Robo")
