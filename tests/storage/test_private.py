"""Terminals with `record=False`."""

from jupyter_pty.history import History, vaults
from jupyter_pty.history.transcript import MISSING_LINE
from tests.history.samples import numbered, search, terminal
from tests.storage.disks import counter, everything_in, numbers_in, read_all


def test_it_works_like_any_other_and_nothing_of_it_reaches_the_disk(client, isolated, tmp_path):
    (tmp_path / "folder-hush").mkdir()
    private = client.create_terminal(
        "name-hush", cwd="folder-hush", env={"K": "value-hush"}, record=False
    )
    client.run_command("echo shared one", "open")
    first = client.run_command(f"echo shared $K; {counter(1, 5000)}", private.id, request_id="r")
    client.run_command("echo shared two", "open")
    checkpoint = client.add_checkpoint("label-hush", private.id)
    client.post_event("event-hush", terminal=private.id)
    client.run_command("read x; echo got-$x", private.id, timeout=0)
    client.send_input("typed-hush", private.id)
    assert client.wait_for_output("got-typed", private.id).match == "got-typed-hush"
    client.wait_for_output(terminal=private.id, until="finished")

    for raw in (False, True):
        assert numbers_in(read_all(client, private.id, raw=raw).text) == [*range(1, 5001)]
    hits, page = [], None
    while page or not hits:
        found = client.search_output("^shared", regex=True, limit=1, page=page)
        hits, page = hits + [match.text for match in found], found.next_page
    assert hits == ["shared two", "shared value-hush", "shared one"]
    assert [each.terminal for each in client.list_commands()] == ["name-hush", "open"] * 2
    assert client.read_output(command_id=first.command_id, head=1).text == "shared value-hush\n"
    again = client.run_command(f"echo shared $K; {counter(1, 5000)}", private.id, request_id="r")
    assert again.command_id == first.command_id
    assert client.diff_checkpoints(checkpoint.id).terminal == "name-hush"
    assert "event-hush" in [event.text for event in client.list_events(limit=100)]
    assert client.redact_output(private.id, "value-hush").count == 1
    client.kill_terminal(private.id)
    assert client.search_output("got-typed").matches

    stored = everything_in(isolated / "state")
    assert b"shared two" in stored
    assert [trace for trace in (b"-hush", b"#4999 ", private.id.encode()) if trace in stored] == []
    client.delete_terminal(private.id)
    assert not client.search_output("hush").matches


async def test_its_memory_is_bounded_even_if_it_is_pinned(tmp_path, monkeypatch):
    monkeypatch.setattr(vaults, "PRIVATE_BYTES", 600_000)
    history = History(tmp_path / "history.db")
    try:
        history.save_terminal(terminal(private=True, pinned=True))
        for first in range(1, 600_000, 50_000):
            history.append_lines("a", numbered(first, first + 49_999), first)
            await history.prune(None)
        await history.prune(None)
        assert await history.read_lines("a", 1, 1, 99) == MISSING_LINE
        [hit], _ = await search(history, "line 580000")
        assert hit.line == 580_000
    finally:
        history.close()
