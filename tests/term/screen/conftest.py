import pytest

from jupyter_pty.term.screen import load_engine
from tests.support.needs import missing


@pytest.fixture(scope="session", params=["ghostty", "pyte"])
def engine(request):
    loaded = load_engine(request.param)
    if loaded.name != request.param:
        missing(loaded.problem)
    return loaded


@pytest.fixture(scope="session")
def show(engine):
    """Gives a screen that has been fed some output."""

    def show(output, cols=10, rows=3):
        screen = engine.new(cols, rows)
        screen.feed(output.encode() if isinstance(output, str) else output)
        return screen

    return show
