"""Eight agents and a person act at random in one project. No one may get another's result.

    python -m benchmarks.crowd [MINUTES] [SEED]

The agents are scripts, and all run the same MCP client: four on stdio, and two each over HTTP with
and without a handshake. They restart now and then, and the host is killed about once a minute. The
seed fixes each one's choices, and not how they interleave. It exits with 1 if a promise was broken.
"""

import asyncio
import collections
import contextlib
import functools
import itertools
import os
import random
import re
import signal
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Any

import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

from benchmarks.soak import Server
from jupyter_pty import AsyncClient, PtyError
from jupyter_pty.caller import Caller
from jupyter_pty.client.control import stop_host

Call = Callable[[str, dict[str, Any]], Awaitable[str]]
Connect = Callable[[], contextlib.AbstractAsyncContextManager[Call]]

SHARED = ["shared-1", "shared-2"]
PERSONS_CODE = 99
INTERRUPTED = 130
_MARK = re.compile(r"<(\w+):(\d+)>")
_ENDED = re.compile(r"Exit (\d+) \(command (\d+)")
_MOVED = re.compile(r"folder was changed, and is now (\S+)\.")


def printing(who: str, number: int) -> str:
    """The mark is in the command's output alone, and not in its text, which others may be told."""
    return f"printf '<%s:%s>\\n' {who} {number}"


class Crowd:
    def __init__(self, folder: Path, seed: int, pause: float) -> None:
        self.folder, self.seed, self.pause = folder, seed, pause
        self.counts: collections.Counter[str] = collections.Counter()
        self.faults: list[str] = []
        self.given_to: dict[int, str] = {}
        self.restarting = asyncio.Lock()
        """Of two copies that are both away, no one can say which has come back."""
        self.is_over = False
        self.leaving: asyncio.Barrier

    async def run(self, agents: list[Connect], seconds: float, *, between_kills: float) -> None:
        self.leaving = asyncio.Barrier(len(agents))
        async with AsyncClient(caller=Caller.here("person")) as person:
            async with asyncio.TaskGroup() as group:
                for number, connect in enumerate(agents):
                    group.create_task(Script(self, number).run(connect))
                group.create_task(self._meddle(person))
                killing = group.create_task(self._kill_hosts(person, between_kills))
                await asyncio.sleep(seconds)
                self.is_over = True
                killing.cancel()
            await self._check_history(person)

    async def _meddle(self, person: AsyncClient) -> None:
        choices = random.Random(f"{self.seed} person")
        while not self.is_over:
            await asyncio.sleep(choices.expovariate(1 / self.pause))
            terminals = (await person.list_terminals(state="running")).terminals
            if not terminals:
                continue
            terminal, folder = choices.choice(terminals), choices.choice(["/usr", "/etc"])
            line = f"cd {folder}; {printing('person', 0)}; sleep 0.2; (exit {PERSONS_CODE})"
            with contextlib.suppress(PtyError):  # Keys are not sent again after a crash.
                text = "\x03" if terminal.busy else f"{line}\r"
                await person.send_input(text, terminal.name, enter=False, timeout=0)
                self.counts["the person's interrupts" if terminal.busy else "lines typed"] += 1

    async def _kill_hosts(self, person: AsyncClient, pause: float) -> None:
        while True:
            await asyncio.sleep(pause)
            os.kill((await person.health_report()).host_pid, signal.SIGKILL)
            self.counts["kills of the host"] += 1

    async def _check_history(self, person: AsyncClient) -> None:
        names = collections.defaultdict(set)
        terminals = await person.list_terminals()
        lists = [await person.list_commands(terminal=t.id, limit=10_000) for t in terminals]
        for command in itertools.chain(*lists):
            if "answer-" in command.command:
                self.faults.append(f"a shell ran an answer: {command}")
            if who := self.given_to.get(command.id):
                names[who].add((command.source, command.client))
        if len(set().union(*names.values())) != len(names) or any(
            len(each) != 1 for each in names.values()
        ):
            self.faults.append(f"history does not give each agent one name: {dict(names)}")


