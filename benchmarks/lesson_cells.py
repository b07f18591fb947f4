"""Run a lesson's own cells, so that what is measured is what students read."""

import json
from types import SimpleNamespace
from typing import Any

from course_tools.bundled import NOTEBOOKS


def run_cells(lesson: str, *ids: str) -> SimpleNamespace:
    """Run the cells with these ids, in the order given, and return the names that they bind."""
    notebook = json.loads((NOTEBOOKS / f"{lesson}.ipynb").read_text(encoding="utf-8"))
    sources = {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}
    names: dict[str, Any] = {}
    for cell in ids:
        exec(compile(sources[cell], f"{lesson}, cell {cell}", "exec"), names)
    return SimpleNamespace(**names)
