"""Environments that are not ours alone, and systems that are not new."""

import re
import sys
from pathlib import Path

import mcp
import pytest

from tests.mcp.agents import body, over_http
from tests.support.hosts import eventually
from tests.support.jupyter import JupyterServer

ROOT = Path(__file__).parents[2]
UV = ("uv", "pip")
OURS, THEIRS = "ours", "jupyter-ai==3.2.0"

pytestmark = pytest.mark.timeout(900)


@pytest.mark.parametrize("order", [(OURS, THEIRS), (THEIRS, OURS)], ids=" then ".join)
async def test_jupyter_ai_and_we_both_serve_mcp(order, installer, wheel, environment, tmp_path):
    python = environment / "python"
    for each in order:
        installer(*UV, "install", "--python", python, f"{wheel}[lab]" if each == OURS else each)
    installer(*UV, "check", "--python", python)

    option = "--MCPExtensionApp.mcp_port=0"
    with JupyterServer(tmp_path, option, app="jupyterlab", python=python) as server:
        async with over_http(server) as model:
            assert body(await model("run_command", command="echo $((6*7))")) == "42\n"
        port = eventually(lambda: re.search(r"MCP server started on port (\d+)", server.log()))[1]
        async with mcp.Client(f"http://localhost:{port}/mcp") as theirs:
            assert (await theirs.list_tools()).tools


@pytest.fixture(scope="module")
def wanted(installer, tmp_path_factory):
    """What an old system installs: we without libghostty, and the Node that builds us."""
    folder = tmp_path_factory.mktemp("old")
    build = (sys.executable, "-m", "build", "--no-isolation", "--wheel", "--outdir", folder, ROOT)
    installer(*build, JUPYTER_PTY_ENGINE="pyte")
    (wheel,) = folder.glob("*.whl")
    (folder / "wanted.txt").write_text(f"{wheel}[lab]\nnodejs-wheel>=22.12\n")
    return folder / "wanted.txt"


@pytest.mark.parametrize(
    "platform",
    [
        "x86_64-manylinux_2_17",
        "aarch64-manylinux_2_17",
        "x86_64-apple-darwin",
        "aarch64-apple-darwin",
    ],
)
def test_every_dependency_has_a_wheel_for_old_systems(platform, installer, wanted):
    target = ("--python-platform", platform, "--python-version", "3.11", "--only-binary", ":all:")
    resolved = installer(*UV, "compile", *target, wanted, MACOSX_DEPLOYMENT_TARGET="12.0")
    assert "\npyte==" in resolved
