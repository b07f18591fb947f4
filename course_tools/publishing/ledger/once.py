"""The rules by which the same rows and settings are drawn once, and a folder has one release."""

from pathlib import Path

from course_tools.publishing.errors import ConflictError
from course_tools.publishing.ledger.records import Entry, Ledger, fingerprint
from course_tools.publishing.ledger.request import Request

SECOND_RELEASE = "For a second release, name a new folder=. The epsilons of the two add up."


def earlier_draw(ledger: Ledger, request: Request, folder: Path) -> Entry | None:
    """The release that belongs in `folder`, which is not there. None if it is still to be drawn."""
    identity = request.settings.identity()
    if owner := _owner(ledger, request, folder):
        if owner.how == "found" and owner.settings == identity:
            return owner
        if (owner.settings, owner.digest) != (identity, request.digest):
            raise ConflictError(
                f"A release with other {'rows' if owner.settings == identity else 'settings'} was "
                f"drawn for {folder} at {owner.time}, and moving its folder does not undo that. "
                f"{SECOND_RELEASE}"
            )
    same = {
        e.how: e for e in ledger.entries() if (e.settings, e.digest) == (identity, request.digest)
    }
    if "found" in same and "drawn" not in same and not request.is_course_data:
        raise ConflictError(
            f"{same['found'].folder} held a release with these settings, which this ledger did "
            "not see being drawn. If it is of this table, give that as folder=. If it is not, "
            "change a setting, such as epsilon, to tell the two apart."
        )
    return same.get("drawn")


def vouch(ledger: Ledger, request: Request, folder: Path, outcome: bytes, simulated: bool) -> bool:
    """Refuse a saved outcome that came from other rows. False if it was drawn elsewhere."""
    mark = fingerprint(outcome)
    known = [entry for entry in ledger.entries() if entry.fingerprint == mark]
    if ours := [entry for entry in known if entry.how != "found"]:
        if all(entry.digest != request.digest for entry in ours):
            raise ConflictError(
                f"The table has changed: the release in {folder} was made from other rows. "
                f"To open it, use the table as it was, or load_release. {SECOND_RELEASE}"
            )
        if ours[0].how == "unsaved":
            ledger.complete(ours[0].rowid, request, "drawn", folder, outcome)
    elif known:  # Nobody here saw which rows it came from, so it goes with the latest.
        ledger.complete(known[0].rowid, request, "found", folder, outcome)
    elif _owner(ledger, request, folder):
        raise ConflictError(
            f"The noisy counts in {folder} are not those that were saved there. "
            "Move that folder away, and run this again to restore them."
        )
    elif not simulated:
        ledger.enter(request, "found", folder, outcome)
    return bool(ours)


def _owner(ledger: Ledger, request: Request, folder: Path) -> Entry | None:
    """The real release that a folder's name belongs to, whether or not it is still there."""
    entries = [] if request.is_course_data else ledger.entries()
    return next((e for e in entries if e.folder == str(folder) and e.how != "simulated"), None)
