"""A client of an OpenAI-compatible `chat/completions`. The key goes there and nowhere else."""

import asyncio
import importlib
import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

from jupyter_pty.errors import PtyError
from jupyter_pty.models import Message
from jupyter_pty.settings import PtySettings

if TYPE_CHECKING:
    import httpx2

_ROUTE = "/chat/completions"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_MOST_ANSWER_CHARS = 200_000
_MOST_BODY_BYTES = 2**21
_QUOTED_CHARS = 300
_CUT_OFF = ("length", "content_filter")
_ADVICE = {
    401: "Check inspector_key.",
    403: "Check inspector_key.",
    404: "Check inspector_model, and inspector_url, which usually ends in /v1.",
    429: "Try again later.",
}


class Ending(NamedTuple):
    model: str
    """The name of the one that answered."""
    cut_off: bool


class Endpoint:
    def __init__(self, settings: PtySettings) -> None:
        self.model: str = settings.inspector_model
        self._key, self._timeout = settings.inspector_key.strip(), settings.inspector_timeout
        self.shown = ""
        """Its address less the parts that may hold a key. Empty if there is none."""
        if not settings.inspector_url.strip():
            return
        try:
            url = urlsplit(settings.inspector_url.strip())
            is_valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise PtyError("invalid", "Mend inspector_url: it is no http:// or https:// address.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise PtyError("invalid", "Mend inspector_key: it holds a character that no key has.")
        self._url = url._replace(path=url.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE)
        self.shown = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{self._url.path}"

    async def complete(self, messages: list[Message], on_text: Callable[[str], object]) -> Ending:
        """Stream an answer."""
        # Most hosts never ask, so they do not pay for this import.
        try:
            await asyncio.to_thread(importlib.import_module, "httpx2")
        except ImportError as error:
            raise PtyError(
                "unavailable",
                f"The inspector cannot be loaded ({error}). If the host's environment is gone, "
                "run `jupyter pty host restart` from another.",
            ) from None
        import httpx2

        body = {"messages": [*map(vars, messages)], "stream": True}
        body |= {"model": self.model} if self.model else {}
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        # A proxy could not reach this machine's own server, and should not see what is sent to it.
        is_remote = self._url.hostname not in _LOOPBACK
        connect = partial(httpx2.AsyncClient, timeout=self._timeout, trust_env=is_remote)
        try:
            async with (
                await asyncio.to_thread(connect) as http,
                http.stream("POST", self._url.geturl(), json=body, headers=headers) as response,
            ):
                return await self._read(response, on_text)
        except httpx2.TimeoutException:
            problem = f"was silent for {self._timeout:g} s. Try again, or raise inspector_timeout."
        except httpx2.ConnectError as error:
            problem = f"cannot be reached ({self._quoted(error)}). Start it, or mend inspector_url."
        except (httpx2.HTTPError, httpx2.InvalidURL, ImportError) as error:
            problem = f"broke off ({self._quoted(error)}). Try again."
        raise self._failure(problem)

    async def _read(self, response: "httpx2.Response", on_text: Callable[[str], object]) -> Ending:
        import httpx2

        if not response.is_success:
            cause = self._quoted(_cause(await _body(response)))
            advice = "Give its new address as inspector_url." * response.is_redirect
            advice = _ADVICE.get(response.status_code, advice)
            raise self._failure(f"answered {response.status_code}: {cause}. {advice}".strip())
        if "text/event-stream" not in response.headers.get("content-type", ""):
            model, text, reason = self._parse(await _body(response))  # Not every server streams.
            if not text:
                raise self._failure("gave an empty answer. Try again, or try another model.")
            on_text(text)
            return Ending(model, reason in _CUT_OFF)
        model, size, reason = self.model, 0, ""
        async for event in httpx2.EventSource(response):
            if event.data.strip() == "[DONE]":
                reason = reason or "stop"
                break
            if event.data:
                model, text, last = self._parse(event.data)
                size, reason = size + len(text), reason or last
                if size > _MOST_ANSWER_CHARS:
                    raise self._failure(f"went on past {_MOST_ANSWER_CHARS:,} characters.")
                if text:
                    on_text(text)
        if not reason:
            raise self._failure("broke off before the answer's end. Try again.")
        if not size:
            raise self._failure("gave an empty answer. Try again, or try another model.")
        return Ending(model, reason in _CUT_OFF)

    def _parse(self, data: str) -> tuple[str, str, str]:
        """A chunk's model and text, and why the answer ends with it, if it does."""
        try:
            chunk = json.loads(data)
            if chunk.get("error"):
                raise self._failure(f"reported an error: {self._quoted(_cause(data))}.")
            choice = (chunk["choices"] or [{}])[0]
            text = (choice.get("delta") or choice.get("message") or {}).get("content") or ""
            model = str(chunk.get("model") or self.model)
            return model, text.encode(errors="replace").decode(), choice.get("finish_reason") or ""
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._failure(
                f"sent no chat completion but {self._quoted(data)!r}. Check inspector_url."
            ) from None

    def _failure(self, problem: str) -> PtyError:
        return PtyError("unavailable", f"The inspector's endpoint, {self.shown}, {problem}")

    def _quoted(self, cause: object) -> str:
        """Servers repeat a key that they refuse."""
        text = str(cause) or type(cause).__name__
        values = [pair.partition("=")[2] for pair in self._url.query.split("&")]
        for secret in filter(None, (self._key, self._url.password, *values)):
            text = text.replace(secret, "***").replace(unquote(secret), "***")
        return " ".join(text.split())[:_QUOTED_CHARS].rstrip(".")


async def _body(response: "httpx2.Response") -> str:
    body = bytearray()
    async for piece in response.aiter_bytes():
        body += piece
        if len(body) > _MOST_BODY_BYTES:
            break
    return body.decode(errors="replace")


def _cause(body: str) -> str:
    """Servers give `{"error": {"message": …}}`, or a part of that, or plain text."""
    try:
        cause: Any = json.loads(body)
    except (ValueError, RecursionError):
        return body or "no reason given"
    for name in ("error", "message", "detail"):
        cause = cause.get(name, cause) if isinstance(cause, dict) else cause
    return str(cause)
