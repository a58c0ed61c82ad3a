"""Shell scripts that reach their place through the tty, with the files that they need."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

_COMMENT = re.compile(r"^ *#.*\n", re.MULTILINE)
SCRIPTS = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("*.sh")}


def assemble(
    name: str, values: Mapping[str, str], files: Mapping[str, bytes], functions: list[str]
) -> str:
    """One of `SCRIPTS`, after what it uses. `place.sh` needs the values `key` and `name`."""
    lines = [f"__pty_{each}={shlex.quote(value)}" for each, value in values.items()]
    writes = [
        f'printf %s {shlex.quote(_bare(text))} >"$__pty_place/{file}" &&'
        for file, text in files.items()
    ]
    lines += ["__pty_write_files() {", *writes, ":", "}", *functions]
    return "\n".join([*lines, _bare(SCRIPTS["place.sh"]), _bare(SCRIPTS[name])])


def _bare(script: bytes) -> str:
    return _COMMENT.sub("", script.decode())
