"""What a bubblewrap sandbox keeps in, and out of sight."""

import os
import socket
from pathlib import Path

import psutil
import pytest

from jupyter_pty import Client, PtyError
from jupyter_pty.host.places.bubblewrap import hidden_paths
from jupyter_pty.state.paths import StateFolder
from tests.support import needs
from tests.support.hosts import in_the_host

CONNECT = "/usr/bin/python3 -c 'import socket, sys; socket.socket({}).connect({})'"


def run(client, command, terminal="t"):
    outcome = client.run_command(command, terminal)
    return outcome.output, outcome.exit_code


def test_only_the_writable_folders_change(client, make_sandbox, tmp_path, home):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/x").write_text("shown\n")
    (home / "diary").write_text("private")
    make_sandbox("bubblewrap", readable=["data"])
    assert client.create_terminal("t", sandbox="box").cwd == f"{tmp_path}/project"
    assert run(client, "echo in > f; cat ../data/x") == ("shown\n", 0)
    assert (tmp_path / "project/f").read_text() == "in\n"
    for path in ("/usr/x", "/etc/x", "/x", "../data/y"):
        assert run(client, f"echo > {path}")[1] != 0, path
    assert run(client, "test -w /proc/sys/kernel/core_pattern")[1] == 1
    assert run(client, "mount -o remount,rw ../data; echo > ../data/y")[1] != 0
    assert run(client, "cat ~/diary")[1] != 0
    assert run(client, f"echo 1 > ~/own; echo 2 > {tmp_path}/beside")[1] == 0
    assert not (home / "own").exists()
    assert not (tmp_path / "beside").exists()
    assert run(client, "ls -A /run") == ("user\n", 0)
    assert run(client, f"kill -0 {os.getpid()}")[1] != 0

    client.create_terminal("u", sandbox="box")
    assert run(client, f"cat ~/own {tmp_path}/beside", "u") == ("1\n2\n", 0)
    make_sandbox("bubblewrap", "other")
    client.create_terminal("v", sandbox="other")
    assert run(client, "cat ~/own", "v")[1] != 0


def test_our_state_stays_hidden_even_in_a_writable_folder(client, make_sandbox, isolated, home):
    runtime = home / ".local/share/jupyter/runtime"
    runtime.mkdir(parents=True)
    (runtime / "jpserver-1.json").write_text("a token")
    make_sandbox("bubblewrap", writable=[str(isolated), str(home)])
    client.create_terminal("t", sandbox="box")
    connect = CONNECT.format("socket.AF_UNIX", f'"{isolated}/state/host.sock"')
    assert run(client, connect, "outside") == ("", 0)
    assert "FileNotFoundError" in run(client, connect)[0]
    assert run(client, f"find {isolated}/state ~/.local/share/jupyter -mindepth 1") == ("", 0)
    assert "busy" in run(client, "mv ~/.local ~/moved")[0]
    assert (runtime / "jpserver-1.json").exists()


def test_what_the_system_keeps_from_others_is_hidden_even_from_root(client, make_sandbox):
    make_sandbox("bubblewrap")
    client.create_terminal("t", sandbox="box")
    private = "find /etc -type f ! -perm -o=r -readable 2>/dev/null"
    assert run(client, f"{private}; test -s /etc/shadow -a -r /etc/shadow") == ("", 1)
    assert run(client, "grep -c ^root: /etc/passwd") == ("1\n", 0)


def test_the_network_is_off_unless_asked_for(client, make_sandbox):
    make_sandbox("bubblewrap")
    make_sandbox("bubblewrap", "online", network=True)
    client.create_terminal("t", sandbox="box")
    client.create_terminal("u", sandbox="online")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = CONNECT.format("", f'("127.0.0.1", {listener.getsockname()[1]})')
        assert "ConnectionRefusedError" in run(client, connect)[0]
        assert run(client, connect, "u") == ("", 0)


def test_secrets_stay_out_and_own_variables_stay_in(make_sandbox, monkeypatch):
    for name in ("API_TOKEN", "SSH_AUTH_SOCK", "PLAIN"):
        monkeypatch.setenv(name, f"{name}-xyzzy")
    make_sandbox("bubblewrap")
    with Client() as client:
        terminal = client.create_terminal("t", sandbox="box", env={"MY_KEY": "given-xyzzy"})
        found, _ = run(client, "{ env; cat /proc/[0-9]*/environ; } | grep -ao '[A-Za-z_]*-xyzzy'")
        assert set(found.split()) == {"PLAIN-xyzzy", "given-xyzzy"}
        outer = psutil.Process(terminal.pid)
        assert "xyzzy" not in repr((outer.environ(), outer.cmdline()))


def test_a_folder_that_became_a_link_is_refused(client, make_sandbox, tmp_path, home):
    (tmp_path / "project/sub").mkdir()
    make_sandbox("bubblewrap")
    make_sandbox("bubblewrap", "inner", writable=["project/sub"])
    client.create_terminal("t", sandbox="box")
    assert run(client, f"rmdir sub && ln -s {home} sub") == ("", 0)
    with pytest.raises(PtyError, match="has become a link"):
        client.create_terminal(sandbox="inner")


