"""Agents' tokens and sessions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from jupyter_pty.models.listing import Listing

TOKEN_PREFIX = "jpty_"
"""It tells an agent token from Jupyter's, for clients and for scanners of leaked secrets."""


@dataclass(kw_only=True)
class AgentToken:
    """A token that lets an agent in at the MCP address. Its secret is not kept."""

    name: str
    sandbox: str | None
    """The one to which its holder is confined."""
    created: float
    last_used: float | None
    """To the minute."""


@dataclass(kw_only=True)
class NewToken:
    """A token with its secret, which is shown only this once."""

    name: str
    sandbox: str | None
    token: str = field(repr=False)


@dataclass(kw_only=True)
class AgentTokens(Listing[AgentToken]):
    """Agents' tokens, oldest first."""

    tokens: list[AgentToken]

    def _items(self) -> Sequence[AgentToken]:
        return self.tokens


@dataclass(kw_only=True)
class AgentSession:
    """One run of an agent's client."""

    terminals: list[str]
    """Its default terminal in each project."""
