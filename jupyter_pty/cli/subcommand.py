"""What a subcommand is, and the options that all of them take."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from jupyter_pty.cli.invocation import Invocation
from jupyter_pty.ops.operation import Operation, Parameter

Action = Callable[[Invocation], int]


@dataclasses.dataclass(frozen=True)
class Subcommand:
    name: str
    action: Action
    own_parameters: tuple[Parameter, ...]
    operation: Operation | None = None

    @property
    def description(self) -> str:
        """Its action's docstring, or else its operation's."""
        own = None if isinstance(self.action, partial) else inspect.getdoc(self.action)
        return own or (self.operation.description if self.operation else "")

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        inherited = self.operation.parameters if self.operation else {}
        # `--url` is the server's, so an operation's `url` goes by another name here.
        inherited = {name: each for name, each in inherited.items() if name not in COMMON}
        parameters = inherited | _by_name(*self.own_parameters)
        return _by_name(*sorted(parameters.values(), key=lambda each: not each.positional))


def option(name: str, kind: Any, help: str, default: Any = None) -> Parameter:
    return Parameter(name, kind, default, False, help)


def flag(name: str, help: str) -> Parameter:
    return option(name, bool, help, False)


def _by_name(*parameters: Parameter) -> dict[str, Parameter]:
    return {parameter.name: parameter for parameter in parameters}


COMMON = _by_name(
    flag("json", "Print the result, or the error, as JSON."),
    option("url", str, "A Jupyter server. Default: JUPYTER_PTY_URL, or else the local host."),
    option("token", str, "That server's token. Default: JUPYTER_PTY_TOKEN."),
    flag("help", "Show this help."),
)
GROUPS = {"host": "Look at, restart or stop the local host."}
