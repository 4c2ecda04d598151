import re
from pathlib import Path

import pytest

import shotverse_core as sv

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_every_listed_camera_term_and_the_exact_example_are_understood():
    text = (ROOT / "docs/scripts.md").read_text("utf-8")
    rows = re.findall(r"^\| [\w ]+ \| (.+) \|$", text.split("## Camera terms")[1].split("## Staging")[0], re.MULTILINE)
    for term in ", ".join(rows[1:]).split(", "):
        assert sv.plan(f"Anna and Ben.\nShot 1: Anna.\n@camera {term}").shots[0].direction
    assert sv.plan(text.split("```")[1]).cuts == [49]


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec((ROOT / "docs/python.md").read_text("utf-8").split("```python")[1].split("```")[0], {})
    assert "Shot 2" in capsys.readouterr().out
