"""The recipes for modelling tools, as the docs have them."""

import doctest
import re
from pathlib import Path

import pytest
import qiskit

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "other-tools.md").read_text(encoding="utf-8")
SECTION = PAGE.partition("\n## Models from other tools\n")[2].partition("\n## ")[0]
SETUP, *RECIPES = re.split("\n### ", SECTION)
RECIPES.append("PuLP\n" + (DOCS / "optimisation.md").read_text(encoding="utf-8"))


def test_there_is_a_recipe_for_each_tool():
    assert len(RECIPES) == 5
    assert all("qcage.solve(" in recipe for recipe in RECIPES)


@pytest.mark.skipif(
    qiskit.__version__.startswith("0."), reason="only one environment has the tools"
)
@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.partition("\n")[0])
def test_a_recipe_gives_its_board(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(SETUP + "\n" + recipe, {}, "recipe", None, 0)
    assert not doctest.DocTestRunner().run(examples).failed
