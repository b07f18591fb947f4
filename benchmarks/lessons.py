"""Time the import, each lesson in a fresh kernel, and each slider, whose size is also given."""

import os
import subprocess
import sys
import tempfile
import timeit
from datetime import datetime
from functools import partial

import nbformat
from nbclient import NotebookClient

from course_tools.bundled import lesson_paths


def seconds_taken(cell: nbformat.NotebookNode) -> float:
    """How long the kernel was busy with a cell that has just been run."""
    start, end = (cell.metadata.execution[f"iopub.status.{state}"] for state in ("busy", "idle"))
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


def main() -> None:
    importing = partial(subprocess.run, [sys.executable, "-c", "import course_lib"], check=True)
    print(f"import course_lib: {timeit.timeit(importing, number=1):.2f} s")
    for path in lesson_paths():
        notebook = nbformat.read(path, as_version=4)
        with tempfile.TemporaryDirectory() as elsewhere:
            os.environ["MEASURING_PRIVACY_LEDGER"] = f"{elsewhere}/ledger.sqlite"
            run = partial(NotebookClient(notebook).execute, cwd=elsewhere)
            print(f"{path.stem}: {timeit.timeit(run, number=1):.1f} s")
        for cell in notebook.cells:
            if "slider" in cell.metadata.get("tags", []):
                size = len(cell.outputs[-1].data["text/html"])
                print(f"    slider: {seconds_taken(cell):.1f} s, {size / 1000:,.0f} kB")


if __name__ == "__main__":
    main()
