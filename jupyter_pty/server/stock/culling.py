"""`TerminalManager.cull_inactive_timeout`, for the terminals that the manager does not hold."""

import asyncio
import time

from jupyter_pty.errors import PtyError
from jupyter_pty.server.stock.terminals import StockTerminals


async def cull_forever(stock: StockTerminals) -> None:
    manager = stock.manager
    interval = manager.cull_interval if manager.cull_interval > 0 else manager.cull_interval_default
    while manager.cull_inactive_timeout > 0:
        await asyncio.sleep(interval)
        # With no stock terminal to cull, polling would only keep the host from exiting.
        if stock.last_seen != {}:
            await _cull(stock, manager.cull_inactive_timeout)


async def _cull(stock: StockTerminals, timeout: float) -> None:
    log, now = stock.server.log, time.time()
    try:
        terminals = await stock.ask_host()
        for name, terminal in terminals.items():
            if (idle := now - stock.last_activity(terminal)) > timeout:
                log.warning("Culling terminal '%s' due to %d seconds of inactivity.", name, idle)
                await stock.end(terminal)
    except PtyError as error:
        log.warning("jupyter-pty cannot cull terminals: %s", error)
