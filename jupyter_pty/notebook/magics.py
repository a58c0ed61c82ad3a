"""`%pty` and `%%pty`, and their place in an IPython shell."""

import functools

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand

from jupyter_pty.notebook import bang, notifiers, subcommands, syntax, usage
from jupyter_pty.notebook.completion import complete_pty
from jupyter_pty.notebook.expansion import Namespace
from jupyter_pty.notebook.kernel import KernelClient, note_cd
from jupyter_pty.notebook.options import parse_run, split_words
from jupyter_pty.notebook.results import short_errors
from jupyter_pty.notebook.running import run


def register(shell: InteractiveShell) -> None:
    """Doing this twice, as `%reload_ext` does, changes nothing."""

    def pty(line: str, cell: str | None = None) -> object:
        frame = syntax.calling_frame()
        is_used = syntax.uses_result(frame)
        namespace = shell.user_ns | dict(frame.f_locals if frame else {})
        namespace.pop("exit", None)  # It is IPython's, and `awk '{exit}'` does not mean it.
        with short_errors():
            result = _dispatch(shell, line, cell, namespace, shows=not is_used)
        return result if is_used else None

    pty.__doc__ = usage.overview()
    shell.register_magic_function(no_var_expand(pty), "line_cell", "pty")
    syntax.keep_text_verbatim(shell)
    if complete_pty not in shell.Completer.custom_matchers:
        shell.Completer.custom_matchers.append(complete_pty)
        _notice_cd(shell)


def _notice_cd(shell: InteractiveShell) -> None:
    original = shell.find_line_magic("cd")  # type: ignore[no-untyped-call]

    @functools.wraps(original)
    def cd(line: str = "") -> None:
        original(line)
        note_cd()

    shell.register_magic_function(cd, "line", "cd")


def _dispatch(
    shell: InteractiveShell,
    line: str,
    cell: str | None,
    namespace: Namespace,
    *,
    shows: bool,
) -> object:
    client = KernelClient()
    subcommand, *others = line.split(maxsplit=1) or [""]
    rest = "".join(others).strip()
    if cell is not None:
        return run(
            client, parse_run(rest if subcommand == "run" else line, namespace, cell), namespace
        )
    if subcommand in ("", "help", "--help", "-h"):
        print(usage.help_for(rest) if rest else usage.overview())
    elif rest in ("--help", "-h", "?") or (subcommand.endswith("?") and not rest):
        print(usage.help_for(subcommand.rstrip("?")))
    elif subcommand == "run":
        return run(client, parse_run(rest, namespace), namespace)
    elif subcommand == "shell":
        bang.switch(shell, split_words(rest))
    elif subcommand == "add-notifier":
        return notifiers.add(client, rest, namespace, shows=shows)
    else:
        return subcommands.call(client, subcommand, rest, namespace, shows=shows)
    return None
