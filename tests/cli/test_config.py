import json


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
