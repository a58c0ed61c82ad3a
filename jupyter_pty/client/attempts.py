"""Why a request to a server got no answer, and whether to send it again.

A request that may have arrived is repeated only where that does no harm. A server that has
answered before is waited for; one that never has is more likely a mistake in the address.
"""

import ssl
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urljoin, urlsplit

import httpx2

from jupyter_pty.errors import PtyError
from jupyter_pty.ops.operation import Operation

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2
_FOR_A_STRANGER = 3
_BEFORE_SENDING = httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError


class NoAnswer(PtyError):
    def __init__(self, message: str, *, may_have_arrived: bool) -> None:
        super().__init__("unavailable", message)
        self.may_have_arrived = may_have_arrived


class Attempts:
    def __init__(
        self, operation: Operation, arguments: Mapping[str, Any], patience: float, *, is_known: bool
    ) -> None:
        self._operation, self._patience = operation, patience
        self._is_repeatable = operation.effect == "read" or "request_id" in arguments
        self.is_known = is_known
        """Whether the server has answered, and has not been given up on since."""
        self._began = self._last_heard = time.monotonic()
        self._pause = _FIRST_PAUSE
        self._may_have_arrived = self._is_repeat = False

    def heard(self, piece: bytes) -> None:
        """Only a wait's heartbeat renews the patience: a reply may be cut short every time."""
        self.is_known = True
        if piece.isspace() and "timeout" in self._operation.parameters:
            self._last_heard, self._pause = time.monotonic(), _FIRST_PAUSE

    def left_of(self, timeout: float) -> float:
        return max(0, self._began + timeout - time.monotonic()) if self._is_repeat else timeout

    def pause_after(self, failure: NoAnswer) -> float:
        """Seconds until the next attempt. If there is to be none, this raises."""
        self._may_have_arrived |= failure.may_have_arrived
        if self.is_known:
            patience = self._patience
        else:
            patience = min(self._patience, _FOR_A_STRANGER) if self._may_have_arrived else 0
        if time.monotonic() >= self._last_heard + patience:
            self.is_known = False
        elif self._is_repeatable or not self._may_have_arrived:
            self._is_repeat, self._pause = True, min(2 * self._pause, _LONGEST_PAUSE)
            return self._pause
        doubt = f" {self._operation.name} may or may not have happened: check before you repeat it."
        is_in_doubt = self._may_have_arrived and self._operation.effect != "read"
        raise PtyError("unavailable", failure.message + doubt * is_in_doubt) from None


def connection_failure(server: str, error: Exception) -> PtyError:
    if bad := _bad_certificate(error):
        return PtyError(
            "forbidden",
            f"The certificate of {server} is not trusted: {bad.verify_message.rstrip('.')}. If it "
            "is a private one, set SSL_CERT_FILE to the file of the authority that signed it.",
        )
    if isinstance(error, ImportError):
        return PtyError("invalid", "A SOCKS proxy needs `pip install socksio python-socks`.")
    is_late = isinstance(error, httpx2.TimeoutException | TimeoutError)
    cause = "it did not answer in time" if is_late else str(error).rstrip(".") or "it hung up"
    return NoAnswer(
        f"{server} cannot be reached: {cause}. Check the address, any proxy, and that Jupyter "
        "is running.",
        may_have_arrived=not isinstance(error, _BEFORE_SENDING),
    )


def strange_answer(server: str, status: int, location: str | None) -> PtyError:
    """For an answer that is not ours, but that of a proxy, a Hub or a Jupyter without us."""
    target = urlsplit(urljoin(server, location or ""))
    if status == 424 or (location and "/hub/user/" in target.path):
        return NoAnswer(
            f"JupyterHub is not running the server {server}. Start it from the Hub's home page.",
            may_have_arrived=False,
        )
    if status in (502, 503, 504):
        return NoAnswer(
            f"A proxy in front of {server} answered {status}. Check that Jupyter is running.",
            may_have_arrived=True,
        )
    if location:
        where = f"{target.scheme}://{target.hostname}{f':{target.port}' * bool(target.port)}"
        return PtyError(
            "forbidden",
            f"{server} redirects to {where}{target.path[:200]}, and a token follows no redirect. "
            "Give the server's own address, or have its proxy let tokens pass without a login.",
        )
    if status in (401, 403):
        return PtyError("forbidden", f"{server} asks for a login. Check the token.")
    if status == 407:
        return PtyError("forbidden", "The proxy asks for a login. Put it in the proxy's address.")
    if status == 413:
        return PtyError("limit", f"A proxy in front of {server} takes no request of this size.")
    return PtyError(
        "unavailable",
        f"{server} answered {status}. Check the address, and that jupyter-pty is installed there "
        "with terminals enabled.",
    )


def _bad_certificate(error: BaseException | None) -> ssl.SSLCertVerificationError | None:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error
