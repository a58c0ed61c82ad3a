"""Telling someone who stays with a terminal that it is cut off or queued, and when that is over."""

from jupyter_pty.models import Terminal
from jupyter_pty.steps import Spelling, advice


def is_out_of_reach(terminal: Terminal) -> bool:
    return terminal.state == "running" and (not terminal.connected or terminal.queued is not None)


def keys_refused(terminal: Terminal) -> str:
    why = "its job is pending" if terminal.connected else "the terminal is cut off"
    return f"Your keys were not sent: {why}."


class ConditionNews:
    """Each change once. The reason for a cut varies from try to try, which is no news."""

    def __init__(self, spell: Spelling) -> None:
        self._spell = spell
        self._told: Terminal | None = None

    def of(self, terminal: Terminal) -> str | None:
        """One line with no control characters: a part of it comes from the far side."""
        told = self._told
        self._told = terminal if is_out_of_reach(terminal) else None
        if self._told is None:
            if told is None or terminal.state != "running":
                return None
            return "The Slurm job has started." if told.connected else "Connected again."
        if told is not None and _standing(told) == _standing(terminal):
            return None
        news = " ".join([terminal.condition or "", *advice(terminal.steps, self._spell)])
        return "".join(each if each.isprintable() else " " for each in news)


def _standing(terminal: Terminal) -> object:
    return terminal.connected, terminal.needs_login, terminal.queued
