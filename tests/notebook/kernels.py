"""A real kernel, driven as a front end drives it."""

import ast
import os
import sys
import tempfile
from dataclasses import dataclass, field

from jupyter_client import KernelManager
from traitlets.config import Config

from jupyter_pty.models.names import name_for_path

LIVE = "application/vnd.jupyter-pty+json"
TIMEOUT = 60
# Over TCP, another process can take a port between its being chosen and being bound.
WITHOUT_PORTS = Config(KernelManager={"transport": "ipc"})


@dataclass
class Cell:
    """One execution. `outputs` is what a notebook would hold, with updates applied."""

    id: str
    outputs: list = field(default_factory=list)
    status: str | None = None
    is_idle: bool = False

    @property
    def text(self):
        return "".join(
            each.get("text") or each.get("data", {}).get("text/plain", "") for each in self.outputs
        )

    @property
    def data(self):
        (only,) = [each["data"] for each in self.outputs if "data" in each]
        return only

    @property
    def error(self):
        (only,) = [each for each in self.outputs if "ename" in each]
        return only


class Kernel:
    def __init__(self, folder, notebook=None, python=sys.executable, env=None):
        self.folder, self.terminal = folder, notebook and name_for_path(str(folder / notebook))
        session = {"JPY_SESSION_NAME": str(folder / notebook)} if notebook else {}
        self._sockets = tempfile.TemporaryDirectory()
        self.manager = KernelManager(config=WITHOUT_PORTS, ip=f"{self._sockets.name}/kernel")
        self.manager.kernel_spec.argv[0] = str(python)
        self.manager.start_kernel(cwd=folder, env=os.environ | session | (env or {}))
        self.channels = self.manager.client()
        self.channels.start_channels()
        self.comm_messages = []
        self._cells, self._displays = {}, {}

    def __enter__(self):
        try:
            self.channels.wait_for_ready(TIMEOUT)
            self.run("%load_ext jupyter_pty")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.channels.stop_channels()
        self.manager.shutdown_kernel(now=True)
        self._sockets.cleanup()

    def restart(self):
        """As Jupyter's button does: an interrupt, a request to shut down, and a new process."""
        self.channels.stop_channels()
        self.manager.restart_kernel()
        self.channels = self.manager.client()
        self.channels.start_channels()
        self.__enter__()

    def start(self, code, *, stdin=True, **options):
        cell = Cell(self.channels.execute(code, allow_stdin=stdin, stop_on_error=False, **options))
        self._cells[cell.id] = cell
        return cell

    def finish(self, cell):
        self.until(lambda: cell.is_idle)
        cell.status = self.reply(cell.id)["status"]
        return cell

    def run(self, code, *, stdin=True):
        cell = self.finish(self.start(code, stdin=stdin))
        assert cell.status == "ok", cell.outputs
        return cell

    def fail(self, code, *, stdin=True):
        cell = self.finish(self.start(code, stdin=stdin))
        assert cell.status == "error", cell.outputs
        return cell

    def value(self, expression):
        return ast.literal_eval(self.run(f"print(ascii({expression}))").text)

    def question(self):
        return self.channels.get_stdin_msg(timeout=TIMEOUT)["content"]

    def complete(self, code):
        reply = self.reply(self.channels.complete(code))
        return [code[: reply["cursor_start"]] + match for match in reply["matches"]]

    def send_comm(self, comm_id, data, buffers=None):
        session, socket = self.channels.session, self.channels.shell_channel.socket
        session.send(socket, "comm_msg", {"comm_id": comm_id, "data": data}, buffers=buffers)

    def until(self, condition):
        """Take in the kernel's messages until `condition` gives a true value."""
        while not (value := condition()):
            self._take(self.channels.get_iopub_msg(timeout=TIMEOUT))
        return value

    def reply(self, request):
        while True:
            reply = self.channels.get_shell_msg(timeout=TIMEOUT)
            if reply["parent_header"]["msg_id"] == request:
                return reply["content"]

    def _take(self, message):
        kind, content = message["msg_type"], message["content"]
        cell = self._cells.get(message["parent_header"].get("msg_id"), Cell(""))
        display_id = content.get("transient", {}).get("display_id")
        if kind == "status":
            cell.is_idle |= content["execution_state"] == "idle"
        elif kind == "update_display_data":
            self._displays[display_id].update(content)
        elif kind in ("stream", "display_data", "execute_result", "error"):
            cell.outputs.append(content)
            self._displays[display_id] = content
        elif kind.startswith("comm_"):
            self.comm_messages.append(message)
