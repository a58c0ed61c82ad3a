"""A stand-in for an OpenAI-compatible server, and the settings that point a host at it."""

import contextlib
import json
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

KEY = "sk-stand-in-5f3a9c"
HANG_UP = object()
"""In a script: wait until the other side closes the connection."""


def chunk(text=None, finish=None):
    choice = {"delta": {"content": text}, "finish_reason": finish}
    return f"data: {json.dumps({'model': 'tiny-1', 'choices': [choice]})}\n\n"


END = chunk(finish="stop") + "data: [DONE]\n\n"


class StandIn(ThreadingHTTPServer):
    """It answers each request with the next script: text to send, and events to wait for."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.scripts, self.requests = queue.SimpleQueue(), []
        self.hung_up = threading.Event()

    def will_send(self, *script, status=200, kind="text/event-stream"):
        self.scripts.put((status, kind, script))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, kind, script = self.server.scripts.get_nowait()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()
        for step in script:
            if step is HANG_UP:
                with contextlib.suppress(ConnectionError):
                    self.rfile.read(1)
                self.server.hung_up.set()
            elif isinstance(step, threading.Event):
                step.wait(120)
            else:
                self.wfile.write(step.encode())

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def inspector_of(client):
    """A stand-in that the running host asks. Its `configure` changes the settings."""
    home = psutil.Process(client.health_report().host_pid).environ()["HOME"]
    path = Path(home, ".jupyter/jupyter_pty_config.json")
    path.parent.mkdir(parents=True, exist_ok=True)

    def configure(**changes):
        settings = {"url": server.url, "model": "tiny", "key": KEY} | changes
        path.write_text(
            json.dumps({"PtySettings": {f"inspector_{k}": v for k, v in settings.items()}})
        )

    with StandIn() as server:
        server.configure = configure
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        configure()
        try:
            yield server
        finally:
            path.unlink()
            server.shutdown()
