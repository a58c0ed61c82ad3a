"""The extension's life: it starts lightly, and neither its death nor its shutdown ends a job."""

import subprocess
import sys

from jupyter_pty import Client
from tests.mcp.agents import over_http
from tests.support.hosts import eventually
from tests.support.jupyter import JupyterServer

COUNT = "n=0; until [ -e stop ]; do echo $((n+=1)); sleep 0.01; done; echo $n > last"


async def test_a_job_outlives_the_server_and_loses_no_line(own_host, tmp_path):
    with JupyterServer(tmp_path) as server, Client() as local:
        eventually(lambda: f"serves MCP at {server.url}pty/mcp\n" in server.log())
        assert not (own_host / "host.lock").exists()

        async with over_http(server, mode="legacy") as model:
            await model("run_command", command=COUNT, terminal="job", timeout=0)
            job = local.terminal_status("job").command_id
            await model("wait_for_output", terminal="job", pattern="^3$", regex=True)
            server.kill()
            local.wait_for_output(terminal="job", until="output")
            server.start()
            (tmp_path / "stop").touch()
            # The same session: it never learns that the server was replaced.
            ended = await model("wait_for_output", command_id=job, max_chars=10**6)
        status, *lines = ended.splitlines()
        assert status.startswith("Exit 0 ")
        assert lines == [str(n + 1) for n in range(int((tmp_path / "last").read_text()))]

        local.run_command("sleep 600", "job", timeout=0)
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert local.terminal_status("job").command == "sleep 600"
        assert "Traceback" not in server.log()
        assert "Task was destroyed" not in server.log()


def test_loading_it_imports_nothing_slow():
    code = (
        "import sys, jupyter_pty.server.app, jupyter_pty.server.routes; "
        "print({'mcp', 'pydantic', 'httpx2', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_pages_learn_that_it_is_on(jp_web_app):
    assert jp_web_app.settings["page_config_data"]["ptyEnabled"] is True
