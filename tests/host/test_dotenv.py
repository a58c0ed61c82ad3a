"""The text of a .env file, as the panel's forms take it."""

import pytest

from jupyter_pty import PtyError
from jupyter_pty.formats.dotenv import assignments
from tests.support.hosts import remove_places

KNOWN = {"HOME": "/h", "P": "/bin"}


def read(text):
    return dict(assignments(text, lambda name, default: KNOWN.get(name) or default or ""))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("A=$P:/opt/x", "/bin:/opt/x"),
        ("export A = ${P}s  # why", "/bins"),
        ("# one\r\n\n A=~/data:~:a~b:~b \r\n", "/h/data:/h:a~b:~b"),
        ('A="a b # $P \\$P \\"\\n" # why', 'a b # /bin $P "\n'),
        ("A='~/$P \\n\ntwo'", "~/$P \\n\ntwo"),
        ('A="~"', "~"),
        ("A=${NO:-$P/d} ${P:-no}$NO", "/bin/d /bin"),
        ("A=x=y#z it's 5$ C:\\n \\$P", "x=y#z it's 5$ C:\\n $P"),
        ("A=", ""),
        ("A= # why", ""),
    ],
)
def test_what_a_line_means(text, value):
    assert read(text) == {"A": value}


@pytest.mark.parametrize("line", ["B", "B C=1", 'B="open', "B='a' b", "B=$(date)", "B=${P%/*}"])
def test_a_line_that_cannot_be_read_is_named(line):
    with pytest.raises(PtyError, match="Line 2 of"):
        read(f"A=1\n{line}\nC=3")


def test_values_come_from_the_shell_that_is_meant_and_secrets_are_masked(client):
    client.create_sandbox("far", "command", argv=["env", "HOME=/usr"])
    client.create_workspace("w", env={"MY_TOKEN": "hunter2"})
    client.create_terminal("t", workspace="w")
    client.run_command("export OWN=1", "t")
    text = "MY_TOKEN=********\nA=$OWN$NO\nB=$A-$MY_TOKEN"
    for place in ({"terminal": "t"}, {"workspace": "w"}):
        got = client.preview_variables(text, **place)
        assert got.env == {"MY_TOKEN": "********", "A": "1", "B": "1-hunter2"}
        assert got.shown["B"] == "1-********"
        assert got.notice == "Values such as $OWN are those in 't'. $NO is not set, so it is empty."
    with pytest.raises(PtyError, match="not known until a terminal runs there"):
        client.preview_variables("D=~/d", sandbox="far")
    client.create_terminal("inside", sandbox="far")
    assert client.preview_variables("D=~/d", sandbox="far").env == {"D": "/usr/d"}
    remove_places(client)
