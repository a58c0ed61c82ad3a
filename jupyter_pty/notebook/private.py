"""Keeping private terminals out of the results that a notebook saves."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from jupyter_pty.models import Terminal
from jupyter_pty.notebook.kernel import KernelClient

_LISTS_OF_NAMES = {"members", "found_in"}


def leave_out_private(client: KernelClient, result: object, arguments: Mapping[str, Any]) -> bool:
    """Drop what is of a private terminal that the arguments do not name. Whether there was any."""
    is_by_command = "command_ids" in arguments and "workspace" not in arguments
    if is_by_command or not _has_lists(result):
        return False
    named = {arguments.get("terminal"), getattr(result, "terminal", None)}
    named.update(arguments.get("terminals", ()))
    # Those that may be shown are listed, since a private one may have been deleted meanwhile.
    shown = {
        each.name for each in client.list_terminals() if each.record or named & {each.name, each.id}
    }
    return _keep_only(result, {*shown, None})


def _has_lists(result: object) -> bool:
    return any(isinstance(each, list) and each for each in vars(result).values())


def _keep_only(record: object, shown: set[str | None]) -> bool:
    has_dropped = False
    for name, items in vars(record).items():
        if isinstance(items, list):
            kept = [each for each in items if _terminal_of(each, name) in shown]
            has_dropped |= len(kept) < len(items)
            items[:] = kept
            for each in filter(dataclasses.is_dataclass, kept):
                has_dropped |= _keep_only(each, shown)
    return has_dropped


def _terminal_of(item: Any, field: str) -> Any:
    if isinstance(item, Terminal):
        return item.name
    return item if field in _LISTS_OF_NAMES else getattr(item, "terminal", None)
