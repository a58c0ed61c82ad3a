"""The feed of what agents do, and the hook that the manual gives for it."""

import json
import re
import subprocess
from pathlib import Path

from playwright.sync_api import expect

from jupyter_pty import Client
from jupyter_pty.caller import Caller
from tests.browser.keys import push
from tests.support import needs

MANUAL = Path(__file__).parents[2] / "docs/guide/agents.md"
NAME = "<b>Robo"


def test_the_feed_shows_what_an_agent_does_and_leads_to_the_output(lab, client, panel):
    client.run_command("echo scripted", "work")
    count = panel.node.get_by_role("button", name="Agent Activity")
    with Client(caller=Caller.here("agent", NAME)) as agent:
        agent.read_screen("work")
        expect(count).to_have_text(re.compile(r"\d"))
        push(count)
        expect(count).to_have_text("Agent Activity")
        feed = lab.page.locator("#pty-activity")
        rows = feed.get_by_role("listitem").filter(has_text="work")
        expect(rows).to_contain_text([f"{NAME} used read_screen"])

        command = "read -s word; echo '<i>' got ${#word}; (exit 3)"
        agent.run_command(command, "work", timeout=0)
        row = rows.filter(has=lab.page.locator(".jp-pty-outcome"), has_text=command)
        expect(row).to_contain_text(f"{NAME} started {command}running")
        agent.wait_for_output(terminal="work", until="waiting_input")
        agent.send_input("hunter2", "work")
    expect(row).to_have_text(re.compile(rf"{NAME} ran .*exit 3.*work[\d.]+ s$"))
    expect(rows.filter(has_text=f"{NAME} sent 8 ")).to_have_count(1)
    expect(feed).not_to_contain_text("hunter2")
    expect(feed.locator("b, i")).to_have_count(0)

    expect(feed).not_to_contain_text("echo scripted")
    feed.get_by_label("Source").select_option("Everyone")
    expect(rows.filter(has_text="Script ran echo scripted")).to_have_count(1)

    row.get_by_role("button").press("Enter")
    expect(lab.page.locator(".jp-pty-line.jp-mod-marked")).to_have_text("<i> got 7")


def test_the_manuals_hooks_post_to_the_feed(lab):
    needs.program("jq")
    settings = re.search(r'```json\n(\{\s+"hooks".*?)```', MANUAL.read_text(), re.DOTALL)
    lab.command("pty:activity")
    for event, [group] in json.loads(settings[1])["hooks"].items():
        given = {"hook_event_name": event, "tool_name": "Edit", "tool_input": {"text": "private"}}
        hook = subprocess.run(
            group["hooks"][0]["command"],
            shell=True,
            input=json.dumps(given),
            capture_output=True,
            text=True,
        )
        # Claude Code would read output as context, and some exit codes as a veto.
        assert (hook.returncode, hook.stdout, hook.stderr) == (0, "", "")
    newest = lab.page.locator("#pty-activity li:nth-child(-n + 3) .jp-pty-entry-text")
    expect(newest).to_have_text(
        ["Claude Code done", "Claude Code used Edit", "Claude Code thinking"]
    )
