"""Steps as command lines that can be pasted: into a shell, or into a notebook's cell."""

import json
import shlex
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.steps import Step


def as_subcommand(step: Step, common_options: tuple[str, ...] = ()) -> str:
    subcommand = OPERATIONS[step.operation].subcommand
    return shlex.join(["jupyter", "pty", subcommand, *common_options, *_words(step)])


def as_magic(step: Step) -> str:
    """A magic takes the rest of its line as the command, with no quotes round it."""
    words = _words(step)
    command = [words.pop()] if "command" in step.arguments and not step.needs else []
    return " ".join([shlex.join(["%pty", OPERATIONS[step.operation].subcommand, *words]), *command])


def with_option_named(error: PtyError) -> str:
    """The message, in which the argument at fault is spelled as an option."""
    if error.argument is None:
        return error.message
    return error.message.replace(repr(error.argument), option_name(error.argument), 1)


def option_name(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _words(step: Step) -> list[str]:
    """Options, and then as many arguments as can go without their names."""
    left = step.arguments | ({step.needs: step.needs.upper()} if step.needs else {})
    bare: list[str] = []
    for name, parameter in OPERATIONS[step.operation].parameters.items():
        is_simple = parameter.positional and type(left.get(name)) in (str, int)
        if not is_simple or (name == "terminal" and bare):
            break
        bare.append(str(left.pop(name)))
    options = [word for name, value in left.items() for word in _option(name, value)]
    return [*options, *["--"] * any(word.startswith("-") for word in bare), *bare]


def _option(name: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [option_name(name if value else f"no_{name}")]
    if isinstance(value, dict):
        value = [f"{key}={each}" for key, each in value.items()]
    option = "-t" if name == "terminal" else option_name(name)
    values = value if isinstance(value, list) else [value]
    texts = [each if isinstance(each, str) else json.dumps(each) for each in values]
    return [word for text in texts for word in (option, text)]
