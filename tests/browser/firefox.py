"""The system's Firefox, by WebDriver BiDi. Playwright sends commands that its ESR does not know."""

import contextlib
import itertools
import json
import re
import subprocess

import pytest
from websockets.sync.client import connect

from tests.support import needs
from tests.support.hosts import eventually

# It looks up no name, so it reaches only the test's server.
PREFERENCES = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'
KEYS = {
    "\n": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Alt": "\ue00a",
    "Space": " ",
    "ArrowUp": "\ue013",
    "ArrowDown": "\ue015",
}


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self.errors = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def visit(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, script):
        """Only a plain value comes back."""
        target = {"context": self._tab}
        reply = self._call("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"].get("value")

    def shows(self, selector, text=""):
        """Wait until an element that can be seen has this text."""
        script = f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter(node => node.checkVisibility())
            .some(node => node.innerText.replaceAll('\\xa0', ' ').includes({json.dumps(text)}))"""
        try:
            eventually(lambda: self.evaluate(script))
        except pytest.fail.Exception:
            pytest.fail(
                f"No {selector} has {text!r} in: {self.evaluate('document.body.innerText')}"
            )

    def press(self, *chords):
        """Each is a key, or keys held together, as in `Control+c`."""
        actions = []
        for chord in chords:
            keys = [KEYS.get(key, key) for key in chord.split("+")]
            actions += [{"type": "keyDown", "value": key} for key in keys]
            actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[keyboard])

    def _call(self, method, **parameters):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(timeout=120))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextlib.contextmanager
def running_firefox(profile):
    profile.mkdir()
    (profile / "user.js").write_text(PREFERENCES)
    log = profile / "log"
    options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
    with (
        log.open("w") as output,
        subprocess.Popen(
            [needs.program("firefox-esr"), *options], stdout=output, stderr=output
        ) as process,
    ):
        try:
            address = eventually(lambda: re.search(r"listening on (ws://\S+)\n", log.read_text()))
            with connect(
                f"{address[1]}/session", proxy=None, open_timeout=60, ping_interval=None
            ) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
