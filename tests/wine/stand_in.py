"""The Linux half of `ssh.c`."""

import contextlib
import json
import socketserver
import subprocess
import threading
from pathlib import Path


class _Ssh(socketserver.BaseRequestHandler):
    def handle(self):
        said = b""
        while not said.endswith(b"\0\0") and (more := self.request.recv(1)):
            said += more
        subprocess.run([b"ssh", *said[:-2].split(b"\0")], stdin=self.request, stdout=self.request)


@contextlib.contextmanager
def ssh_for_wine(sshd, folder):
    """The variables with which Windows has an ssh.exe, and tests/windows a machine to log in to."""
    source = Path(__file__).with_name("ssh.c")
    subprocess.run(
        ["x86_64-w64-mingw32-gcc", "-o", folder / "ssh.exe", source, "-lws2_32"], check=True
    )
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Ssh) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            far = {"host": sshd.host, "options": sshd.options(), "passphrase": "open sesame"}
            yield {
                "WINEPATH": f"Z:{folder}",
                "SSH_STAND_IN_PORT": str(server.server_address[1]),
                "TEST_SSH": json.dumps(far),
            }
        finally:
            server.shutdown()
            sshd.cut()
