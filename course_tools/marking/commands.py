"""What the two commands say and ask."""

import sys
from pathlib import Path

from course_tools.marking import batch, formgrader
from course_tools.marking.class_folder import ClassFolder, make_class_folder
from course_tools.marking.results import write_results
from course_tools.marking.running import Limits


def homework(named: Path) -> None:
    """`course homework`."""
    for line in make_class_folder(named):
        print(line)


def mark(
    named: Path,
    download: Path | None,
    limits: Limits,
    *,
    replace: bool,
    open_page: bool,
    jupyter_options: list[str],
) -> None:
    """`course mark`. With no download, it brings the results up to date and offers the page."""
    folder = ClassFolder.existing(named)
    if not download and not (folder.root / "submitted").is_dir():
        raise ValueError("Nothing has been marked yet. Name the submissions' folder or zip too.")
    try:
        batch.mark(folder, download, limits, replace=replace)
    except KeyboardInterrupt:
        print("Marking is not finished, and grades.csv is not up to date. Run this again.")
        raise
    waiting = _report(folder)
    if open_page or (waiting and _agrees("Open the grading page in your browser? [Y/n] ")):
        try:
            formgrader.serve(folder, jupyter_options)
        finally:
            _report(folder)
    elif waiting:
        print(f'To grade in your browser, run: course mark "{named}" --open')


def _report(folder: ClassFolder) -> int:
    waiting = write_results(folder)
    print(f"The marks are in {folder.root / 'grades.csv'}.")
    print(f"The students' pages are in {folder.root / 'feedback'}.")
    print(f"Rows that still need a person: {waiting}.")
    return waiting


def _agrees(question: str) -> bool:
    try:
        return sys.stdin.isatty() and input(question).strip().lower() in ("", "y", "yes")
    except EOFError:
        return False
