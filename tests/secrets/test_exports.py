"""Exports hide secrets and say how many, unless the owner keeps them."""

import gzip
import re
from pathlib import Path

import pytest

from jupyter_pty import PtyError
from tests.support.made_up import GITHUB, VALUE, leaked


def exported(client, format, **options):
    result = client.export_terminal("t", "out", format=format, overwrite=True, **options)
    data = Path(result.path).read_bytes()
    text = (gzip.decompress(data) if format == "bundle" else data).decode()
    return result, re.sub(r"\\u001b\[[0-9;]*m|<[^>]*>", "", text)


def test_each_format(client, agent, leaky):
    for format in ("bundle", "cast", "text", "html", "ipynb"):
        result, text = exported(client, format)
        assert (format, leaked(text), result.hidden) == (format, [], 4)
        assert result.notice.startswith("Hid 4 secrets.")
        assert "[hidden: HF_TOKEN]" in text
        result, text = exported(client, format, keep_secrets=True)
        assert (result.hidden, VALUE in text, GITHUB in text) == (0, True, True)
    with pytest.raises(PtyError, match="Only the user"):
        exported(agent, "text", keep_secrets=True)


def test_a_bundle_opens_with_each_command_on_its_own_output(client, agent, leaky):
    client.export_terminal("t", "t.pty.gz")
    copy = client.import_terminal("t.pty.gz").name
    pairs = zip(client.list_commands("t"), client.list_commands(copy), strict=True)
    for original, copied in pairs:
        for raw in (False, True):
            expected = agent.read_output(command_id=original.id, raw=raw).text
            assert client.read_output(command_id=copied.id, raw=raw).text == expected


def test_secrets_across_the_pages_of_a_long_export(client):
    client.create_terminal("t", shell="bash", env={"HF_TOKEN": VALUE})
    client.run_command("yes $HF_TOKEN | head -12000 | tr '\\n' ' ' | fold -w 77", "t")
    for format in ("text", "cast"):
        result, text = exported(client, format)
        assert (leaked(text, [VALUE], size=4), result.hidden) == ([], 1)
