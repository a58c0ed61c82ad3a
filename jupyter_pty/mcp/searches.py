"""A page of a search, with the hits of one command and age under one heading."""

import json
import time
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from jupyter_pty.mcp.text import Reply, call, clipped, counted, fitting, one_line, regex_hint, span
from jupyter_pty.models import Match, Matches

_CONTEXT_BYTES = 2500
_COMMAND_CHARS = 60


def matches_reply(page: Matches, arguments: Mapping[str, Any]) -> Reply:
    rows, now = [], time.time()
    for heading, hits in groupby(page, lambda hit: _heading(hit, now)):
        rows += [heading, *(row for hit in hits for row in _hit(hit))]
    status = counted(len(page), "hit") if page else "No hit"
    status += " in this project" * page.this_project + ", newest first" * (len(page) > 1)
    notes = [] if page else regex_hint(str(arguments["query"]), arguments)
    if page.next_page is not None:
        status += "" if page else " so far"
        rest = "Older output or other terminals" if page.this_project else "Older output"
        notes.append(f"{rest} may have more: repeat with page={json.dumps(page.next_page)}")
    return Reply(status, "\n".join(rows), tuple(notes))


def _heading(hit: Match, now: float) -> str:
    within = f", command {hit.command_id} `{one_line(hit.command or '', _COMMAND_CHARS)}`"
    return f"== {hit.terminal}{within * bool(hit.command_id)}, {span(now - hit.time)} ago"


def _hit(hit: Match) -> list[str]:
    """The nearest lines of context that fit, so that context never crowds out its hit."""
    before = [f"{hit.line - n}- {clipped(text)}" for n, text in enumerate(hit.before[::-1], 1)]
    after = [f"{hit.line + n}- {clipped(text)}" for n, text in enumerate(hit.after, 1)]
    rows = fitting(before, _CONTEXT_BYTES)[::-1]
    rows += [f"{hit.line}: {hit.text}", *fitting(after, _CONTEXT_BYTES)]
    if len(rows) < (wanted := len(before) + 1 + len(after)):
        since = hit.line - len(before) - 1
        read = call("read_output", terminal=hit.terminal, since=since, head=wanted)
        rows.append(f"[The whole context: {read}]")
    return rows
