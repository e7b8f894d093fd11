"""Follows each tutorial in an empty folder, as its reader would."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

pytestmark = pytest.mark.lengthy

STEP = re.compile(
    r"as `(?P<name>[\w.]+)`:\n\n```\w+\n(?P<content>.*?)^```"
    r"|In `(?P<edited>[\w.]+)`, change `(?P<old>.*?)` to `(?P<new>.*?)`"
    r"|^```console\n(?P<console>.*?)^```"
    r"|^```pycon\n(?P<python>.*?)^```",
    re.MULTILINE | re.DOTALL,
)


def type_commands(text):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, shown in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", text):
        run = subprocess.run(
            command,
            shell=True,
            env=os.environ | {"PATH": path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert run.returncode == shown.startswith(("Inconsistent", "Stale")), run.stdout
        assert doctest.OutputChecker().check_output(shown, run.stdout, doctest.ELLIPSIS), run.stdout


def type_python(text, names):
    test = doctest.DocTestParser().get_doctest(text, names, "tutorial", None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert not doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.parametrize("reader", ["publishing", "jupyter", "simulator"])
def test_a_tutorial_can_be_followed(reader, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    steps = list(STEP.finditer((ROOT / "docs" / f"tutorial-{reader}.md").read_text("utf-8")))
    assert len(steps) >= 5
    names = {}
    for step in steps:
        if step["name"]:
            Path(step["name"]).write_text(step["content"], "utf-8")
        elif step["edited"]:
            text = Path(step["edited"]).read_text("utf-8")
            assert step["old"] in text
            Path(step["edited"]).write_text(text.replace(step["old"], step["new"]), "utf-8")
        elif step["console"]:
            type_commands(step["console"])
        else:
            type_python(step["python"], names)
