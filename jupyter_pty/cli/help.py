"""The overview, the list of all subcommands, and each one's own help."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, get_args, get_origin

from jupyter_pty.cli.invocation import write
from jupyter_pty.cli.parsing import SHORT_OPTIONS, bare_type, positionals, takes_command
from jupyter_pty.cli.subcommand import COMMON, GROUPS, Subcommand
from jupyter_pty.cli.topics import EVERYDAY, EXAMPLES, by_heading
from jupyter_pty.ops.operation import REQUIRED, Parameter
from jupyter_pty.ops.spelling import option_name
from jupyter_pty.ops.table import OPERATIONS

Subcommands = Mapping[str, Subcommand]

_SHORT = {name: f"{short}, " for short, name in SHORT_OPTIONS.items()}
_WIDEST, _WIDEST_NAME, _NARROWEST_TEXT = 100, 30, 24


def print_help(topic: str, subcommands: Subcommands) -> None:
    """The topic is a subcommand, a group such as `host`, `all`, or empty."""
    if topic in subcommands:
        lines = _one(subcommands[topic], subcommands)
    elif topic in GROUPS:
        members = [each for each in subcommands.values() if each.name.startswith(f"{topic} ")]
        lines = iter([GROUPS[topic], *_summaries("Subcommands", members)])
    elif topic == "all":
        groups = by_heading(subcommands.values())
        lines = (line for heading in groups for line in _summaries(heading, groups[heading]))
    else:
        lines = _overview(subcommands)
    write("\n".join(lines).strip() + "\n")


def _overview(subcommands: Subcommands) -> Iterator[str]:
    yield _filled("Persistent, searchable terminals, shared by people, notebooks and AI agents.")
    yield _heading("Usage") + " jupyter pty [SUBCOMMAND] [OPTIONS]"
    yield _filled("With no subcommand, it shows your jobs and terminals.")
    yield _heading("Everyday subcommands, each with an example")
    width = max(map(len, EVERYDAY.values()))
    yield from _columns(
        (name, f"{about:{width}}  {name} {EXAMPLES[name][0]}") for name, about in EVERYDAY.items()
    )
    yield _heading("More subcommands")
    yield from _columns(
        (heading, _names(each for each in members if each.name not in EVERYDAY))
        for heading, members in by_heading(subcommands.values()).items()
    )
    yield _heading("Learn more")
    yield from _columns(
        [
            ("jupyter pty SUBCOMMAND --help", "Its options and examples"),
            ("jupyter pty help all", "What each subcommand does"),
        ]
    )


def _summaries(heading: str, members: Iterable[Subcommand]) -> Iterator[str]:
    yield _heading(heading)
    yield from _columns(
        (each.name, in_cli_terms(each.description.partition("\n")[0], each)) for each in members
    )


def _one(subcommand: Subcommand, subcommands: Subcommands) -> Iterator[str]:
    name, bare = subcommand.name, positionals(subcommand.parameters)
    yield "\n\n".join(map(_filled, in_cli_terms(subcommand.description, subcommand).split("\n\n")))
    words = (each.name.upper() for each in bare if each.default is REQUIRED)
    optional = (f"[{each.name.upper()}]" for each in bare if each.default is not REQUIRED)
    usage = " ".join([f"jupyter pty {name} [OPTIONS]", *words, *optional])
    yield f"{_heading('Usage')} {usage}{'...' * takes_command(subcommand.parameters)}"
    if name in EXAMPLES:
        yield _heading("Examples")
        yield from (f"  jupyter pty {name} {words}" for words in EXAMPLES[name])
    options = [each for each in subcommand.parameters.values() if each not in bare]
    for heading, parameters in (
        ("Arguments", bare),
        ("Options", options),
        ("For every subcommand", COMMON.values()),
    ):
        if rows := [(_form(each, each in bare), _about(each, subcommand)) for each in parameters]:
            yield _heading(heading)
            yield from _columns(rows)
    group = next(each for each in by_heading(subcommands.values()).values() if subcommand in each)
    yield _heading("See also")
    yield _filled(_names(each for each in group if each is not subcommand), "  ")


def _form(parameter: Parameter, is_bare: bool) -> str:
    """Such as `-t, --terminal TERMINAL`."""
    name, kind = parameter.name, bare_type(parameter.annotation)
    option = _SHORT.get(name, "") + option_name(name)
    if is_bare:
        return f"{name.upper()}, {option}"
    if kind is bool:
        return option if parameter.default is False else f"--[no-]{option[2:]}"
    if get_origin(kind) is dict:
        return f"{option} NAME=VALUE"
    return f"{option} {'N' if kind in (int, float) else name.rpartition('_')[2].upper()}"


def _about(parameter: Parameter, subcommand: Subcommand) -> str:
    kind, parts = bare_type(parameter.annotation), [in_cli_terms(parameter.help, subcommand)]
    if get_origin(kind) in (list, dict):
        parts.append("Repeat it for more.")
    if get_origin(kind) is Literal and not all(each in parts[0] for each in get_args(kind)):
        parts.append(f"One of: {', '.join(get_args(kind))}.")
    if parameter.default and parameter.default is not REQUIRED:
        default = parameter.default
        parts.append(f"Default: {'on' if default is True else default}.")
    return " ".join(parts)


def in_cli_terms(text: str, subcommand: Subcommand) -> str:
    """An operation's documentation, with subcommands and options in place of Python's names."""

    def respell(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        if name in OPERATIONS:
            return f"`{OPERATIONS[name].subcommand}`"
        return option_name(name) if name in subcommand.parameters else found[0]

    return re.sub(r"`(\w+)`|\b(\w+_\w+)\b", respell, text).replace("project's", "folder's")


def _names(subcommands: Iterable[Subcommand]) -> str:
    return ", ".join(dict.fromkeys(each.name.split()[0] for each in subcommands))


def _columns(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    """A name that is too wide has its text below it."""
    rows = list(rows)
    widest = min(_WIDEST_NAME, _width() - _NARROWEST_TEXT)
    width = max((len(name) for name, _ in rows if len(name) <= widest), default=0) + 2
    for name, text in rows:
        filled = _filled(text, " " * (width + 2))
        gap = filled[len(name) + 2 :] if len(name) < width - 1 else f"\n{filled}"
        yield f"  {_styled(name, '36')}{gap}"


def _filled(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text,
        _width(),
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _heading(text: str) -> str:
    return "\n" + _styled(f"{text}:", "1")


def _styled(text: str, code: str) -> str:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if is_plain or not sys.stdout.isatty() else f"\x1b[{code}m{text}\x1b[0m"


def _width() -> int:
    return min(_WIDEST, shutil.get_terminal_size().columns)
