"""Python's values in a line of `%pty`, where they are written as `{expression}` or `$name`."""

import ast
import os
import re
import shlex
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from jupyter_pty.errors import PtyError
from jupyter_pty.notebook import backslashes, powershell
from jupyter_pty.term.quoting import quoted_for_any, word_for_cmd

Namespace = Mapping[str, object]

_FIELD = re.compile(
    r"""
      \$\{(?P<enclosed>\w+)\}                           # ${x}
    | \\. | \$\{[^{}]*\}                                # \$ and ${x:-y} are the shell's
    | \{(?P<braced>\{[^{}]*\})\}                        # {{x}} gives {x}
    | \$(?P<dollared>\$[^\W\d])                         # $$x gives $x
    | \{(?P<expression>[^{}\n]+)\}                      # {x + 1}
    | \$(?!_\b)(?P<name>[^\W\d]\w*(?:\.[^\W\d]\w*)*)    # $x and $args.x
    """,
    re.VERBOSE,
)
_POWERSHELL_FIELD = re.compile(_FIELD.pattern.replace(r"| \\. |", "| `. |"), re.VERBOSE)
"""It escapes with a backtick, and `C:\\{name}` is a path."""
_QUOTED_OR_FIELD = re.compile(rf"""'[^']*' | "(?:[^"\\]|\\.)*" | {_FIELD.pattern}""", re.VERBOSE)

# An escape, a plain ${x} or a plain `command`. Each reads alike in double quotes and outside.
_SIMPLE = r"""\\.|\$\{[^{}'"`(]*\}|`[^`\\]*`"""
_IN_DOUBLE = rf"""(?:{_SIMPLE}|\$\([^()'"`]*\)|(?!\$[({{\[])[^\\"`])*+"""
_COMMENT = r"(?<![^\s;&|(])\#"
# Shell text after which all quotes are closed. It stops at what has rules of its own.
_CLOSED = re.compile(
    rf"""(?:
      {_SIMPLE} | '[^']*(?<!\\)' | "{_IN_DOUBLE}" | {_COMMENT}[^\n]*\n | <<<
    | (?! << | \$['{{\[] | \(\( | {_COMMENT} ) [^\\'"`]
    )*+""",
    re.VERBOSE | re.DOTALL,
)
_OPEN = re.compile(rf"""'[^']*|"{_IN_DOUBLE}|""", re.DOTALL)
_PLAIN = re.compile(r"[\w@+:,./-]+")
# How a command gives the shell a variable. `train.py NAME=1` and `NAME=1 train.py` do not.
_SETTING = r"""
    (?: ^ | [;&|({\n] | \b(?:do|then|else|while|export|local)\s ) \s*
    (?: NAME\+?= (?: '[^']*' | "[^"]*" | \([^)]*\) | [^\s;&|'"(] )*+ [ \t]* [;&|\n]
      | for \s+ NAME \b
      | (?:IFS=\S*\s+)? (?:read|set) \b [^;&|$\n]* \s NAME \b )
"""


class Mention(NamedTuple):
    text: str
    """As it was written."""
    name: str


def expand_command(command: str, namespace: Namespace, shell: str = "sh") -> str:
    """Each value reaches the program as it is, whatever quotes it stands in."""
    done, end = "", 0
    for field in _fields(command, shell):
        done, end = done + command[end : field.start()], field.end()
        quote = _open_quote(done, shell)
        if field["braced"] or (field["dollared"] and quote != "'"):
            done += field["braced"] or field["dollared"]
        elif _is_shells(field, quote, shell):
            done += field[0]
        elif found := _evaluate(field, namespace, strict=quote in ("", '"')):
            words, rest = found
            if shell == powershell.NAME:
                text = powershell.in_place(words, quote, done, rest + command[end:])
            elif shell == "cmd":
                text = _in_cmd(words, quote, done)
            else:
                text = _quoted(words, quote, field, done)
            if text is None:
                raise PtyError(
                    "invalid",
                    f"The value of {field[0]} needs quotes, which are not safe at that place, as "
                    "in a here-document or a comment. Pass it with --var.",
                )
            done += text + rest
        else:
            done += field[0]
    return done + command[end:]


