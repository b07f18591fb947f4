"""Opening a saved release of any kind."""

from os import PathLike
from pathlib import Path
from typing import Any

from course_tools.publishing.errors import ReleaseError
from course_tools.publishing.folder import naming_damage, read_manifest
from course_tools.publishing.maps.release import MapRelease
from course_tools.publishing.maps.settings import MapSettings
from course_tools.publishing.release import Release, Settings
from course_tools.publishing.synthetic.release import SyntheticRelease
from course_tools.publishing.synthetic.settings import SyntheticSettings
from course_tools.publishing.tables.release import TablesRelease
from course_tools.publishing.tables.settings import TableSettings

KINDS: dict[str, tuple[type[Settings], type[Release[Any, Any]]]] = {
    "heatmap": (MapSettings, MapRelease),
    "synthetic": (SyntheticSettings, SyntheticRelease),
    "tables": (TableSettings, TablesRelease),
}


def load_release(folder: str | PathLike[str]) -> Any:
    """Open a saved release exactly as it was saved. This draws no noise and costs no epsilon."""
    folder = Path(folder).expanduser()
    manifest = read_manifest(folder)
    if (kind := manifest["kind"]) not in KINDS:
        raise ReleaseError(
            f"{folder} holds a release of the kind {kind!r}, which this course does not know. "
            "Upgrade measuring-privacy to open it."
        )
    settings, release = KINDS[kind]
    with naming_damage(folder):
        return release.load(settings.from_manifest(manifest), folder, manifest)
