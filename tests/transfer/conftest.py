import pytest

from tests.transfer.files import VERSION_1


@pytest.fixture
def sample(client):
    """The committed bundle, imported. It has colours, a failure, a checkpoint and a workspace."""
    return client.import_terminal(VERSION_1)


@pytest.fixture
def workspaces(client):
    """For a test that makes some, which would outlast its terminals."""
    yield
    for each in client.list_workspaces():
        client.remove_workspace(each.name)
