"""A JupyterLab that the tests can reach into, and that calls on no one outside."""

import contextlib
import json

from tests.support.jupyter import JupyterServer

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}


@contextlib.contextmanager
def lab_server_in(root, *options):
    settings = root / ".settings"
    for plugin, values in SETTINGS.items():
        path = settings / f"@jupyterlab/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    server = JupyterServer(
        root,
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        f"--LabApp.user_settings_dir={settings}",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        f"--JupyterNotebookApp.user_settings_dir={settings}",
        # Both of these checks start Node, which no test needs.
        "--LanguageServerManager.autodetect=False",
        "--ServerApp.tornado_settings={'page_config_data': {'buildCheck': False}}",
        *options,
        app="jupyterlab",
    )
    with server:
        try:
            yield server
        finally:
            # Asked to stop, JupyterLab can wait for ever on an idle anyio thread, even without us.
            server.kill()