class Script:
    """One agent."""

    def __init__(self, crowd: Crowd, number: int) -> None:
        self._crowd, self._name, self._code = crowd, f"agent{number}", 10 + number
        self._choices = random.Random(f"{crowd.seed} {number}")
        self._printed, self._seen = 0, set[int]()
        self._folder: str | None = None
        self._call: Call

    async def run(self, connect: Connect) -> None:
        crowd = self._crowd
        deeds = [self._short, self._parallel, self._slow, self._question, self._retry, self._cd]
        async with contextlib.AsyncExitStack() as session:
            is_first = True
            while not crowd.is_over:
                if is_first or self._choices.random() < 0.02:
                    async with crowd.restarting:
                        await session.aclose()
                        self._call = await session.enter_async_context(connect())
                        await self._check_shell(is_first)
                    crowd.counts["starts of an agent"] += 1
                is_first = False
                await self._choices.choice(deeds)(self._choices.choice([None, None, *SHARED]))
                await asyncio.sleep(self._choices.expovariate(1 / crowd.pause))
            await crowd.leaving.wait()

    async def _check_shell(self, is_first: bool) -> None:
        command = f"echo was-$WHO-; WHO={self._name}; (exit {self._code})"
        while f"Exit {self._code} " not in (reply := await self._finish(None, command)):
            is_first &= "was-" not in reply
            await asyncio.sleep(0.2)
        self._expect(f"was-{self._name}-" in reply or (is_first and "was--" in reply), reply)

    async def _short(self, terminal: str | None) -> None:
        await self._finish(terminal, f"{self._print()}; (exit {self._code})", [self._printed])

    async def _parallel(self, terminal: str | None) -> None:
        commands = {f"{self._print()}; (exit {self._code})": self._printed for _ in range(4)}
        calls = (self._ask("run_command", terminal, command=each) for each in commands)
        for reply, number in zip(await asyncio.gather(*calls), commands.values(), strict=True):
            if f"Exit {self._code} " in reply:
                self._expect(_MARK.findall(reply) == [(self._name, str(number))], reply)

    async def _slow(self, terminal: str | None) -> None:
        command = f"{self._print()}; sleep 0.5; {self._print()}; (exit {self._code})"
        await self._finish(terminal, command, [self._printed - 1, self._printed], timeout=0.2)

    async def _question(self, terminal: str | None) -> None:
        command = f"read -p 'Name? ' _; {self._print()}; (exit {self._code})"
        reply = await self._ask("run_command", terminal, command=command)
        while "Waiting for input" in reply or "Still running" in reply:
            await asyncio.sleep(self._choices.uniform(0, self._crowd.pause))
            if "Waiting for input" in reply:
                await self._ask("send_input", terminal, text=f"answer-{self._name}")
            reply = await self._ask("wait_for_output", terminal)

    async def _retry(self, terminal: str | None) -> None:
        """All use the same request id for the same command."""
        await self._ask("run_command", terminal, command="true", request_id="1")

    async def _cd(self, terminal: str | None) -> None:
        folder = self._crowd.folder / self._name / str(self._choices.randrange(3))
        folder.mkdir(parents=True, exist_ok=True)
        command = f"echo from-$PWD-; cd {folder}; (exit {self._code})"
        reply = await self._finish(None, command)
        if self._folder and "from-" in reply and not _MOVED.search(reply):
            self._expect(f"from-{self._folder}-" in reply, f"not in {self._folder}: {reply}")
        if not reply.startswith("busy"):
            is_known = f"Exit {self._code} " in reply and "the user" not in reply.lower()
            self._folder = str(folder) if is_known else None

    async def _finish(
        self, terminal: str | None, command: str, prints: list[int] | None = None, **options: Any
    ) -> str:
        """All the replies, up to the command's end."""
        reply = replies = await self._ask("run_command", terminal, command=command, **options)
        while reply.startswith(("Still running", "Not begun")):
            await asyncio.sleep(self._choices.uniform(0, self._crowd.pause))
            reply = await self._ask("wait_for_output", terminal)
            replies += reply
        if f"Exit {self._code} " in reply:
            self._expect(self._seen.issuperset(prints or []), f"lines are missing: {replies}")
        return replies

    async def _ask(self, tool: str, terminal: str | None, **arguments: Any) -> str:
        reply = await self._call(tool, arguments | ({"terminal": terminal} if terminal else {}))
        crowd = self._crowd
        crowd.counts["calls"] += 1
        if refusal := re.match(r"([a-z_]+): ", reply):
            crowd.counts[f"refused as {refusal[1]}"] += 1
            self._expect(refusal[1] in ("busy", "conflict", "unavailable"), reply)
            self._expect(terminal is not None or "the agent" not in reply, reply)
        for who, number in _MARK.findall(reply):
            self._expect(who == self._name, f"another's output: {reply}")
            self._expect(int(number) not in self._seen, f"a line again: {reply}")
            self._seen.add(int(number))
        if ended := _ENDED.search(reply):
            crowd.counts["exit codes"] += 1
            own = 0 if "request_id" in arguments else self._code
            self._expect(int(ended[1]) in (own, INTERRUPTED), f"another's exit code: {reply}")
            given_to = crowd.given_to.setdefault(int(ended[2]), self._name)
            self._expect(given_to == self._name, f"{given_to} had this too: {reply}")
        if terminal is None and (moved := _MOVED.search(reply)):
            self._folder = moved[1]
        return reply

    def _print(self) -> str:
        self._printed += 1
        return printing(self._name, self._printed)

    def _expect(self, holds: bool, fault: str) -> None:
        if not holds:
            self._crowd.faults.append(f"{self._name}: {fault}")


