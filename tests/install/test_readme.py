"""The README's install and its examples, as they are written there."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import httpx2
import nbformat
import pytest

from tests.mcp.agents import over_http
from tests.support.jupyter import JupyterServer

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text()
TRAIN = """
import os, time
print("out of memory, halving the batch", flush=True)
while not os.path.exists("go-on"):
    time.sleep(0.05)
print("trained", 6 * 7)
raise SystemExit(3)
"""

pytestmark = pytest.mark.timeout(900)


def examples(language, word):
    blocks = re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)
    found = [block for block in blocks if word in block]
    assert found, word
    return found


def shell(command, status=0):
    done = subprocess.run(
        command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(params=["wheel", "git"])
def source(request):
    if request.param == "wheel":
        return request.getfixturevalue("wheel").as_uri()
    return f"git+file://localhost{request.getfixturevalue('repository')}"


async def test_a_notebook_s_job_outlives_its_kernel_and_server(
    source, installer, environment, tmp_path
):
    install = shlex.split(re.search(r'`pip (install .*?) "\.\[lab\]"`', README)[1])
    pip = [sys.executable, "-m", "pip", "--python", environment / "python", *install]
    installer(*pip, "--no-compile", "-c", ROOT / "constraints.txt", f"jupyter-pty[lab] @ {source}")
    where = shell("python -c 'import jupyter_pty; print(jupyter_pty.__file__)'")
    assert where.startswith(str(environment.parent))

    (tmp_path / "Makefile").write_text("all:\n\t@echo built-$$((6*7))\n")
    (tmp_path / "train.py").write_text(TRAIN)
    cells = [*examples("python", "%load_ext"), *examples("python", "%pty run")]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    nbformat.write(notebook, "job.ipynb")
    with JupyterServer(tmp_path, app="jupyterlab", python=environment / "python") as server:
        page = httpx2.get(f"{server.url}lab", headers=server.headers, timeout=60).text
        script = re.search(r'"load": "([^"]+)"[^{}]*"name": "jupyter-pty"', page)[1]
        url = f"{server.url}lab/extensions/jupyter-pty/{script}"
        assert httpx2.get(url, headers=server.headers, timeout=60).is_success
        shell("jupyter execute --inplace job.ipynb")
        assert "built-42" in Path("job.ipynb").read_text()

        server.kill()
        server.start()
        commands = json.loads(shell("jupyter pty history --json"))["commands"]
        (job,) = [each for each in commands if each["command"] == "python train.py"]
        assert job["exit_code"] is None
        (tmp_path / "go-on").touch()
        async with over_http(server) as model:
            ended = await model("wait_for_output", terminal=job["terminal"], command_id=job["id"])
            assert ended.startswith("Exit 3 ")
            assert "halving the batch" in await model("search_output", query="out of memory")

    assert "trained 42" in shell("jupyter pty search trained")
    assert json.loads(shell("jupyter pty health --json"))["engine"] == "ghostty"
    config = json.loads(shell(examples("sh", "mcp-config")[0]))
    assert config["mcpServers"]["jupyter-pty"]["command"] == str(environment / "jupyter-pty")

    (tmp_path / "example.py").write_text(examples("python", "Client()")[0])
    (environment / "pytest").write_text("#!/bin/sh\necho 1 failed; exit 1\n")
    (environment / "pytest").chmod(0o755)
    assert shell("python example.py") == "1 1 failed\n\n"
