"""What a shell takes as a variable's name, and any text as one word for it."""

import re

SHELL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def quoted(text: str, shell: str) -> str:
    """`shell` is `fish`, or the name of one that quotes as POSIX says."""
    if shell == "fish":
        return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"
    # No two quotes touch, since zsh's RC_QUOTES would read them as one.
    return "\\'".join(piece and f"'{piece}'" for piece in text.split("'")) or "''"
