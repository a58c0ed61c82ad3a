"""A JupyterLab that the tests can reach into, and that calls on no one outside."""

import contextlib
import json
import os
import tempfile

from tests.support.jupyter import JupyterServer

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
# No test uses these parts of JupyterLab, which weigh on every page and notebook that opens.
_PACKAGES = (
    "cell-toolbar celltags completer console debugger extensionmanager help hub inspector "
    "logconsole lsp metadataform pluginmanager toc tooltip workspaces"
)
UNUSED_PLUGINS = [
    *(f"@jupyterlab/{name}-extension" for name in _PACKAGES.split()),
    "@jupyterlab/apputils-extension:splash",
    "@jupyterlab/fileeditor-extension:language-server",
    "@jupyterlab/notebook-extension:language-server",
    "@jupyterlab/notebook-extension:toc",
    "@jupyterlab/notebook-extension:update-raw-mimetype",
]
# A cookie stands in for a user's role.
CONFIG = """
from jupyter_server.auth import Authorizer

class ByCookie(Authorizer):
    def is_authorized(self, handler, user, action, resource):
        return resource != "terminals" or action == handler.get_cookie("may", action)

c.ServerApp.authorizer_class = ByCookie
"""


def leave_out(root, plugins):
    """From the pages that the server in this folder serves from now on."""
    path = root / ".config/labconfig/page_config.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"disabledExtensions": dict.fromkeys(plugins, True)}))


@contextlib.contextmanager
def lab_server_in(root, *options):
    settings = root / ".settings"
    for plugin, values in SETTINGS.items():
        path = settings / f"@jupyterlab/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    leave_out(root, UNUSED_PLUGINS)
    (root / ".config/jupyter_server_config.py").write_text(CONFIG)
    # The kernels' sockets go here, and the path of a socket has to be short.
    runtime = tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)
    folders = {"JUPYTER_CONFIG_PATH": str(root / ".config"), "JUPYTER_RUNTIME_DIR": runtime.name}
    server = JupyterServer(
        root,
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        f"--LabApp.user_settings_dir={settings}",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        f"--JupyterNotebookApp.user_settings_dir={settings}",
        # Over TCP, another process can take a port between its being chosen and being bound.
        "--KernelManager.transport=ipc",
        # Both of these checks start Node, which no test needs.
        "--LanguageServerManager.autodetect=False",
        "--ServerApp.tornado_settings={'page_config_data': {'buildCheck': False}}",
        *options,
        app="jupyterlab",
        env=os.environ | folders,
    )
    with runtime, server:
        try:
            yield server
        finally:
            # Asked to stop, JupyterLab can wait for ever on an idle anyio thread, even without us.
            server.kill()