def test_bad_sandboxes_are_refused(client, make_sandbox, isolated):
    make_sandbox("bubblewrap")
    for name, kind, options, code, cause in [
        ("box", "bubblewrap", {}, "conflict", "already"),
        ("a/b", "bubblewrap", {}, "invalid", "'/'"),
        ("x", "bubblewrap", {"writable": ["nope"]}, "invalid", "'nope' does not exist"),
        ("x", "bubblewrap", {"writable": ["/"]}, "invalid", "way out"),
        ("x", "bubblewrap", {"readable": [f"{isolated}/state"]}, "invalid", "way out"),
        ("x", "bubblewrap", {"host": "h"}, "invalid", "has no 'host'"),
        ("x y", "ssh", {}, "invalid", "one destination"),
        ("x", "ssh", {"host": "-oProxyCommand=x"}, "invalid", "one destination"),
        ("x", "command", {}, "invalid", "as its argv"),
        ("x", "command", {"argv": ["no-such-relay"]}, "invalid", "'no-such-relay'"),
        ("x", "jail", {}, "invalid", "kind"),
    ]:
        with pytest.raises(PtyError, match=cause) as refusal:
            client.create_sandbox(name, kind, **options)
        assert refusal.value.code == code
    assert [each.name for each in client.list_sandboxes()] == ["box"]


def test_nothing_falls_back_to_this_machine(client, make_sandbox, isolated, tmp_path):
    with pytest.raises(PtyError, match="no sandbox 'box'"):
        client.create_terminal(sandbox="box")
    make_sandbox("bubblewrap")
    client.create_workspace("w", sandbox="box")
    assert client.create_terminal("t", workspace="w").sandbox == "box"
    client.run_command("mkdir -p ~/a/b; chmod 0 ~/a", "t")
    client.open_pane("t")
    client.save_layout("l")
    client.delete_terminal("t")
    client.load_layout("l")
    assert client.list_sandboxes()[0].members == ["t"]
    client.create_terminal("here")
    with pytest.raises(PtyError, match="runs on this machine"):
        client.configure_terminal("here", workspace="w")
    with pytest.raises(PtyError, match="terminal 't'"):
        client.remove_sandbox("box")
    client.kill_terminal("t")
    client.remove_workspace("w")
    client.remove_sandbox("box")
    assert not list(Path(isolated, "state/sandboxes").iterdir())
    for call in (lambda: client.run_command("touch ran", "t"), lambda: client.load_layout("l")):
        with pytest.raises(PtyError, match="sandbox 'box' was removed"):
            call()
    client.remove_layout("l")
    assert not list(tmp_path.rglob("ran"))


def test_unsetting_a_variable_uncovers_nothing(make_sandbox, monkeypatch, tmp_path):
    (tmp_path / "project/run").mkdir()
    (tmp_path / "project/run/jpserver-1.json").touch()
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", f"{tmp_path}/project/run")
    monkeypatch.setenv("PLAIN", "1")
    make_sandbox("bubblewrap")
    with Client() as client:
        client.create_terminal("t", sandbox="box")
        client.configure_terminal("t", unset_env=["JUPYTER_RUNTIME_DIR", "PLAIN"])
        client.restart_terminal("t")
        assert run(client, "ls run; echo ${PLAIN-unset}") == ("unset\n", 0)
        client.restart_terminal("t", fresh=True)
        assert run(client, "ls run; echo ${PLAIN-unset}") == ("1\n", 0)


def test_a_readable_path_cannot_be_moved_aside(client, make_sandbox, tmp_path):
    (tmp_path / "project/.git/hooks").mkdir(parents=True)
    make_sandbox("bubblewrap", readable=["project/.git/hooks"])
    client.create_terminal("t", sandbox="box")
    tests = "test -w .git && ! test -w .git/hooks"
    assert (run(client, tests), "busy" in run(client, "mv .git old")[0]) == (("", 0), True)


def test_the_stores_of_other_machines_are_hidden_too(tmp_path):
    hidden = hidden_paths(StateFolder(tmp_path / "state/machines/second-1"), {})
    assert {tmp_path / "state", Path("/etc/jupyter").resolve()} <= set(hidden)


def test_gpus_are_there_only_when_asked_for(own_host, tmp_path, monkeypatch):
    """Links to /dev/zero stand in for their devices."""
    needs.program("bwrap")
    devices = tmp_path / "dev"
    (devices / "dri").mkdir(parents=True)
    loader = tmp_path / "nvidia-modprobe"
    loader.write_text(f"#!/bin/sh\nln -s /dev/zero {devices}/nvidia-uvm\n")
    loader.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    fault = f"from jupyter_pty.host.places import gpus; gpus.DEVICES = gpus.Path({str(devices)!r})"
    in_the_host(monkeypatch, tmp_path, fault)
    with Client() as client:
        assert client.create_sandbox("with", "bubblewrap", gpus=True).gpus
        with pytest.raises(PtyError, match="shows none in /dev"):
            client.create_terminal("t", sandbox="with")
        for name in ("dri/card0", "dri/renderD128", "kfd", "nvidia0", "nvidiactl", "sda"):
            (devices / name).symlink_to("/dev/zero")
        client.create_sandbox("without", "bubblewrap")
        opened = 'for f in dri/* kfd nvidia* sda; do head -c1 "$f" &>/dev/null && echo "$f"; done'
        seen = {}
        for name in ("with", "without"):
            client.create_terminal(name, sandbox=name)
            seen[name] = sorted(run(client, f"cd /dev; {opened}", name)[0].split())
    expected = ["dri/renderD128", "kfd", "nvidia-uvm", "nvidia0", "nvidiactl"]
    assert seen == {"with": expected, "without": []}
