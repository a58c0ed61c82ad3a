"""The state of the host itself."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Health

if TYPE_CHECKING:
    from jupyter_pty.host.notifications.notifiers import Notifiers
    from jupyter_pty.host.upkeep.health import HealthCheck


async def health_report(health: "HealthCheck", notifiers: "Notifiers", caller: Caller) -> Health:
    """Report the host's version and size, what is wrong with it and how to mend that."""
    report = await health.report()
    report.problems += [] if caller.source == "agent" else notifiers.problems()
    return report
