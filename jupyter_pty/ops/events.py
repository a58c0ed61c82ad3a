"""What happened in the terminals, and what agents did."""

from typing import TYPE_CHECKING, Annotated, Literal

from annotated_types import Len

from jupyter_pty.caller import Caller
from jupyter_pty.models import Event, EventKind, Events, Source
from jupyter_pty.ops.types import Count, Limit, Seconds

if TYPE_CHECKING:
    from jupyter_pty.host.events.activity import Activity
    from jupyter_pty.host.terminal.terminals import Terminals

Message = Annotated[str, Len(0, 2000)]
Word = Annotated[str, Len(1, 200)]


async def list_events(
    activity: "Activity",
    terminals: "Terminals",
    caller: Caller,
    terminal: str | None = None,
    *,
    kind: EventKind | None = None,
    source: Source | None = None,
    watch: str | None = None,
    after_id: Count | None = None,
    timeout: Seconds = 0,
    limit: Limit = 50,
) -> Events:
    """List what has happened: commands, input sent, watches' matches, agents' calls, and more.

    Args:
        terminal: Name or id. Default: all.
        kind: Only this kind.
        source: Only what these did.
        watch: Only this watch's, by id or label.
        after_id: The last_id of an earlier reply. Default: the latest events.
        timeout: Seconds to wait if there is none yet.
        limit: The most to list.
    """
    events = await activity.list(
        caller,
        terminal=None if terminal is None else terminals.find(terminal, caller),
        kind=kind,
        source=source,
        watch=watch,
        after_id=after_id,
        timeout=timeout,
        limit=limit,
    )
    await activity.read_matches(events.events, caller)
    return events


async def post_event(
    terminals: "Terminals",
    activity: "Activity",
    caller: Caller,
    text: Message = "",
    *,
    action: Word = "note",
    kind: Literal["agent", "tool"] = "agent",
    terminal: str | None = None,
    client: Word | None = None,
) -> Event:
    """Add an agent's own event to the activity feed, as from one of its hooks.

    Args:
        text: What to show.
        action: Such as thinking or done, or a tool's name.
        kind: `tool` for the use of one.
        terminal: Name or id of the one that it is about.
        client: The agent's name. Default: the caller's.
    """
    target = None if terminal is None else terminals.find(terminal, caller)
    return activity.post(target, kind, action, ("agent", client or caller.client), text)
