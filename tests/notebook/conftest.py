import pytest

from tests.notebook.kernels import Kernel


@pytest.fixture(scope="session")
def shared_kernel(isolated, tmp_path_factory):
    with Kernel(tmp_path_factory.mktemp("notebook").resolve(), "study.ipynb") as kernel:
        yield kernel


@pytest.fixture
def kernel(shared_kernel, client):
    """The kernel of study.ipynb. Its terminals, like all others, are deleted after the test."""
    yield shared_kernel
    shared_kernel.run("%reset -f")
    shared_kernel.comm_messages.clear()


@pytest.fixture
def vs_code(kernel):
    """The same kernel behind a front end that has no extension of ours."""
    kernel.run(f"__vsc_ipynb_file__ = {str(kernel.folder / 'study.ipynb')!r}")
    return kernel
