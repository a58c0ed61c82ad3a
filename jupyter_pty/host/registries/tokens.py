"""Agents' tokens. Only a digest is stored: 256 random bits need neither salt nor a slow hash."""

import hashlib
import secrets
import time

from jupyter_pty.errors import PtyError
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.models import AgentToken, AgentTokens, NewToken
from jupyter_pty.models.names import check_name
from jupyter_pty.models.tokens import TOKEN_PREFIX
from jupyter_pty.steps import Step

_USE_NOTED_EVERY = 60


class Tokens:
    def __init__(self, services: Services) -> None:
        self._services, self._history = services, services.history
        stored = self._history.load_document("tokens") or {}
        self._by_digest = {digest: AgentToken(**each) for digest, each in stored.items()}

    def listing(self) -> AgentTokens:
        return AgentTokens(tokens=[*self._by_digest.values()])

    def create(self, name: str, sandbox: str | None) -> NewToken:
        check_name(name)
        if any(each.name == name for each in self._by_digest.values()):
            raise PtyError(
                "conflict",
                f"There is a token {name!r}. Choose another name.",
                Step("Revoke that one", "revoke_token", {"name": name}),
            )
        if sandbox is not None:
            self._services.sandboxes.find(sandbox)
        secret = TOKEN_PREFIX + secrets.token_hex(32)
        self._by_digest[_digest(secret)] = AgentToken(
            name=name, sandbox=sandbox, created=time.time(), last_used=None
        )
        self._save()
        return NewToken(name=name, sandbox=sandbox, token=secret)

    async def revoke(self, name: str) -> None:
        kept = {digest: each for digest, each in self._by_digest.items() if each.name != name}
        if len(kept) == len(self._by_digest):
            raise PtyError(
                "not_found",
                f"There is no token {name[:80]!r}.",
                Step("List the tokens", "list_tokens"),
            )
        self._by_digest = kept
        self._save()
        try:
            await self._history.flush()
        except PtyError as error:
            raise PtyError(
                "unavailable",
                f"{name!r} is refused from now on, but that is not on disk yet, and a restart of "
                f"the host would bring it back. {error.message}",
            ) from None

    def revoke_for_sandbox(self, sandbox: str) -> None:
        kept = {digest: each for digest, each in self._by_digest.items() if each.sandbox != sandbox}
        if len(kept) < len(self._by_digest):
            self._by_digest = kept
            self._save()

    def identify(self, secret: str) -> AgentToken:
        token = self._by_digest.get(_digest(secret))
        if token is None:
            raise PtyError("not_found", "No token has that secret. It may have been revoked.")
        if time.time() - (token.last_used or 0) >= _USE_NOTED_EVERY:
            token.last_used = time.time()
            self._save()
        return token

    def _save(self) -> None:
        self._history.save_document(
            "tokens", {digest: vars(each) for digest, each in self._by_digest.items()}
        )
        self._services.journal.touch("tokens")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
