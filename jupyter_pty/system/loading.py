"""Importing quickly, in a process of our own."""

import contextlib
import gc
import os
from collections.abc import Iterator

_PLUGINS = "PYDANTIC_DISABLE_PLUGINS"


@contextlib.contextmanager
def loading() -> Iterator[None]:
    """Imports make many objects that stay, so no collection need walk them, now or at the exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextlib.contextmanager
def without_plugins() -> Iterator[None]:
    """Looking for pydantic's plugins is slow, and they would be shown what is typed."""
    is_ours = _PLUGINS not in os.environ
    os.environ.setdefault(_PLUGINS, "__all__")
    try:
        yield
    finally:
        if is_ours:
            del os.environ[_PLUGINS]
