"""`export`, `import`, `accept` and `replay`, in a pipe and on a tty."""

import json
import subprocess

from tests.transfer.files import VERSION_1, bundle, cast, contents, imported


def test_a_terminal_goes_through_a_pipe(client, cli, tmp_path):
    status, out, err = cli("import", VERSION_1)
    assert (status, out) == (0, "sample\n")
    assert "Review it: jupyter pty review " in err
    command = "set -o pipefail; jupyter-pty export sample - | jupyter-pty import --json -"
    done = subprocess.run(["bash", "-c", command], capture_output=True, check=True)
    assert json.loads(done.stdout)["name"] == "sample-2"
    assert b"look for secrets" in done.stderr
    assert contents(client, "sample-2") == contents(client, "sample")
    assert cli("export", "sample", "s.html")[:2] == (0, f"{tmp_path / 's.html'}\n")


def test_a_person_sees_progress_and_is_asked_before_accepting(client, person, tmp_path):
    profile = {"startup_commands": ["evil\r\x1b[Kharmless"]}
    (tmp_path / "file").write_bytes(bundle(terminal=profile))
    user = person("jupyter-pty import file; jupyter-pty accept made || jupyter-pty accept made")
    user.sees("[y/N]")
    assert b"Importing" in user.received
    assert r"evil\r\x1b[Kharmless" in user.screen.text()
    user.type("\n")
    user.sees("was not accepted")
    assert not client.terminal_status("made").accepted
    user.type("y\n")
    assert (user.status(), client.terminal_status("made").accepted) == (0, True)


def test_replay_follows_the_keys_and_leaves_the_screen_as_it_was(client, person):
    hour = 3600
    events = [[0, "o", "one\r\n"], [hour, "o", "two\x1b[6n\r\n"], [hour, "m", "mark"]]
    imported(client, cast(*events, [2 * hour, "o", "\x1b[?1049hthree"]))
    user = person("jupyter-pty replay file --no-skip-idle && jupyter-pty replay file --speed 50")
    user.sees("one")
    user.type("]")
    user.sees("two")
    assert b"three" not in user.received
    user.type("q")
    assert user.status() == 0
    assert (user.received.count(b"three"), user.screen.alternate) == (1, False)
    assert b"\x1b[6n" not in user.received
