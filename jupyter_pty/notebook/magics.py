"""`%pty` and `%%pty`, and their place in an IPython shell."""

from collections import ChainMap
from collections.abc import Mapping

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand

from jupyter_pty.errors import PtyError
from jupyter_pty.notebook import notifiers, subcommands, syntax, usage
from jupyter_pty.notebook.completion import complete_pty
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.notebook.options import parse_run
from jupyter_pty.notebook.results import CommandFailed, without_traceback
from jupyter_pty.notebook.running import run


def register(shell: InteractiveShell) -> None:
    """Doing this twice, as `%reload_ext` does, changes nothing."""

    def pty(line: str, cell: str | None = None) -> object:
        frame = syntax.calling_frame()
        is_used = syntax.uses_result(frame)
        namespace = ChainMap(dict(frame.f_locals) if frame else {}, shell.user_ns)
        try:
            result = _dispatch(KernelClient(), line, cell, namespace, shows=not is_used)
        except (PtyError, CommandFailed, KeyboardInterrupt) as error:
            raise without_traceback(error) from None
        return result if is_used else None

    pty.__doc__ = usage.overview()
    shell.register_magic_function(no_var_expand(pty), "line_cell", "pty")
    syntax.keep_text_verbatim(shell)
    if complete_pty not in shell.Completer.custom_matchers:
        shell.Completer.custom_matchers.append(complete_pty)


def _dispatch(
    client: KernelClient,
    line: str,
    cell: str | None,
    namespace: Mapping[str, object],
    *,
    shows: bool,
) -> object:
    subcommand, *others = line.split(maxsplit=1) or [""]
    rest = "".join(others).strip()
    if cell is not None:
        return run(client, parse_run(rest if subcommand == "run" else line, cell), namespace)
    if subcommand in ("", "help", "--help", "-h"):
        print(usage.help_for(rest) if rest else usage.overview())
    elif rest in ("--help", "-h", "?") or (subcommand.endswith("?") and not rest):
        print(usage.help_for(subcommand.rstrip("?")))
    elif subcommand == "run":
        return run(client, parse_run(rest), namespace)
    elif subcommand == "add-notifier":
        return notifiers.add(client, rest, namespace, shows=shows)
    else:
        return subcommands.call(client, subcommand, rest, namespace, shows=shows)
    return None
