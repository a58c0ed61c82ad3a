"""pywin32's failures as the standard library's."""

import contextlib
from collections.abc import Iterator

import pywintypes


@contextlib.contextmanager
def as_os_errors() -> Iterator[None]:
    try:
        yield
    except pywintypes.error as error:
        raise OSError(None, error.strerror.rstrip("."), None, error.winerror) from None
