"""`%pty add-notifier`. The text of a cell is saved with the notebook, so it has no address."""

import getpass
import os
import shlex
from collections.abc import Mapping

from jupyter_pty.cli.parsing import parse_words
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Notifier
from jupyter_pty.notebook import usage
from jupyter_pty.notebook.kernel import KernelClient, is_unattended


def add(
    client: KernelClient, line: str, namespace: Mapping[str, object], *, shows: bool
) -> Notifier:
    if "://" in line:
        raise PtyError(
            "invalid",
            "The address is a secret, and would be saved with the notebook. Take it out of the "
            "cell: `%pty add-notifier` asks for it, or takes the name of a variable that holds it.",
        )
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise PtyError("invalid", f"{error}. Quote it as in a shell.") from None
    arguments = parse_words("add-notifier", usage.parameters_of("add-notifier"), words)
    added = client.add_notifier(_address(arguments.pop("url", None), namespace), **arguments)
    if shows:
        print(f"Added {added.name}. To try it: %pty test-notifier {shlex.quote(added.name)}")
    return added


def _address(variable: str | None, namespace: Mapping[str, object]) -> str:
    if variable is None and not is_unattended():
        return getpass.getpass("The notifier's address: ")
    value = namespace.get(variable, os.environ.get(variable)) if variable else None
    if not isinstance(value, str):
        raise PtyError("invalid", "Name a Python or environment variable that holds the address.")
    return value
