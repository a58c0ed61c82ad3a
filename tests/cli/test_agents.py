import json
import subprocess

from jupyter_pty.cli import main
from jupyter_pty.mcp.configs import client_config
from jupyter_pty.mcp.guide import skill_file
from jupyter_pty.mcp.tools import manifest


def test_schema_skill_and_configuration_need_no_host(own_host, capsys):
    assert main(["schema", "--tools", "all"]) == 0
    assert json.loads(capsys.readouterr().out) == manifest("all") != manifest("default")
    assert main(["--skill"]) == 0
    assert capsys.readouterr().out == skill_file()
    assert main(["mcp-config", "cursor"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out) == json.loads(client_config("cursor", url=None).text)
    assert "mcp.json" in err
    assert main(["mcp-config", "nobody"]) == 2
    assert "cursor" in capsys.readouterr().err
    assert not own_host.exists()


def test_mcp_serves_on_stdio(start, client, tmp_path):
    (tmp_path / "project").mkdir()
    server = start("mcp", "--project", "project", "--client", "mine", stdin=subprocess.PIPE)

    def send(**message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

    info = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info}
    send(id=1, method="initialize", params=hello)
    assert json.loads(server.stdout.readline())["id"] == 1
    send(method="notifications/initialized")
    send(id=2, method="tools/call", params={"name": "run_command", "arguments": {"command": "pwd"}})
    assert f"{tmp_path}/project" in server.stdout.readline()
    assert client.list_commands()[0].client == "mine"
    server.stdin.close()
    assert server.wait() == 0
