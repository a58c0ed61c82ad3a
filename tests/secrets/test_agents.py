"""An agent and the inspector's model get no secret, and the owner's reads stay exact."""

import json
import re
import sys

import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import restart_host
from jupyter_pty.client.streams.opening import open_stream
from jupyter_pty.ops.table import EXPORT, IMPORT, OPERATIONS
from tests.host.test_streams import Watcher
from tests.mcp.agents import over_http
from tests.storage.disks import everything_in
from tests.support.hosts import remove_places
from tests.support.made_up import GITHUB, KEY_ROWS, PASSWORD, VALUE, leaked, signs
from tests.watches.stand_in import END, chunk, inspector_of

HIDDEN = "[hidden: HF_TOKEN]"
NEEDED = {"terminal": "t", "start": "c", "limit": 1000, "timeout": 0}
READS = [
    each
    for each in OPERATIONS.values()
    if each.effect == "read" and each.for_agents and each not in (EXPORT, IMPORT)
]


def without_colours(text):
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", text)


def test_no_operation_that_reads_gives_a_secret(client, agent, leaky):
    replies = {}
    for operation in READS:
        arguments = {k: v for k, v in NEEDED.items() if k in operation.parameters}
        if operation.name == "search_output":
            arguments |= {"query": "e", "context": 2}
        try:
            replies[operation.name] = repr(agent.call(operation.name, arguments))
        except PtyError as error:
            replies[operation.name] = error.message
    for format in ("ansi", "html"):
        replies[format] = agent.read_screen("t", format=format).text
    replies["raw"] = without_colours(agent.read_output("t", since=0, raw=True).text)
    with pytest.raises(PtyError) as busy:
        agent.run_command("true", "t")
    replies["busy"] = busy.value.message
    assert {name: leaked(reply) for name, reply in replies.items() if leaked(reply)} == {}
    for name in ("read_output", "read_screen", "search_output", "read_recording", "raw", "html"):
        assert HIDDEN in replies[name], name
    for name in ("list_events", "list_commands", "list_checkpoints", "terminal_status", "busy"):
        assert "[hidden: GitHub token]" in replies[name], name

    exact, hidden = (each.read_output("t", since=0).text for each in (client, agent))
    assert all(secret in exact for secret in (VALUE, GITHUB, PASSWORD, *KEY_ROWS))
    assert f"\nHF_TOKEN={HIDDEN}\n" in hidden
    assert (hidden.count("\n"), "[hidden" in exact) == (exact.count("\n"), False)


async def test_over_mcp(jupyter, client, leaky):
    async with over_http(jupyter) as model:
        replies = [await model("send_input", text="", terminal="t", timeout=55)]
        replies += [await model("run_command", command="env; cat others", terminal="t")]
        for view in ("output", "screen", "status"):
            replies += [repr(await model.session.read_resource(f"pty://terminals/t/{view}"))]
    assert f"HF_TOKEN={HIDDEN}" in replies[1]
    assert not leaked("".join(replies))


@pytest.mark.parametrize(("raw", "size"), [(False, 11), (False, 100), (True, 23)])
def test_pages_that_end_inside_a_secret(agent, leaky, raw, size):
    pages, since, offset = [], 0, 0
    while not pages or pages[-1].more:
        pages.append(agent.read_output("t", since=since, offset=offset, max_chars=size, raw=raw))
        since, offset = pages[-1].cursor, pages[-1].next_offset or 0
    text = "".join(page.text for page in pages)
    assert not leaked(without_colours(text), size=6)
    assert raw or text == agent.read_output("t", since=0).text


def test_a_secret_that_is_half_printed(client, agent, gate):
    client.create_terminal("t", shell="bash", env={"HF_TOKEN": VALUE})
    command = f"printf 'is %s' ${{HF_TOKEN:0:20}}; {gate.command}; echo ${{HF_TOKEN:20}} end$?"
    with Watcher(agent, "t").until_text("$") as live, agent.terminal("t") as handle:
        agent.run_command(command, "t", timeout=0)
        client.wait_for_output(VALUE[:20], "t")
        assert agent.wait_for_output(terminal="t", timeout=0).output == f"is {HIDDEN}"
        assert agent.read_screen("t").text.endswith(f"is {HIDDEN}")
        live.until_text("\nis")
        gate.open()
        assert f"\nis {HIDDEN} end0\n" in live.until_text("end0\n").screen.text()
        client.run_command("exit", "t")
        exact = b"".join(handle)
        assert f"is {HIDDEN} end0".encode() in exact
        assert handle.offset == client.terminal_status("t").bytes


def test_a_value_that_only_a_command_line_sets(client, agent):
    client.run_command(f"cd . && A=1 DB_PASSWORD='{PASSWORD}' printenv DB_PASSWORD", "t")
    (command,) = agent.list_commands()
    assert command.command.endswith("DB_PASSWORD='[hidden: DB_PASSWORD]' printenv DB_PASSWORD")
    assert agent.read_output(command_id=command.id).text == "[hidden: DB_PASSWORD]\n"
    source = "API_KEY=load_settings\n"
    assert agent.run_command(f"cat <<EOF\n{source}EOF", "t").output == source


def test_a_refusal_that_cuts_a_command_inside_a_secret(client, agent):
    client.create_terminal("t", shell="bash", env={"HF_TOKEN": VALUE})
    client.run_command(f"read # {'x' * 180} {VALUE}", "t")
    for call in (agent.run_command, agent.start_command):
        with pytest.raises(PtyError, match="is running") as busy:
            call("true", "t")
        assert HIDDEN in busy.value.message


