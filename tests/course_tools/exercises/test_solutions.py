"""What holds for every exercise. Each lesson's own file tries the wrong answers."""

import ast
import re

import pytest

from course_tools.bundled import lesson_paths
from course_tools.exercises import exercises_of

EXERCISES = {
    f"{path.stem}.{name}": exercise
    for path in lesson_paths()
    for name, exercise in exercises_of(path.stem).items()
}


@pytest.fixture(params=EXERCISES)
def exercise(request):
    return EXERCISES[request.param]


def test_solution_passes_as_shown(exercise):
    text, answers = exercise.solution_text(), []
    if exercise.asks_for == "value":
        stated = re.match(r"\*\*Answer:\*\* `(.*)`", text)[1]
        assert "np." not in stated, "Have the solution return a plain Python value"
        answers.append(ast.literal_eval(stated))
    if code := re.search(r"```python\n(.*?)```", text, re.DOTALL):
        names = {}
        exec(code[1], names)
        answers.append(names["answer" if answers else exercise.solved.__name__])
    assert answers
    for answer in answers:
        assert exercise.check(answer)


def test_unanswered_says_so(exercise):
    blank = ... if exercise.asks_for == "value" else lambda *args, **kwargs: ...
    assert exercise.check(blank).status == "unanswered"


def test_nonsense_is_wrong_and_stops_nothing(exercise):
    answers = [None, object(), "?", [], float("nan")]
    answers += [lambda *args, answer=answer, **kwargs: answer for answer in answers]
    assert {exercise.check(answer).status for answer in answers} == {"wrong"}


def test_answer_that_raises_is_reported(exercise):
    verdict = exercise.check(lambda *args, **kwargs: 1 / 0)
    assert verdict.status == "wrong"
    assert ("ZeroDivisionError" if exercise.asks_for == "function" else "result") in verdict.message
