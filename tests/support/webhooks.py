"""Stand-ins on loopback for the services to which notifications go."""

import json
import socketserver
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Served:
    def __init__(self, server):
        self._server, self.port, self.received = server, server.server_address[1], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Webhook(_Served):
    """It keeps the JSON of each POST that it accepts."""

    SECRET = "s3cret-path-0123456789"

    def __init__(self):
        self.status, self.refused, self.paths, hook = 200, 0, set(), self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                status, body = hook.status, self.rfile.read(int(self.headers["Content-Length"]))
                hook.paths.add(self.path)
                if status == 200:
                    hook.received.append(json.loads(body) | {"headers": dict(self.headers)})
                hook.refused += status != 200
                self.send_response(status)
                self.send_header("Content-Length", "2")
                self.end_headers()
                self.wfile.write(b"ok")

            def log_message(self, *_):
                pass

        super().__init__(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        self.url = f"http://127.0.0.1:{self.port}/{self.SECRET}"


class Mailbox(_Served):
    def __init__(self):
        box = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                self.wfile.write(b"220 here\r\n")
                for line in self.rfile:
                    if line.upper().startswith(b"DATA"):
                        self.wfile.write(b"354 go on\r\n")
                        box.received.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                    self.wfile.write(b"250 ok\r\n")

        super().__init__(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler))
