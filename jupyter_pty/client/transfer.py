"""`export_terminal` and `import_terminal` at the client, which alone opens the file."""

import contextlib
import os
import stat
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, BinaryIO

from jupyter_pty.caller import Caller
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.client.local.transfer import PIECE, HostTransfer
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation
from jupyter_pty.ops.table import EXPORT, IMPORT

if TYPE_CHECKING:
    from jupyter_pty.client.remote.host import RemoteHost

Progress = Callable[[int, int | None], None]
"""Is told the bytes so far, and of how many if that is known. It may raise, to stop."""


class FileCall:
    def __init__(
        self, host: "LocalHost | RemoteHost", caller: Caller, progress: Progress | None = None
    ) -> None:
        if caller.sandbox is not None:
            raise PtyError("forbidden", "A confined agent can neither export nor import.")
        self._host, self._caller = host, caller
        self._progress = progress or (lambda _done, _total: None)

    def run(self, operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return self._export(arguments) if operation is EXPORT else self._import(arguments)

    def export_to(self, file: BinaryIO, arguments: Mapping[str, Any]) -> dict[str, Any]:
        with self._download(arguments) as (exported, pieces):
            return exported | {"bytes": self._copy(pieces, file)}

    def import_from(
        self, file: BinaryIO, arguments: Mapping[str, Any], size: int | None = None
    ) -> dict[str, Any]:
        pieces = self._pieces(file, size)
        if not isinstance(self._host, LocalHost):
            from jupyter_pty.client.remote.transfer import upload

            return upload(self._host, arguments, self._caller, pieces)
        transfer = HostTransfer(self._host.folder, IMPORT, arguments, self._caller)
        with contextlib.closing(transfer):
            for piece in pieces:
                if not transfer.send(piece):
                    break
            return transfer.result()

    def _export(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        path = _resolve(arguments.get("path", "."), self._caller.cwd)
        is_folder = os.path.isdir(path) or path.endswith(os.sep)
        overwrite = _is_true(arguments.get("overwrite"))
        told = {**arguments, "path": "" if is_folder else _told(path)}
        with self._download(told) as (exported, pieces):
            if is_folder:
                path = os.path.join(path, os.path.basename(exported["path"]))
            with _writing(path, overwrite=overwrite) as file:
                size = self._copy(pieces, file)
        return exported | {"path": os.path.abspath(path), "bytes": size}

    def _import(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        if "path" not in arguments:
            raise PtyError("invalid", "The call needs the argument 'path'.", argument="path")
        path = _resolve(arguments["path"], self._caller.cwd)
        with _reading(path) as file:
            size = os.fstat(file.fileno()).st_size
            return self.import_from(file, {**arguments, "path": _told(path)}, size)

    @contextlib.contextmanager
    def _download(
        self, arguments: Mapping[str, Any]
    ) -> Iterator[tuple[dict[str, Any], Iterable[bytes]]]:
        if isinstance(self._host, LocalHost):
            transfer = HostTransfer(self._host.folder, EXPORT, arguments, self._caller)
            with contextlib.closing(transfer):
                yield transfer.announced(), iter(transfer.receive, b"")
        else:
            from jupyter_pty.client.remote.transfer import download

            with download(self._host, arguments, self._caller) as found:
                yield found

    def _copy(self, pieces: Iterable[bytes], file: BinaryIO) -> int:
        size = 0
        for piece in pieces:
            file.write(piece)
            size += len(piece)
            self._progress(size, None)
        return size

    def _pieces(self, file: BinaryIO, size: int | None) -> Iterator[bytes]:
        done = 0
        while piece := file.read(PIECE):
            yield piece
            done += len(piece)
            self._progress(done, size)


async def run_in_thread(
    host: "LocalHost | RemoteHost",
    operation: Operation,
    arguments: Mapping[str, Any],
    caller: Caller,
) -> dict[str, Any]:
    """Cancelling stops it at its next piece, and leaves nothing behind."""
    import asyncio

    over = threading.Event()

    def go_on(_done: int, _total: int | None) -> None:
        if over.is_set():
            raise PtyError("unavailable", f"{operation.name} was cancelled.")

    try:
        return await asyncio.to_thread(FileCall(host, caller, go_on).run, operation, arguments)
    finally:
        over.set()


def _told(path: str) -> str:
    """The host needs only the file's name, for its format or the terminal's name."""
    return os.path.basename(path).encode(errors="replace").decode()


def _is_true(flag: object) -> bool:
    """A model may send "false". The host refuses what is neither."""
    return str(flag).lower() in ("true", "1", "yes", "y", "on", "t")


def _resolve(path: object, cwd: str) -> str:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text or "\0" in text:
        raise PtyError("invalid", "Bad 'path': it must name a file.")
    # `..` stays, as it may follow a link. So does an ending that says that it is a folder.
    ending = os.sep if os.path.basename(text) in ("", ".") else ""
    return str(PurePath(cwd, os.path.expanduser(text))).removesuffix(ending) + ending


@contextlib.contextmanager
def _reading(path: str) -> Iterator[BinaryIO]:
    with _explained("read", path):
        _require_regular(path)
        with open(path, "rb") as file:
            yield file


@contextlib.contextmanager
def _writing(path: str, *, overwrite: bool) -> Iterator[BinaryIO]:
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
