"""A password prompt goes to the person as a link, where their client has declared that it can."""

import asyncio
import contextlib
import os
import re
from functools import partial

import httpx2
import mcp
import pytest
from mcp.types import ElicitResult

from jupyter_pty import Client
from jupyter_pty.mcp import limits, passwords
from tests.mcp.agents import Model, body, in_process, over_http

PASSWORD = " é&=+ <sesame> 4711"
ASKING = "echo once >>runs; echo '<before>'; IFS= read -rsp 'Password: ' p; echo; echo got ${#p}"


async def submit(url, headers=None, **fields):
    """What the page says before and after."""
    async with httpx2.AsyncClient(headers=headers, timeout=60, verify=False) as browser:
        page = (await browser.get(url)).text
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page))
        return page, (await browser.post(url, data=hidden | {"password": PASSWORD} | fields)).text


class Person:
    """Accepts each link at once, as clients do, and types in the page meanwhile."""

    def __init__(self, action="accept", headers=None, types=True):
        self.action, self.headers, self.types = action, headers, types
        self.urls, self.visits = [], []

    async def __call__(self, context, params):
        self.urls.append(params.url)
        if self.action == "accept" and self.types:
            self.visits.append(asyncio.create_task(submit(params.url, self.headers)))
        return ElicitResult(action=self.action)


@pytest.fixture(autouse=True)
def nothing_answered():
    passwords._answered.clear()  # Each new host numbers its commands from 1.


@contextlib.asynccontextmanager
async def on_stdio(**options):
    server = mcp.StdioServerParameters(command="jupyter-pty", args=["mcp"], env=dict(os.environ))
    async with mcp.Client(server, **options) as session:
        yield Model(session)


@pytest.mark.parametrize(
    ("way", "mode"), [("http", "auto"), ("http", "legacy"), ("stdio", "legacy")]
)
async def test_the_page_is_behind_jupyter_s_login(way, mode, jupyter, client, tmp_path):
    person = Person(headers=jupyter.headers)
    connect = on_stdio if way == "stdio" else partial(over_http, jupyter, f"project={tmp_path}")
    async with connect(mode=mode, elicitation_callback=person) as model:
        reply = await model("run_command", command=ASKING)
    assert reply.startswith("Exit 0 ")
    assert body(reply).startswith(f"<before>\nPassword: \ngot {len(PASSWORD)}\n")
    assert (tmp_path / "runs").read_text() == "once\n"

    assert person.urls == [f"{jupyter.url}pty/password/{client.list_commands()[0].id}"]
    page, after = await person.visits[0]
    assert "&lt;before&gt;" in page and "<before>" not in page and "<h1>Sent" in after
    assert "sesame" not in reply + after + jupyter.log() and not client.search_output("sesame")
    stranger = httpx2.get(person.urls[0], verify=False)
    assert "/login?" in stranger.headers["Location"]
    assert httpx2.post(person.urls[0], data={"password": "x"}, verify=False).status_code == 403


async def test_with_no_jupyter_the_page_is_on_loopback(own_host, monkeypatch):
    for mode in ("auto", "legacy"):
        person = Person()
        async with in_process(mode=mode, elicitation_callback=person) as model:
            twice = f"{ASKING}; {ASKING}; echo ready; sleep 100"
            reply = await model("run_command", command=twice, terminal=mode, until="ready")
        assert reply.startswith("Matched") and reply.count(f"got {len(PASSWORD)}\n") == 2
        assert len(person.urls) == 2 and "127.0.0.1" not in reply
        await asyncio.gather(*person.visits)

    monkeypatch.setattr(limits, "LONGEST_TIMEOUT", 3)
    for person in (Person("decline"), Person(types=False)):
        async with in_process(elicitation_callback=person) as model:
            there = {"terminal": person.action}
            await model("run_command", command=ASKING, timeout=0, **there)
            while "Hand over to the person" not in await model("wait_for_output", **there):
                pass
            assert "Waiting for a password" in await model("wait_for_output", **there)
            (url,) = person.urls

    assert "Not Found" in (await submit(url[:-1]))[1]
    assert "has moved on" in (await submit(url, prompt="0:0"))[1]
    assert "control character" in (await submit(url, password="a\necho run"))[1]
    with Client() as client:
        client.send_signal(terminal="accept", timeout=60)
        assert "Nothing was sent" in (await submit(url))[1]
        assert not client.search_output("sesame")


async def test_a_repeated_answer_reaches_neither_the_next_question_nor_the_shell(jupyter, client):
    asking = client.run_command("read -rsp 'Password: ' p; read -rsp ' Other password: ' q")
    url = f"{jupyter.url}pty/password/{asking.command_id}"
    async with httpx2.AsyncClient(headers=jupyter.headers, timeout=60, verify=False) as browser:
        for answered in ("asks again", "<h1>Sent"):
            pages = await asyncio.gather(browser.get(url), browser.get(url))
            form = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', pages[0].text))
            clicks = (browser.post(url, data=form | {"password": "sesame"}) for _ in pages)
            after = [each.text for each in await asyncio.gather(*clicks)]
            assert sorted((answered in each, "Nothing was sent" in each) for each in after) == [
                (False, True),
                (True, False),
            ]
    assert not client.search_output("sesame")
