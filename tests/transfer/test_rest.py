"""REST streams the file, and a remote client's path is its own."""

import asyncio
import base64
import os
import random
import socket
from pathlib import Path

import httpx2
import pytest

from jupyter_pty import AsyncClient, Client
from tests.support.hosts import eventually
from tests.transfer.files import VERSION_1, bundle, cast, contents, imported, refusal, text_of


@pytest.fixture
def api(jupyter):
    with httpx2.Client(
        base_url=f"{jupyter.url}pty/api", headers=jupyter.headers, timeout=60
    ) as api:
        yield api


def test_a_remote_client_uses_its_own_files(jupyter, client, sample, tmp_path):
    on_server = os.listdir(jupyter.root)
    with Client(jupyter.url, jupyter.token) as remote:
        exported = remote.export_terminal("sample")
        assert exported.path == str(tmp_path / "sample.pty.gz")
        assert remote.import_terminal("sample.pty.gz", name="é &").name == "é &"
        assert contents(remote, "é &") == contents(client, "sample")
        assert refusal(remote.export_terminal, "absent").code == "not_found"
        assert "line 2" in refusal(imported, remote, cast() + b"x\n" * 5_000_000).message
    with Client(jupyter.url, "wrong") as stranger:
        assert refusal(stranger.export_terminal, "sample", "x").code == "forbidden"
        assert refusal(stranger.import_terminal, VERSION_1).code == "forbidden"
    assert (os.listdir(jupyter.root), sorted(os.listdir())) == (
        on_server,
        ["file", "sample.pty.gz"],
    )


def test_rest_gives_and_takes_the_file_itself(api, client, tmp_path):
    made = api.post("/import", params={"name": 'é"x'}, content=VERSION_1.read_bytes()).json()
    route = f"/terminals/{made['id']}/export"
    reply = api.get(route, params={"path": str(tmp_path / "out.txt")})
    assert (reply.text, os.listdir()) == (text_of(client, made["id"]), [])
    assert reply.headers["Content-Disposition"] == "attachment; filename*=UTF-8''%C3%A9-x.txt"
    for refused, cause in [
        (api.post("/import", params={"path": str(VERSION_1)}), "is empty"),
        (api.post("/import", files={"file": b"x"}), "not as part of a form"),
        (api.post("/import?nmae=x", content=cast()), "nmae"),
        (api.get("/import"), "takes POST"),
        (api.post(route), "takes GET"),
        (api.get(f"{route}?format=cast&format=text"), "more than once"),
    ]:
        assert (refused.json()["code"], cause in refused.json()["message"]) == ("invalid", True)


def test_an_upload_that_breaks_off_leaves_nothing(jupyter, client):
    commands = client.health_report().counts.commands
    command = {"type": "command", "command": "x", "cwd": "/", "started": 1, "duration": 0}
    command |= {"echo_line": 1, "first_line": 1, "last_line": 0, "first_byte": 0, "end_byte": 0}
    head = f"POST /base/pty/api/import HTTP/1.1\r\nHost: 127.0.0.1:{jupyter.port}\r\n"
    head += f"Authorization: token {jupyter.token}\r\nContent-Length: {10**10}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", jupyter.port)) as connection:
        connection.sendall(head.encode() + bundle(command))
        eventually(lambda: client.health_report().counts.commands == commands + 1)
        assert not client.list_terminals()
    eventually(lambda: client.health_report().counts.commands == commands)


def test_a_download_waits_for_its_reader_and_never_ends_well_by_mistake(api, client):
    # More than the buffers on the way can hold.
    noise = base64.b64encode(random.Random(0).randbytes(750)).decode() + "\n"
    lines = {"type": "lines", "time": 1, "text": noise * 100}
    imported(client, bundle(*(lines | {"line": 100 * n + 1} for n in range(300)), lines=30_000))
    with api.stream("GET", "/terminals/made/export?format=text") as reply:
        assert reply.status_code == 200
        client.delete_terminal("made")
        with pytest.raises(httpx2.TransportError):
            reply.read()


async def test_imports_at_the_same_time_get_names_of_their_own(client):
    async with AsyncClient() as pty:
        made = await asyncio.gather(*(pty.import_terminal(VERSION_1) for _ in range(3)))
        assert sorted(each.name for each in made) == ["sample", "sample-2", "sample-3"]
        await pty.export_terminal("sample-3", Path("out.txt"))
    assert Path("out.txt").read_text() == text_of(client, "sample")
