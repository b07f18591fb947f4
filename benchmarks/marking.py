"""Time `course mark` on sixty solved submissions, from a Canvas zip to grades.csv and feedback."""

import argparse
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pandas as pd

from course_tools.bundled import HOMEWORK

STUDENTS = 60


def course(*words: str | Path) -> None:
    command = [sys.executable, "-c", "from course_tools.cli import main; main()", *words]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def solved(folder: Path, name: str, student: int) -> str:
    handout = nbformat.read(folder / "handouts" / name / f"{name}.ipynb", 4)
    source = nbformat.read(folder / "source" / name / f"{name}.ipynb", 4)
    for cell, answered in zip(handout.cells, source.cells, strict=True):
        if cell.metadata.nbgrader.solution:
            cell.source = f"{answered.source}\n\n# {student}"
    return str(nbformat.writes(handout))


def main() -> None:
    every = sorted(path.stem for path in HOMEWORK.glob("*/*.ipynb"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=every, help="default: six of each set")
    sets = parser.parse_args().sets
    with tempfile.TemporaryDirectory() as scratch:
        folder, download = Path(scratch, "class"), Path(scratch, "submissions.zip")
        course("homework", folder)
        with ZipFile(download, "w") as archive:
            for n in range(STUDENTS):
                name = sets[n % len(sets)]
                archive.writestr(f"student_{n}_{n}_{name}.ipynb", solved(folder, name, n))
        seconds = timeit.timeit(partial(course, "mark", folder, download), number=1)
        grades = pd.read_csv(folder / "grades.csv")
    print(grades.groupby("set").score.agg(["count", "min", "max"]))
    print(f"{len(grades)} submissions in {seconds:.0f} s")


if __name__ == "__main__":
    main()
