"""Running `sender.py`, in a process of its own: the host neither loads Apprise nor waits for it."""

import asyncio
import contextlib
import json
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from jupyter_pty.host.notifications.messages import Message

_TIMEOUT = 60.0
"""For each message."""
_SENDER = Path(__file__).with_name("sender.py")


class Delivery(NamedTuple):
    service: str | None
    """None if the address is none that Apprise knows, and empty if Apprise could not be asked."""
    problems: list[str | None]
    """One for each message."""


async def deliver(url: str, messages: Sequence[Message]) -> Delivery:
    answers = []
    # The host's loop cannot run a program on Windows, and the shared threads are few.
    thread = ThreadPoolExecutor(1)
    in_thread = partial(asyncio.get_running_loop().run_in_executor, thread)
    with contextlib.suppress(OSError, TimeoutError, ValueError):
        argv, pipe = [sys.executable, "-P", str(_SENDER)], subprocess.PIPE
        process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        assert process.stdin and process.stdout
        try:
            # The address goes by stdin, since other users can read a command line.
            thread.submit(_send, process.stdin, {"url": url, "messages": messages})
            while line := await asyncio.wait_for(in_thread(process.stdout.readline), _TIMEOUT):
                answers.append(json.loads(line))
        except BaseException:
            process.kill()
            raise
        finally:
            thread.submit(process.stdout.close)
            await in_thread(process.wait)
    service, *problems = answers or [""]
    rest = "No answer came in time." if service else f"Apprise cannot be used in {sys.executable}."
    return Delivery(service, problems + [rest] * (len(messages) - len(problems)))


def _send(pipe: IO[bytes], request: object) -> None:
    with pipe:
        pipe.write(json.dumps(request).encode())
