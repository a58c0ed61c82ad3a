"""From the words of a command line to an operation's arguments, for the CLI and the magics.

- Every parameter is an option: `--max-chars 5`, `--max-chars=5` or `--max_chars 5`. A flag also has
  a `--no-` form. A list or a dict grows with each repeat.
- Other words fill the positional parameters that no option gave, in order. A last one that is a
  list takes all that are left.
- After `--`, no word is an option.
- Where the first parameter is `command`, the first word that is no option starts it. One word is
  shell text. Several are a program and its arguments, each of which reaches it as it is.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import REQUIRED, Operation, Parameter
from jupyter_pty.ops.spelling import option_name
from jupyter_pty.term.quoting import Words

SHORT_OPTIONS = {"-t": "terminal", "-i": "ignore_case", "-f": "follow", "-h": "help"}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Parameters = Mapping[str, Parameter]

REPLAY_PARAMETERS = {
    each.name: each
    for each in (
        Parameter("terminal", str, None, True, "Name or id. Default: this project's."),
        Parameter("command_id", int, None, False, "Only this command's output."),
        Parameter("speed", float, 1, False, "How many times as fast as it happened."),
        Parameter("skip_idle", bool, True, False, "Cut each pause to a second."),
    )
}


def parse_call(operation: Operation, words: Sequence[str]) -> dict[str, Any]:
    """The arguments given by the words after the subcommand. Defaults are left out."""
    arguments = parse_words(operation.subcommand, operation.parameters, words)
    check_required(operation.subcommand, operation.parameters, arguments)
    return arguments


def parse_words(
    subcommand: str, parameters: Parameters, words: Sequence[str], *, takes_vector: bool = False
) -> dict[str, Any]:
    """The same for any parameters, of which required ones may yet be missing.

    With `takes_vector`, even one word after `--` is a program, and no shell text.
    """
    arguments: dict[str, Any] = {}
    loose: list[str] = []
    verbatim, is_vector = takes_command(parameters), False
    rest = iter(words)
    for each in rest:
        if each == "--":
            loose += rest
            is_vector = takes_vector
        elif each.startswith("-") and each != "-":
            _take_option(subcommand, parameters, each, rest, arguments)
        elif verbatim:
            loose = [each, *rest]
        else:
            loose.append(each)
    if verbatim and loose:
        command = loose[0] if len(loose) == 1 and not is_vector else Words.of(loose)
        _give(parameters["command"], "COMMAND", command, arguments)
    else:
        _take_positionals(subcommand, parameters, loose, arguments)
    return arguments


def check_required(subcommand: str, parameters: Parameters, arguments: Mapping[str, Any]) -> None:
    for name, parameter in parameters.items():
        if parameter.default is REQUIRED and name not in arguments:
            label = name.upper() if parameter.positional else option_name(name)
            raise PtyError("invalid", f"{subcommand} needs {label}. {parameter.help}")


def takes_command(parameters: Parameters) -> bool:
    return next(iter(parameters), None) == "command"


def positionals(parameters: Parameters) -> list[Parameter]:
    """Those that need no name. A command takes all the words that are left."""
    found = [each for each in parameters.values() if each.positional]
    return found[:1] if takes_command(parameters) else found


def takes_value(parameters: Parameters, option: str) -> bool:
    """Whether the next word belongs to this option."""
    name = SHORT_OPTIONS.get(option, option[2:].replace("-", "_"))
    return "=" not in option and not (
        _is_flag(parameters, name) or _is_flag(parameters, name, "no_")
    )


def _take_option(
    subcommand: str,
    parameters: Parameters,
    given: str,
    rest: Iterator[str],
    arguments: dict[str, Any],
) -> None:
    option, equals, attached = given.partition("=")
    name = option[2:].replace("-", "_") if option.startswith("--") else SHORT_OPTIONS.get(option)
    if name == "terminal" and name not in parameters and "terminals" in parameters:
        name = "terminals"
    text: str | None = attached if equals else None
    if name and name not in parameters and not equals and _is_flag(parameters, name, "no_"):
        name, text = name.removeprefix("no_"), "false"
    if name is None or name not in parameters:
        raise _unknown_option(subcommand, parameters, option)
    if text is None:
        text = "true" if _is_flag(parameters, name) else next(rest, None)
    if text is None:
        raise PtyError("invalid", f"{option} needs a value.")
    _give(parameters[name], option_name(name), text, arguments)


def _take_positionals(
    subcommand: str, parameters: Parameters, loose: list[str], arguments: dict[str, Any]
) -> None:
    free = [each for each in parameters.values() if each.positional and each.name not in arguments]
    if free and _repeats(free[-1].annotation):
        free += free[-1:] * len(loose)
    if len(loose) > len(free):
        takes = " ".join(name.upper() for name, each in parameters.items() if each.positional)
        advice = (
            f"It takes {takes}: quote text that has spaces" if takes else "It takes options only"
        )
        raise PtyError(
            "invalid", f"{subcommand} has no use for {loose[len(free)][:80]!r}. {advice}."
        )
    for parameter, text in zip(free, loose, strict=False):
        _give(parameter, parameter.name.upper(), text, arguments)


def _give(parameter: Parameter, label: str, text: str, arguments: dict[str, Any]) -> None:
    name, annotation = parameter.name, parameter.annotation
    if name in arguments and not (_repeats(annotation) or bare_type(annotation) is bool):
        raise PtyError("invalid", f"{label} is given twice.")
    arguments[name] = _add_value(label, annotation, arguments.get(name), text)


def _is_flag(parameters: Parameters, name: str, prefix: str = "") -> bool:
    parameter = parameters.get(name.removeprefix(prefix))
    return parameter is not None and bare_type(parameter.annotation) is bool


def _unknown_option(subcommand: str, parameters: Parameters, option: str) -> PtyError:
    import difflib

    options = [option_name(name) for name in parameters]
    if near := difflib.get_close_matches(option, options, n=1, cutoff=0.75):
        advice = f"Did you mean {near[0]}?"
    else:
        advice = f"It takes: {', '.join(options) or 'none'}."
        if any(each.positional for each in parameters.values()):
            advice += " Text that starts with '-' goes after '--'."
    return PtyError("invalid", f"{subcommand} has no option {option[:80]!r}. {advice}")


def bare_type(annotation: Any) -> Any:
    """The type without its bounds, which the host checks, and without `| None`."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return bare_type(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return bare_type(next(each for each in get_args(annotation) if each is not NoneType))
    return annotation


