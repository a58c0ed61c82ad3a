"""`redact_output` and `delete_terminal`, checked in the files themselves."""

import re
import shlex

import pytest

from jupyter_pty import PtyError
from jupyter_pty.client.streams.opening import open_stream
from tests.storage.disks import counter, everything_in, numbers_in, read_all
from tests.support import needs
from tests.support.hosts import eventually

SECRET = "sk-QZXJ7WVK93QQ"
COVERED = "*" * len(SECRET)


def is_legible(data):
    """Even with escape sequences, blanks and line ends left out, and even in part."""
    plain = re.sub(rb"(\x1b|\\u001b)\[[0-9;?]*[A-Za-z]|[\s\b]", b"", data)
    return b"QZXJ7" in plain or b"VK93Q" in plain


@pytest.fixture
def leaky(client):
    """A terminal that has the secret in every place that holds text, and is still printing it."""
    client.run_command(counter(1, 2000), "other")
    client.create_terminal("t", cols=40, env={"K": SECRET}, startup_commands=[f": {SECRET}"])
    client.add_watch("sk-", terminal="t")
    client.run_command(f"echo {SECRET}; {counter(1, 3000)}", "t")
    client.run_command(r"printf '%s\e[1;31m%s\e[0m%s\n' ${K:0:5} ${K:5:4} ${K:9}", "t")
    client.run_command(r"printf '%33s%s\n\e]0;%s\a' '' $K $K", "t")
    client.run_command(r"printf '\e[?1049h%s\e[?1049l' $K", "t")
    client.add_checkpoint(f"with {SECRET}", "t", note=SECRET)
    client.post_event(f"saw {SECRET}", terminal="t")
    client.run_command(f'printf "still $K"; read; echo; {counter(3001, 3010)} # {SECRET}', "t")
    return client


def test_redaction_reaches_every_place_and_spares_the_rest(leaky, isolated):
    client = leaky
    before = read_all(client, "t").text
    assert is_legible(everything_in(isolated / "state"))
    assert client.redact_output("t", SECRET).count == before.count(SECRET) >= 7

    assert read_all(client, "t").text.rstrip() == before.replace(SECRET, COVERED)
    assert f"still {COVERED}" in client.read_screen("t").text.replace("\n", "")
    assert not client.search_output("QZXJ7").matches
    assert len(client.search_output(COVERED).matches) >= 7
    client.send_input("", "t")
    assert client.wait_for_output(terminal="t", until="finished").exit_code == 0
    shown = [
        read_all(client, "t", raw=True),
        client.read_screen("t", format="ansi"),
        client.terminal_status("t"),
        client.list_commands("t"),
        client.list_checkpoints("t"),
        client.list_events(limit=1000),
    ]
    assert [type(each) for each in shown if is_legible(repr(each).encode())] == []
    assert not is_legible(everything_in(isolated / "state"))
    assert client.redact_output("t", SECRET).count == 0
    for raw in (False, True):
        assert numbers_in(read_all(client, "t", raw=raw).text) == [*range(1, 3011)]
        assert numbers_in(read_all(client, "other", raw=raw).text) == [*range(1, 2001)]


def test_deletion_reaches_every_place_and_spares_the_rest(leaky, isolated):
    leaky.delete_terminal("t")
    stored = everything_in(isolated / "state")
    assert (is_legible(stored), b"#2999 " in stored) == (False, False)
    assert numbers_in(read_all(leaky, "other", raw=True).text) == [*range(1, 2001)]
    assert leaky.search_output("#1000 ")[0].terminal == "other"


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_secret_that_was_typed_with_a_slip_across_the_margin(client, isolated, home, shell):
    client.create_terminal("t", shell=needs.program(shell), cols=20)
    client.run_command("true", "t")
    with open_stream(client, "t", {}) as stream:
        for key in f"true 1234 {SECRET[:7]}x\x7f{SECRET[7:]}":
            size = client.terminal_status("t").bytes
            stream.send(key.encode())
            eventually(lambda size=size: client.terminal_status("t").bytes > size)
        stream.send(b"\r")
        eventually(lambda: [c.exit_code for c in client.list_commands("t")] == [0, 0])
        assert client.redact_output("t", SECRET).count
        frames = [stream.recv(timeout=60)]
        while not (isinstance(frames[-1], bytes) and b"****" in frames[-1]):
            frames.append(stream.recv(timeout=60))
        assert '"snapshot"' in frames[-2]
    raw = read_all(client, "t", raw=True).text
    assert not set("QZXVW") & set(raw), raw
    assert not is_legible(everything_in(isolated / "state"))
    assert client.run_command("echo on", "t").output == "on\n"


def test_a_key_of_several_lines_in_a_terminal_that_has_ended(client, isolated):
    key = f"{{\n  {SECRET}\n  second half: é€\n}}\n"
    client.run_command(f"printf %s {shlex.quote(key)}", "t")
    client.kill_terminal("t")
    client.redact_output("t", key)
    assert f"{{\n  {COVERED}\n  {'*' * 18}\n}}\n" in read_all(client, "t").text
    assert "second" not in client.read_screen("t").text
    assert b"second half" not in everything_in(isolated / "state")


def test_texts_and_patterns_past_their_limits_are_refused(client):
    client.run_command(f"echo {'a' * 5000}b", "t")
    refusals = {
        "invalid": [lambda: client.redact_output("t", " \n")],
        "limit": [
            lambda: client.redact_output("t", "a" * 20_000),
            lambda: client.search_output("a" * 4097),
            lambda: client.wait_for_output("a" * 4097, "t"),
            lambda: client.search_output(r"(\pL{500}){2}" * 50, regex=True),
        ],
    }
    for code, calls in refusals.items():
        for call in calls:
            with pytest.raises(PtyError) as caught:
                call()
            assert caught.value.code == code
    assert not client.search_output("(a+)+$", regex=True).matches
    assert len(client.search_output("a" * 4096).matches) == 2


def test_a_startup_command_that_held_the_text_is_erased_and_never_run(client, isolated, tmp_path):
    (tmp_path / "precious").touch()
    waits = "until [ -e go ]; do sleep 0.02; done"
    client.create_terminal("t", startup_commands=[waits, f"true\nrm -f {SECRET}", "touch done"])
    eventually(lambda: client.list_commands("t").commands)
    client.redact_output("t", SECRET)
    assert not is_legible(everything_in(isolated / "state"))
    (tmp_path / "go").touch()
    eventually((tmp_path / "done").exists)
    client.restart_terminal("t")
    assert client.run_command("ls precious", "t").exit_code == 0

    for program in (f"rm -f {SECRET}", "rm -f $K"):
        name = client.create_terminal(program=program, env={"K": SECRET}).name
        client.redact_output(name, SECRET)
        client.restart_terminal(name)
        client.wait_for_output(terminal=name, until="exited")
        assert (tmp_path / "precious").exists()


def test_a_prompt_that_holds_the_text_is_erased(client, isolated):
    client.run_command(f"PS1='{SECRET}$ '", "t")
    eventually(lambda: client.read_screen("t").text.endswith(f"{SECRET}$"))
    client.redact_output("t", SECRET)
    assert not is_legible(everything_in(isolated / "state"))
    assert client.run_command("PS1='$ '; echo on", "t").output == "on\n"
