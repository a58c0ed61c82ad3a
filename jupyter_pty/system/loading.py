"""Importing quickly, in a process of our own."""

import contextlib
import gc
import importlib
import os
from collections.abc import Iterator
from types import ModuleType


@contextlib.contextmanager
def loading() -> Iterator[None]:
    """Imports make many objects that stay, so no collection need walk them, now or at the exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def import_deep(name: str) -> ModuleType:
    """Import a module that imports hundreds.

    Python keeps frames in chunks of 16 KB, and maps and unmaps one for each call that crosses a
    chunk's edge. A large frame gets a larger chunk, which has room for all the calls above it.
    """

    def load() -> ModuleType:
        return importlib.import_module(name)

    load.__code__ = load.__code__.replace(co_stacksize=2**15)
    return load()


def without_plugins() -> contextlib.AbstractContextManager[None]:
    """Looking for pydantic's plugins is slow, and they would be shown what is typed."""
    return with_default("PYDANTIC_DISABLE_PLUGINS", "__all__")


@contextlib.contextmanager
def with_default(variable: str, value: str) -> Iterator[None]:
    """For a library that reads it while it loads. Our children do not inherit it."""
    is_ours = variable not in os.environ
    os.environ.setdefault(variable, value)
    try:
        yield
    finally:
        if is_ours:
            del os.environ[variable]
