"""Signs that a plan does not describe its file. Each would spend the one draw on a wrong result.

Only gross mismatches count, because a stop that depends on the rows is outside the guarantee.
"""

import re

import numpy as np

from course_lib.maps.grid import Grid
from course_tools.publishing.release import Rows, Settings

_LATITUDE = re.compile(r"latitude|(?<![a-z])lat(?![a-z])", re.IGNORECASE)
_LONGITUDE = re.compile(r"longitude|(?<![a-z])(?:lon|lng|long)(?![a-z])", re.IGNORECASE)


def mismatch_in_settings(grid: Grid, x: str, y: str, units: str) -> str | None:
    """What is wrong with the settings on their face. No row is read."""
    if _LATITUDE.search(x) and _LONGITUDE.search(y) and not _LONGITUDE.search(x):
        return (
            f"x={x!r} looks like a latitude, and y={y!r} like a longitude. x runs from west to "
            "east, so swap them, and see that the grid's x is the longitude too."
        )
    if not (grid.degrees or units) and np.abs(grid.x).max() <= 180 and np.abs(grid.y).max() <= 90:
        return (
            "The grid's bounds could be degrees. If they are, put degrees=True in the Grid. "
            "If they are not, name their unit in the plan, as in units='metres'."
        )
    return None


def mismatch_in_people(rows: Rows, settings: Settings, people: int) -> str | None:
    """How the people differ from what was planned for, if it is by more than a factor of two."""
    limit, setting = settings.limit, settings.limit_name
    found = np.count_nonzero(np.bincount(rows.people.of_row))
    if 2 * found < people:
        return (
            f"The plan is for people={people:,}, and the release would hold fewer than half as "
            "many. Check person=, or plan again with a smaller round number."
        )
    if found > 2 * people:
        return (
            f"The plan is for people={people:,}, and the file seems to hold over twice as many. "
            "If people have several rows, person= must be the column that names them. "
            "Otherwise plan again with a larger round number of people, not of rows."
        )
    if 2 * rows.people.rows_counted(limit) < found * limit:
        return (
            f"Most people have far fewer rows than {setting}={limit}, so the plan would "
            f"promise a better release than you would get. Lower {setting}=."
        )
    return None
