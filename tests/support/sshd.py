"""A real sshd on loopback, for the user who runs the tests, with keys and a home of its own."""

import contextlib
import getpass
import os
import shlex
import shutil
import socket
import subprocess
import threading

from tests.support import needs

PASSPHRASE = "open sesame 4711"


class Sshd:
    """It is started for each connection, as inetd would, so that no port has to be guessed."""

    def __init__(self, folder, home, settings=""):
        self.is_down, self.logins = False, 0
        self.folder, self.host = folder, f"{getpass.getuser()}@127.0.0.1"
        self._program = shutil.which("sshd", path="/usr/sbin") or needs.program("sshd")
        if os.geteuid() == 0 and not os.path.isdir("/run/sshd"):
            needs.missing("sshd needs the folder /run/sshd when root starts it")
        for name, passphrase in (("host", ""), ("key", ""), ("locked", PASSPHRASE)):
            make = [needs.program("ssh-keygen"), "-q", "-t", "ed25519", "-a", "1"]
            subprocess.run([*make, "-N", passphrase, "-f", folder / name], check=True)
        (folder / "config").write_text(
            f"{settings}\nHostKey {folder}/host\n"
            f"AuthorizedKeysFile {folder}/key.pub {folder}/locked.pub\n"
            f"SetEnv HOME={home} TMPDIR={folder}/tmp LC_ALL={os.environ['LC_ALL']} WHERE=far\n"
            "StrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\n"
            "KbdInteractiveAuthentication no\nPrintMotd no\nPrintLastLog no\n"
            "KexAlgorithms curve25519-sha256\n"
        )
        (folder / "tmp").mkdir()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        (folder / "known").write_text(
            f"[127.0.0.1]:{self.port} {(folder / 'host.pub').read_text()}"
        )
        self._connections, self._processes = [], []
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def options(self, key="key", known="known"):
        return [
            *("-F", os.devnull, "-p", str(self.port), "-i", str(self.folder / key)),
            *("-o", f"UserKnownHostsFile={self.folder / known}"),
            *("-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none"),
        ]

    def command(self, *words):
        """An ssh command line, for a shell."""
        return shlex.join(["ssh", *self.options(), self.host, *words])

    def cut(self):
        """Drop every connection, as a network that fails does."""
        while self._connections:
            with contextlib.suppress(OSError), self._connections.pop() as connection:
                connection.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._listener.close()
        self.cut()
        for process in self._processes:
            process.wait(60)

    def _serve(self):
        argv = [self._program, "-i", "-f", self.folder / "config", "-E", self.folder / "log"]
        with contextlib.suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                if self.is_down:
                    connection.close()
                    continue
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._processes.append(subprocess.Popen(argv, stdin=connection, stdout=connection))
                self._connections.append(connection)  # Only now may `cut` close it.
                self.logins += 1
