"""Running `sender.py`, in a process of its own: the host neither loads Apprise nor waits for it."""

import asyncio
import contextlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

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
    with contextlib.suppress(OSError, TimeoutError, ValueError):
        pipe = asyncio.subprocess.PIPE
        # The address goes by stdin, since other users can read a command line.
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-P",
            _SENDER,
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.DEVNULL,
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(json.dumps({"url": url, "messages": messages}).encode())
            process.stdin.close()
            while line := await asyncio.wait_for(process.stdout.readline(), _TIMEOUT):
                answers.append(json.loads(line))
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            raise
        finally:
            await process.wait()
    service, *problems = answers or [""]
    rest = "No answer came in time." if service else f"Apprise cannot be used in {sys.executable}."
    return Delivery(service, problems + [rest] * (len(messages) - len(problems)))