@contextlib.asynccontextmanager
async def _connected(server: Any, **options: Any) -> AsyncIterator[Call]:
    async def call(tool: str, arguments: dict[str, Any]) -> str:
        content: Any = (await session.call_tool(tool, arguments)).content[0]
        return str(content.text)

    async with mcp.Client(server, **options) as session:
        yield call


def _on_stdio() -> contextlib.AbstractAsyncContextManager[Call]:
    program = str(Path(sys.executable).with_name("jupyter-pty"))
    return _connected(mcp.StdioServerParameters(command=program, args=["mcp"], env={**os.environ}))


@contextlib.asynccontextmanager
async def _over_http(server: Server, mode: str) -> AsyncIterator[Call]:
    headers = {"Authorization": f"token {server.token}"}
    async with httpx2.AsyncClient(headers=headers, timeout=90, trust_env=False) as http:
        transport = streamable_http_client(f"{server.url}pty/mcp", http_client=http)
        async with _connected(transport, mode=mode) as call:
            yield call


def _await_start(server: Server) -> None:
    for _ in range(600):
        with contextlib.suppress(httpx2.TransportError):
            httpx2.get(f"{server.url}api", trust_env=False)
            return
        time.sleep(0.2)


def main(minutes: float = 10, seed: float = 1) -> int:
    with tempfile.TemporaryDirectory(prefix="pty-crowd-") as folder, contextlib.chdir(folder):
        os.environ.update(HOME=folder, SHELL="/bin/bash", JUPYTER_PTY_DIR=f"{folder}/state")
        crowd, server = Crowd(Path(folder), int(seed), pause=1), Server(Path(folder))
        over_http = [functools.partial(_over_http, server, mode) for mode in ("legacy", "auto")]
        try:
            _await_start(server)
            asyncio.run(crowd.run([_on_stdio] * 4 + over_http * 2, minutes * 60, between_kills=60))
            if "Traceback" in (log := Path("state/host.log").read_text()):
                crowd.faults.append(log[-3000:])
        finally:
            server.kill()
            stop_host(force=True)
    for what, count in sorted(crowd.counts.items()):
        print(f"{what}: {count:,}")
    print(f"faults: {len(crowd.faults)}", *crowd.faults[:30], sep="\n  ")
    return 1 if crowd.faults else 0


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
