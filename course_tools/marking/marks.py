"""Keeping scores in nbgrader's gradebook, and the notebooks that its grading page shows."""

import json
import os
import sysconfig

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Gradebook
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL

from course_tools.marking.class_folder import ClassFolder
from course_tools.marking.rebuilding import for_the_grader
from course_tools.marking.receipts import Receipt
from course_tools.marking.sets import HomeworkSet, label
from course_tools.writing import write_whole


def open_gradebook(folder: ClassFolder) -> Gradebook:
    if not (folder.root / "gradebook.db").exists():
        # To make one, nbgrader runs `alembic`, which is on PATH only in an activated environment.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    return Gradebook(_address(folder))


def _address(folder: ClassFolder) -> URL:
    return URL.create("sqlite", database=str(folder.root / "gradebook.db"))


def enter_set(folder: ClassFolder, book: Gradebook, homework: HomeworkSet) -> None:
    """Tell the gradebook the set's cells and points."""
    book.update_or_create_assignment(homework.name)
    place = {"notebook": homework.name, "assignment": homework.name, "db_url": _address(folder)}
    try:
        SaveCells().preprocess(homework.blank, {"nbgrader": place})
    except RuntimeError:
        raise ValueError(
            f"source/{homework.name} has gained or lost cells since it was first marked, and "
            "nbgrader cannot move marks to other cells. None of it is marked until you undo that."
        ) from None
    book.db.expire_all()


def save_scores(
    folder: ClassFolder, book: Gradebook, receipt: Receipt, notebook: NotebookNode
) -> tuple[float | None, float]:
    """The score before and after. A person's grade stays, and is queried if the work changed."""
    student, path = receipt.student.id, folder.marked(receipt.student.id, receipt.homework)
    earlier = {label(cell): cell for cell in nbformat.read(path, 4).cells} if path.exists() else {}
    cells = {label(cell): cell for cell in notebook.cells}
    book.update_or_create_student(student)
    with book.db.no_autoflush:  # Otherwise SQLAlchemy warns of nbgrader's half-made records.
        (submitted,) = book.update_or_create_submission(receipt.homework, student).notebooks
    before = submitted.score if earlier else None
    for grade in submitted.grades:
        cell = cells[grade.name]
        score = None if utils.is_task(cell) else utils.determine_grade(cell)[0]
        judged = earlier.get(grade.name, cell).metadata.course.judged
        if grade.manual_score is None:
            grade.needs_manual_grade = score is None
        elif judged != cell.metadata.course.judged or score != grade.auto_score:
            grade.needs_manual_grade = True
        grade.auto_score = score
    book.db.commit()
    return before, submitted.score


def show_to_grader(
    folder: ClassFolder,
    book: Gradebook,
    receipt: Receipt,
    notebook: NotebookNode,
    last: Receipt | None,
) -> None:
    """Write the grading page's notebook. A new query raises the flag, until a person lowers it."""
    student, homework = receipt.student.id, receipt.homework
    submitted = book.find_submission_notebook(homework, homework, student)
    asked = last.queries if last and last.about == receipt.about else []
    if set(receipt.queries) - set(asked):
        submitted.flagged = True
    elif last and last.queries and not receipt.queries:
        submitted.flagged = False
    book.db.commit()
    if receipt.queries:
        listed = "\n".join(receipt.queries).replace("`", "'")
        settle = "When this is settled, press Ctrl+Shift+F to lower the flag."
        notebook.cells.insert(0, for_the_grader(f"```\n{listed}\n```\n\n{settle}"))
    write_whole(folder.marked(student, homework), json.dumps(notebook, indent=1).encode())
