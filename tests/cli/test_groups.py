"""Words that are about many terminals."""


def test_run_creates_in_a_workspace_and_broadcast_reports_each_terminal(client, cli):
    client.create_workspace("crew", env={"ROLE": "member"})
    try:
        assert cli("run", "-t", "a", "--workspace", "crew", "echo $ROLE")[:2] == (0, "member\n")
        client.create_terminal("b")
        status, _, err = cli("run", "-t", "b", "--workspace", "crew", "touch ran")
        assert (status, "not in the workspace" in err) == (125, True)
        assert not client.list_commands("b")

        command = 'printf "%s\\n" one "$ROLE"; test -n "$ROLE"'
        status, out, err = cli("broadcast", "-t", "a", "-t", "b", "-t", "absent", command)
        assert (status, out) == (1, "a: one\na: member\nb: one\nb: \n")
        assert "b: exit code 1. absent: refused: There is no terminal" in err
        assert cli("broadcast", "--workspace", "crew", "true") == (0, "", "")
    finally:
        client.remove_workspace("crew")


def test_events_are_followed_with_their_captures(client, start):
    client.create_terminal("t")
    client.add_watch("nan", "t", label="NaN", capture=1)
    client.run_command("echo loss=NAN | tr N n | tr A a; echo next", "t")
    follower = start("events", "t", "--kind", "watch", "--follow")
    matched, captured = (follower.stdout.readline().rstrip("\n").split("\t") for _ in range(2))
    assert (matched[4], matched[6], matched[10]) == ("matched", "NaN", "loss=nan")
    assert captured[11].startswith(r"loss=nan\nnext")
    client.run_command("echo nan again", "t")
    assert "\tnan again\t" in follower.stdout.readline()
