"""A client of Jupyter's own terminal routes, as any script would write one."""

import itertools
import json

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from tests.server.calls import PATIENCE, Socket, parsed

RESET = "\x1bc"
_runs = itertools.count()


class Stock:
    def __init__(self, fetch, connect, **headers):
        self._fetch, self._connect, self._headers = fetch, connect, headers

    @classmethod
    def of_process(cls, server):
        """For a `JupyterServer`, which the fixtures do not reach."""

        def fetch(method, path, body, headers):
            return AsyncHTTPClient().fetch(
                server.url + path,
                method=method,
                body=None if body is None else json.dumps(body),
                headers=headers,
                raise_error=False,
                request_timeout=PATIENCE,
            )

        async def connect(path, headers):
            url = f"ws{server.url.removeprefix('http')}{path}"
            request = HTTPRequest(url, headers=headers, request_timeout=PATIENCE)
            return Socket(await websocket_connect(request))

        return cls(fetch, connect, **server.headers)

    async def request(self, method, name=None, body=None):
        path = "api/terminals" + (f"/{name}" if name else "")
        return await self._fetch(method, path, body, self._headers)

    async def status(self, method, name=None, body=None):
        return (await self.request(method, name, body)).code

    async def create(self, **body):
        return parsed(await self.request("POST", body=body))["name"]

    async def names(self):
        return [model["name"] for model in parsed(await self.request("GET"))]

    async def tab(self, name):
        socket = await self._connect(f"terminals/websocket/{name}", headers=dict(self._headers))
        assert json.loads(await socket.receive()) == ["setup", {}]
        return Tab(socket)

    async def output_of(self, command, **body):
        """What a command prints in a new terminal."""
        tab = await self.tab(await self.create(**body))
        output = await tab.run(command)
        tab.socket.close()
        return output


class Tab:
    def __init__(self, socket):
        self.socket = socket

    async def send(self, *message):
        await self.socket.send(json.dumps(message))

    async def read_until(self, wanted):
        seen = ""
        while wanted not in seen:
            kind, text = json.loads(await self.socket.receive())
            assert kind == "stdout", seen
            seen += text
        return seen

    async def run(self, command):
        """Its output. The marks around that differ from its echo, and from any on the screen."""
        number = next(_runs)
        await self.send("stdin", f'echo "<""<$({command})>"">{number};"\r')
        end = f">>{number};"
        return (await self.read_until(end)).partition(end)[0].rpartition("<<")[2]

    async def read_to_the_end(self):
        """The output, which must be followed by `disconnect` and nothing else."""
        *output, last = [json.loads(frame) async for frame in self.socket]
        assert last == ["disconnect", 1]
        return "".join(text for _, text in output)
