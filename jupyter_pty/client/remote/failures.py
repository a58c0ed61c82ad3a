"""Why a request to a server got no answer, or one that is not ours."""

import ssl
from urllib.parse import urljoin, urlsplit

import httpx2

from jupyter_pty.client.retries import NoAnswer
from jupyter_pty.errors import PtyError

_BEFORE_SENDING = httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError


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
