"""Every subcommand of the CLI: one for each operation, and those that only the CLI has."""

from functools import partial
from typing import Literal

from jupyter_pty.cli.invocation import Invocation, write
from jupyter_pty.cli.parsing import REPLAY_PARAMETERS
from jupyter_pty.cli.subcommand import Action, Subcommand, flag, option
from jupyter_pty.cli.subcommands import (
    agents,
    ask,
    general,
    host,
    jobs,
    reading,
    run,
    starting,
    transfer,
    viewing,
)
from jupyter_pty.cli.subcommands.reconnect import reconnect
from jupyter_pty.ops.operation import REQUIRED, Operation, Parameter
from jupyter_pty.ops.table import OPERATIONS


def _own(name: str, action: Action, *parameters: Parameter) -> Subcommand:
    return Subcommand(name, action, parameters)


def _for_operation(operation: Operation) -> Subcommand:
    action, *extra = _SPECIAL.get(operation.name, (partial(general.call, operation),))
    return Subcommand(operation.subcommand, action, tuple(extra), operation)


def _completion(invocation: Invocation) -> int:
    """Print a script that teaches a shell to complete subcommands, options and terminals' names."""
    from jupyter_pty.cli.completion import script

    write(script(invocation.arguments["shell"], SUBCOMMANDS))
    return 0


_DETACH_KEY = option("detach_key", str, "Leaves it running.", viewing.DETACH_KEY)
_TOOLS = option("tools", Literal["default", "all"], "Which tools to list.", "default")

_SPECIAL: dict[str, tuple[Action, *tuple[Parameter, ...]]] = {
    "run_command": (
        run.run,
        option("max_chars", int, "Print only at the end, cut to a head and a tail of this size."),
        option("workspace", str, "Where to create the terminal, or to insist that it is."),
        option("sandbox", str, "The same, for a sandbox."),
        _DETACH_KEY,
    ),
    "start_command": (starting.start,),
    "wait_for_jobs": (starting.wait_for_jobs,),
    "list_jobs": (jobs.jobs, flag("follow", "Keep the table current, until Ctrl-C.")),
    "wait_for_output": (reading.wait,),
    "read_output": (
        reading.read,
        option(
            "max_chars", int, "The size of the page. Default: 8000, or with a range, all of it."
        ),
        flag("follow", "Go on printing lines until the terminal, or the command, ends."),
    ),
    "search_output": (
        reading.search,
        flag("times", "In a pipe too, begin each hit with its time."),
    ),
    "read_metrics": (reading.metrics, flag("csv", "Print the rows as CSV.")),
    "list_events": (reading.events, flag("follow", "Go on printing them as they happen.")),
    "redact_output": (
        general.redact,
        Parameter("text", str, None, True, "Default: stdin, which no shell's history keeps."),
    ),
    "add_notifier": (
        general.add_notifier,
        Parameter("address", str, None, True, "Default: stdin, which no shell's history keeps."),
    ),
    "broadcast": (general.broadcast,),
    "test_sandbox": (general.test_sandbox,),
    "reconnect_sandbox": (reconnect,),
    "ask_inspector": (ask.ask,),
    "export_terminal": (transfer.export,),
    "import_terminal": (transfer.import_,),
    "accept_import": (transfer.accept, flag("yes", "On a tty too, do not show it and ask.")),
    "health_report": (host.health,),
}

_TABLE = (
    *map(_for_operation, OPERATIONS.values()),
    _own(
        "attach",
        viewing.attach,
        Parameter("terminal", str, None, True, "Name or id."),
        flag("read_only", "Only watch: send no keys, and leave its size alone."),
        _DETACH_KEY,
    ),
    _own("replay", viewing.replay, *REPLAY_PARAMETERS.values()),
    _own("config", host.config),
    _own("host status", host.status),
    _own("host restart", host.restart),
    _own("host stop", host.stop, flag("force", "Even while commands are running.")),
    _own(
        "mcp",
        agents.serve,
        _TOOLS,
        option("project", str, "The project's folder. Default: this one."),
        option("client", str, "The name to record with the agent's commands."),
        option("sandbox", str, "Confine the agent to this one."),
    ),
    _own(
        "mcp-config",
        agents.configuration,
        Parameter("client", str, REQUIRED, True, "An MCP client, such as claude-code or cursor."),
        flag("install", "Merge it into the client's usual file, and keep the rest of that."),
        option("file", str, "Merge it into this file."),
        option("sandbox", str, "Confine the agent to this one."),
    ),
    _own("schema", agents.schema, _TOOLS),
    _own("skill", agents.skill),
    _own(
        "completion",
        _completion,
        Parameter("shell", Literal["bash", "zsh", "fish"], REQUIRED, True, "bash, zsh or fish."),
    ),
    _own("version", general.version),
)

SUBCOMMANDS: dict[str, Subcommand] = {each.name: each for each in _TABLE}
