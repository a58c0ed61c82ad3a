"""Asking a person which terminal they mean."""

import contextlib
import os

from rich.console import Console

from jupyter_pty.cli.render import tables
from jupyter_pty.cli.render.wording import one_line
from jupyter_pty.client import Client
from jupyter_pty.errors import PtyError

_MOST_SHOWN = 15


def choose_terminal(client: Client, *, may_be_new: bool) -> str | None:
    """Its id. None stands for this folder's, and is given unasked if no other runs."""
    inside, own = os.environ.get("JUPYTER_PTY_TERMINAL"), None
    with contextlib.suppress(PtyError):
        own = client.terminal_status().id
    running = [each for each in client.list_terminals(state="running") if each.id != inside]
    running.sort(key=lambda each: (each.id != own, -each.last_activity))
    if all(each.id == own for each in running):
        return None
    shown = running[:_MOST_SHOWN]
    Console().print(tables.listing(shown, numbered=True))
    if len(running) > len(shown):
        print(f"And {len(running) - len(shown):,} more, which you can name.")
    answers: dict[str, str | None] = {each.name: each.id for each in running}
    answers |= {str(number): each.id for number, each in enumerate(shown, 1)}
    if running[0].id == own or not may_be_new or (inside and own == inside):
        answers[""], default = running[0].id, one_line(running[0].name)
    else:
        answers[""], default = None, "a shell in this folder"
    question = f"Which one? A number or a name, or Enter for {default}: "
    while (answer := _ask(question)) not in answers:
        print(f"There is no {answer!r} among them. Ctrl-C leaves.")
    return answers[answer]


def _ask(question: str) -> str:
    try:
        return input(question).strip()
    except (EOFError, KeyboardInterrupt):
        print()
        raise KeyboardInterrupt from None
