"""cleat over MCP, by the tables of states and tools in its README.

It has one shell, so its servers run with `&`. Its JSON is counted without indentation.
"""

import json
import re
import time
from typing import Any

from benchmarks.agents.driver import MOST_LOOKS, Key, McpDriver, Result, Typing, compact

_PAUSE = 4
"""It cannot wait for a text, so a second look comes late enough that no third is needed."""


def _text(reply: dict[str, Any]) -> str:
    return reply.get("stdout") or reply.get("output") or reply.get("screen") or ""


class Cleat(McpDriver):
    """It has one shell, so a server runs in that shell's background."""

    _seen = ""
    """What commands' replies have shown since the server was last awaited."""

    def shown(self, result: dict[str, Any]) -> str:
        """Without the indentation, as a client that shows structured content gives it."""
        text = super().shown(result)
        return compact({"error": text} if result.get("isError") else json.loads(text))

    def run(self, command: str, cwd: str | None = None) -> Result:
        # It captures nothing of a command that begins with a subshell.
        command = f":; (cd {cwd} && {command})" if cwd else command
        result = self._to_the_end(self._ask("run_command", command=command))
        self._seen += result.text
        return result

    def run_for(self, command: str, seconds: int) -> str:
        return _text(self._ask("run_command", command=command, timeout=seconds))

    def interrupt(self) -> Result:
        return self._to_the_end(self._ask("send_keys", keys="\x03"))

    def search(self, text: str) -> str:
        return ""  # It has no search, and its reply has shown all.

    def open(self, command: str, awaited: str) -> str:
        return self._until(self._ask("run_command", command=command), awaited, "read_screen")

    def type(self, *typing: Typing, awaited: str | None) -> Result:
        keys = "".join(each.value if isinstance(each, Key) else each for each in typing)
        reply = self._ask("send_keys", keys=keys)
        if awaited is None:
            return self._to_the_end(reply)
        return Result(self._until(reply, awaited, "read_screen"), None)

    def start_beside(self, command: str, ready: str) -> str:
        self.run(f"{command} &")
        return self.wait_beside(ready)

    def wait_beside(self, awaited: str) -> str:
        text = self._until({"output": self._seen}, re.escape(awaited), "read_output")
        self._seen = ""
        return text

    def stop_beside(self) -> Result:
        return self.run("kill -INT %1; wait %1")

    def _ask(self, tool: str, **arguments: Any) -> dict[str, Any]:
        return json.loads(self.call(tool, **arguments))

    def _to_the_end(self, reply: dict[str, Any]) -> Result:
        shown = _text(reply)
        for _ in range(MOST_LOOKS):
            if reply.get("completed"):
                return Result(shown, reply["exit_code"])
            reply = self._ask("wait_for" if reply.get("state") == "running" else "read_output")
            shown += _text(reply)
        raise SystemExit(f"The benchmark failed: cleat saw no end after {shown}")

    def _until(self, reply: dict[str, Any], awaited: str, look: str) -> str:
        for _ in range(MOST_LOOKS):
            if re.search(awaited, _text(reply)):
                return _text(reply)
            time.sleep(_PAUSE)
            reply = self._ask(look)
        raise SystemExit(f"The benchmark failed: cleat did not show {awaited}: {reply}")
