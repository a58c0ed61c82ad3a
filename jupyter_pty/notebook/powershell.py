"""What a notebook has to say differently to PowerShell."""

import os
import re
from collections.abc import Collection, Mapping

from jupyter_pty.errors import PtyError
from jupyter_pty.term.quoting import quoted

NAME = "powershell"

# The exit code is that of the command, and not of the pipe.
PIPED = (
    'Invoke-Expression (%s + "`n`$__pty_ok = `$?") 2>&1 | Out-String -Stream -Width 4096; '
    "if (-not $__pty_ok) { Write-Error '' -ErrorAction Ignore }"
)
_AUTOMATIC = {"_", "args", "foreach", "input", "matches", "psitem", "pwd", "switch", "this"}
"""PowerShell takes a value for these, and then puts its own in its place."""

_IN_DOUBLE = r"""(?:`.|\$\{\w+\}|(?!\$[({])[^`"“-„])*+"""
# Text after which all quotes are closed. It stops at what has rules of its own.
_CLOSED = re.compile(
    rf"""(?: `. | ['‘-‛][^'‘-‛]*['‘-‛] | "{_IN_DOUBLE}" | (?<![^\s;])\#[^\n]*\n
    | (?! @['"] | <\# | --% | (?<![^\s;|&(){{}}])\# ) [^`'"‘-„] )*+""",
    re.VERBOSE | re.DOTALL,
)
_OPEN = re.compile(rf"""'[^'‘-‛]*|"{_IN_DOUBLE}|""", re.DOTALL)
_PLAIN = re.compile(r"\w[\w./-]*")
_ENDS_A_WORD = re.compile(r"[\s;|)}]|$")


def word(text: str) -> str:
    return quoted(text, NAME)


def sourced(text: str) -> str:
    """A command that runs what this expression gives. No execution policy forbids that."""
    return f". ([scriptblock]::Create({text}))"


def from_file(path: str) -> str:
    return sourced(f"[IO.File]::ReadAllText({word(path)})")


def from_keys(size: int, ready: str) -> str:
    """It says that it is ready, and reads that much base64 with no echo."""
    keys = f"-join (1..{size} | ForEach-Object {{ [Console]::ReadKey($true).KeyChar }})"
    data = f"[Convert]::FromBase64String($(Write-Host {word(ready)}; {keys}))"
    return sourced(f"[Text.Encoding]::UTF8.GetString({data})")


def assignments(values: Mapping[str, bytes | list[bytes]], exported: Collection[str]) -> str:
    """Each becomes `$name`, and those that are exported `$env:name` too."""
    lines = []
    for name, value in values.items():
        if name.lower() in _AUTOMATIC:
            raise PtyError("invalid", f"--var {name}: PowerShell sets ${name} itself. Rename it.")
        try:
            items = [
                word(each.decode()) for each in (value if isinstance(value, list) else [value])
            ]
        except UnicodeDecodeError:
            raise PtyError("invalid", f"--var {name}: PowerShell holds only text.") from None
        text = f"@({', '.join(items)})" if isinstance(value, list) else items[0]
        lines.append(f"$global:{name} = {text}")
        if name in exported:
            # On Windows `path` is PATH, which a Python name means only by accident.
            is_same = f"[Environment]::GetEnvironmentVariables().Keys -ceq '{name}'"
            lines.append(f"if ($null -eq $env:{name} -or {is_same}) {{ $env:{name} = ${name} }}")
    # Its complaint would quote the value.
    return "try {{\n{}\n}} catch {{ throw 'A variable was refused.' }}".format("\n".join(lines))


def change(name: str, old: str | None, new: str | None) -> str:
    if new is None:
        return f"$env:{name} = $null"
    if name == "PATH" and old and old != new and old in new:
        before, _, after = new.partition(old)
        return f"$env:PATH = {word(before)} + $env:PATH + {word(after)}"
    return f"$env:{name} = {word(new)}"


def go_to(folder: str) -> str:
    return f"Set-Location -LiteralPath {word(folder)} -ErrorAction Stop"


def naming_those_set(names: Collection[str]) -> str:
    return f"{','.join(map(word, names))} | Where-Object {{ Test-Path variable:$_ }}"


def handover(names: Collection[str], folder: str) -> tuple[str, str]:
    """A script that saves these variables, and one that gives them to a shell which lacks them."""
    path = word(os.path.join(folder, "variables"))
    found = f"Get-Variable {','.join(map(word, names))} -Scope Global -ErrorAction Ignore"
    take = "if (-not (Test-Path variable:$($_[0]))) { Set-Variable $_[0] $_[1] -Scope Global }"
    pairs = found + " | ForEach-Object { , @($_.Name, $_.Value) }"
    return (
        f"{pairs} | Export-Clixml -LiteralPath {path}",
        f"Import-Clixml -LiteralPath {path} | ForEach-Object {{ {take} }}",
    )


def open_quote(text: str) -> str | None:
    closed = _CLOSED.match(text)
    rest = text[closed.end() if closed else 0 :]
    return rest[:1] if _OPEN.fullmatch(rest) else None


def is_own_variable(name: str, before: str, after: str) -> bool:
    """`$f` is in `$f = 1` and `foreach ($f in`, and from there on. So is `$env:HOME`."""
    sets = rf"\${name}\s*(?:[-+]?=|\bin\b)"
    is_set = re.search(sets, before, re.IGNORECASE) or re.match(sets, f"${name}{after}")
    return bool(is_set or re.match(r":\w", after))


def in_place(words: list[str], quote: str | None, before: str, after: str) -> str | None:
    """The words as they must stand between those two texts. None if no way is safe."""
    text, follows_variable = " ".join(words), re.search(r"\$[\w:]*\Z", before)
    if quote == "'":
        return word(text)[1:-1]
    if quote == '"' and not before.endswith("$"):
        return "${null}" * bool(follows_variable) + re.sub('[`$"“-„]', r"`\g<0>", text)
    is_apart = re.search(r"(^|[\s(,])\Z", before) and _ENDS_A_WORD.match(after)
    if quote == "" and is_apart:
        return " ".join(each if _PLAIN.fullmatch(each) else word(each) for each in words)
    if _PLAIN.fullmatch(text) and not follows_variable:
        return text
    # Quotes are part of a word only if that begins without them.
    return word(text) if quote == "" and re.search(r"\s(--|[\w/])[\w./=-]*\Z", before) else None
