"""A client of Jupyter's own terminal routes, as any script would write one."""

import contextlib
import itertools
import json

import httpx2
from websockets.sync.client import connect

from tests.support.jupyter import PATIENT

RESET = "\x1bc"
_runs = itertools.count()


class Stock:
    def __init__(self, server, **headers):
        self.server, self.headers = server, server.headers | headers

    def request(self, method, name=None, **options):
        url = f"{self.server.url}api/terminals" + (f"/{name}" if name else "")
        return httpx2.request(
            method, url, headers=self.headers, trust_env=False, timeout=60, verify=False, **options
        )

    def create(self, **body):
        return self.request("POST", json=body).raise_for_status().json()["name"]

    def names(self):
        return [model["name"] for model in self.request("GET").raise_for_status().json()]

    @contextlib.contextmanager
    def tab(self, name):
        url = f"ws{self.server.url.removeprefix('http')}terminals/websocket/{name}"
        with connect(url, additional_headers=self.headers, max_size=None, **PATIENT) as socket:
            assert json.loads(socket.recv(60)) == ["setup", {}]
            yield Tab(socket)

    def output_of(self, command, **body):
        """What a command prints in a new terminal."""
        with self.tab(self.create(**body)) as tab:
            return tab.run(command)


class Tab:
    def __init__(self, socket):
        self.socket = socket

    def send(self, *message):
        self.socket.send(json.dumps(message))

    def read_until(self, wanted):
        seen = ""
        while wanted not in seen:
            kind, text = json.loads(self.socket.recv(60))
            assert kind == "stdout", seen
            seen += text
        return seen

    def run(self, command):
        """Its output. The marks around that differ from its echo, and from any on the screen."""
        number = next(_runs)
        self.send("stdin", f'echo "<""<$({command})>"">{number};"\r')
        end = f">>{number};"
        return self.read_until(end).partition(end)[0].rpartition("<<")[2]

    def read_to_the_end(self):
        """The output, which must be followed by `disconnect` and nothing else."""
        *output, last = map(json.loads, self.socket)
        assert last == ["disconnect", 1]
        return "".join(text for _, text in output)
