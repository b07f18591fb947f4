"""`grades.csv` and the feedback pages, written afresh from the gradebook."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Any

import nbformat
import pandas as pd
from nbgrader.api import Gradebook, MissingEntry

from course_tools.marking.class_folder import ClassFolder
from course_tools.marking.feedback import feedback_page
from course_tools.marking.marks import open_gradebook
from course_tools.marking.receipts import Receipt, read_receipts
from course_tools.marking.spreadsheets import kept_as_text
from course_tools.publishing.csv_files import csv_lines
from course_tools.writing import write_whole

COLUMNS = ["student", "set", "score", "max_score", "needs_a_person", "notes"]


def write_results(folder: ClassFolder) -> int:
    """Write them, and return the number of rows that need a person."""
    every = read_receipts(folder)
    in_a_set = Counter((receipt.student.name, receipt.homework) for receipt in every)
    namesakes = {name for (name, _), students in in_a_set.items() if students > 1}
    rows = []
    with open_gradebook(folder) as book:
        points = {homework.name: homework.max_score for homework in book.assignments}
        for receipt in every:
            student = receipt.student
            name = student.full_name if student.name in namesakes else student.name
            grades = _write_feedback(folder, book, receipt)
            score = sum(grade.score for grade in grades) if grades else None
            settled = bool(grades and receipt.marked_with) and not grades[0].notebook.flagged
            queries, notes = ([], receipt.queries) if settled else (receipt.queries, [])
            if grades and grades[0].notebook.flagged and not queries:
                queries = ["You flagged it."]
            remarks = [*queries, *_ungraded(grades)], notes + receipt.notes
            possible = points.get(receipt.homework)
            rows.append([name, receipt.homework, score, possible, *map(" ".join, remarks)])
    table = pd.DataFrame(rows, columns=COLUMNS).astype({"score": float, "max_score": float})
    _write_table(folder, table.round(4))
    return int((table.needs_a_person != "").sum())


def _write_feedback(folder: ClassFolder, book: Gradebook, receipt: Receipt) -> list[Any]:
    """Write the student's page, if anything of theirs was marked, and return their grades."""
    student, homework = receipt.student, receipt.homework
    try:
        submitted = book.find_submission_notebook(homework, homework, student.id)
        marked = nbformat.read(folder.marked(student.id, homework), 4)
    except (MissingEntry, FileNotFoundError):
        return []
    page = feedback_page(student.name, marked, submitted)
    write_whole(folder.root / "feedback" / homework / f"{student.id}.html", page.encode())
    return list(submitted.grades)


def _ungraded(grades: list[Any]) -> Iterator[str]:
    waiting = [grade for grade in grades if grade.needs_manual_grade]
    if fresh := sum(grade.manual_score is None for grade in waiting):
        yield f"{fresh} written answer{'s' * (fresh > 1)} to grade."
    if stale := sorted(grade.name for grade in waiting if grade.manual_score is not None):
        yield f"Changed since you graded it: {', '.join(stale)}."


def _write_table(folder: ClassFolder, table: pd.DataFrame) -> None:
    path = folder.root / "grades.csv"
    if folder.is_edited(path):
        names = (path.with_name(f"grades-as-you-edited-{n}.csv") for n in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        print(f"You had edited grades.csv. Your version is now {kept.name}.")
    folder.write(path, "".join(csv_lines(table, False, kept_as_text)).encode())
