"""What a task may want of a terminal. Each contender does it as its own docs advise."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum
from typing import Any

from benchmarks.stdio import Session

MOST_LOOKS = 10
"""A driver gives up after this many further looks for what it awaits."""


class Key(Enum):
    Enter = "\r"
    Escape = "\x1b"
    Down = "\x1b[B"


Typing = str | Key


@dataclass(frozen=True)
class Call:
    written: str
    """The tool's name and its arguments as JSON."""
    read: str


@dataclass(frozen=True)
class Result:
    text: str
    """All that the agent was shown of it."""
    exit_code: int | None


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


class Driver(ABC):
    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.tool_list = ""
        """What the model is sent about the tools, before any call."""

    def note(self, tool: str, arguments: dict[str, Any], reply: str) -> None:
        self.calls.append(Call(f"{tool} {compact(arguments)}", reply))

    @abstractmethod
    def run(self, command: str, cwd: str | None = None) -> Result:
        """To its end. With `cwd`, the shell's folder stays as it is."""

    def run_at_once(self, commands: list[str]) -> list[Result]:
        return [self.run(command) for command in commands]

    @abstractmethod
    def run_for(self, command: str, seconds: int) -> str:
        """One that turns out to hang."""

    @abstractmethod
    def interrupt(self) -> Result: ...

    @abstractmethod
    def search(self, text: str) -> str:
        """In the last command's output, for what its reply did not show."""

    @abstractmethod
    def open(self, command: str, awaited: str) -> str:
        """Start a program that takes input."""

    @abstractmethod
    def type(self, *typing: Typing, awaited: str | None) -> Result:
        """Until that text shows; with None, until the program has ended."""

    @abstractmethod
    def start_beside(self, command: str, ready: str) -> str:
        """A server, which leaves the shell free."""

    @abstractmethod
    def wait_beside(self, awaited: str) -> str:
        """For the next time that the server prints it."""

    @abstractmethod
    def stop_beside(self) -> Result: ...

    def run_far(self, command: str) -> Result:
        """In the shell that `open` has reached by ssh, where only that shell knows the status."""
        mark = f"end{len(self.calls)}="
        shown = self.type(f"{command}; echo {mark}$?", Key.Enter, awaited=rf"{mark}\d").text
        return Result(shown, int(re.findall(rf"{mark}(\d+)", shown)[0]))

    def log_out(self) -> None:
        self.type("exit", Key.Enter, awaited=None)


class McpDriver(Driver):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tool_list = session.greeting.get("instructions", "")
        self.tool_list += compact(session.ask("tools/list")["tools"])

    def call(self, tool: str, **arguments: Any) -> str:
        return self.call_at_once(tool, [arguments])[0]

    def call_at_once(self, tool: str, each: list[dict[str, Any]]) -> list[str]:
        given = [{k: v for k, v in arguments.items() if v is not None} for arguments in each]
        asked = [{"name": tool, "arguments": arguments} for arguments in given]
        replies = [self.shown(result) for result in self._session.ask_at_once("tools/call", asked)]
        for arguments, reply in zip(given, replies, strict=True):
            self.note(tool, arguments, reply)
        return replies

    def shown(self, result: dict[str, Any]) -> str:
        return result["content"][0]["text"]
