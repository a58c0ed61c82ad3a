"""What an interface needs to know about an operation."""

import inspect
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

Effect = Literal["read", "write", "execute"]
Method = Literal["GET", "POST", "PATCH", "DELETE"]

REQUIRED = inspect.Parameter.empty
_ARGUMENT_HELP = re.compile(r"^    (\w+): (.*(?:\n {8}.*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: Any
    default: Any
    """`REQUIRED` if there is none."""
    positional: bool
    help: str


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Awaitable[Any]]
    method: Method
    route: str
    """Below `pty/api`. Where it holds `{terminal}`, leaving that out means the default one."""
    subcommand: str
    """Its name in the CLI and the magics."""
    effect: Effect
    """The permission on `terminals` that it needs."""
    listed: bool = False
    """MCP lists it by default."""
    for_agents: bool = True
    """False for what only the user may do. MCP lacks it, and the host refuses it to agents."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def description(self) -> str:
        """The docstring above `Args`. Its first line is a summary."""
        return self._docstring.partition("\n\nArgs:")[0]

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @cached_property
    def services(self) -> list[str]:
        """The names of the host's services that it is handed, ahead of its caller."""
        names = list(inspect.signature(self.function).parameters)
        return names[: names.index("caller")]

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        helps = dict(_ARGUMENT_HELP.findall(self._docstring.partition("\n\nArgs:")[2]))
        arguments = [*inspect.signature(self.function).parameters.values()][
            len(self.services) + 1 :
        ]
        return {
            argument.name: Parameter(
                argument.name,
                argument.annotation,
                argument.default,
                argument.kind is argument.POSITIONAL_OR_KEYWORD,
                " ".join(helps[argument.name].split()),
            )
            for argument in arguments
        }

    @property
    def result(self) -> type:
        result: type = self.function.__annotations__["return"]
        return result

    @property
    def waits(self) -> bool:
        """Without a `timeout` it may never return, so REST and MCP give it one."""
        timeout = self.parameters.get("timeout")
        return timeout is not None and timeout.default is None

    @property
    def _docstring(self) -> str:
        return inspect.getdoc(self.function) or ""
