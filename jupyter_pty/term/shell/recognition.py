"""Telling whether a command has led to the prompt of another shell.

Behind a relay such as ssh, neither the processes nor the text can make that certain. So they only
rule things out, and the proof is a challenge: half the name of a variable that only one kind of
shell has, and Tab. Only that shell completes it, and only where it reads a command. No Enter is
pressed, so whatever else gets these keys runs nothing.
"""

import os
import re
from dataclasses import KW_ONLY, dataclass

from jupyter_pty.term.shell.dialects import DIALECTS, Dialect, PowerShell, dialect_of

_RELAYS_THAT_COOK_OUTPUT = ("srun", "salloc", "docker", "podman", "kubectl", "sudo")
_QUESTION = re.compile(r"[:?]( \[.*\]| \(.*\))? ?$")
_NOT_A_SHELL = re.compile(
    r"""
      ^(?!Apptainer|Singularity)[^@/~❯]*>\ ?$      # most REPLs, and a shell's second prompt
    | ^\.\.\.\ $ | ^\(\w+\)\ $                     # Python and debuggers
    | ^\w+[-=('"][*!?]?\#\ $                       # psql
    """,
    re.VERBOSE,
)
# Old bash and sh do not announce a line editor. A bare word before `#` is then a router's name.
_PLAIN_PROMPT = re.compile(r"(?!(?!-?(ba)?sh-)[\w().-]+# $).*(?<![$#])[$#] $")
_LONGEST_LAST = 1000
_EXIT = r"(exit|logout)( +[\w$?]+)?"
_LEAVES = re.compile(rf"(^|;) *({_EXIT}|exec +[A-Za-z/.].*)$")


@dataclass(frozen=True)
class Foreground:
    """The job that has the tty."""

    argv: list[str]
    is_visible: bool
    """Its processes can be looked at from where the terminal is kept."""
    reads_lines: bool
    raw_output: bool
    _: KW_ONLY
    is_shell_itself: bool
    """It is the shell that took the command, or one that follows the terminal's own."""
    is_untouched: bool
    """No one has typed a line into it, but to answer a question."""

    @property
    def is_relay(self) -> bool:
        """It passes all keys on to another tty."""
        is_known = os.path.basename("".join(self.argv[:1])) in _RELAYS_THAT_COOK_OUTPUT
        return (self.raw_output or is_known) and not self.reads_lines

    def candidates(self) -> list[Dialect]:
        """The shells that it may be or lead to."""
        if not self.is_relay:
            dialect = dialect_of(self.argv)
            is_closed = self.is_shell_itself or isinstance(dialect, PowerShell)
            return [dialect] if dialect and not is_closed else []
        # A POSIX shell can answer no challenge, so it must be the very thing that was started.
        is_sh = self.is_untouched and dialect_of(self.argv[-1:]) is DIALECTS["sh"]
        return [each for each in DIALECTS.values() if each.own_variable] + [DIALECTS["sh"]] * is_sh


def is_question(text: str) -> bool:
    return _QUESTION.search(text) is not None


def may_be_prompt(text: str, *, has_line_editor: bool) -> bool:
    """Of what stands before the cursor."""
    looks_right = text.strip() if has_line_editor else _PLAIN_PROMPT.match(text)
    return bool(looks_right) and not (is_question(text) or _NOT_A_SHELL.search(text))


def challenge(dialect: Dialect) -> bytes:
    """The last key shows when the Tab has been dealt with."""
    return f": ${dialect.own_variable[:-1]}\t@".encode()


def passes(dialect: Dialect, line: str) -> bool | None:
    """None until the line shows an answer."""
    name = dialect.own_variable
    answer = re.search(rf"\${name[:-1]}({name[-1]}?)\s*@", line)
    return answer and bool(answer[1])


def leaves(command: str) -> bool:
    """Whether a command is meant to be its shell's last."""
    return _LEAVES.search(command.strip().rpartition("\n")[2][-_LONGEST_LAST:]) is not None


def only_leaves(command: str) -> bool:
    return re.fullmatch(_EXIT, command.strip()) is not None
