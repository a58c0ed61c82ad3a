"""Loading the SDK with less work, in a process that only serves stdio.

A client waits for this at each of its starts. Nothing is changed in what the SDK does: work that
this server never needs is put off until something asks for it.
"""

import importlib.util
import sys
from collections.abc import Callable
from typing import Any

from jupyter_pty.system.loading import loading, without_plugins


def load_stdio() -> Callable[..., None]:
    """`serve_stdio`."""
    with loading(), without_plugins():
        from pydantic import BaseModel

        # The SDK has 500 models, of which a session uses a few dozen.
        BaseModel.model_config["defer_build"] = True
        # Its HTTP transport takes uvicorn if that is there.
        sys.modules.setdefault("uvicorn", None)  # type: ignore[arg-type]
        try:
            _defer("mcp")  # This would load the client,
            _defer("mcp.server")  # and this a framework that we do not use.
            from jupyter_pty.mcp.stdio import serve_stdio
        except ImportError:  # A version whose modules import only in their usual order.
            for name in [*sys.modules]:
                if f"{name}.".startswith(("mcp.", "jupyter_pty.mcp.sdk.")):
                    del sys.modules[name]
            from jupyter_pty.mcp.stdio import serve_stdio
    return serve_stdio


def _defer(package: str) -> None:
    """Its modules can be imported, and its `__init__` runs once one of its own names is used."""
    spec = None if package in sys.modules else importlib.util.find_spec(package)
    if spec is None or (loader := spec.loader) is None:
        return
    module = sys.modules[package] = importlib.util.module_from_spec(spec)

    def complete(name: str) -> Any:
        del vars(module)["__getattr__"]
        loader.exec_module(module)
        return getattr(module, name)

    vars(module)["__getattr__"] = complete
    parent, _, child = package.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)
