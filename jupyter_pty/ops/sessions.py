"""What a server sees of agents' sessions."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import AgentSession

if TYPE_CHECKING:
    from jupyter_pty.host.agents.seats import Seats


async def note_session(
    seats: "Seats", caller: Caller, session: str, *, ended: bool = True
) -> AgentSession:
    """Say that an agent's session has ended, so that the next of its client gets its shell.

    Args:
        session: Its Mcp-Session-Id.
        ended: False if it is back.
    """
    return AgentSession(terminals=seats.note_session(session, has_ended=ended))
