"""`/terminals/websocket/NAME` speaks terminado's messages."""

import asyncio
import os
import signal

import pytest

from jupyter_pty import Client
from jupyter_pty.client.control import restart_host
from jupyter_pty.server.stock.painting import Picture, Size
from jupyter_pty.term.screen import load_engine
from tests.server.calls import soon
from tests.server.stock import RESET, Stock


@pytest.fixture
def stock(client, fetch, connect):
    return Stock(fetch, connect)


@pytest.fixture
async def tab(stock):
    return await stock.tab(await stock.create())


async def test_every_line_comes_before_the_disconnect(stock, tab):
    await tab.send("stdin", "seq 300000; exit\r")
    assert "".join(f"{n + 1}\r\n" for n in range(300_000)) in await tab.read_to_the_end()
    assert await stock.names() == []


async def test_deleting_it_disconnects_its_tabs(stock, tab):
    await stock.request("DELETE", "1")
    await tab.read_to_the_end()


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [(r"\342\202", r"\254", "€"), (r"\033[3", "1m", "\x1b[31m")],
    ids=["character", "sequence"],
)
async def test_what_is_written_in_halves_arrives_whole(stock, tab, first, second, whole):
    await tab.send("stdin", f"printf 'half-%s{first}' 1; read -s; printf '{second}-%s' 2\r")
    await tab.read_until("half-1")
    late = await stock.tab("1")
    await late.read_until("half-1")
    await late.send("stdin", "\r")
    assert (await tab.read_until("-2")).startswith(f"{whole}-2")
    assert (await late.read_until("-2")).startswith(f"{whole}-2")


async def test_a_query_is_answered_by_the_host_alone(tab):
    await tab.send("stdin", "printf '\\033[6n'; read -sdR; echo answered-$((1+1))\r")
    assert "\x1b[6n" not in await tab.read_until("answered-2")


async def test_the_smallest_tab_sets_the_size(stock, tab, client):
    await tab.send("set_size", 30, 100, 600, 800)
    assert await tab.run("stty size") == "30 100"
    other = await stock.tab("1")
    await other.send("set_size", 40, 90)
    assert await other.run("stty size") == "30 90"
    other.socket.close()
    await soon(lambda: client.terminal_status("terminal-1").cols == 100)


async def test_a_tab_is_painted_again_once_it_knows_its_size(tab):
    await tab.read_until(RESET)
    await tab.send("set_size", 50, 100)
    assert (await tab.read_until(RESET)).rpartition(RESET)[2].count("\r\n") == 49


def test_a_picture_keeps_its_cursor_in_a_taller_tab():
    engine = load_engine("pyte")
    small, tall = engine.new(20, 3), engine.new(20, 6)
    small.feed(b"1\r\n2\r\n3\r\n4\r\n$ ")
    picture = Picture(small.snapshot().decode(), Size(20, 3), 0)
    tall.feed(picture.painted_in(Size(20, 6)).encode() + b"ls\r\nfile")
    assert tall.text().split("\n")[:4] == ["3", "4", "$ ls", "file"]


async def test_a_message_that_makes_no_sense_is_ignored(tab):
    for message in ("[", "[]", "{}", '["stdin", 1]', '["set_size", null, 0]', '["other"]'):
        await tab.socket.send(message)
    assert await tab.run("echo é") == "é"


async def test_a_script_may_type_and_leave(stock, client):
    tab = await stock.tab(await stock.create())
    await tab.send("stdin", "echo left-$((1+1))\r")
    tab.socket.close()
    await soon(lambda: "left-2" in client.read_output("terminal-1").text)


async def test_a_tab_that_is_far_behind_is_skipped_ahead(tab, client):
    size = 40 * 2**20
    await tab.send("stdin", f"yes {'@' * 999} | head -c {size}; echo end-$((1+1))\r")
    await soon(lambda: (t := client.terminal_status("terminal-1")).bytes > size and not t.busy)
    received = 0
    while "end-2" not in (message := await tab.socket.receive()):
        received += len(message)
    assert received < size


@pytest.mark.parametrize("how", ["restart", "crash"])
async def test_a_tab_carries_on_when_the_host_is_replaced(own_host, fetch, connect, how):
    stock = Stock(fetch, connect)
    tab = await stock.tab(await stock.create())
    await tab.send("stdin", "kept=yes; echo before-$((1+1))\r")
    await tab.read_until("before-2")
    with Client() as client:
        client.wait_for_output(terminal="terminal-1", pattern="before-2", since=0)
        host = client.health_report().host_pid
    if how == "restart":
        await asyncio.to_thread(restart_host)
    else:
        os.kill(host, signal.SIGKILL)
    assert await stock.names() == ["1"]
    assert (await tab.read_until(RESET)).rpartition(RESET)[2].count("before-2") == 1
    assert await tab.run("echo $kept") == "yes"