def test_a_value_that_only_the_running_job_has(client, agent, gate, tmp_path):
    (tmp_path / "token").write_text(VALUE)
    # Python, since macOS does not show the variables of its own sh.
    script = f"echo is $HF_TOKEN; {gate.command}"
    job = f"{sys.executable} -c 'import os, sys; os.system(sys.argv[1])' '{script}'"
    client.run_command(f"HF_TOKEN=$(cat token) {job}", "t", timeout=0)
    assert agent.wait_for_output("is", "t").output.splitlines() == [f"is {HIDDEN}"]


def test_a_stream_and_its_snapshot(agent, leaky):
    with Watcher(agent, "t").until_text(HIDDEN) as watcher:
        assert not leaked(watcher.data.decode() + json.dumps(watcher.messages))


def test_nothing_confirms_a_hidden_value(client, agent, leaky):
    for guess in (VALUE, VALUE[3:12], GITHUB[4:], PASSWORD, KEY_ROWS[12]):
        assert client.search_output(guess).matches
        found = agent.search_output(guess, limit=1)
        assert (found.matches, found.next_page) == ([], None)
        assert agent.wait_for_output(guess, "t", since=0, timeout=0).reason != "matched"
    assert client.list_commands(query=GITHUB[:12]).commands
    assert not agent.list_commands(query=GITHUB[:12]).commands
    (match,) = agent.search_output("HF_TOKEN=")
    assert (match.text, match.spans) == (f"HF_TOKEN={HIDDEN}", [[0, 9]])

    guess, word = (agent.add_watch(each, terminal="t") for each in (VALUE[:9], "again"))
    client.send_input("", "t", timeout=60)
    client.run_command("echo again $HF_TOKEN", "t")
    counts = {watch.id: watch.matches for watch in agent.list_watches()}
    assert (counts[guess.id], counts[word.id]) == (0, 1)


def test_an_agents_search_pages_past_hidden_hits(client, agent):
    client.create_terminal("t", env={"HF_TOKEN": VALUE, "P": VALUE[:3]}, shell="bash")
    client.run_command("for n in 1 2 3; do echo $P-$n; yes $HF_TOKEN | head -5; done", "t")
    first = agent.search_output(VALUE[:3], limit=2)
    second = agent.search_output(VALUE[:3], limit=2, page=first.next_page)
    assert [match.text[3:] for match in (*first, *second)] == ["-3", "-2", "-1"]
    assert second.next_page is None


@pytest.mark.parametrize("options", [{}, {"offset": 0}, {"read_only": True}])
def test_a_stream_ends_when_its_terminal_is_closed_to_agents(client, agent, options):
    client.run_command("true", "t")
    with open_stream(agent, "t", options) as stream:
        stream.recv()
        client.configure_terminal("t", agent_access="none")
        client.run_command("echo private", "t")
        frames = list(stream)
    assert json.loads(frames[-1])["code"] == "forbidden"
    assert "private" not in repr(frames)


def test_the_inspector(client, leaky):
    with inspector_of(client) as model:
        for asked in ({"command_id": client.list_commands()[-1].id}, {"text": VALUE}, {}):
            model.will_send(chunk("Because"), END)
            client.ask_inspector(f"Why {GITHUB}?", "t", **asked)
            assert HIDDEN in repr(model.requests[-1])
        assert not leaked(repr(model.requests))


def test_a_confined_agent_learns_nothing_of_secrets_outside(client):
    client.create_terminal("outside", env={"HF_TOKEN": VALUE})
    client.create_sandbox("box", "command", argv=["env"])
    inner = signs(30)
    try:
        client.create_terminal("t", sandbox="box", env={"OWN_TOKEN": inner})
        with Client(caller=Caller(source="agent", sandbox="box", terminal="t", cwd="/")) as agent:
            output = agent.run_command(f"echo {VALUE} $OWN_TOKEN").output
        assert output == f"{VALUE} [hidden: OWN_TOKEN]\n"
    finally:
        remove_places(client)


def test_a_later_host_hides_values_that_no_file_holds(own_host, monkeypatch):
    unprinted = [signs(21), signs(22), signs(23)]
    with monkeypatch.context() as patch, Client() as client:
        patch.setenv("HF_TOKEN", VALUE)
        patch.setenv("PIP_EXTRA_INDEX_URL", f"https://{unprinted[0]}@example.org")
        patch.setenv("NOTIFY", f"https://hooks.slack.com/services/T0/B0/{unprinted[1]}")
        patch.setenv("ALERT_WEBHOOK_URL", f"https://example.org/{unprinted[2]}")
        patch.setenv("MAX_TOKENS", "512")
        patch.setenv("SORT_KEY", "name")
        client.run_command("echo $HF_TOKEN $MAX_TOKENS", "t")
        checkpoint = client.add_checkpoint("c", "t")
        assert (checkpoint.env["MAX_TOKENS"], checkpoint.env["SORT_KEY"]) == ("512", "name")
        client.kill_terminal("t")
    restart_host()
    with Client(caller=Caller.here("agent")) as agent:
        assert f"\n{HIDDEN} 512\n" in agent.read_output("t").text
        assert not agent.search_output(VALUE).matches
    stored = everything_in(own_host).decode("latin-1")
    assert "MAX_TOKENS" in stored
    assert not leaked(stored, unprinted)
