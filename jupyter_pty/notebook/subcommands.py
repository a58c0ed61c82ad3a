"""Every subcommand of `%pty` but `run`: calling its operation and showing the result."""

import getpass
import os
from typing import Any

from jupyter_pty.cli.parsing import REPLAY_PARAMETERS, parse_call, parse_words, takes_command
from jupyter_pty.client.saved import as_bundle
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Checkpoint, Outcome, Plot, Terminal
from jupyter_pty.notebook import connection, plots, usage
from jupyter_pty.notebook.displays import live_payload, publish
from jupyter_pty.notebook.expansion import Namespace, expand_arguments
from jupyter_pty.notebook.following import follow_kernel
from jupyter_pty.notebook.kernel import KernelClient, in_kernel, is_unattended, may_have_extension
from jupyter_pty.notebook.options import split_before_command, split_words
from jupyter_pty.notebook.results import RunOutcome
from jupyter_pty.notebook.showing import show

# In a new kernel these are meant for its own shell, not for the one that the last kernel left.
_NEED_A_SHELL = {"add_checkpoint", "send_input", "resize_terminal"}


def call(
    client: KernelClient,
    subcommand: str,
    line: str,
    namespace: Namespace,
    *,
    shows: bool,
) -> object:
    parameters = usage.parameters_of(subcommand)
    if takes_command(parameters):
        words = split_before_command(parameters, line, namespace)
    else:
        words = split_words(expand_arguments(line, namespace))
    if subcommand == "open":
        arguments = parse_words(subcommand, usage.OPEN_PARAMETERS, words)
        return _open(client, arguments.get("terminal"))
    if subcommand == "replay":
        return _replay(parse_words(subcommand, REPLAY_PARAMETERS, words), shows=shows)
    if subcommand in ("connect", "disconnect"):
        connection.connect(words, line) if subcommand == "connect" else connection.disconnect(words)
        return None
    operation = usage.operation_of(subcommand)
    if operation.name == "create_token" and shows:
        raise PtyError(
            "invalid",
            "The secret would be saved with the notebook. Use the panel or the CLI, or keep it in "
            "a variable: `new = %pty new-token NAME`, and then `new.token`.",
        )
    arguments = parse_call(operation, words)
    if operation.name in _NEED_A_SHELL and "terminal" not in arguments:
        client.prepare(None)
    if operation.name in ("add_checkpoint", "copy_terminal") and "terminal" not in arguments:
        follow_kernel(client)
    if operation.name == "redact_output" and "text" not in arguments:
        arguments |= _text_to_erase(arguments.get("variable"), namespace)
    if operation.name == "plot_metrics" and shows and in_kernel():
        arguments["picture"] = True
    result = (client.for_display() if shows else client).call(operation.name, arguments)
    if isinstance(result, Checkpoint):
        _show_checkpoint(client, result)
    elif isinstance(result, Plot) and shows and result.picture and result.curves:
        publish(plots.as_output(result, arguments))
    elif shows:
        show(client, operation.name, arguments, result)
    return RunOutcome(result, client.server) if type(result) is Outcome else result


def _text_to_erase(variable: str | None, namespace: Namespace) -> dict[str, str | None]:
    """Ask for it, or read it from a variable: text in the cell is saved with the notebook."""
    if variable is None:
        return {} if is_unattended() else {"text": getpass.getpass("The text to erase: ")}
    value = namespace.get(variable, os.environ.get(variable))
    return {"text": value, "variable": None} if isinstance(value, str) else {}


def _show_checkpoint(client: KernelClient, taken: Checkpoint) -> None:
    listed = client.for_display().list_checkpoints(taken.terminal)
    for shown in (each for each in listed if each.id == taken.id):
        note = f": {shown.note}" if shown.note else ""
        heading = f"checkpoint {shown.label} of {shown.terminal}, in {shown.cwd}{note}"
        publish(as_bundle(shown.screen.rstrip("\n"), heading))


def _open(client: KernelClient, name: str | None) -> Terminal:
    terminal = client.prepare(None if name is None else client.terminal_status(name).id)
    # The page may have no way of its own to a server that this kernel has connected to.
    if in_kernel() and (client.server is not None or not may_have_extension()):
        from jupyter_pty.notebook.terminal_widget import TerminalWidget

        widget: Any = TerminalWidget(terminal.id)
        publish(widget._repr_mimebundle_()[0])
    else:
        bundle = as_bundle("", "the screen of a private terminal is not saved")
        if terminal.record:
            screen = client.for_display().read_screen(terminal.id, format="ansi").text
            bundle = as_bundle(screen.rstrip("\n"), f"the screen of {terminal.name}")
        publish(bundle | live_payload(terminal, None, None))
    return terminal


def _replay(arguments: dict[str, Any], *, shows: bool) -> object:
    from traitlets import TraitError

    from jupyter_pty.notebook.replay_widget import ReplayWidget

    if not in_kernel():
        raise PtyError("invalid", "This needs a notebook. In a shell, use `jupyter pty replay`.")
    try:
        widget: Any = ReplayWidget(**arguments)
    except TraitError:
        raise PtyError("invalid", "--speed takes a number from 0.001 to 10,000.") from None
    if shows:
        publish(widget._repr_mimebundle_()[0])
    return widget
