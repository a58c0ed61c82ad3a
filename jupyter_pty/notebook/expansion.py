"""Python's values in a line of `%pty`, where they are written as `{expression}` or `$name`."""

import ast
import os
import re
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from jupyter_pty.errors import PtyError
from jupyter_pty.term.quoting import command_of

Namespace = Mapping[str, object]

_FIELD = re.compile(
    r"\$\{(?P<enclosed>\w+)\}|\\.|\$\{[^{}]*\}"  # The last two are the shell's.
    r"|\{(?P<braced>\{[^{}]*\})\}|\$(?P<dollared>\$[^\W\d])"
    r"|\{(?P<expression>[^{}\n]+)\}|\$(?!_\b)(?P<name>[^\W\d]\w*(?:\.[^\W\d]\w*)*)"
)
_SIMPLE = r"""\\.|\$\{[^{}'"`(]*\}|`[^`\\]*`"""
_IN_DOUBLE = rf"""(?:{_SIMPLE}|\$\([^()'"`]*\)|(?!\$[({{\[])[^\\"`])*+"""
# Shell text after which all quotes are closed. It stops at what has rules of its own.
_CLOSED = re.compile(
    rf"""(?:{_SIMPLE}|'[^']*(?<!\\)'|"{_IN_DOUBLE}"|(?<![^\s;&|(])#[^\n]*\n|<<<"""
    r"""|(?!<<|\$['{\[]|\(\(|(?<![^\s;&|(])#)[^\\'"`])*+""",
    re.DOTALL,
)
_OPEN = re.compile(rf"""'[^']*|"{_IN_DOUBLE}|""", re.DOTALL)


class Mention(NamedTuple):
    text: str
    """As it was written."""
    name: str


def expand_command(command: str, namespace: Namespace) -> str:
    """Each value reaches the program as it is, whatever quotes it stands in."""
    done, end = "", 0
    for field in _FIELD.finditer(command):
        done, end = done + command[end : field.start()], field.end()
        quote = _open_quote(done)
        if field["braced"] or (field["dollared"] and quote != "'"):
            done += field["braced"] or field["dollared"]
        elif found := _evaluate(field, quote, namespace, strict=quote in ("", '"')):
            words, rest = found
            done += _quoted(words, quote, field[0]) + rest
        else:
            done += field[0]
    return done + command[end:]


def expand_arguments(line: str, namespace: Namespace, *, strict: bool = False) -> str:
    """The same for words that no shell will read. What stands in quotes is left as it is."""

    def fill(part: re.Match[str]) -> str:
        found = _evaluate(part, "", namespace, strict=strict)
        return _quoted(found[0], "", part[0]) + found[1] if found else part[0]

    return re.sub(rf"""'[^']*'|"(?:[^"\\]|\\.)*"|{_FIELD.pattern}""", fill, line)


def mentions(command: str, names: Container[str]) -> Iterator[Mention]:
    """Those of the names that the command seems to mean, and does not set itself."""
    for field in _FIELD.finditer(command):
        variable = field["name"] or field["enclosed"]
        written = re.fullmatch(r"(\w+)(?:[.\[:]\S*)?", variable or field["expression"] or "")
        if written is None or (name := written[1]) not in names:
            continue
        if variable and _open_quote(command[: field.start()]) == "'":
            continue
        if not re.search(rf"(?<![\w-]){name}\+?=|\b(for|read|set)\b[^;$\n]*\s{name}\b", command):
            yield Mention(f"${name}" if variable else field[0], name)


def _evaluate(
    field: re.Match[str], quote: str | None, namespace: Namespace, *, strict: bool
) -> tuple[list[str], str] | None:
    """The value's words and the text that is left over. None if the field is not Python's."""
    if (variable := field["name"] or field["enclosed"]) and quote != "'":
        name, *attributes = variable.split(".")
        if name not in namespace:
            return None
        value = namespace[name]
        # `$args.lr` is an attribute, and `$name.txt` is not.
        while attributes and not callable(getattr(value, attributes[0], callable)):
            value = getattr(value, attributes.pop(0))
        return _words(value, ""), "".join(f".{each}" for each in attributes)
    source = (field["expression"] or "").strip()
    for expression, form in ((source, ""), source.rpartition(":")[::2]):
        try:
            tree = ast.parse(expression, mode="eval")
        except (SyntaxError, ValueError):
            continue
        if any(isinstance(each, ast.Name) and each.id in namespace for each in ast.walk(tree)):
            try:
                return _words(eval(expression, dict(namespace)), form), ""
            except Exception as error:
                raise PtyError("invalid", f"{field[0]}: {type(error).__name__}: {error}") from None
        if strict and expression.isidentifier():
            raise PtyError(
                "invalid", f"Python has no variable {expression!r}. Define it, or quote the braces."
            )
    return None


def _words(value: object, form: str) -> list[str]:
    items = value if isinstance(value, list | tuple) else [value]
    return [
        os.fsdecode(item) if isinstance(item, bytes | os.PathLike) else format(item, form)
        for item in items
    ]


def _open_quote(text: str) -> str | None:
    """The one that is open at the text's end, if any. None where that is unclear."""
    closed = _CLOSED.match(text)
    rest = text[closed.end() if closed else 0 :]
    return rest[:1] if _OPEN.fullmatch(rest) and "\\'" not in rest else None


def _quoted(words: list[str], quote: str | None, written: str) -> str:
    """In a way that bash, zsh, fish and sh all read alike."""
    text = " ".join(words)
    if quote == "":
        return " ".join(command_of([word]) for word in words)
    if quote == "'":
        return re.sub(r"['\\]+", lambda run: "'" + "".join(f"\\{c}" for c in run[0]) + "'", text)
    if quote == '"':
        return re.sub(r'[\\"$]', r"\\\g<0>", text).replace("`", "\"'`'\"")
    if re.fullmatch(r"[\w@+:,./-]*", text):
        return text
    raise PtyError(
        "invalid",
        f"The value of {written} needs quotes, which are not safe at that place, as in a "
        "here-document or a comment. Pass it with --var.",
    )
