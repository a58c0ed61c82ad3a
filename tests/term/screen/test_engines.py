import subprocess
import sys

import pytest

from jupyter_pty.errors import PtyError
from jupyter_pty.term.screen import load_engine, render_ansi


def run_python(source):
    command = [sys.executable, "-c", f"from jupyter_pty.term.screen import *\n{source}"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_an_unknown_engine_is_named():
    with pytest.raises(PtyError, match=r"'xterm'.*ghostty or pyte"):
        load_engine("xterm")


@pytest.mark.parametrize("name", [None, "ghostty"])
def test_pyte_steps_in_when_the_library_will_not_load(monkeypatch, tmp_path, name):
    monkeypatch.setenv("PYGHOSTTY_LIB", str(tmp_path / "absent.so"))
    output = run_python(f"engine = load_engine({name!r}); print(engine.name, engine.problem)")
    assert output.startswith("pyte libghostty did not load")


@pytest.mark.parametrize(("name", "is_problem"), [(None, False), ("ghostty", True)])
def test_a_system_without_the_library_has_no_problem_unless_it_asks(monkeypatch, name, is_problem):
    monkeypatch.setitem(sys.modules, "pyghostty", None)
    for module in [each for each in sys.modules if ".screen.ghostty_" in each]:
        monkeypatch.delitem(sys.modules, module)
    engine = load_engine(name)
    assert (engine.name, engine.problem is not None) == ("pyte", is_problem)


def test_a_loaded_engine_imports_nothing_more(engine):
    source = f"""
import sys
engine = load_engine({engine.name!r})
sys.meta_path.clear()
screen = engine.new(10, 3)
screen.feed("\\x1b[44m⚠️ 🚀\\r\\n".encode() * 9 + b"\\x1b[6n\\x1b]11;?\\x07\\x1b[?1049h")
screen.resize(5, 5)
print(engine.problem, len(screen.snapshot()) > 0)
"""
    assert run_python(source) == "None True\n"


def test_rendering_joins_wraps_and_keeps_the_last_state_of_a_bar(engine):
    data = "0123456789abc\r\n123456789日\r\n\r\n 10%\r\x1b[32m100%\x1b[m\r\ndone\r\n".encode()
    expected = "0123456789abc\n123456789日\n\n\x1b[32m100%\x1b[0m\ndone"
    assert render_ansi(data, 10, 2, engine=engine) == expected


def test_rendering_keeps_the_last_lines(engine):
    data = "".join(f"{number}\r\n" for number in range(100)).encode()
    assert render_ansi(data, 10, 5, max_lines=3, engine=engine) == "97\n98\n99"


def test_rendering_shows_a_full_screen_program_only_while_it_is_up():
    data = b"before\r\n\x1b[?1049h\x1b[Hfull"
    assert render_ansi(data, 10, 3) == "before\nfull"
    assert render_ansi(data + b"\x1b[?1049lafter", 10, 3) == "before\nafter"
