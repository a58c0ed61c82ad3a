"""A command's output as a notebook keeps it, for a page whose kernel has stopped listening."""

import asyncio
import dataclasses

from jupyter_pty.client import Client
from jupyter_pty.client.saved import saved_output
from jupyter_pty.server.callers import caller_of
from jupyter_pty.server.guard import GuardedHandler


class SavedOutputHandler(GuardedHandler):
    async def get(self, terminal: str | None, command_id: str) -> None:
        await self.authorize("read")
        caller = dataclasses.replace(caller_of(self), hides_secrets=True)
        which = {"terminal": terminal, "command_id": command_id, "timeout": 0}
        outcome = await self.client.call("wait_for_output", which, caller=caller)
        blocking = Client(caller=caller)
        blocking.host = self.client.host
        await self.finish(await asyncio.to_thread(saved_output, blocking, outcome))
