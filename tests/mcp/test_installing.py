"""`mcp-config CLIENT --install`, on files as people keep them."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jupyter_pty import PtyError
from jupyter_pty.cli import main
from jupyter_pty.mcp import jsonc
from jupyter_pty.mcp.configs import CLIENTS, client_config, client_file
from jupyter_pty.mcp.installing import install

URL = "http://localhost:8888"
JSONC = """// Mine, é.
{
\t"z": "http://a/*b*/", /* } */
\t"mcpServers": {
\t\t"other": {"command": "x", "big": 1.50} // The last, "for now".
\t},
\t"a": [1, 2,],
}
"""
TOML = """# Mine, é.
model = 'x'  # Why.

[mcp_servers.other]
command = "x"

# Trusted.
[projects."/a b"]
trust_level = "trusted"
"""


def parsed(client, path):
    text = path.read_text("utf-8-sig")
    return tomllib.loads(text) if client == "codex" else jsonc.loads(text)


def only_adds(old, new):
    rest = iter(new)
    return all(byte in rest for byte in old)


@pytest.mark.parametrize("client", CLIENTS)
def test_a_first_install_writes_what_is_printed(client, home, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CODEX_HOME", raising=False)
    for changed in (True, False):
        assert main(["mcp-config", client, "--install", "--json"]) == 0
        said = json.loads(capsys.readouterr().out)
        assert said == {"file": str(client_file(client)), "changed": changed}
    assert client_file(client).read_text() == client_config(client).text


@pytest.mark.parametrize(
    ("client", "text"), [("gemini", JSONC), ("codex", TOML)], ids=["json", "toml"]
)
@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_rest_of_the_file_stays(client, text, bom, newline, tmp_path):
    real, link = tmp_path / "dotfile", tmp_path / "link"
    real.write_bytes(old := (bom + text.replace("\n", newline)).encode())
    real.chmod(0o640)
    link.symlink_to(real)
    theirs = parsed(client, real)
    for url in (None, URL, None):
        config = client_config(client, url=url)
        assert install(config, link)
        ((section, ours),) = config.document.items()
        assert parsed(client, real) == theirs | {section: theirs[section] | ours}
        new = real.read_bytes()
        assert text == JSONC or new.startswith(old)
        assert only_adds(old, new) and new.count(b"\n") == new.count(newline.encode())
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert sorted(tmp_path.iterdir()) == [real, link]


@pytest.mark.parametrize(
    "text",
    [
        '[mcp_servers.jupyter-pty]\ncommand = "old" # Why.\nrequired = false\nenv.A = "1"\n',
        '[mcp_servers."jupyter-pty"]\nrequired=false\n[b]\n[mcp_servers.jupyter-pty.env]\nA = "1"',
        'mcp_servers = { jupyter-pty = { required = false, env = { A = "1" } } } # Why.\n',
        'mcp_servers.jupyter-pty.required = false\nmcp_servers.jupyter-pty.env.A = "1"\nb = 2\n',
    ],
)
def test_what_the_user_added_to_our_entry_stays(text, tmp_path):
    (path := tmp_path / "config.toml").write_text(text)
    config = client_config("codex")
    install(config, path)
    ours = config.document["mcp_servers"]["jupyter-pty"]
    entry = ours | {"required": False, "env": ours["env"] | {"A": "1"}}
    assert parsed("codex", path) == tomllib.loads(text) | {"mcp_servers": {"jupyter-pty": entry}}
    assert path.read_text().count("# Why.") == text.count("# Why.")


@pytest.mark.parametrize(
    "text", ['mcp_servers.a.command = "x"\nb = 2\n', "mcp_servers = {}\nb = 2"]
)
def test_servers_that_are_not_written_as_tables(text, tmp_path):
    (path := tmp_path / "config.toml").write_text(text)
    install(client_config("codex"), path)
    document = parsed("codex", path)
    assert (document["b"], document["mcp_servers"]["jupyter-pty"]["required"]) == (2, True)


def test_a_pasted_token_stays_with_its_server_and_other_inputs_stay(tmp_path):
    path = tmp_path / "mcp.json"
    path.write_text(client_config("cline", url=URL).text.replace("PASTE_THE_TOKEN_HERE", "s3cret"))
    assert not install(client_config("cline", url=URL), path)
    assert install(client_config("cline", url="http://other"), path)
    assert "s3cret" not in path.read_text()

    path.write_text('{"inputs": [{"id": "theirs"} /* Why. */]}')
    assert [install(client_config("vscode", url=URL), path) for _ in "12"] == [True, False]
    assert [each["id"] for each in parsed("vscode", path)["inputs"]] == ["theirs", "jupyter-token"]
    assert "/* Why. */" in path.read_text()


def test_the_options_that_the_user_added_stay(tmp_path):
    path, options = tmp_path / ".mcp.json", ["--tools", "all", "--project=/a b"]
    path.write_text(json.dumps({"mcpServers": {"jupyter-pty": {"args": ["mcp", *options]}}}))
    assert [install(client_config("claude-code"), path) for _ in "12"] == [True, False]
    assert parsed("claude-code", path)["mcpServers"]["jupyter-pty"]["args"] == ["mcp", *options]

    text = client_config("cline", url=URL).text.replace("PASTE_THE_TOKEN_HERE", "s3cret")
    path.write_text(text.replace("client=cline", "client=cline&tools=all"))
    assert not install(client_config("cline", url=URL), path)


def test_an_approval_stays_and_so_does_a_confinement(tmp_path):
    path = tmp_path / "config.toml"
    approval = '[mcp_servers.jupyter-pty.tools.run_command]\napproval_mode = "approve"\n'
    path.write_text(f'[mcp_servers.jupyter-pty]\ncommand = "old"\n\n{approval}')
    for url in (None, URL):
        install(client_config("codex", url=url, sandbox="box"), path)
        with pytest.raises(PtyError, match="--sandbox"):
            install(client_config("codex"), path)
    assert approval in path.read_text()


@pytest.mark.parametrize(
    ("client", "data", "cause"),
    [
        ("gemini", b'// A.\n{"a": 1\n"b": 2}', "line 3"),
        ("gemini", b"[]", "mcpServers"),
        ("gemini", b'{"mcpServers": []}', "mcpServers"),
        ("gemini", "{}".encode("utf-16"), "UTF-8"),
        ("codex", b"a = 1\nb = \n", "line 2"),
    ],
)
def test_a_broken_file_is_left_alone(client, data, cause, tmp_path):
    (path := tmp_path / "file").write_bytes(data)
    with pytest.raises(PtyError, match=cause):
        install(client_config(client), path)
    assert path.read_bytes() == data


GAPS = st.sampled_from(["", " ", "\n  ", '/*kept,"}*/', "//kept,{\n"])


@given(st.lists(st.sampled_from("abc"), unique=True), st.sampled_from("abc"), st.data())
def test_one_member_changes_in_any_layout(names, name, data):
    tokens = ["{", *(token for each in names for token in (f'"{each}": "//,"', ","))]
    tokens = [*tokens[: -1 if names and data.draw(st.booleans()) else None], "}"]
    text = "".join(token + data.draw(GAPS) for token in tokens)
    old = dict.fromkeys(names, "//,")
    edits = [(jsonc.put(text, [name], {"x": [1]}), old | {name: {"x": [1]}})]
    if name in names:
        edits.append((jsonc.remove(text, [name]), {k: v for k, v in old.items() if k != name}))
    for new, expected in edits:
        assert (jsonc.loads(new), new.count("kept")) == (expected, text.count("kept"))
