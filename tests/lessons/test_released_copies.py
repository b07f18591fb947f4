"""Students keep their copies of the lessons, and their answers, when the library is upgraded.

Each file in `released/` holds one version's code cells and right answers. Never edit one.
"""

import gc
import json
import warnings
from pathlib import Path

import pytest
from rerunning import run, without_drawing

from course_tools.bundled import NOTEBOOKS
from course_tools.exercises import exercises_of

pytestmark = pytest.mark.locked_only

COPIES = [
    pytest.param(lesson, copy, id=f"{file.stem}-{lesson}")
    for file in sorted(Path(__file__).with_name("released").glob("*.json"))
    for lesson, copy in json.loads(file.read_bytes()).items()
]


@pytest.fixture(scope="module", autouse=True)
def tidy_up():
    """Lesson 10 of 0.1.0 leaves a temporary folder, whose warning would fail some later test."""
    yield
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        gc.collect()


def has_changed(lesson, copy):
    """Until it has, nbval runs the very same cells."""
    cells = json.loads((NOTEBOOKS / f"{lesson}.ipynb").read_bytes())["cells"]
    return copy["cells"] != ["".join(c["source"]) for c in cells if c["cell_type"] == "code"]


@pytest.mark.parametrize(("lesson", "copy"), [c for c in COPIES if has_changed(*c.values)])
def test_released_code_still_runs(lesson, copy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    with without_drawing():
        for number, source in enumerate(copy["cells"], start=1):
            shown = run(source, names, f"code cell {number} of the released {lesson}")
            if ".check(" in source:
                assert "Not answered yet" in shown, source


@pytest.mark.parametrize(("lesson", "copy"), COPIES)
def test_released_answers_are_still_right(lesson, copy):
    exercises = exercises_of(lesson)
    for name, source in copy["answers"].items():
        assert name in exercises, (
            f"Students' copies call {name}. Keep it, if only as a quick check."
        )
        names = {}
        exec(source, names)
        verdict = exercises[name].check(names["answer"])
        assert verdict, f"{name} now says {verdict} to:\n{source}"
