import subprocess
import sys

import pytest
from scripts import FORMS

import shotverse_core as sv
from shotverse_core.cli import main
from shotverse_core.video import read_video


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "场景 1.txt").write_text(FORMS["chinese"], "utf-8-sig", newline="\r\n")
    return tmp_path


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_script_becomes_a_playable_mp4(folder, form):
    (folder / "script.txt").write_text(FORMS[form], "utf-8")
    assert main(["previz", "script.txt", "-o", "out.mp4", "--size", "64x48", "--frames", "21"]) == 0
    assert [frame.shape for frame in read_video("out.mp4")] == [(48, 64, 3)] * 21


def test_plan_then_previz_one_shot(folder, capsys):
    assert main(["plan", "场景 1.txt", "-o", "plan.json", "--size", "64x48"]) == 0
    assert '"缓慢推近" = slow dolly in' in capsys.readouterr().out
    assert sv.load("plan.json") == sv.plan(FORMS["chinese"], size=(64, 48))
    assert main(["previz", "plan.json", "-o", "out.mp4", "--shot", "2", "--pass", "depth"]) == 0
    assert len(list(read_video("out.mp4"))) == 16


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["plan", "missing.txt", "-o", "a.json"], "Cannot read"),
        (["plan", "plan.json", "-o", "plan.json"], "would overwrite"),
        (["plan", "plan.json", "-o", "a.json"], "saved trajectory"),
        (["previz", "plan.json", "-o", "a.gif"], ".mp4"),
        (["previz", "plan.json", "-o", "a.mp4", "--seed", "2"], "applies to a script"),
        (["previz", "plan.json", "-o", "a.mp4", "--shot", "0"], "no shot 0"),
        (["previz", "cut.json", "-o", "a.mp4"], "damaged"),
        (["previz", "plan.json", "-o", "plan.json/a.mp4"], "Cannot write"),
    ],
)
def test_a_fault_is_one_line_and_writes_nothing(folder, capsys, arguments, words):
    sv.save(sv.plan("a man"), "plan.json")
    (folder / "cut.json").write_bytes((folder / "plan.json").read_bytes()[:300])
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line and len(list(folder.iterdir())) == 3


def test_the_core_loads_neither_torch_nor_comfyui():
    code = "import sys, shotverse_core.cli; sys.exit(any(name in sys.modules for name in ('torch', 'comfy', 'scipy')))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
