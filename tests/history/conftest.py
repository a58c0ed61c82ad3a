import pytest

from jupyter_pty.history import History, blocks, index


@pytest.fixture
def path(tmp_path):
    return tmp_path / "history.db"


@pytest.fixture
def reopen(path):
    """Close the history, if it is open, and open it again."""
    opened = []

    def reopen():
        if opened:
            opened.pop().close()
        opened.append(History(path))
        return opened[0]

    yield reopen
    for history in opened:
        history.close()


@pytest.fixture
def history(reopen):
    return reopen()


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 200)
    monkeypatch.setattr(index, "GROUP_BLOCKS", 8)
