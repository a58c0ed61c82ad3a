"""Which notebook this kernel serves, and what its terminal is called."""

import contextlib
import functools
import os
import re
from typing import NamedTuple

from IPython.core.getipython import get_ipython

from jupyter_pty.models.names import name_for_path
from jupyter_pty.state.notebook_index import UNUSABLE, open_index

# Pids are reused, and an ended terminal keeps its name, so a pid alone could clash.
_NAMELESS = f"kernel-{os.getpid()}-{os.urandom(2).hex()}"


class Identity(NamedTuple):
    notebook: str | None
    """The file's present name. None for a kernel that has no notebook."""
    terminal: str


def identify() -> Identity:
    if (told := _path_at_start()) is None:
        return Identity(None, _NAMELESS)
    terminal, path = _claim(told), None
    with contextlib.suppress(*UNUSABLE), open_index() as index:
        path = index.path_of(terminal)
    return Identity(os.path.basename(path or told), terminal)


@functools.cache
def _claim(told: str) -> str:
    name = name_for_path(told)
    with contextlib.suppress(*UNUSABLE), open_index() as index:
        name = index.claim(told, _kernel_id())
    return name


def _path_at_start() -> str | None:
    shell = get_ipython()
    namespace = shell.user_ns if shell else {}
    path = (
        namespace.get("__vsc_ipynb_file__")
        or namespace.get("__session__")
        or (hasattr(shell, "kernel") and os.environ.get("JPY_SESSION_NAME"))
    )
    return path if isinstance(path, str) and _is_notebook(path) else None


@functools.cache
def _is_notebook(path: str) -> bool:
    """A console's session has a name but no file. Cached, since the file may be renamed."""
    return path.endswith(".ipynb") or os.path.isfile(path)


def _kernel_id() -> str | None:
    """A Jupyter server names the connection file after it."""
    app = getattr(getattr(get_ipython(), "kernel", None), "parent", None)
    match = re.search(r"kernel-([0-9a-f-]{36})\.json$", getattr(app, "connection_file", ""))
    return match[1] if match else None
