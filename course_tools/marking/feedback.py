"""A student's feedback page. Unlike nbgrader's, it shows no hidden test and needs no network."""

import re
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils

from course_tools.classroom.markup import code, fill, prose, without_colours
from course_tools.marking.outputs import text_of
from course_tools.marking.sets import is_test, label


@dataclass
class _Problem:
    title: str
    cells: list[dict[str, Any]] = field(default_factory=list)
    grades: list[Any] = field(default_factory=list)


def feedback_page(student: str, notebook: NotebookNode, submitted: Any) -> str:
    """The marked notebook as one page, with the grades and comments of `submitted`."""
    grades = {grade.name: grade for grade in submitted.grades}
    comments = {comment.name: comment.manual_comment for comment in submitted.comments}
    problems = [_Problem("")]
    for cell in notebook.cells:
        ours = cell.metadata.get("course", {})
        if ours.get("for_grader"):
            continue
        source = ours.get("handout", cell.source)
        is_code = cell.cell_type == "code"
        if "handout" in ours and not is_code and (heading := re.match(r"## (.*)", source)):
            problems.append(_Problem(re.sub(r"\s*\(\d+ points?\)", "", heading[1])))
        grade = grades.get(label(cell))
        problems[-1].grades += [grade] if grade else []
        problems[-1].cells.append(
            {
                "html": f"<pre>{code(source)}</pre>" if is_code else prose(source),
                "is_theirs": utils.is_solution(cell) or "course" not in cell.metadata,
                "is_test": is_test(cell),
                "outputs": _outputs(cell),
                "grade": grade,
                "comment": prose(comments.get(label(cell)) or ""),
            }
        )
    return fill(
        "feedback.html",
        student=student,
        homework=submitted.name,
        problems=problems,
        grades=list(grades.values()),
        notes=notebook.metadata.course.notes,
    )


def _outputs(cell: NotebookNode) -> list[dict[str, str]]:
    # What a student's function printed during a test would show the hidden inputs.
    shown = [o for o in cell.get("outputs", []) if o.output_type == "error" or not is_test(cell)]
    return [
        {"text": without_colours(_words(o)), "picture": o.get("data", {}).get("image/png", "")}
        for o in shown
    ]


def _words(output: NotebookNode) -> str:
    if output.output_type != "error":
        return text_of(output)
    if "NotImplementedError" in text_of(output):
        return "Not answered: the line `raise NotImplementedError()` is still there."
    if output.ename in ("MistakeError", "AssertionError", "Stopped", "NotRun"):
        return str(output.evalue or "A test failed.")
    return text_of(output)
