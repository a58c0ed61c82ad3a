"""Tokens that let an agent in at the MCP address alone."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import AgentToken, AgentTokens, NewToken

if TYPE_CHECKING:
    from jupyter_pty.host.registries.tokens import Tokens


async def create_token(
    tokens: "Tokens", caller: Caller, name: str, *, sandbox: str | None = None
) -> NewToken:
    """Make a token that lets an agent in at the MCP address and nowhere else.

    Its secret is shown only now. Without a sandbox, its holder can run any command as you.

    Args:
        name: History shows it beside the agent's commands.
        sandbox: Confine its holder to this one.
    """
    return tokens.create(name, sandbox)


async def list_tokens(tokens: "Tokens", caller: Caller) -> AgentTokens:
    """List agents' tokens, without their secrets."""
    return tokens.listing()


async def revoke_token(tokens: "Tokens", caller: Caller, name: str) -> AgentTokens:
    """Refuse a token from its next call on. What its holder started runs on.

    Args:
        name: The token's name.
    """
    await tokens.revoke(name)
    return tokens.listing()


async def identify_token(tokens: "Tokens", caller: Caller, secret: str) -> AgentToken:
    """Say which token a secret belongs to. It counts as a use.

    Args:
        secret: What create_token gave.
    """
    return tokens.identify(secret)
