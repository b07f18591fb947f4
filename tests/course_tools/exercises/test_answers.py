"""Plausible wrong answers get a message about their mistake, and other right methods pass.

The answers are in each lesson's own file, as `WRONG` and `ALSO_RIGHT`.
"""

import runpy
from functools import cache
from pathlib import Path

import pytest

from course_tools.bundled import lesson_paths
from course_tools.exercises import exercises_of

each_exercise = pytest.mark.parametrize(
    ("lesson", "name"),
    [(path.stem, name) for path in lesson_paths() for name in exercises_of(path.stem)],
)


def file_of(lesson):
    return Path(__file__).with_name(f"test_{lesson.partition('_')[2]}.py")


@cache
def answers_of(lesson):
    return runpy.run_path(str(file_of(lesson)))


@each_exercise
def test_wrong_answers_are_told_their_mistake(lesson, name):
    wrong = answers_of(lesson)["WRONG"].get(name, [])
    assert len(wrong) >= 2, f"Give WRONG[{name!r}] two answers, in {file_of(lesson).name}"
    for position, (answer, words) in enumerate(wrong):
        verdict = exercises_of(lesson)[name].check(answer)
        assert words and verdict.status == "wrong" and words in verdict.message, (
            f"WRONG[{name!r}][{position}] should be told {words!r}, and was told: {verdict}"
        )


@each_exercise
def test_other_right_answers_pass(lesson, name):
    right = answers_of(lesson)["ALSO_RIGHT"].get(name, [])
    assert right, f"Give ALSO_RIGHT[{name!r}] an answer, in {file_of(lesson).name}"
    for position, answer in enumerate(right):
        verdict = exercises_of(lesson)[name].check(answer)
        assert verdict.status == "right", f"ALSO_RIGHT[{name!r}][{position}] was told: {verdict}"


@pytest.mark.parametrize("lesson", [path.stem for path in lesson_paths()])
def test_every_listed_answer_has_an_exercise(lesson):
    answers = answers_of(lesson)
    unknown = {*answers["WRONG"], *answers["ALSO_RIGHT"]} - set(exercises_of(lesson))
    assert not unknown, f"{file_of(lesson).name} lists answers to no exercise: {sorted(unknown)}"
