"""`%pty` and `%%pty`."""

from collections import ChainMap

from IPython.core.inputtransformer2 import HelpEnd
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand

from jupyter_pty.errors import PtyError
from jupyter_pty.notebook import syntax
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.notebook.options import parse_run
from jupyter_pty.notebook.results import CommandFailed, without_traceback
from jupyter_pty.notebook.running import run


def register(shell: InteractiveShell) -> None:
    client = KernelClient()

    def pty(line: str, cell: str | None = None) -> object:
        frame = syntax.calling_frame()
        is_used = syntax.uses_result(frame)
        namespace = ChainMap(dict(frame.f_locals) if frame else {}, shell.user_ns)
        word, _, rest = line.strip().partition(" ")
        try:
            if cell is None and word != "run":
                raise PtyError("invalid", f"`%pty` has no word {word!r}.")
            result = run(client, parse_run(rest if word == "run" else line, cell), namespace)
        except (PtyError, CommandFailed) as error:
            raise without_traceback(error) from None
        return result if is_used else None

    shell.register_magic_function(no_var_expand(pty), "line_cell", "pty")
    transformers = shell.input_transformer_manager.token_transformers
    transformers[:] = [
        syntax.HelpEndOutsidePty if each is HelpEnd else each for each in transformers
    ]
