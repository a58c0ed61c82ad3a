"""Where `%pty` needs to know how it was written in the cell."""

import dis
import inspect
import itertools
from tokenize import TokenInfo
from types import FrameType

from IPython.core.inputtransformer2 import HelpEnd, cell_magic
from IPython.core.interactiveshell import InteractiveShell

_DISCARDS = {"POP_TOP", "PRINT_EXPR", "INTRINSIC_PRINT"}
_IPYTHON_FRAMES = {"run_line_magic", "run_cell_magic"}


class HelpEndOutsidePty(HelpEnd):
    """IPython takes a line that ends in `?` for a help request. In `%pty run ls a?` it is not."""

    @classmethod
    def find(cls, tokens_by_line: list[list[TokenInfo]]) -> HelpEnd | None:
        others = [line for line in tokens_by_line if not _calls_pty(line)]
        found: HelpEnd | None = super().find(others)  # type: ignore[no-untyped-call]
        return found


class KeepPtyCell:
    """Turns a `%%pty` cell into its call before IPython strips what looks like a Python prompt."""

    has_side_effects = True
    """IPython then leaves it out when it asks whether a cell is complete."""

    def __call__(self, lines: list[str]) -> list[str]:
        if not lines or lines[0].split()[:1] != ["%%pty"]:
            return lines
        call: list[str] = cell_magic(lines)  # type: ignore[no-untyped-call]
        return call


def _calls_pty(line: list[TokenInfo]) -> bool:
    words = [token.string for token in line if token.string.strip()]
    return any(
        words[at : at + 2] == ["%", "pty"] and words[at + 2 : at + 3] != ["?"]
        for at in range(len(words))
        if at == 0 or words[at - 1] == "="
    )


def keep_text_verbatim(shell: InteractiveShell) -> None:
    manager = shell.input_transformer_manager
    manager.token_transformers[:] = [
        HelpEndOutsidePty if each is HelpEnd else each for each in manager.token_transformers
    ]
    if not any(isinstance(each, KeepPtyCell) for each in manager.cleanup_transforms):
        manager.cleanup_transforms.insert(1, KeepPtyCell())  # After blank lines are dropped.


def calling_frame() -> FrameType | None:
    """The user's frame, when called straight from a magic."""
    frame = inspect.currentframe()
    for _ in range(2):
        frame = frame and frame.f_back
    while frame is not None and frame.f_code.co_name in _IPYTHON_FRAMES:
        frame = frame.f_back
    return frame


def uses_result(frame: FrameType | None) -> bool:
    """Whether this is `r = %pty ...` and not a bare `%pty ...`, which IPython would show again.

    IPython compiles both to the same call, so only the instruction after it tells them apart.
    """
    if frame is None:
        return True
    instructions = dis.get_instructions(frame.f_code)
    for instruction in itertools.dropwhile(lambda each: each.offset <= frame.f_lasti, instructions):
        is_intrinsic = instruction.opname == "CALL_INTRINSIC_1"
        return (instruction.argrepr if is_intrinsic else instruction.opname) not in _DISCARDS
    return True
