"""The Python in the docs, and the notebooks, run as they stand."""

import re
import shutil
from pathlib import Path

import nbclient
import nbformat
import pytest

ROOT = Path(__file__).resolve().parents[2]
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if PYTHON_BLOCK.search(page.read_text())
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_in_the_docs_runs(page):
    shutil.copytree(ROOT / "examples", "examples")
    exec("".join(PYTHON_BLOCK.findall(page.read_text())), {})


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.ipynb")), ids=lambda path: path.name)
def test_the_notebook_runs(path, program, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(program.path.parent / "python"))
    notebook = nbclient.NotebookClient(nbformat.read(path, as_version=4), timeout=600).execute()
    assert any(cell.get("outputs") for cell in notebook.cells)
    assert list(Path().glob("*.html"))
