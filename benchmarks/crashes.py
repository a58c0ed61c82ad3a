"""Kill the host at random moments, under floods, short commands, questions and typing.

    python benchmarks/crashes.py [KILLS] [SEED]

It uses a state folder of its own, and exits with 1 if anything was lost or repeated.
"""

import collections
import contextlib
import itertools
import os
import random
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import stop_host

Result = TypeVar("Result")

FLOOD_LINES = 30_000
TIMEOUT = 120


def retried(call: Callable[[], Result]) -> Result:
    """A client gives up on a call under which the host dies several times."""
    for _ in range(100):
        try:
            return call()
        except PtyError as error:
            if error.code != "unavailable":
                raise
    raise TimeoutError("The host does not stay up.")


class Soak:
    """Each kind of work has a terminal of its own, and raises at the first broken promise."""

    def __init__(self, client: Client, shells: list[str]) -> None:
        self.client, self.shells, self.over = client, shells, threading.Event()
        self.counts: collections.Counter[str] = collections.Counter()

    def run(self, kills: int, seed: int) -> None:
        work = [(self.commands, shell) for shell in self.shells]
        work += [(each, "bash") for each in (self.floods, self.questions, self.typing)]
        work += [(self.private_commands, "bash")]
        for step, shell in work:
            name, is_recorded = f"{step.__name__}-{shell}", step != self.private_commands
            self.client.create_terminal(name, shell=shell, record=is_recorded)
            self.client.run_command("true", name)
        self.client.add_watch("found-", "floods-bash", route="none")
        with ThreadPoolExecutor(len(work)) as pool:
            jobs = [pool.submit(step, f"{step.__name__}-{shell}") for step, shell in work]
            try:
                chance = random.Random(seed)
                while self.counts["kills"] < kills and not any(job.done() for job in jobs):
                    host = retried(self.client.health_report).host_pid
                    time.sleep(chance.uniform(0, 0.4))
                    os.kill(host, signal.SIGKILL)
                    self.counts["kills"] += 1
                    while retried(self.client.health_report).host_pid == host:
                        pass
            finally:
                self.over.set()
        for job in jobs:
            job.result()
        events = self.client.list_events(kind="terminal", limit=1000)
        expect([each.text for each in events if each.action == "gap"], [], "gaps")

    def commands(self, name: str) -> None:
        tags = []
        for number in self._rounds():
            tags.append(tag := f"{name}-{number}")
            command = f"echo {tag} | tee -a {name}.txt; sh -c 'exit {number % 5}'"
            expect(self._result(command, name, tag), (f"{tag}\n", number % 5), tag)
            self.counts["commands"] += 1
        expect(Path(f"{name}.txt").read_text().split(), tags, f"what ran in {name}")
        said = self.client.read_output(name, since=0, max_chars=10**8).text.splitlines()
        expect([line for line in said if line.startswith(name) or "__pty" in line], tags, name)

    def private_commands(self, name: str) -> None:
        self.commands(name)

    def floods(self, name: str) -> None:
        lines = "".join(f"{n}\n" for n in range(1, FLOOD_LINES + 1))
        for number in self._rounds():
            before = retried(lambda: self.client.list_events(name, kind="watch", limit=1))
            command = f"seq {FLOOD_LINES}; echo found'-'{number}; seq {FLOOD_LINES}; (exit 3)"
            output, exit_code = self._result(command, name, f"flood-{number}")
            expect((output == f"{lines}found-{number}\n{lines}", exit_code), (True, 3), command)
            after_id = before[-1].id if before else 0
            fired = retried(lambda: self.client.list_events(name, kind="watch", after_id=after_id))  # noqa: B023
            expect([each.text for each in fired], [f"found-{number}"], "the watch's events")
            self.counts["lines of floods"] += 2 * FLOOD_LINES + 1
            self.counts["matches of a watch"] += 1
            self.over.wait(0.5)  # A watch has a rate limit.

    def questions(self, name: str) -> None:
        for number in self._rounds():
            self._answer(name, number)
            self.counts["questions"] += 1

    def typing(self, name: str) -> None:
        """A line whose call failed may have been typed or not. None is typed twice."""
        sent: list[int] = []
        self._result("cat > typed.txt", name, "cat")
        for number in self._rounds():
            with contextlib.suppress(PtyError):
                self.client.send_input(str(number), name, timeout=0)
                sent.append(number)
            self.over.wait(0.01)
        self.client.send_input(None, name, keys=["C-d"], timeout=TIMEOUT)
        typed = [*map(int, Path("typed.txt").read_text().split())]
        expect(typed, sorted({*typed, *sent}), "the typed lines")
        self.counts["typed lines"] += len(typed)

    def _answer(self, name: str, number: int) -> None:
        command = f"read -p 'Name? ' x; echo got-$x; (exit {number % 5})"
        now = retried(lambda: self.client.run_command(command, name, request_id=f"ask-{number}"))
        command_id = now.command_id
        while now.is_under_way:
            if now.state == "waiting_input":
                with contextlib.suppress(PtyError):
                    self.client.send_input(str(number), name, timeout=0)
            now = retried(lambda: self.client.wait_for_output(command_id=command_id))
        expected = f"Name? {number}\ngot-{number}\n", number % 5
        expect((now.output, now.exit_code), expected, command)

    def _rounds(self) -> "itertools.takewhile[int]":
        return itertools.takewhile(lambda n: not (n and self.over.is_set()), itertools.count())

    def _result(self, command: str, name: str, request_id: str) -> tuple[str, int | None]:
        outcome = retried(
            lambda: self.client.run_command(
                command, name, timeout=TIMEOUT, max_chars=10**7, request_id=request_id
            )
        )
        return outcome.output, outcome.exit_code


def expect(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        raise AssertionError(f"{what}: {found!r:.2000} in place of {wanted!r:.2000}")


def main(kills: int = 1000, seed: int = 1) -> None:
    with tempfile.TemporaryDirectory(prefix="pty-crashes-") as folder, contextlib.chdir(folder):
        os.environ.update(HOME=folder, JUPYTER_PTY_DIR=f"{folder}/state")
        Path(".zshrc").touch()
        Path(".local/share/fish/generated_completions").mkdir(parents=True)
        soak = Soak(Client(), ["bash", "zsh", "fish", "dash"])
        try:
            soak.run(kills, seed)
        finally:
            print(*(f"{what}: {count:,}" for what, count in sorted(soak.counts.items())), sep="\n")
            print(Path("state/host.log").read_text()[-3000:], end="")
            stop_host(force=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
