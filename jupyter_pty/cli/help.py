"""The subcommands as a cyclopts app, which draws the help and works out completions.

It parses no call: importing cyclopts takes longer than all the rest of one.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, get_origin

import cyclopts

from jupyter_pty.cli.parsing import SHORT_OPTIONS, bare_type, takes_command
from jupyter_pty.cli.render.wording import in_cli_terms
from jupyter_pty.cli.subcommand import COMMON, GROUPS, Subcommand
from jupyter_pty.ops.operation import Parameter
from jupyter_pty.ops.table import OPERATIONS

Completers = Mapping[str, Callable[[Any], Iterable[str]]]
"""By a parameter's name, or by its subcommand's and its own, as in `mcp-config client`."""

_ABOUT = """Persistent, searchable terminals, shared by people, notebooks and AI agents.

Every subcommand takes `--help`, `--json`, `--url` and `--token`."""
_SHORT = {name: short for short, name in SHORT_OPTIONS.items()}
_OTHERS = cyclopts.Group("Host and set-up", sort_key=100)
_MODULES = {
    "Running and reading": "commands starting reading searching attach",
    "Terminals": "terminals",
    "Checkpoints": "checkpoints",
    "Watches, notifications, events and the inspector": "watches notifiers events inspector",
    "Workspaces and sandboxes": "workspaces sandboxes",
    "Export, import and replay": "transfer replay",
    "JupyterLab": "panes",
    "Agents": "tokens mcp mcp-config schema skill",
}
"""Under each heading: modules of `ops`, and subcommands that are no operation."""
_HEADINGS = {
    name: group
    for place, (heading, names) in enumerate(_MODULES.items())
    for group in [cyclopts.Group(heading, sort_key=place)]
    for name in names.split()
}
_OWN_OPTIONS = cyclopts.Group("Options", sort_key=0)
_COMMON_OPTIONS = cyclopts.Group("For every subcommand", sort_key=1)


def print_help(name: str, subcommands: Mapping[str, Subcommand]) -> None:
    shown = [subcommands[name]] if name in subcommands else subcommands.values()
    build_app("jupyter pty", shown, {}).help_print(name.split())


def build_app(
    program: str, subcommands: Iterable[Subcommand], completers: Completers
) -> cyclopts.App:
    settings: dict[str, Any] = {"help_flags": [], "version_flags": [], "help_format": "markdown"}
    app = cyclopts.App(
        name=program, help=_ABOUT, usage=f"{program} SUBCOMMAND [OPTIONS]", **settings
    )
    for name, about in GROUPS.items():
        usage = f"{program} {name} SUBCOMMAND [OPTIONS]"
        app.command(cyclopts.App(name=name, help=about, usage=usage, group=_OTHERS, **settings))
    modules = {
        each.subcommand: each.function.__module__.rpartition(".")[2] for each in OPERATIONS.values()
    }
    for place, subcommand in enumerate(subcommands):
        group, _, name = subcommand.name.rpartition(" ")
        (app[group] if group else app).command(
            _stand_in(subcommand, completers),
            name=name,
            help=in_cli_terms(subcommand.description),
            usage=_usage(program, subcommand),
            group=_HEADINGS.get(modules.get(subcommand.name, subcommand.name), _OTHERS),
            sort_key=place,
            **settings,
        )
    return app


def _positionals(subcommand: Subcommand) -> list[Parameter]:
    positionals = [each for each in subcommand.parameters.values() if each.positional]
    return positionals[:1] if takes_command(subcommand.parameters) else positionals


def _usage(program: str, subcommand: Subcommand) -> str:
    names = [
        each.name.upper() if each.default is inspect.Parameter.empty else f"[{each.name.upper()}]"
        for each in _positionals(subcommand)
    ]
    rest = "..." if takes_command(subcommand.parameters) else ""
    return " ".join([program, subcommand.name, "[OPTIONS]", *names]) + rest


def _stand_in(subcommand: Subcommand, completers: Completers) -> Callable[..., None]:
    """A function with the subcommand's signature, which is all that cyclopts looks at."""

    def function() -> None: ...

    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.POSITIONAL_OR_KEYWORD
            if parameter in _positionals(subcommand)
            else inspect.Parameter.KEYWORD_ONLY,
            default=parameter.default,
            annotation=_annotation(
                parameter, completers.get(f"{subcommand.name} {name}") or completers.get(name)
            ),
        )
        for name, parameter in {**subcommand.parameters, **COMMON}.items()
    ]
    vars(function)["__signature__"] = inspect.Signature(parameters)
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function


def _annotation(parameter: Parameter, completer: Callable[[Any], Iterable[str]] | None) -> Any:
    kind, help = bare_type(parameter.annotation), in_cli_terms(parameter.help)
    if get_origin(kind) is dict:
        kind, help = str, f"{help} NAME=VALUE, repeated."
    elif get_origin(kind) is list:
        kind, help = str, f"{help} Repeat it for more."
    has_negative = kind is bool and parameter.default is not False
    settings = cyclopts.Parameter(
        help=help,
        alias=_SHORT.get(parameter.name, ()),
        negative=None if has_negative else (),
        show_default=bool(parameter.default),
        group=_COMMON_OPTIONS if parameter.name in COMMON else _OWN_OPTIONS,
        completer=completer,
    )
    return Annotated[kind, settings]
