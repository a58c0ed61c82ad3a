"""Every word of the CLI: one for each operation, and those that only the CLI has."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Literal

from jupyter_pty.cli import actions, agents, hosting, running, transfer
from jupyter_pty.cli.invocation import Invocation
from jupyter_pty.cli.parsing import REPLAY_PARAMETERS
from jupyter_pty.ops.operation import REQUIRED, Operation, Parameter
from jupyter_pty.ops.table import OPERATIONS

Action = Callable[[Invocation], int]


@dataclasses.dataclass(frozen=True)
class Word:
    name: str
    action: Action
    own_parameters: tuple[Parameter, ...]
    operation: Operation | None = None

    @property
    def description(self) -> str:
        if self.operation is None or self.action is running.run:
            return inspect.getdoc(self.action) or ""
        return self.operation.description

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        inherited = self.operation.parameters if self.operation else {}
        return inherited | _by_name(*self.own_parameters)


def _option(name: str, kind: Any, help: str, default: Any = None) -> Parameter:
    return Parameter(name, kind, default, False, help)


def _flag(name: str, help: str) -> Parameter:
    return _option(name, bool, help, False)


def _by_name(*parameters: Parameter) -> dict[str, Parameter]:
    return {parameter.name: parameter for parameter in parameters}


def _own(name: str, action: Action, *parameters: Parameter) -> Word:
    return Word(name, action, parameters)


def _for_operation(operation: Operation) -> Word:
    action, *extra = _SPECIAL.get(operation.name, (partial(actions.call, operation),))
    return Word(operation.word, action, tuple(extra), operation)


COMMON = _by_name(
    _flag("json", "Print the result, or the error, as JSON."),
    _option("url", str, "A Jupyter server. Default: JUPYTER_PTY_URL, or else the local host."),
    _option("token", str, "That server's token. Default: JUPYTER_PTY_TOKEN."),
    _flag("help", "Show this help."),
)
GROUPS = {"host": "Look at, restart or stop the local host."}

_DETACH_KEY = _option("detach_key", str, "Leaves it running.", actions.DETACH_KEY)
_TOOLS = _option("tools", Literal["default", "all"], "Which tools to list.", "default")

_SPECIAL: dict[str, tuple[Action, *tuple[Parameter, ...]]] = {
    "run_command": (
        running.run,
        _option("max_chars", int, "Print only at the end, cut to a head and a tail of this size."),
        _option("workspace", str, "Where to create the terminal, or to insist that it is."),
        _option("sandbox", str, "The same, for a sandbox."),
        _DETACH_KEY,
    ),
    "wait_for_output": (actions.wait,),
    "read_output": (
        actions.read,
        _option(
            "max_chars", int, "The size of the page. Default: 8000, or with a range, all of it."
        ),
        _flag("follow", "Go on printing lines until the terminal, or the command, ends."),
    ),
    "list_events": (actions.events, _flag("follow", "Go on printing them as they happen.")),
    "redact_output": (
        actions.redact,
        Parameter("text", str, None, True, "Default: stdin, which no shell's history keeps."),
    ),
    "broadcast": (actions.broadcast,),
    "ask_inspector": (actions.ask,),
    "export_terminal": (transfer.export,),
    "import_terminal": (transfer.import_,),
    "accept_import": (transfer.accept, _flag("yes", "On a tty too, do not show it and ask.")),
    "health_report": (hosting.health,),
}

_TABLE = (
    *map(_for_operation, OPERATIONS.values()),
    _own(
        "attach",
        actions.attach,
        Parameter("terminal", str, None, True, "Name or id. Default: this project's."),
        _flag("read_only", "Only watch: send no keys, and leave its size alone."),
        _DETACH_KEY,
    ),
    _own("replay", actions.replay, *REPLAY_PARAMETERS.values()),
    _own("config", hosting.config),
    _own("host status", hosting.status),
    _own("host restart", hosting.restart),
    _own("host stop", hosting.stop, _flag("force", "Even while commands are running.")),
    _own(
        "mcp",
        agents.serve,
        _TOOLS,
        _option("project", str, "The project's folder. Default: this one."),
        _option("client", str, "The name to record with the agent's commands."),
        _option("sandbox", str, "Confine the agent to this one."),
    ),
    _own(
        "mcp-config",
        agents.configuration,
        Parameter("client", str, REQUIRED, True, "An MCP client, such as claude-code or cursor."),
        _option("sandbox", str, "Confine the agent to this one."),
    ),
    _own("schema", agents.schema, _TOOLS),
    _own("skill", agents.skill),
    _own(
        "completion",
        actions.completion,
        Parameter("shell", Literal["bash", "zsh", "fish"], REQUIRED, True, "bash, zsh or fish."),
    ),
    _own("version", actions.version),
)

WORDS = {word.name: word for word in _TABLE}
