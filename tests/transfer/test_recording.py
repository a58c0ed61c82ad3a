"""`read_recording`, which every player reads."""

from tests.transfer.files import cast, imported


def test_pages_split_no_character_or_sequence_and_ask_nothing(client):
    text = "日本\x1b[38;5;200m語\x1b[0m\r\n" * 200
    imported(client, cast([0, "o", text], [1, "o", "\x1b[6n\x1b]52;c;eA==\x07end"]))
    pages = [client.read_recording("file", max_bytes=257)]
    while (offset := pages[-1].next_offset) is not None:
        pages.append(client.read_recording("file", offset=offset, max_bytes=257))
    assert len(pages) > 15
    assert "".join(frame.text for page in pages for frame in page.frames) == text + "end"
    assert client.read_recording("file", offset=10**9).frames == []


def test_a_command_has_its_own_size_output_and_checkpoints(client):
    client.create_terminal("t", cols=50, rows=9)
    client.add_checkpoint("before", "t")
    asking = client.run_command("echo one; read x; echo two", "t")
    client.add_checkpoint("during", "t")
    client.send_input("", "t", enter=True, timeout=0)
    client.wait_for_output(terminal="t", until="finished")
    client.resize_terminal("t", cols=70)
    client.run_command("echo later", "t")
    recording = client.read_recording(command_id=asking.command_id)
    assert (recording.command, recording.next_offset) == ("echo one; read x; echo two", None)
    assert [frame.size for frame in recording.frames if frame.size] == [[50, 9]]
    assert "".join(frame.text for frame in recording.frames) == "one\r\n\r\ntwo\r\n"
    assert [marker.label for marker in recording.markers] == ["during"]
