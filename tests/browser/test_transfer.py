"""Downloading, uploading, accepting and replaying."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.keys import go_to
from tests.browser.panel import HTML, Panel, answer
from tests.support import needs
from tests.support.made_up import VALUE
from tests.transfer.files import VERSION_1, bundle, cast, contents, imported

PLAYER = Path(__file__).parents[2] / "labextension/node_modules/asciinema-player/dist/bundle"
HOUR = 3600
STORY = cast(
    [0, "o", "one\r\n"],
    [HOUR, "o", "\x1b[31mtwo\x1b[0m\r\n"],
    [HOUR + 1, "m", HTML],
    [2 * HOUR, "r", "30x6"],
    [2 * HOUR, "o", "\x1b[H\x1b[2Jthree\r\n"],
    title="story",
)


def upload(panel, name, content):
    with panel.page.expect_file_chooser() as chooser:
        go_to(panel, "Import a Terminal")
    chooser.value.set_files({"name": name, "mimeType": "application/x-unknown", "buffer": content})


def download(panel, terminal, format, *, hide=True):
    panel.choose(terminal, "Export…")
    expect(panel.page.get_by_role("radio").first).to_have_css("appearance", "auto")
    panel.page.get_by_role("radio", name=format).check()
    panel.page.get_by_label("Hide secrets").set_checked(hide)
    with panel.page.expect_download() as event:
        answer(panel.page, "Download", saying="look for secrets")
    return event.value


def test_an_export_says_what_it_hid_unless_secrets_are_kept(lab, client):
    client.create_terminal("t", env={"HF_TOKEN": VALUE})
    client.run_command("echo $HF_TOKEN", "t")
    panel = Panel(lab)
    assert "[hidden: HF_TOKEN]" in download(panel, "t", "Text").path().read_text()
    expect(lab.page.get_by_text("Hid 1 secret.")).to_be_attached()
    lab.command("apputils:dismiss-notification")
    assert VALUE in download(panel, "t", "Text", hide=False).path().read_text()


def test_download_and_upload(lab, client):
    client.import_terminal(VERSION_1)
    panel = Panel(lab)
    file = download(panel, "sample", "Bundle")
    assert file.suggested_filename == "sample.pty.gz"
    content = file.path().read_bytes()
    upload(panel, "copy.pty.gz", content)
    expect(lab.page.get_by_text("Imported sample-2.")).to_be_attached()
    expect(panel.row("sample-2")).to_contain_text("imported")
    assert contents(client, "sample-2") == contents(client, "sample")
    assert client.terminal_status("sample-2").agent_access == "read"
    lab.command("apputils:dismiss-notification")

    upload(panel, "cut.pty.gz", content[:-20])
    answer(lab.page, "Close", saying="cut short")
    assert all("400" in error for error in lab.take_errors())
    assert len(client.list_terminals()) == 2


def test_accepting_shows_what_would_run(lab, client):
    imported(client, bundle(terminal={"startup_commands": [HTML], "env": {"A": "x\n\u202ey"}}))
    panel = Panel(lab)
    panel.press("made", "Review and accept")
    dialog = lab.page.locator(".jp-Dialog")
    expect(dialog).to_contain_text(f"Runs{HTML}")
    expect(dialog).to_contain_text(r"A=x\n\u{202e}y")
    lab.page.keyboard.press("Enter")
    expect(dialog).to_have_count(0)
    assert not client.terminal_status("made").accepted
    panel.choose("made", "Restart")
    answer(lab.page, "Cancel", saying="Accept made?")
    panel.choose("made", "Review and Accept…")
    answer(lab.page, "Accept")
    expect(panel.row("made")).to_contain_text("ended")
    assert client.terminal_status("made").accepted


def test_replay_seeks_and_skips_idle_time(lab, client):
    imported(client, STORY)
    Panel(lab).choose("story", "Replay")
    player = lab.page.locator(".jp-pty-replay")
    screen, clock = player.locator(".xterm-rows"), player.locator(".jp-pty-replay-clock")
    player.get_by_label("Speed").select_option("64")
    expect(clock).to_have_text("0:03 / 0:03")
    expect(screen).to_have_text(re.compile(r"^three\s*$"))
    expect(screen.locator("> div")).to_have_count(6)

    player.get_by_label(f"Checkpoint {HTML}").click()
    expect(screen).to_have_text(re.compile(r"^one\s*two\s*$"))
    expect(screen.locator("> div")).to_have_count(4)
    player.get_by_label("Skip idle time").uncheck()
    expect(clock).to_have_text("1:00:01 / 2:00:00")

    player.get_by_label("Position").press("Home")
    expect(screen).to_have_text(re.compile(r"^one\s*$"))
    player.get_by_label("Position").press("Space")
    # At this speed a minute passes in a second. At its own, the wait would run out.
    expect(clock).to_have_text(re.compile(r"^([1-9]\d*|\d+:\d\d):\d\d /"), timeout=50_000)
    player.get_by_label("Pause").click()
    expect(player.get_by_label("Play", exact=True)).to_be_visible()
    client.delete_terminal("story")
    expect(player).to_have_count(0)


def test_replay_of_one_command_and_of_a_long_recording(lab, client):
    client.import_terminal(VERSION_1)
    lab.command("pty:history")
    row = lab.page.locator("#pty-history").get_by_role("listitem").filter(has_text="green")
    row.hover()
    row.get_by_title("Replay").click()
    player = lab.page.locator(".jp-pty-replay:visible")
    expect(player.locator(".xterm-rows")).to_have_text(re.compile(r"^green 日本 \ufffd\s*$"))

    output = {"type": "output", "time": 1, "line": 1}
    far = output | {"offset": 0, "data": "near"}, output | {"offset": 10**7, "data": "far"}
    imported(client, bundle(*far, size=10**7 + 3))
    Panel(lab).choose("made", "Replay")
    expect(player.get_by_label("Part")).to_have_value("Part 2 of 2")
    expect(player.locator(".xterm-rows")).to_have_text(re.compile(r"^far\s*$"))


def test_replay_in_a_notebook(lab, client):
    imported(client, STORY)
    notebook = lab.notebook("%pty replay story --speed 3")
    notebook.run()
    player = notebook.cell().locator(".jp-pty-replay")
    expect(player.locator(".xterm-rows")).to_contain_text("three")
    expect(player.get_by_label("Speed")).to_have_value("3")
    player.get_by_label(f"Checkpoint {HTML}").click()
    expect(player.locator(".xterm-rows")).to_contain_text("two")


def test_other_programs_show_what_we_export(browser_context, client):
    if not PLAYER.exists():
        needs.missing("asciinema-player is not installed: run `npm ci` in labextension")
    imported(client, STORY)
    with browser_context.new_page() as page:
        page.add_script_tag(path=PLAYER / "asciinema-player.min.js")
        for version in (2, 3):
            path = client.export_terminal("story", f"{version}.cast", cast_version=version).path
            page.evaluate(
                """async data => {
                    window.player?.dispose();
                    window.player = AsciinemaPlayer.create({ data }, document.body);
                    await player.play();
                    await player.pause();
                    await player.seek({ marker: 0 });
                }""",
                Path(path).read_text(),
            )
            expect(page.locator(".ap-term-text")).to_have_text(re.compile(r"^one\s*two\s*$"))
            times = page.evaluate("Promise.all([player.getCurrentTime(), player.getDuration()])")
            assert [round(each) for each in times] == [HOUR + 1, 2 * HOUR]

        page.set_content(Path(client.export_terminal("story", "story.html").path).read_text())
        expect(page.get_by_text("two")).to_have_css("color", "rgb(217, 67, 74)")
        expect(page.get_by_role("link")).to_have_text(HTML)
