"""Asking a language model about output."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Answer, Question
from jupyter_pty.ops.types import Count

if TYPE_CHECKING:
    from jupyter_pty.host.inspector.questions import Inspector


async def ask_inspector(
    inspector: "Inspector",
    caller: Caller,
    question: str,
    terminal: str | None = None,
    *,
    command_id: Count | None = None,
    text: str | None = None,
    earlier: list[str] | None = None,
) -> Answer:
    """Ask your own language model about a command's output. It has no tools, and nothing is stored.

    Args:
        question: What to ask.
        terminal: Name or id. Default: this project's.
        command_id: The command to ask about. Default: the terminal's last.
        text: Ask about this instead, such as a capture.
        earlier: For a follow-up: the questions and answers so far, in turn.
    """
    pieces: list[str] = []
    ending = await inspector.ask(
        caller,
        pieces.append,
        question=question,
        terminal=terminal,
        command_id=command_id,
        text=text,
        earlier=earlier,
    )
    return Answer(answer="".join(pieces), **ending._asdict())


async def preview_question(
    inspector: "Inspector",
    caller: Caller,
    question: str = "",
    terminal: str | None = None,
    *,
    command_id: Count | None = None,
    text: str | None = None,
    earlier: list[str] | None = None,
) -> Question:
    """Show what ask_inspector would send, and where. This sends nothing.

    Args:
        question: What to ask.
        terminal: Name or id. Default: this project's.
        command_id: The command to ask about. Default: the terminal's last.
        text: Ask about this instead, such as a capture.
        earlier: For a follow-up: the questions and answers so far, in turn.
    """
    return await inspector.preview(
        caller,
        question=question,
        terminal=terminal,
        command_id=command_id,
        text=text,
        earlier=earlier,
    )
