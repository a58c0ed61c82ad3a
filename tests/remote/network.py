"""What lies between a client and a server: a certificate, and an HTTP proxy that can misbehave."""

import contextlib
import datetime
import ipaddress
import re
import select
import socket
import threading

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_ABSOLUTE = re.compile(rb"\A([A-Z]+ )http://[^/]+")


def make_certificate(folder):
    """A self-signed one for 127.0.0.1, and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    day = datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    return folder / "cert.pem", folder / "key.pem"


class Proxy:
    """It leads to one port of this machine, whatever it is asked for."""

    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://ann:pr0xy@127.0.0.1:{self._listener.getsockname()[1]}"
        self.requests = []
        """The first line of each that it could read, and of each tunnel's."""
        self.cuts_replies = False
        self.loses_reply_to = None
        """Part of a first line. The next such request arrives, and its connection is then cut."""
        self.answers = []
        """To give in the server's place, one for each new connection."""
        self._clients, self._frozen = set(), set()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        for client in list(self._clients):
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def freeze(self):
        """The open connections pass nothing more, and are not closed."""
        self._frozen |= set(self._clients)

    def close(self):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                self._clients.add(client)
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client):
        with client, contextlib.suppress(OSError):
            first = client.recv(2**16)
            if not re.search(rb"(?i:proxy-authorization): Basic YW5uOnByMHh5", first):
                self._answer(client, "407 Who\r\n")
            elif self.answers:
                self._answer(client, self.answers.pop(0))
            else:
                with socket.create_connection(("127.0.0.1", self._port)) as server:
                    self._relay(client, server, first)
        self._clients.discard(client)

    def _answer(self, client, head):
        client.sendall(f"HTTP/1.1 {head}Content-Length: 0\r\nConnection: close\r\n\r\n".encode())
        while client.recv(2**16):  # Closing on an unread body would reset the connection.
            pass

    def _relay(self, client, server, data):
        source, loses_reply = client, False
        while data:
            if client in self._frozen:
                pass
            elif source is server:
                if loses_reply and data.rstrip().endswith(b"}"):
                    return
                if self.cuts_replies and data.endswith(b"}"):
                    client.sendall(data[:-1])
                    return
                client.sendall(data)
            elif data.startswith(b"CONNECT "):
                self.requests.append(data.partition(b"\r\n")[0].decode())
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                if _ABSOLUTE.match(data):
                    self.requests.append(line := data.partition(b"\r\n")[0].decode())
                    if self.loses_reply_to and self.loses_reply_to in line:
                        self.loses_reply_to, loses_reply = None, True
                server.sendall(_ABSOLUTE.sub(rb"\1", data))
            source = select.select([client, server], [], [])[0][0]
            data = source.recv(2**16)


@contextlib.contextmanager
def proxy_before(server, monkeypatch):
    """Named in the environment, as on a company's network."""
    proxy = Proxy(server.port)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(f"{server.url.partition(':')[0]}_proxy", proxy.url)
    with contextlib.closing(proxy):
        yield proxy
