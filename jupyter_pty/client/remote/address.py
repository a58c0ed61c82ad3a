"""From the address that a person gives to what a request needs: server, token, proxy and TLS."""

import os
import re
import ssl
import urllib.request
from urllib.parse import parse_qs, urlsplit

from jupyter_pty.errors import PtyError

_PAGE = re.compile(r"(/(lab|doc)(/workspaces/[^/]+)?/tree/.*|/lab(/tree)?|/tree|/pty/(mcp|api))$")


def server_address(url: str) -> str:
    """People paste the addresses that Jupyter prints, which end in `/lab?token=...` and such.

    What is left holds no secret, so messages can name it.
    """
    try:
        parts = urlsplit(url.strip())
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or not parts.netloc.isprintable() or " " in parts.netloc:
        raise PtyError("invalid", "The url must be a Jupyter server's, as in http://host:8888.")
    base = _PAGE.sub("", parts.path.rstrip("/"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{base}"


def token_for(url: str, given: str | None) -> str:
    token = (given or parse_qs(urlsplit(url).query).get("token", [""])[0]).strip()
    # The HTTP library would refuse it too, but its message quotes the token.
    if not (token.isascii() and token.isprintable()):
        raise PtyError("invalid", "The token holds a character that no header can. Copy it again.")
    return token


def proxy_for(server: str) -> str | None:
    """Chosen once, since the libraries for calls and for streams would each choose differently."""
    parts, proxies = urlsplit(server), urllib.request.getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def default_tls() -> ssl.SSLContext:
    import httpx2

    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        named = os.environ.get("SSL_CERT_FILE")
        raise PtyError("invalid", f"Mend or unset SSL_CERT_FILE={named}: {error}.") from None
