"""jupyter-pty over MCP, by the usage guide of the last release and by today's."""

import re

from benchmarks.agents.driver import MOST_LOOKS, Key, McpDriver, Result, Typing

_BESIDE = "server"


def _exit_code(reply: str) -> int | None:
    found = re.search(r"\bExit (\d+)", reply.partition("\n")[0])
    return int(found[1]) if found else None


class Released(McpDriver):
    """Commit 02fde81."""

    _terminal: str | None = None
    """One of its own, once someone else has been found in the default one."""
    _since: int | None = None
    _is_far = False

    def run(self, command: str, cwd: str | None = None) -> Result:
        command = f"(cd {cwd} && {command})" if cwd else command
        reply = self.call("run_command", command=command, terminal=self._terminal)
        if reply.startswith("busy"):
            self._terminal = "mine"
            return self.run(command)
        return self._to_the_end(reply, self._terminal)

    def run_at_once(self, commands: list[str]) -> list[Result]:
        replies = self.call_at_once("run_command", [{"command": each} for each in commands])
        return [
            self.run(command) if reply.startswith("busy") else self._to_the_end(reply)
            for command, reply in zip(commands, replies, strict=True)
        ]

    def run_for(self, command: str, seconds: int) -> str:
        return self._noting_cursor(self.call("run_command", command=command, timeout=seconds))

    def interrupt(self) -> Result:
        return self._to_the_end(self.call("send_signal"), since=self._since)

    def search(self, text: str) -> str:
        return self.call("search_output", query=text)

    def open(self, command: str, awaited: str) -> str:
        return self._until(self.call("run_command", command=command), awaited).text

    def type(self, *typing: Typing, awaited: str | None) -> Result:
        """A call takes a text, and then keys."""
        groups: list[tuple[str | None, list[str]]] = []
        for each in typing:
            if isinstance(each, str) or not groups:
                groups.append((each if isinstance(each, str) else None, []))
            if isinstance(each, Key):
                groups[-1][1].append(each.name)
        for text, keys in groups:
            is_line = text and keys == ["Enter"] and "--- screen" not in self.calls[-1].read
            reply = self.call("send_input", text=text, keys=None if is_line else keys)
        return self._until(reply, awaited)

    def start_beside(self, command: str, ready: str) -> str:
        reply = self.call("run_command", command=command, terminal=_BESIDE, timeout=0)
        return self._noting_cursor(reply) if ready in reply else self.wait_beside(ready)

    def wait_beside(self, awaited: str) -> str:
        reply = self.call("wait_for_output", pattern=awaited, terminal=_BESIDE, since=self._since)
        return self._noting_cursor(reply)

    def stop_beside(self) -> Result:
        return self._to_the_end(self.call("send_signal", terminal=_BESIDE), _BESIDE, self._since)

    def run_far(self, command: str) -> Result:
        self._is_far = True
        return super().run_far(command)

    def _noting_cursor(self, reply: str) -> str:
        cursor = re.search(r"wait_for_output\(.*since=(\d+)", reply)
        self._since = int(cursor[1]) if cursor else None
        return reply

    def _to_the_end(
        self, reply: str, terminal: str | None = None, since: int | None = None
    ) -> Result:
        shown = reply
        for _ in range(MOST_LOOKS):
            if (exit_code := _exit_code(reply)) is not None:
                return Result(shown, exit_code)
            until = "finished" if "Waiting for" in reply else None
            reply = self.call("wait_for_output", terminal=terminal, since=since, until=until)
            shown += reply
        raise SystemExit(f"The benchmark failed: no end after {shown}")

    def _until(self, reply: str, awaited: str | None) -> Result:
        if awaited is None:
            return self._to_the_end(reply)
        for _ in range(MOST_LOOKS):
            if re.search(awaited, reply):
                return Result(reply, None)
            if self._is_far or "Still running" in reply:
                reply = self.call("wait_for_output", pattern=awaited, regex=True)
            else:
                reply = self.call("read_screen")
        raise SystemExit(f"The benchmark failed: {awaited} is not in {reply}")


class Present(Released):
    def run(self, command: str, cwd: str | None = None) -> Result:
        return self._to_the_end(self.call("run_command", command=command, cwd=cwd))

    def type(self, *typing: Typing, awaited: str | None) -> Result:
        if sum(isinstance(each, str) for each in typing) < 2:
            return super().type(*typing, awaited=awaited)
        mixed = "".join(each if isinstance(each, str) else f"<{each.name}>" for each in typing)
        return self._until(self.call("send_input", keys=[mixed]), awaited)

    def start_beside(self, command: str, ready: str) -> str:
        return self.call("run_command", command=command, terminal=_BESIDE, until=ready)

    def run_far(self, command: str) -> Result:
        return self.run(command)

    def log_out(self) -> None:
        self.run("exit")
