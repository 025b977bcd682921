"""The lab in `examples/`, run in a real Jupyter kernel."""

from pathlib import Path
from xml.etree import ElementTree

import nbformat
from nbclient import NotebookClient

LAB = Path(__file__).parents[2] / "examples/lab.ipynb"


def test_the_lab_shows_what_its_text_says(tmp_path):
    lab = nbformat.read(LAB, as_version=4)
    NotebookClient(lab, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in lab.cells for output in cell.get("outputs", [])]
    assert [it.text for it in outputs if it.get("name") == "stderr"] == []

    shown = [output.get("data", {}) for output in outputs]
    printed = [it.get("text", "") for it in outputs] + [it.get("text/plain", "") for it in shown]
    text = "\n".join(printed)
    for words in ["wrong: ", "[[2, 1], [1, 2]]", "'proved'", "proved\n", "FAILS", "solution: True"]:
        assert words in text

    pictures = [it["image/svg+xml"] for it in shown if "image/svg+xml" in it]
    assert [ElementTree.fromstring(it).tag.endswith("svg") for it in pictures] == [True] * 12
    assert "47.3%" in pictures[2]
    assert "dead end" in pictures[-5]
    assert "restarts of the tree" in text
    assert "A value of 30" in text
    assert "after 0 oracle calls" not in text
    assert "The maximum is 30" in pictures[-2]
    assert ", solution" in pictures[-1]