def _repeats(annotation: Any) -> bool:
    """A list or a dict is given item by item, unless it is of any shape: then it is JSON."""
    kind = bare_type(annotation)
    return get_origin(kind) in (list, dict) and Any not in get_args(kind)


def _add_value(label: str, annotation: Any, earlier: Any, text: str) -> Any:
    """A parameter's value once `text` is given for it. Lists and dicts grow from `earlier`."""
    kind = bare_type(annotation)
    if not _repeats(kind):
        return _convert(label, kind, text)
    if get_origin(kind) is list:
        return [*(earlier or []), _convert(label, get_args(kind)[0], text)]
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise PtyError("invalid", f"{label} takes NAME=VALUE.")
    return {**(earlier or {}), name: _convert(label, get_args(kind)[1], value)}


def _convert(label: str, annotation: Any, text: str) -> Any:
    kind = bare_type(annotation)
    if kind is str:
        return text
    if get_origin(kind) is Literal:
        if text in get_args(kind):
            return text
        raise _refusal(label, f"one of {', '.join(get_args(kind))}", text)
    try:
        if kind is bool:
            return _TRUTH[text.lower()]
        if kind is int:
            return int(text)
        if kind is not float:
            return json.loads(text)
        if math.isfinite(number := float(text)):
            return number
    except (KeyError, ValueError):
        pass
    wanted = {bool: "true or false", int: "a whole number", float: "a number"}
    raise _refusal(label, wanted.get(kind, "JSON"), text)


def _refusal(label: str, wanted: str, text: str) -> PtyError:
    return PtyError("invalid", f"{label} takes {wanted}, not {text[:80]!r}.")
