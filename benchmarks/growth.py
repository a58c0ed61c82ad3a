"""The same calls on a host of the usual size, and on one ten times as large."""

import asyncio
import dataclasses
import functools
import itertools
import json
import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress

import psutil

from benchmarks import inputs
from benchmarks.figures import Figure, Setting, check, timed
from benchmarks.rigs import Host, stopped_host
from jupyter_pty.client.control import restart_host, stop_host
from jupyter_pty.client.streams.opening import open_feed, open_stream
from jupyter_pty.history import History
from jupyter_pty.history.records import CommandRecord, EventRecord, TerminalRecord
from jupyter_pty.models.names import new_id
from jupyter_pty.settings import PtySettings

LIVE, ENDED, COMMANDS, EVENTS = 30, 300, 20_000, 10_000
_ROUNDS, _WATCHES = 30, 60
_numbers = itertools.count()


def measure(setting: Setting) -> Iterator[Figure]:
    engine = setting.engines[0]
    inputs.write(path := setting.folder / "lines", inputs.text, 81 * 5000)
    with ExitStack() as stack:
        usual, large = (stack.enter_context(stopped_host(setting, engine)) for _ in range(2))
        for host, scale in ((usual, 1), (large, 10)):
            _fill_history(host, scale)
            stack.enter_context(host.connect())
            for number in range(LIVE * scale):
                host.open(f"t{number}")
                host.client.run_command(f"cat {path}", f"t{number}")
        time.sleep(12)  # The host looks at a terminal for ten seconds after its last output.
        for name, (call, most) in _CALLS.items():
            # A host answers sooner when it has just answered, so each goes first in turn.
            rounds = [
                [timed(functools.partial(call, host)) for host in (large, usual, usual, large)]
                for _ in range(_ROUNDS * setting.runs)
            ]
            ratio = statistics.median((a + d) / (b + c) for a, b, c, d in rounds)
            remark = f"{statistics.median(each[0] for each in rounds) * 1000:.1f} ms"
            yield Figure(
                f"Ten times the size: {name}", "x", {engine: ratio}, "", None, most, remark
            )
        adding = [timed(functools.partial(_add_watch, large)) for _ in range(_WATCHES)]
        first, last = statistics.median(adding[:10]), statistics.median(adding[-10:])
        remark = f"the first {first * 1000:.1f} ms"
        yield Figure(f"300 terminals: shared watch {_WATCHES}", "ms", {engine: last}, remark=remark)
        yield Figure("300 terminals: CPU of an exit", "s", {engine: _exit_cost(large)}, most=1)


def _fill_history(host: Host, scale: int) -> None:
    """Written straight into the file, since running it all would take an hour."""
    with host.connect(), host.current():
        host.open("model")
        stop_host(force=True)
    asyncio.run(_write(host, scale))


async def _write(host: Host, scale: int) -> None:
    history = History(host.home / "state/history.db", PtySettings().history_mb * 10**6)
    (model, _), *_ = history.load_terminals()
    text = "".join(itertools.islice(inputs.text(random.Random(0)), 12_500)).encode()
    raw = text.replace(b"\n", b"\r\n")
    for number in range(ENDED * scale):
        record = dataclasses.replace(model, id=new_id(), name=f"ended{number}", created=time.time())
        # With 1 MB from each, the larger history fills the default limit, and more would be pruned.
        history.append_output(record.id, raw, time.time(), 1)
        history.append_lines(record.id, text, time.time())
        _add_commands(history, record)
        history.save_terminal(record)
        await history.flush()
    history.close()


def _add_commands(history: History, terminal: TerminalRecord) -> None:
    common = {"terminal_id": terminal.id, "source": "agent", "client": None, "exit_code": 0}
    for line in range(-(-COMMANDS // ENDED)):
        command = CommandRecord(
            id=history.new_command_id(),
            command=f"make part{line}",
            cwd=terminal.cwd,
            started=time.time(),
            duration=1,
            **dict.fromkeys(["echo_line", "first_line", "last_line"], line + 1),
            first_byte=82 * line,
            end_byte=82 * (line + 1),
            **common,
        )
        history.save_command(command)
        if line % (COMMANDS // EVENTS) == 0:
            event = {"kind": "command", "action": "finished", "text": command.command}
            number, now = history.last_event_id + 1, time.time()
            history.save_event(EventRecord(id=number, line=line + 1, time=now, **event, **common))


def _attach(host: Host) -> None:
    with open_stream(host.client, "t1", {"read_only": True}) as stream:
        next(message for message in stream if isinstance(message, bytes))


def _first_paint(host: Host) -> None:
    """What the panel waits for: the feed's list of terminals, and the jobs."""

    async def terminals() -> None:
        async with await open_feed(host.client, host.client.caller) as feed:
            check(len(json.loads(await feed.recv())["changed"]) > LIVE, "the feed is short")

    asyncio.run(terminals())
    host.client.list_jobs()


def _add_watch(host: Host) -> None:
    host.client.add_watch(f"word{next(_numbers)}")


def _exit_cost(host: Host) -> float:
    """A process that is gone cannot be asked, so it is watched until then."""

    def spent() -> float:
        return sum(host.process.cpu_times()[:2])

    before = last = spent()
    with host.current():
        (restart := threading.Thread(target=restart_host)).start()
        with suppress(psutil.NoSuchProcess):
            while host.process.status() != psutil.STATUS_ZOMBIE:
                last = spent()
                time.sleep(0.002)
        restart.join()
    return last - before


_CALLS: dict[str, tuple[Callable[[Host], object], float]] = {
    "a command": (lambda host: host.client.run_command("echo hi", "t0"), 1.2),
    "reading 50 lines": (lambda host: host.client.read_output("t2", since=2000, head=50), 1.2),
    "attaching": (_attach, 1.2),
    "the last commands": (lambda host: host.client.list_commands(), 1.2),
    "the last events": (lambda host: host.client.list_events(), 1.2),
    "the jobs": (lambda host: host.client.list_jobs(), 1.2),
    "the live terminals": (lambda host: host.client.list_terminals(state="running"), 10),
    "all terminals": (lambda host: host.client.list_terminals(), 10),
    "the panel's data": (_first_paint, 10),
}
"""Each with its target. Those that return ten times as much may take ten times as long."""
