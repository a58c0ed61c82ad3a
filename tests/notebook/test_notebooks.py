"""The notebooks that ship with the project."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.notebook.kernels import WITHOUT_PORTS

FOLDER = Path(__file__).parents[2] / "notebooks"
SHOWS = {
    "tour.ipynb": ["hello from the last cell", "exit code 3", "+ STAGE=two", "not rolled back"],
    "long-training-run.ipynb": ["gradient overflow", "30 epochs, best loss"],
    "catch-a-nan.ipynb": ["Caught at line", "loss=nan", "loss=inf", "Diverged"],
    "beside-an-agent.ipynb": ["example-agent", "AssertionError", "all tests pass"],
}
IN_A_BROWSER = {"sweep.ipynb"}


def read(name):
    return nbformat.read(FOLDER / name, as_version=4)


@pytest.mark.parametrize(
    "name", sorted({path.name for path in FOLDER.glob("*.ipynb")} - IN_A_BROWSER)
)
def test_it_is_saved_clean_and_runs(client, tmp_path, monkeypatch, name):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = read(name)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, config=WITHOUT_PORTS, timeout=60).execute()
    shown = "".join(
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    )
    for text in SHOWS[name]:
        assert text in " ".join(shown.split())


def test_the_tour_s_question_which_nbclient_skips(vs_code):
    (source,) = [cell.source for cell in read("tour.ipynb").cells if cell.metadata.get("tags")]
    cell = vs_code.start(source)
    vs_code.question()
    vs_code.channels.input("Ann")
    assert "Hello, Ann" in vs_code.finish(cell).text
