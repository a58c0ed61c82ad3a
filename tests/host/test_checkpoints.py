import pytest

from jupyter_pty import PtyError
from jupyter_pty.models import Change
from tests.support.hosts import eventually
from tests.support.shells import ALL_SHELLS, MAIN_SHELLS, in_shells


@in_shells(*ALL_SHELLS)
def test_a_checkpoint_holds_the_moment_and_a_diff_what_changed(shell, client, tmp_path):
    long = "é,%=" * 500
    shell.run(r"export A=1 B=2 MY_TOKEN=hunter2; printf '\033[31mred\033[0m\n'")
    first = client.add_checkpoint("first", shell.name, note="why")
    assert (first.label, first.note, first.cwd) == ("first", "why", str(tmp_path))
    assert (first.env["A"], "MY_TOKEN" in first.secrets) == ("1", True)
    assert "hunter2" not in repr(first.env)
    assert "mred\x1b[" in first.screen
    change = f"cd /usr; export A='two\nlines' C='{long}'; " + shell.pick("unset B", fish="set -e B")
    shell.run(change)
    shell.run("echo after; false")
    diff = client.diff_checkpoints("first", terminal=shell.name)
    assert [(c.command, c.exit_code) for c in diff.commands] == [
        (change, 0),
        ("echo after; false", 1),
    ]
    assert diff.cwd == Change(before=str(tmp_path), after="/usr")
    assert diff.env == {
        "A": Change(before="1", after="two\nlines"),
        "B": Change(before="2", after=None),
        "C": Change(before=None, after=long),
    }
    since = client.read_output(shell.name, checkpoint="first").text
    assert ("\nafter\n" in since, "red" in since, "__pty" in since) == (True, False, False)
    assert shell.result(shell.pick("echo $?", fish="echo $status")) == ("1\n", 0)


@pytest.mark.linux
@in_shells(*MAIN_SHELLS)
def test_taking_one_disturbs_neither_a_half_typed_line_nor_a_job(shell, client):
    shell.run("export A=1")
    shell.send("echo hal", enter=False)
    eventually(lambda: "echo hal" in shell.transcript())
    assert client.add_checkpoint(terminal=shell.name).env["A"] == "1"
    assert shell.type("f").output == "half\n"
    shell.run("export A=2; head -1")
    busy = client.add_checkpoint(terminal=shell.name)
    assert (busy.label, busy.env["A"], "PAGER" in busy.env) == ("2", "2", False)
    shell.send("mine")
    assert shell.wait().output == "mine\nmine\n"


def test_restore_opens_a_new_terminal_and_runs_nothing(shell, client, home, tmp_path):
    (home / ".bashrc").write_text("export A=rc\n")
    shell.start(startup_commands=[f"echo x >> {tmp_path}/ran"])
    shell.run("cd /usr; export A=1 MY_TOKEN=hunter2")
    checkpoint = client.add_checkpoint("good", shell.name)
    shell.run("cd /; export A=2 LATER=1")
    restored = client.restore_checkpoint(checkpoint.id, name="back")
    assert "not rolled back" in restored.notice
    assert "MY_TOKEN" in restored.notice
    assert len(client.list_commands("back")) == 0
    assert (
        client.run_command("echo $PWD $A ${LATER-no} ${MY_TOKEN-no}", "back").output
        == "/usr 1 no no\n"
    )
    assert (tmp_path / "ran").read_text() == "x\n"
    assert shell.result("echo $A") == ("2\n", 0)


def test_a_restored_terminal_follows_its_workspace_and_is_named_after_both(client, tmp_path):
    startup = [f"echo x >> {tmp_path}/ran"]
    client.create_workspace("w", env={"A": "1", "B": "1", "W_TOKEN": "s"}, startup_commands=startup)
    client.create_terminal("train", workspace="w")
    client.run_command("B=own", "train")
    checkpoint = client.add_checkpoint("good / run", "train")
    first, second = (client.restore_checkpoint(checkpoint.id) for _ in range(2))
    assert (first.name, second.name) == ("train-at-good-run", "train-at-good-run-2")
    assert (first.workspace, "W_TOKEN" in first.notice) == ("w", False)
    client.configure_workspace("w", set_env={"A": "2", "B": "2"})
    assert client.run_command("echo $A $B $W_TOKEN", first.id).output == "2 own s\n"
    assert (tmp_path / "ran").read_text() == "x\n"
    client.remove_workspace("w")


def test_listing_removing_and_repeated_labels(client):
    client.run_command("true", "a")
    older = client.add_checkpoint("same", "a")
    client.run_command("echo between", "a")
    newer = client.add_checkpoint("same", "a")
    client.run_command("true", "b")
    client.kill_terminal("b")
    other = client.add_checkpoint("ended", "b")
    assert list(client.list_checkpoints()) == [older, newer, other]
    assert [c.command for c in client.diff_checkpoints(older.id, "same").commands] == [
        "echo between"
    ]
    with pytest.raises(PtyError, match="Swap"):
        client.diff_checkpoints(newer.id, older.id)
    assert list(client.remove_checkpoint("same", "a")) == [older]
    client.delete_terminal("a")
    assert list(client.list_checkpoints()) == [other]
