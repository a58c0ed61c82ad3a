"""The program that sends through Apprise.

It reads an address and messages from stdin. It answers in lines of JSON: the service's name, and
then for each message what went wrong, or null. Apprise's own words may quote the address, so none
of them is passed on.
"""

import json
import logging
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import apprise

_TYPES = {"failed": "failure", "finished": "success", "test": "info"}
# These show plain text as it is, and know no mentions.
_LITERAL = {"JSON", "XML", "Form", "E-Mail", "ntfy"}
# These draw Markdown even in what Apprise calls plain text.
_ALWAYS_MARKDOWN = {"Slack", "Discord", "Guilded", "Mattermost", "Zulip", "Google Chat"}
_BREAK = "\u200b"


class _Complaints(logging.Handler):
    text = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.text += f"{record.getMessage()}\n"

    def problem(self) -> str:
        if status := re.search(r"error=([1-5]\d\d)\b", self.text):
            return f"The service answered with HTTP status {status[1]}."
        if re.search(r"connection|timed? ?out", self.text, re.IGNORECASE):
            return "The service could not be reached, or refused the login."
        return "The service did not take the message."


def answers(url: str, messages: Sequence[Sequence[str]]) -> Iterator[str | None]:
    service = _service(url)
    yield service and str(service.service_name)
    if service is None:
        return
    sender, complaints = apprise.Apprise(asset=service.asset), _Complaints(logging.WARNING)
    sender.add(service)
    logging.getLogger("apprise").addHandler(complaints)
    for kind, *parts in messages:
        complaints.text = ""
        title, body = _as_text(service, *parts)
        sent = sender.notify(body, title, _TYPES.get(kind, "warning"), body_format="text")
        yield None if sent else complaints.problem()


def _service(url: str) -> Any:
    asset = apprise.AppriseAsset(async_mode=False)
    asset.app_id = asset.app_desc = "jupyter-pty"
    asset.image_url_mask = asset.image_url_logo = ""
    address, _, query = url.partition("?")
    options = [each for each in query.split("&") if each]
    # An address may ask for the text to be taken as markup.
    kept = [each for each in options if not re.match(r"(?i)(format|emojis)=", each)]
    service = apprise.Apprise.instantiate(f"{address}?{'&'.join(kept)}".rstrip("?"), asset=asset)
    if service is None and re.match(r"https?://", address):
        # A webhook of no known service. A leading dash makes an option part of the request.
        webhook = f"json{address.removeprefix('http')}?{'&'.join(f'-{o}' for o in options)}"
        service = apprise.Apprise.instantiate(webhook.rstrip("?"), asset=asset)
    return service


def _as_text(service: Any, title: str, text: str, link: str) -> tuple[str, str]:
    """Apprise escapes for HTML, for Markdown and for Slack's links. It leaves the rest."""
    name = str(service.service_name)
    if name not in _LITERAL:
        text = text.replace("@", f"@{_BREAK}")
    if name in _ALWAYS_MARKDOWN and service.resolve_format("text") == "text":
        text = "```\n" + re.sub(r"`(?=`)", f"`{_BREAK}", text) + "\n```"
    if name in ("Discord", "Guilded"):  # Its title is the first line of the text.
        title = title.replace("_", r"\_")
    return title, f"{text}\n{link}".rstrip()


if __name__ == "__main__":
    output, sys.stdout = sys.stdout, sys.stderr
    for answer in answers(**json.load(sys.stdin)):
        print(json.dumps(answer), file=output, flush=True)
