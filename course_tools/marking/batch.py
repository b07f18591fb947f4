"""Marking a folder or zip of submissions, a few at a time."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from nbgrader.api import Gradebook
from tqdm import tqdm

from course_tools.classroom.folders import full_path
from course_tools.marking import history, marks
from course_tools.marking.class_folder import ClassFolder
from course_tools.marking.receipts import Receipt, Remarks, read_receipts
from course_tools.marking.running import Limits, run
from course_tools.marking.sets import HomeworkSet
from course_tools.marking.submissions import Submission, gather
from course_tools.marking.uploads import Student, Upload, printable, uploads_by_student

_MOST_AT_ONCE = 4


def mark(folder: ClassFolder, download: Path | None, limits: Limits, *, replace: bool) -> None:
    """Mark the download, and earlier work whose set has changed. Name any that was not plain."""
    sets, broken = folder.sets()
    for fault in broken.values():
        print(fault)
    receipts = {(receipt.student, receipt.homework): receipt for receipt in read_receipts(folder)}
    work = {
        (s.student, s.homework): s for s in history.outdated(folder, [*receipts.values()], sets)
    }
    if download:
        known_as = partial(history.known_as, [*receipts.values()])
        arrived = gather(_uploads(folder, full_path(download), sets), sets, broken, known_as)
        history.query_namesakes(arrived, [*receipts.values()])
        work |= _worth_marking(folder, arrived, sets, receipts, replace=replace)
    if not work:
        return
    with marks.open_gradebook(folder) as book:
        for name in sorted(sets.keys() & {name for _, name in work}):
            try:
                marks.enter_set(folder, book, sets[name])
            except ValueError as fault:
                print(fault)
                work = {key: submission for key, submission in work.items() if key[1] != name}
        # The kernels do the work, so threads are enough. Only this one touches the gradebook.
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_AT_ONCE))
        try:
            runs = {pool.submit(_run, work[key], sets, limits): key for key in work}
            for done in tqdm(as_completed(runs), "Marking", len(runs), unit=" submission"):
                _keep(folder, book, work[runs[done]], done.result(), receipts.get(runs[done]))
        finally:
            limits.cancelled.set()
            pool.shutdown(cancel_futures=True)
    print(f"Marked {sum(bool(done.result().marked_with) for done in runs)} of {len(runs)}.")


def _worth_marking(
    folder: ClassFolder,
    arrived: list[Submission],
    sets: dict[str, HomeworkSet],
    receipts: dict[tuple[Student, str], Receipt],
    *,
    replace: bool,
) -> dict[tuple[Student, str], Submission]:
    """Leave out what an earlier download held too, unless its run was queried."""
    fresh = {}
    for submission in arrived:
        key = student, name = submission.student, submission.homework
        receipt, homework = receipts.get(key), sets.get(name)
        if receipt and homework and not replace and history.is_old(folder, submission, homework):
            if submission.about != receipt.about or submission.misplaced:
                print(f"{student.full_name}, {name}: This is old work, and changes nothing.")
                continue
            nothing_new = set(submission.remarks.queries) <= set(receipt.queries)
            if nothing_new and not receipt.on_the_run.queries:
                continue
        if homework:
            history.keep_the_better(folder, submission, homework, replace=replace)
        fresh[key] = submission
    if len(fresh) < len(arrived):
        print(f"Marked before, and left as they are: {len(arrived) - len(fresh)}.")
    return fresh


def _uploads(
    folder: ClassFolder, path: Path, sets: dict[str, HomeworkSet]
) -> dict[Student, list[Upload]]:
    ours = ("source", "handouts", "submitted", "autograded", "feedback")
    if folder.root.is_relative_to(path) or any(path.is_relative_to(folder.root / o) for o in ours):
        raise ValueError(f"{path} holds the class's own files. Name the students' folder or zip.")
    uploads, strays = uploads_by_student(path, sets)
    if not uploads:
        raise ValueError(
            f"{path} holds no student's work. It needs a subfolder for each student, "
            "or the files as Canvas or Moodle named them."
        )
    for stray in strays:
        print(f"{stray} is in no student's folder, and was not marked.")
    return uploads


def _run(submission: Submission, sets: dict[str, HomeworkSet], limits: Limits) -> Receipt:
    remarks, version = Remarks(), ""
    if work := submission.work:
        homework = sets[submission.homework]
        try:
            remarks = Remarks(run(work.notebook, homework, limits), list(work.notes))
            work.notebook.metadata["course"] = {"notes": remarks.notes + remarks.queries}
            version = homework.version
        except Exception as error:  # Such as a kernel that will not start. The batch goes on.
            remarks.queries.append(f"It could not be marked ({type(error).__name__}: {error}).")
    student, name, about = submission.student, submission.homework, submission.about
    return Receipt(student, name, about, submission.remarks, remarks, version)


def _keep(
    folder: ClassFolder,
    book: Gradebook,
    submission: Submission,
    receipt: Receipt,
    last: Receipt | None,
) -> None:
    replaces = bool(submission.file and history.files(folder, submission))
    if submission.work and receipt.marked_with:
        before, after = marks.save_scores(folder, book, receipt, submission.work.notebook)
        change = f"from {before or 0:g} points to {after:g}"
        if replaces and after < (before or 0):
            receipt.on_files.queries.append(f"It replaces better work: {change}.")
        elif replaces:
            receipt.on_the_run.notes.append(f"It replaces earlier work: {change}.")
        elif before not in (None, after):
            receipt.on_the_run.notes.append(f"It was marked again: {change}.")
        marks.show_to_grader(folder, book, receipt, submission.work.notebook, last)
    receipt.save(folder)
    history.keep_file(folder, submission)  # Last, since work that is kept is not marked again.
    if said := " ".join(receipt.queries + receipt.notes):
        line = f"{receipt.student.full_name}, {receipt.homework}: {said}"
        tqdm.write(printable(line), file=sys.stdout)
