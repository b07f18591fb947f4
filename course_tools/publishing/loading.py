"""Opening a saved release of any kind."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from course_tools.publishing.drawing import Published
from course_tools.publishing.folder import naming_damage, read_manifest
from course_tools.publishing.saved_map import load_map
from course_tools.publishing.synthetic import load_synthetic
from course_tools.publishing.tables import load_tables

KINDS: dict[str, Callable[[Path, dict[str, Any]], Published]] = {
    "heatmap": load_map,
    "synthetic": load_synthetic,
    "tables": load_tables,
}


def load_release(folder: str | PathLike[str]) -> Any:
    """Open a saved release exactly as it was saved. This draws no noise and costs no epsilon."""
    folder = Path(folder).expanduser()
    manifest = read_manifest(folder)
    if (kind := str(manifest["kind"])) not in KINDS:
        raise ValueError(
            f"{folder} holds a release of the kind {kind!r}, which this course does not know. "
            "Upgrade measuring-privacy to open it."
        )
    with naming_damage(folder):
        return KINDS[kind](folder, manifest)
