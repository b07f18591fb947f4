"""What every published folder shares: its manifest, its version, and being whole or absent."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from course_tools.publishing.errors import DamageError, InUseError, ReleaseError
from course_tools.writing import draft_of

FORMAT_VERSION = 3
MANIFEST = "release.json"
SIMULATION = "SIMULATION: protects nobody"


def write_folder(
    folder: Path, settings: Mapping[str, Any], files: Mapping[str, Iterable[str] | bytes]
) -> Path:
    """Write the public `settings`, and each file's lines or bytes."""
    notice = {"notice": SIMULATION} if settings["simulated"] else {}
    manifest = {"format_version": FORMAT_VERSION, **notice, **settings}
    files = {MANIFEST: [json.dumps(manifest, indent=2, default=str), "\n"], **files}
    require_unused(folder)
    with draft_of(folder.expanduser().resolve()) as draft:
        draft.mkdir()
        for name, lines in files.items():
            with (draft / name).open("wb") as file:
                file.writelines([lines] if isinstance(lines, bytes) else map(str.encode, lines))
    return folder


def require_unused(path: Path) -> None:
    """Refuse a file, a folder that holds anything, and the folder that this program runs in."""
    full = path.expanduser().resolve()
    if full.exists() and (full.is_file() or any(full.iterdir()) or full == Path.cwd()):
        raise InUseError(f"{path} is in use, and saving never overwrites. Choose a new name.")


def read_manifest(folder: Path) -> dict[str, Any]:
    """The settings saved in `folder`, by this version of the course or any before it."""
    if not holds_release(folder):
        raise FileNotFoundError(f"{folder} holds no {MANIFEST}, so it is not a saved release.")
    with naming_damage(folder):
        # Format 1 was all heatmaps, and did not say so.
        manifest = {"kind": "heatmap"} | dict(
            json.loads((folder / MANIFEST).read_text(encoding="utf-8-sig"))
        )
        version = manifest["format_version"]
        if not (isinstance(version, int | float) and isinstance(manifest["kind"], str)):
            raise ValueError(f"in {MANIFEST}, format_version must be a number, and kind a word")
        # Or a blank there would pass a simulation off as private.
        if not isinstance(manifest.get("simulated", False), bool):
            raise ValueError(f"in {MANIFEST}, simulated must be true or false")
    if version not in range(1, FORMAT_VERSION + 1):
        raise ReleaseError(
            f"{folder} has format version {version!r}, and this course reads up to "
            f"{FORMAT_VERSION}. Upgrade measuring-privacy to open it."
        )
    return manifest


@contextmanager
def naming_damage(folder: Path) -> Iterator[None]:
    """Turn whatever goes wrong in reading a release into one error that says what to do."""
    try:
        yield
    except (KeyError, TypeError, ValueError, FileNotFoundError) as error:
        raise DamageError(
            f"The release in {folder} has been changed or damaged ({type(error).__name__}: "
            f"{error}). Restore it from a copy: a new draw would be a second release."
        ) from error


def holds_release(folder: Path) -> bool:
    """Whether a release has been saved here."""
    return (folder / MANIFEST).is_file()


def private_path(path: Path, *, planned: Path | None = None) -> Path:
    """The full path for a private file. A release's folder, saved or `planned`, is refused."""
    full = path.expanduser().resolve()
    if any(holds_release(folder) or folder == planned for folder in (full, *full.parents)):
        raise ReleaseError(
            f"{path} is in a release's folder, and would be published with it. "
            "Keep it where you keep the data."
        )
    return full
