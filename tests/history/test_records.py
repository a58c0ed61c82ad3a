from dataclasses import replace

import pytest

from jupyter_pty.history import Extent
from tests.history.samples import save_command, terminal


def test_terminals_come_back_oldest_first_with_their_extents(history, reopen):
    odd = "caf\udce9 \0 é"
    newer = terminal("a", created=5.0, cwd=odd, inherited_env={"X": odd, "TOKEN": None})
    older = terminal("b", env={"K": "7"}, startup_commands=["ls"], process={"offset": 1})
    history.save_terminal(newer)
    history.save_terminal(older)
    history.append_lines("a", "é\ntwo\n".encode(), 1)
    history.append_output("a", b"12345", 1, 1)
    history.set_tail("a", "three\n$ ", 1)
    save_command(history)
    last = save_command(history, command="ls")
    assert list(reopen().load_terminals()) == [
        (older, Extent(lines=0, text_bytes=0, recording_bytes=0, tail="", last_command=None)),
        (
            newer,
            Extent(lines=2, text_bytes=7, recording_bytes=5, tail="three\n$ ", last_command=last),
        ),
    ]


async def test_a_save_copies_the_record_and_a_later_one_replaces_it(history, reopen):
    record = terminal(inherited_env={"A": "1"})
    history.save_terminal(record)
    await history.flush()
    record.inherited_env["A"] = "2"
    record.name = "renamed"
    history.save_terminal(record)
    record.inherited_env["A"] = "unsaved"
    record.env["B"] = "unsaved"
    [(loaded, _)] = reopen().load_terminals()
    assert loaded == terminal(name="renamed", inherited_env={"A": "2"})


async def test_a_command_is_kept_and_updated(history, reopen):
    odd = "caf\udce9\0'; DROP TABLE commands; --"
    running = save_command(history, command=odd, cwd=odd, client=odd, request_id=odd)
    assert await history.get_command(running.id) == running
    ended = replace(
        running, duration=0.5, exit_code=2, end_cwd="/", last_line=3, unterminated=True, end_byte=9
    )
    history.save_command(ended)
    history = reopen()
    assert await history.get_command(running.id) == ended
    assert await history.find_requests("a", odd) == [ended]
    assert await history.find_requests("b", odd) == []
    assert await history.get_command(running.id + 1) is None
    assert await history.get_command(10**30) is None
    assert await history.count_commands() == 1


async def test_command_ids_are_never_reused(history, reopen):
    assert [save_command(history).id, history.new_command_id()] == [1, 2]
    await history.delete_terminal("a")
    assert reopen().new_command_id() == 3


async def test_the_command_at_a_line(history):
    save_command(history, echo_line=2, first_line=3, last_line=4)
    save_command(history, echo_line=5, first_line=6, last_line=5)
    save_command(history, echo_line=7, first_line=8)
    save_command(history, "b", echo_line=1)
    records = [await history.command_at("a", line) for line in range(1, 10)]
    assert [record and record.id for record in records] == [None, 1, 1, 1, 2, None, 3, 3, 3]


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({}, [4, 3, 2, 1]),
        ({"limit": 2}, [4, 3]),
        ({"terminal_id": "b"}, [3]),
        ({"query": "éCOLE"}, [2]),
        ({"query": "%"}, [3]),
        ({"query": "make", "limit": 1}, [4]),
        ({"failed": True}, [2]),
        ({"failed": False}, [3, 1]),
        ({"source": "person"}, [2]),
        ({"cwd": "/src"}, [2, 1]),
        ({"cwd": "/src/é\udce9/"}, [2]),
        ({"cwd": "/"}, [4, 3, 2, 1]),
        ({"cwd": "/src", "failed": False, "query": "MAKE"}, [1]),
    ],
)
async def test_listing_commands(history, filters, ids):
    save_command(history, exit_code=0)
    save_command(history, command="cat École", exit_code=1, source="person", cwd="/src/é\udce9")
    save_command(history, "b", command="echo 5%", exit_code=0, cwd="/src2")
    save_command(history, cwd="/old/src")
    assert [record.id for record in await history.list_commands(**{"limit": 9} | filters)] == ids
