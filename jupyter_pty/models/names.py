"""Terminal ids and names, and request ids."""

import hashlib
import os
import re
from collections.abc import Container

from jupyter_pty.errors import PtyError

LONGEST_NAME = 64
_ID = re.compile(r"t-[0-9a-f]{8}")
_GENERATED_REQUEST = "auto-"


def new_id() -> str:
    return f"t-{os.urandom(4).hex()}"


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def check_name(name: str) -> None:
    if not name.strip():
        fault = "is empty"
    elif len(name) > LONGEST_NAME:
        fault = f"is longer than {LONGEST_NAME} characters"
    elif not name.isprintable():
        fault = "holds a character that cannot be printed"
    elif "/" in name:
        fault = "holds a '/'"
    elif name[0] in "-.":
        fault = f"starts with {name[0]!r}"
    elif is_id(name):
        fault = "is shaped like a terminal's id"
    else:
        return
    raise PtyError("invalid", f"The name {name[:80]!r} {fault}. Choose another.")


def free_name(wanted: str, taken: Container[str]) -> str:
    """`wanted`, or else that with the first number that makes it free."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted[: LONGEST_NAME - len(str(number)) - 1]}-{number}"
    return name


def name_for_path(path: str) -> str:
    """The default terminal of a project folder or a notebook.

    The digest keeps apart two projects whose folders have the same name.
    """
    path = os.path.realpath(path)
    stem = os.path.basename(path).removesuffix(".ipynb")
    readable = re.sub(r"[^\w.-]+", "-", stem).lstrip("-.")[:24] or "root"
    return f"{readable}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:6]}"


def new_request_id() -> str:
    """A client gives one to each `run_command`, so that it can retry the call."""
    return _GENERATED_REQUEST + os.urandom(12).hex()


def is_unique(request_id: object) -> bool:
    """A generated id is unique everywhere, and a caller's own only within one terminal."""
    return isinstance(request_id, str) and request_id.startswith(_GENERATED_REQUEST)
