"""What all programs of this machine's keeper have in common."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from typing import Any

from jupyter_pty.host.link.child import Reach, Sight
from jupyter_pty.host.link.stream import KeeperStream
from jupyter_pty.keeper.messages import Message


@dataclass(frozen=True, kw_only=True)
class Opened:
    """What the keeper gives of a program whose stream is opened."""

    reply: Message
    descriptors: list[int]
    stream: KeeperStream
    shell_depth: int | None
    release: Callable[[], Coroutine[Any, Any, None]]
    request: Callable[[Message], Message]
    """Asks the keeper, and blocks."""


class HeldChild:
    reach = Reach()
    sight: Sight

    def __init__(self, opened: Opened) -> None:
        self.stream, self.release = opened.stream, opened.release
        self.pid: int = opened.reply["pid"]
        self.shortfalls: Sequence[str] = opened.reply.get("shortfalls", ())

    async def ask(self, method: str, *arguments: object) -> Any:
        return await asyncio.to_thread(getattr(self.sight, method), *arguments)

    async def explain_end(self) -> str:
        return ""
