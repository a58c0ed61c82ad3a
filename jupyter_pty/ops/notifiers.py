"""Notifications that reach a person with no browser open."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import NotificationKind, Notifier, Notifiers
from jupyter_pty.ops.types import Seconds

if TYPE_CHECKING:
    from jupyter_pty.host.notifications.notifiers import Notifiers as Service


async def add_notifier(
    notifiers: "Service",
    caller: Caller,
    url: str,
    *,
    on: list[NotificationKind] | None = None,
    min_duration: Seconds = 60,
    name: str | None = None,
) -> Notifier:
    """Be told by Slack, ntfy, Telegram, mail or a webhook when a job ends or needs you.

    A message has the job's command and last lines, with secrets hidden.

    Args:
        url: An Apprise address, or that of a webhook. It is a secret, and is never shown again.
        on: Any of failed, finished, waiting, stalled, watch and disconnected. Default: all.
        min_duration: Seconds that a command must have run for `failed` and `finished`.
        name: Default: that of its service.
    """
    return await notifiers.add(caller, url, name, on, min_duration)


async def list_notifiers(notifiers: "Service", caller: Caller) -> Notifiers:
    """List the notifiers, without their addresses."""
    return notifiers.listing()


async def test_notifier(notifiers: "Service", caller: Caller, name: str) -> Notifier:
    """Send a test message now. It is an error if the service does not take it.

    Args:
        name: The notifier's name.
    """
    return await notifiers.test(name)


async def remove_notifier(notifiers: "Service", caller: Caller, name: str) -> Notifiers:
    """Forget a notifier's address, and what it has not sent.

    Args:
        name: The notifier's name.
    """
    await notifiers.remove(name)
    return notifiers.listing()
