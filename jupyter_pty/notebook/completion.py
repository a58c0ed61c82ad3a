"""Tab completion of `%pty`: subcommands, options, and the names of terminals and checkpoints."""

import re
import shlex
from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from IPython.core.completer import (
    CompletionContext,
    SimpleCompletion,
    SimpleMatcherResult,
    context_matcher,
)
from IPython.core.getipython import get_ipython

from jupyter_pty.cli.parsing import SHORT_OPTIONS, bare_type, takes_command
from jupyter_pty.errors import PtyError
from jupyter_pty.notebook import backslashes, usage
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.ops.spelling import option_name

_CALL = re.compile(r"\s*(?:[\w., ]+=\s*)?(%%?)pty\s+(.*?)(\S*)")


@context_matcher(priority=1)  # type: ignore[untyped-decorator]
def complete_pty(context: CompletionContext) -> SimpleMatcherResult:
    call = _CALL.fullmatch(context.text_until_cursor)
    if call is None:
        return {"completions": []}
    percents, before, begun = call.groups()
    try:
        words = shlex.split(backslashes.escaped(before))
        if percents == "%%" and words[:1] != ["run"]:
            words.insert(0, "run")
        matching = [shlex.quote(each) for each in _choices(words, begun) if each.startswith(begun)]
    except (PtyError, ValueError):
        matching = []
    return {
        "completions": [SimpleCompletion(each, type="param") for each in dict.fromkeys(matching)],
        "matched_fragment": begun,
        "suppress": True,  # With no completions, IPython goes on to offer files.
    }


def _choices(words: list[str], begun: str) -> Iterable[str]:
    if not words or words == ["help"]:
        return [*usage.BY_SUBCOMMAND, *usage.OWN_SUBCOMMANDS, "help"]
    subcommand, *given = words
    parameters = usage.parameters_of(subcommand)
    values: dict[str, str] = {}
    awaited: str | None = None
    free = [name for name, each in parameters.items() if each.positional]
    for each in given:
        if awaited is None and takes_command(parameters) and (each == "--" or each[:1] != "-"):
            return []
        if awaited is None and each.startswith("-"):
            name = SHORT_OPTIONS.get(each, each[2:].replace("-", "_"))
            if name in parameters and bare_type(parameters[name].annotation) is not bool:
                awaited = name
        else:
            values[awaited or next((name for name in free if name not in values), "")] = each
            awaited = None
    if awaited is None and begun.startswith("-"):
        return map(option_name, parameters)
    awaited = awaited or next((name for name in free if name not in values), None)
    if awaited is None:
        return []
    return _values(awaited, parameters[awaited].annotation, values.get("terminal"))


def _values(name: str, annotation: Any, terminal: str | None) -> Iterable[str]:
    if get_origin(bare_type(annotation)) is Literal:
        return get_args(bare_type(annotation))
    if name == "var" and (shell := get_ipython()):
        return (each for each in shell.user_ns if each not in shell.user_ns_hidden)
    client = KernelClient()
    if name not in ("terminal", "checkpoint", "start", "end") or not client.may_poll():
        return []
    if name == "terminal":
        return [each.name for each in client.list_terminals()]
    return [each.label for each in client.list_checkpoints(terminal or client.caller.terminal)]