def expand_arguments(line: str, namespace: Namespace, *, of_command: bool = False) -> str:
    """The same for words that no shell will read. What stands in quotes is left as it is.

    The options of a command hold no shell text, so there double quotes take values too.
    """

    def as_text(field: re.Match[str]) -> str:
        found = _evaluate(field, namespace, strict=False)
        return re.sub(r'[\\"]', r"\\\g<0>", " ".join(found[0])) + found[1] if found else field[0]

    def as_words(part: re.Match[str]) -> str:
        if of_command and part[0].startswith('"'):
            return _FIELD.sub(as_text, part[0])
        if not (found := _evaluate(part, namespace, strict=of_command)):
            return part[0]
        words, rest = found
        if not words:  # `%pty kill {names}` would then mean the notebook's own terminal.
            raise PtyError("invalid", f"{part[0]} is empty, so nothing was done.")
        return shlex.join(words) + rest

    return _QUOTED_OR_FIELD.sub(as_words, backslashes.escaped(line))


def mentions(command: str, names: Container[str], shell: str) -> Iterator[Mention]:
    """Those of the names that the command seems to mean, and does not set itself."""
    for field in _fields(command, shell):
        variable = field["name"] or field["enclosed"]
        written = re.fullmatch(r"(\w+)(?:[.\[:!]\S*)?", variable or field["expression"] or "")
        if written is None or (name := written[1]) not in names:
            continue
        if not _is_shells(field, _open_quote(command[: field.start()], shell), shell):
            yield Mention(f"${name}" if variable else field[0], name)


def _fields(command: str, shell: str) -> Iterator[re.Match[str]]:
    return (_POWERSHELL_FIELD if shell == powershell.NAME else _FIELD).finditer(command)


def _is_shells(field: re.Match[str], quote: str | None, shell: str) -> bool:
    """`$f` is in single quotes, or after `for f in`, even if Python has an `f` left over."""
    if not (variable := field["name"] or field["enclosed"]):
        return False
    name, before = variable.partition(".")[0], field.string[: field.start()]
    if shell == powershell.NAME:
        return quote == "'" or powershell.is_own_variable(name, before, field.string[field.end() :])
    return quote == "'" or bool(re.search(_SETTING.replace("NAME", name), before, re.VERBOSE))


def _evaluate(
    field: re.Match[str], namespace: Namespace, *, strict: bool
) -> tuple[list[str], str] | None:
    """The value's words and the text that is left over. None if the field is not Python's."""
    if variable := field["name"] or field["enclosed"]:
        name, *attributes = variable.split(".")
        if name not in namespace:
            return None
        value = namespace[name]
        # `$args.lr` is an attribute, and `$name.txt` is not.
        while attributes and not callable(getattr(value, attributes[0], callable)):
            value = getattr(value, attributes.pop(0))
        return _words(value, ""), "".join(f".{each}" for each in attributes)
    # In a `!` line, `{x!r}` is the way to quote a value. Here all are quoted.
    source = re.sub(r"![rs]$", "", (field["expression"] or "").strip())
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


def _open_quote(text: str, shell: str) -> str | None:
    """The one that is open at the text's end, if any. None where that is unclear."""
    if shell == powershell.NAME:
        return powershell.open_quote(text)
    if shell == "cmd":
        return re.sub(r'\^.|"[^"]*"|[^"]', "", text.rpartition("\n")[2])
    closed = _CLOSED.match(text)
    rest = text[closed.end() if closed else 0 :]
    return rest[:1] if _OPEN.fullmatch(rest) and "\\'" not in rest else None


def _in_cmd(words: list[str], quote: str | None, before: str) -> str | None:
    """Inside quotes, nothing can protect a character."""
    if before.endswith(("^", "%")):
        return None
    text = " ".join(words if quote else map(word_for_cmd, words))
    return None if quote and re.search(r'["%!\n]|\\\Z', text) else text


def _quoted(words: list[str], quote: str | None, field: re.Match[str], before: str) -> str | None:
    """In a way that bash, zsh, fish and sh all read alike. None if there is none."""
    text = " ".join(words)
    # Even plain text would become syntax in `$HOME{x}`, `{a,{x}}` or `{x}>file`.
    follows_dollar = re.search(r"\$\w*\Z", before)
    if quote == "":
        is_apart = re.search(r"(^|\s)[\w./=-]*\Z", before)
        is_safe = is_apart and not field.string.startswith(("<", ">"), field.end())
        return " ".join(
            word if is_safe and _PLAIN.fullmatch(word) else quoted_for_any(word) for word in words
        )
    if quote == "'":
        return re.sub(r"['\\]+", lambda run: "'" + "".join(f"\\{c}" for c in run[0]) + "'", text)
    if quote == '"':
        escaped = re.sub(r'[\\"$]', r"\\\g<0>", text).replace("`", "\"'`'\"")
        return f'""{escaped}' if follows_dollar else escaped
    return text if _PLAIN.fullmatch(text) and not follows_dollar else None
