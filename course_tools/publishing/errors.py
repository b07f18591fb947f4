"""Why a release stops. A notebook shows each as one line, with no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class ReleaseError(ValueError):
    """Something for the publisher to put right."""

    def _render_traceback_(self) -> list[str]:
        return [f"Stopped. {self}"]


class PlanError(ReleaseError):
    """A setting has to be mended before anything is drawn."""


class UndecidedError(ReleaseError):
    """This would be a new draw, where only an earlier one may be opened."""


class OverBudgetError(ReleaseError):
    """The budget has too little left."""


class ConflictError(ReleaseError):
    """An earlier release has this folder, or these rows and settings."""


class DamageError(ReleaseError):
    """A saved release, a ledger or a budget is not as it was written."""


class StorageError(ReleaseError, OSError):
    """A file cannot be written."""


class InUseError(ReleaseError, FileExistsError):
    """Saving would overwrite something."""


@contextmanager
def storing(what: str, advice: str = "") -> Iterator[None]:
    """Turn the system's refusal to write `what` into a `StorageError`."""
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).rstrip(".")
        raise StorageError(f"{what} cannot be written: {cause}. {advice}".strip()) from error
