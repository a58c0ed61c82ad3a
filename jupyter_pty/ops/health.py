"""The state of the host itself."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Health

if TYPE_CHECKING:
    from jupyter_pty.host.upkeep.health import HealthCheck


async def health_report(health: "HealthCheck", caller: Caller) -> Health:
    """Report the host's version and size, what is wrong with it and how to mend that."""
    return await health.report()
