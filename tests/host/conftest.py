import pytest

from tests.support.shells import Gate, Shell


@pytest.fixture
def shell(request, client, home):
    return Shell(client, getattr(request, "param", "bash"))


@pytest.fixture
def gate(tmp_path):
    return Gate(tmp_path)
