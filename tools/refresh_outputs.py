"""Run lessons from the top and store their outputs: all of them, or those numbered as arguments."""

import argparse
import os
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from course_tools.bundled import lesson_paths


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as elsewhere:
        # Lesson 10 makes real releases, and must neither show nor change the author's own.
        os.environ["MEASURING_PRIVACY_LEDGER"] = str(Path(elsewhere, "ledger.sqlite"))
        NotebookClient(notebook, record_timing=False, coalesce_streams=True).execute(cwd=elsewhere)
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    lessons = {path.name[:2]: path for path in lesson_paths()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", metavar="NN")
    numbers = parser.parse_args().numbers or list(lessons)
    if unknown := set(numbers) - set(lessons):
        parser.error(f"no lesson {', '.join(sorted(unknown))}; choose from {', '.join(lessons)}")
    for number in numbers:
        start = time.perf_counter()
        refresh(lessons[number])
        print(f"{lessons[number].name}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
