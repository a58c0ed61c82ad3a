import json
import re

import pytest

from jupyter_pty import PtyError
from jupyter_pty.settings import load_settings


def test_config_shows_values_and_their_sources_and_no_secret(cli, home, own_host, monkeypatch):
    in_python, in_json = (home / f".jupyter/jupyter_pty_config.{end}" for end in ("py", "json"))
    in_python.write_text("c.PtySettings.cols = 90\nc.PtySettings.rows = 9\n")
    values = {"rows": 10, "import_mb": 5, "inspector_url": "https://hush@llm.example/v1?key=hush"}
    in_json.write_text(json.dumps({"PtySettings": values}))
    monkeypatch.setenv("JUPYTER_PTY_IMPORT_MB", "7")
    monkeypatch.setenv("JUPYTER_PTY_INSPECTOR_KEY", "hush")
    status, out, _ = cli("config", "--json")
    shown = {each["name"]: (each["value"], each["source"]) for each in json.loads(out)["settings"]}
    expected = {
        "cols": (90, str(in_python)),
        "rows": (10, str(in_json)),
        "import_mb": (7, "JUPYTER_PTY_IMPORT_MB"),
        "history_mb": (2000, "default"),
        "inspector_key": ("********", "JUPYTER_PTY_INSPECTOR_KEY"),
        "inspector_url": ("https://********@llm.example/v1?********", str(in_json)),
    }
    assert (status, {name: shown[name] for name in expected}) == (0, expected)
    assert f"cols\t90\t{in_python}\n" in cli("config")[1]
    assert not own_host.exists()


AS_TYPED = {
    "debug": {"yes": True, "On": True, "TRUE ": True, "no": False, "off": False, '"0"': False},
    "history_mb": {"2GB": 2000, "1.5 g": 1500, "1GiB": 1074, "500MB": 500, "2e3": 2000, "7\r": 7},
    "history_days": {"30d": 30, "2 weeks": 14, "12h": 0.5, "never": 0, "inf": 0, "0.5": 0.5},
    "idle_close": {"10m": 600, "1 hour": 3600, "90s": 90, "off": 0},
    "idle_exit": {"never": float("inf"), "5 min": 300},
    "max_terminals": {"1_000": 1000, "'20'": 20},
    "engine": {"Pyte": "pyte", "ghostty ": "ghostty"},
}
REFUSED = {
    "debug": (["maybe"], "yes or no"),
    "history_mb": (["lots", "2,5GB", "-1", "10kB", "inf", "2 days", "1e999"], "in MB"),
    "history_days": (["nan", "-1", "3m", "1e30"], "in days"),
    "idle_exit": (["0", "NaN"], "in seconds"),
    "cols": (["1", "80.5", "wide", "80x24"], "whole number from 2 to 1000"),
    "engine": (["vt52"], "ghostty or pyte"),
}


def each_way_to_set(name, text, home):
    """Yields the name by which an error should point at it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("JUPYTER_PTY_ENGINE", raising=False)
        file = home / ".jupyter/jupyter_pty_config.json"
        file.write_text(json.dumps({"PtySettings": {name: text}}))
        yield f"jupyter_pty_config: {name}"
        file.unlink()
        patch.setenv(f"JUPYTER_PTY_{name.upper()}", text)
        yield f"JUPYTER_PTY_{name.upper()}={text}"


@pytest.mark.parametrize("name", AS_TYPED)
def test_settings_are_taken_as_people_type_them(home, name):
    for text, value in AS_TYPED[name].items():
        for _ in each_way_to_set(name, text, home):
            assert getattr(load_settings(), name) == value, text


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_value_is_refused_with_the_setting_and_its_unit(home, name):
    texts, expected = REFUSED[name]
    for text in texts:
        for place in each_way_to_set(name, text, home):
            with pytest.raises(PtyError, match=f"{re.escape(place)}.*{expected}"):
                load_settings()
