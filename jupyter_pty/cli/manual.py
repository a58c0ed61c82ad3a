"""The words as a cyclopts app, which draws the help and works out completions.

It parses no call: importing cyclopts takes longer than all the rest of one.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, get_origin

import cyclopts

from jupyter_pty.cli.parsing import SHORT_OPTIONS, takes_command
from jupyter_pty.cli.values import bare_type
from jupyter_pty.cli.wording import in_cli_words
from jupyter_pty.cli.words import COMMON, GROUPS, WORDS, Word
from jupyter_pty.ops.operation import Parameter
from jupyter_pty.ops.table import OPERATIONS

Completers = Mapping[str, Callable[[Any], Iterable[str]]]
"""By a parameter's name, or by its word's and its own, as in `mcp-config client`."""

_ABOUT = """Persistent, searchable terminals, shared by people, notebooks and AI agents.

Every word takes `--help`, `--json`, `--url` and `--token`."""
_SHORT = {name: short for short, name in SHORT_OPTIONS.items()}
_OTHERS = cyclopts.Group("Host and set-up", sort_key=100)
_MODULES = {
    "Running and reading": "commands reading searching attach",
    "Terminals": "terminals",
    "Checkpoints": "checkpoints",
    "Watches, events and the inspector": "watches events inspector",
    "Workspaces and sandboxes": "workspaces sandboxes",
    "Export, import and replay": "transfer replay",
    "JupyterLab": "panes",
    "Agents": "tokens mcp mcp-config schema skill",
}
"""Under each heading: modules of `ops`, and words that are no operation."""
_HEADINGS = {
    name: group
    for place, (heading, names) in enumerate(_MODULES.items())
    for group in [cyclopts.Group(heading, sort_key=place)]
    for name in names.split()
}
_OWN_OPTIONS = cyclopts.Group("Options", sort_key=0)
_COMMON_OPTIONS = cyclopts.Group("For every word", sort_key=1)


def print_help(name: str) -> None:
    words = [WORDS[name]] if name in WORDS else WORDS.values()
    build_app("jupyter pty", words, {}).help_print(name.split())


def build_app(program: str, words: Iterable[Word], completers: Completers) -> cyclopts.App:
    settings: dict[str, Any] = {"help_flags": [], "version_flags": [], "help_format": "markdown"}
    app = cyclopts.App(name=program, help=_ABOUT, usage=f"{program} WORD [OPTIONS]", **settings)
    for name, about in GROUPS.items():
        usage = f"{program} {name} WORD [OPTIONS]"
        app.command(cyclopts.App(name=name, help=about, usage=usage, group=_OTHERS, **settings))
    modules = {
        each.word: each.function.__module__.rpartition(".")[2] for each in OPERATIONS.values()
    }
    for place, word in enumerate(words):
        group, _, name = word.name.rpartition(" ")
        (app[group] if group else app).command(
            _stand_in(word, completers),
            name=name,
            help=in_cli_words(word.description),
            usage=_usage(program, word),
            group=_HEADINGS.get(modules.get(word.name, word.name), _OTHERS),
            sort_key=place,
            **settings,
        )
    return app


def _positionals(word: Word) -> list[Parameter]:
    positionals = [each for each in word.parameters.values() if each.positional]
    return positionals[:1] if takes_command(word.parameters) else positionals


def _usage(program: str, word: Word) -> str:
    names = [
        each.name.upper() if each.default is inspect.Parameter.empty else f"[{each.name.upper()}]"
        for each in _positionals(word)
    ]
    rest = "..." if takes_command(word.parameters) else ""
    return " ".join([program, word.name, "[OPTIONS]", *names]) + rest


def _stand_in(word: Word, completers: Completers) -> Callable[..., None]:
    """A function with the word's signature, which is all that cyclopts looks at."""

    def function() -> None: ...

    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.POSITIONAL_OR_KEYWORD
            if parameter in _positionals(word)
            else inspect.Parameter.KEYWORD_ONLY,
            default=parameter.default,
            annotation=_annotation(
                parameter, completers.get(f"{word.name} {name}") or completers.get(name)
            ),
        )
        for name, parameter in {**word.parameters, **COMMON}.items()
    ]
    vars(function)["__signature__"] = inspect.Signature(parameters)
    function.__annotations__ = {each.name: each.annotation for each in parameters}
    return function


def _annotation(parameter: Parameter, completer: Callable[[Any], Iterable[str]] | None) -> Any:
    kind, help = bare_type(parameter.annotation), in_cli_words(parameter.help)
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
