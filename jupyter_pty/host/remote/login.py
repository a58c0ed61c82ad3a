"""A sandbox's one connection, and logging in again once it is lost.

A person's login begins in a terminal, where they can answer its questions, and is then handed to
us. Our own have no terminal. They answer nothing, and the first question ends all attempts.
"""

import asyncio
import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.far.connection import Connection, Unreachable, last_words
from jupyter_pty.host.link.keeper import KeeperConnection
from jupyter_pty.host.link.local import LocalChild, LoginTransport
from jupyter_pty.host.places import sandbox_plan, scripts
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.host.shared.changes import Changes, in_background
from jupyter_pty.term.shell.marks import Mark, MarkScanner

_FIRST_DELAY, _LONGEST_DELAY = 0.25, 30.0
_LOGIN_TIMEOUT, _QUESTION_TIME, _POLL = 60.0, 2.0, 0.1
_LINGER = 10.0
"""Seconds for which a connection waits for another terminal, such as the next life of its last."""
_REFUSED = re.compile(rb"Permission denied \(|authentication failures|key verification failed")


class NeedsPerson(Unreachable):
    pass


def longer(delay: float) -> float:
    return min(1.5 * delay or _FIRST_DELAY, _LONGEST_DELAY)


def held_as(sandbox_id: str) -> str:
    """Its name with the local keeper."""
    return f"connection/{sandbox_id}"


class User(Protocol):
    @property
    def is_active(self) -> bool: ...
    def wake(self) -> None: ...
    def note_failed_login(self, error: Unreachable) -> None: ...


class Login:
    def __init__(
        self,
        sandbox: SandboxRecord,
        keeper: KeeperConnection,
        users: Callable[["Login"], Sequence[User]],
    ) -> None:
        self.sandbox, self._keeper, self._users = sandbox, keeper, users
        self._lingering: asyncio.TimerHandle | None = None
        self.env: Mapping[str, str] = {}
        """That of whoever used the sandbox last, for their ssh agent."""
        self.pid: int | None = None
        self.changes = Changes()
        """Ends a back-off."""
        self._connection: Connection | None = None
        self._refusal: NeedsPerson | None = None
        self._attempting, self._holding = asyncio.Lock(), asyncio.Lock()
        self._delay, self._offered = 0.0, 0

    @property
    def is_up(self) -> bool:
        return self._connection is not None and not self._connection.closed.done()

    @property
    def is_being_offered(self) -> bool:
        return self._offered > 0

    async def connection(self, is_wanted: Callable[[], bool]) -> Connection:
        """With none, it logs in, with back-off, for as long as that is wanted."""
        async with self._attempting:
            while self.is_up or is_wanted():
                try:
                    connection = await self._attempt()
                except Unreachable as error:
                    self._refusal = error if isinstance(error, NeedsPerson) else None
                    for user in self._users(self):
                        user.note_failed_login(error)
                    self._delay = longer(self._delay)
                    if not (self.is_up or self._offered):
                        await self.changes.next(None if self._refusal else self._delay)
                else:
                    self._delay, self._refusal = 0.0, None
                    return connection
        raise Unreachable("the connection was lost")

    def go_on_with(self, held: LocalChild) -> None:
        """The connection that the last host left."""
        self._connection, self.pid = Connection(has_bridge=True), held.pid
        LoginTransport(held, self._connection)

    def take(self, login: LocalChild, name: str, greeting: str, python: str) -> asyncio.Task[None]:
        """Make a terminal's login, whose stub waits for its script, the connection."""

        def count(_: object) -> None:
            self._offered -= 1
            self.changes.notify()

        login.stream.pause()
        self._offered += 1
        task = in_background(self._hold(login, name, greeting, python))
        task.add_done_callback(count)
        return task

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()

    def close_when_unused(self) -> None:
        def close() -> None:
            if not any(each.is_active for each in self._users(self)):
                self.close()

        if self._lingering is not None:
            self._lingering.cancel()
        self._lingering = asyncio.get_running_loop().call_later(_LINGER, close)

    async def _attempt(self) -> Connection:
        await self.changes.until(lambda: not self._offered, _LOGIN_TIMEOUT)
        if not self.is_up:
            if self._refusal is not None:
                raise self._refusal
            await self._log_in()
        if self._connection is None:
            raise Unreachable("the connection was lost")
        return await self._connection.ready()

    async def _log_in(self) -> None:
        greeting = os.urandom(8).hex()
        name = f"login/{greeting}"
        try:
            env = self.env or os.environ
            launch = sandbox_plan.plan_login(self.sandbox, env, greeting, is_unattended=True)
            await self._keeper.revive()
            login = await self._keeper.spawn(name, launch, (200, 50), {}, None)
        except PtyError as error:
            raise Unreachable(error.message) from None
        try:
            python = await self._greeting_of(login, greeting)
        except BaseException:
            await _drop(login)
            raise
        if python is None:
            await _drop(login)
        else:
            await self._hold(login, name, greeting, python)

    async def _greeting_of(self, login: LocalChild, greeting: str) -> str | None:
        """The far side's Python. None if a person has logged in meanwhile."""
        scanner, said, marks, changes = MarkScanner(greeting), bytearray(), list[Mark](), Changes()
        began = said_at = time.monotonic()

        def hear(data: bytes, _: float) -> None:
            nonlocal said_at
            for part in scanner.feed(data):
                if isinstance(part, Mark):
                    marks.append(part)
                else:
                    said.extend(part)
            del said[:-4096]
            said_at = time.monotonic()
            changes.notify()

        login.stream.start(hear)
        while not await changes.until(lambda: marks, _POLL):
            modes, now, words = login.sight.modes, time.monotonic(), last_words(bytes(said))
            if self.is_up:
                return None
            if login.stream.exit.done():
                fault = NeedsPerson if _REFUSED.search(said) else Unreachable
                raise fault(words or f"it ended with exit code {login.stream.exit.result()}")
            is_prompt = modes.lines and last_words(bytes(said.rpartition(b"\n")[2]))
            if login.sight.hides_input or (is_prompt and now > said_at + _QUESTION_TIME):
                raise NeedsPerson(words or "it asks for a password")
            if now > began + _LOGIN_TIMEOUT:  # It may wait for a browser, or for a key's touch.
                raise NeedsPerson(words) if words else Unreachable("the login got no answer")
        if not (python := scripts.Found.read(marks[0].text).python):
            raise Unreachable("the far side no longer has Python")
        return python

    async def _hold(self, login: LocalChild, name: str, greeting: str, python: str) -> None:
        async with self._holding:
            if self.is_up:
                await _drop(login)
                return
            try:
                login = await self._keeper.lend(login, name, held_as(self.sandbox.id))
            except PtyError:  # The keeper has died, and the login with it.
                return
            self._connection, self.pid = Connection(), login.pid
            LoginTransport(login, self._connection).write(scripts.bridge(greeting, python))
            self.changes.notify()
            for user in self._users(self):
                user.wake()
            self.close_when_unused()


async def _drop(login: LocalChild) -> None:
    login.close()
    await login.release()
