"""The caller's own files, as an export writes them and an import reads them."""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import PurePath
from typing import BinaryIO

from jupyter_pty.errors import PtyError


def resolve(path: object, cwd: str) -> str:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text or "\0" in text:
        raise PtyError("invalid", "Bad 'path': it must name a file.")
    # `..` stays, as it may follow a link. So does an ending that says that it is a folder.
    ending = os.sep if os.path.basename(text) in ("", ".") else ""
    return str(PurePath(cwd, os.path.expanduser(text))).removesuffix(ending) + ending


@contextlib.contextmanager
def reading(path: str) -> Iterator[BinaryIO]:
    with _explained("read", path):
        _require_regular(path)
        with open(path, "rb") as file:
            yield file


@contextlib.contextmanager
def writing(path: str, *, overwrite: bool) -> Iterator[BinaryIO]:
    """The file appears whole or not at all, and one that it replaces stays until then."""
    with _explained("written", path):
        target = os.path.realpath(path)
        _require_room(path, overwrite)
        partial = os.path.join(os.path.dirname(target), f".pty-{os.urandom(6).hex()}.part")
        try:
            with open(partial, "xb") as file:
                if os.path.exists(target):
                    os.chmod(partial, stat.S_IMODE(os.stat(target).st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            _require_room(path, overwrite)
            os.replace(partial, target)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(partial)


def _require_room(path: str, overwrite: bool) -> None:
    if os.path.exists(path):
        _require_regular(path)
        if not overwrite:
            raise PtyError("conflict", f"{path!r} exists. Name another file, or give overwrite.")


def _require_regular(path: str) -> None:
    """A pipe or a device could hold a server's thread for ever."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise PtyError("invalid", f"{path!r} is not a regular file. Name one.")


@contextlib.contextmanager
def _explained(done: str, path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"{path!r} cannot be {done}: {error.strerror or error}."
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            raise PtyError("not_found", f"{message} Check the path.") from None
        code = "forbidden" if isinstance(error, PermissionError) else "unavailable"
        raise PtyError(code, message) from None  # type: ignore[arg-type]
