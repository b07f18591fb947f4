"""Telling a copy that a student has changed from one that they have only opened and run."""

import hashlib
import json
from typing import Any

# Running, folding and saving write these. Any other metadata may be the student's own setting.
_JUPYTERS_OWN = {
    *("kernelspec", "language_info", "widgets"),
    *("trusted", "execution", "collapsed", "scrolled", "jupyter", "jp-MarkdownHeadingCollapsed"),
}
# JupyterLab's property inspector writes these on any cell that it shows.
_DEFAULTS = {"editable": True, "deletable": True, "tags": [], "slideshow": {"slide_type": ""}}


def fingerprint(name: str, text: str) -> str:
    """A line that stands for all that someone could have written in the file called `name`.

    Raises ValueError if it is named as a notebook and is not one. `released_copies.txt` and
    students' folders hold these lines, so a change to this function stops their updates.
    """
    if name.endswith(".ipynb"):
        try:
            # A browser saves 1.0 as 1.
            text = json.dumps(_written(json.loads(text, parse_int=float)), sort_keys=True)
        except (AttributeError, KeyError, TypeError) as error:
            raise ValueError(f"{name} is not a notebook.") from error
    return f"{hashlib.sha256(text.encode()).hexdigest()}  {name}"


def _written(notebook: dict[str, Any]) -> list[Any]:
    cells = [
        (
            c["cell_type"],
            "".join(c["source"]),
            _settings(c["metadata"]),
            c.get("attachments") or None,
        )
        for c in notebook["cells"]
    ]
    filled = [cell for cell in cells if cell[1]]  # Shift+Enter on the last cell adds an empty one.
    return [notebook["nbformat"], _settings(notebook["metadata"]), filled]


def _settings(metadata: dict[str, Any]) -> dict[str, Any]:
    return {
        key: sorted(value) if key == "tags" else value
        for key, value in metadata.items()
        if key not in _JUPYTERS_OWN and (key, value) not in _DEFAULTS.items()
    }
