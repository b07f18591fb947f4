"""Writing files and folders so that nothing is overwritten and nothing is left half done."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def _in_use(path: Path) -> FileExistsError:
    return FileExistsError(f"{path} is in use, and saving never overwrites. Choose a new name.")


def require_unused(folder: Path) -> None:
    """Refuse a folder that holds anything, or that this program is running in."""
    target = folder.expanduser().resolve()
    if target.exists() and (target.is_file() or any(target.iterdir()) or target == Path.cwd()):
        raise _in_use(folder)


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Give a draft folder to fill. It takes the name `folder`, new or empty, once it is whole."""
    require_unused(folder)
    target = folder.expanduser().resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=target.parent) as workshop:
        draft = Path(workshop, "draft")
        draft.mkdir()
        yield draft
        if target.exists():
            target.rmdir()  # Fails, as it should, if something has arrived there since.
        draft.rename(target)


def new_file(path: Path, text: str, *, mode: int = 0o666) -> None:
    """Write `text` to a file that does not exist yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.touch(mode, exist_ok=False)
    except FileExistsError:
        raise _in_use(path) from None
    try:
        path.write_text(text, encoding="utf-8", newline="\n")
    except BaseException:
        path.unlink()
        raise
