"""What becomes of a table's rows, and the stop for a table of which most would be left out."""

import pandas as pd

NO_PERSON, OVER_LIMIT, COUNTED = "no person", "over the limit per person", "counted"
UNREADABLE = "no readable coordinates"
SWAPPED = "outside, but inside if x and y were swapped"
OUTSIDE = "outside the grid"

_REMEDIES = {
    NO_PERSON: "name nobody. Check person=.",
    UNREADABLE: "have no readable coordinates. Check x= and y=.",
    SWAPPED: "are outside the grid, and would be inside with x and y swapped. Check x=, y= and "
    "grid=: x is the longitude or easting, in the file and in the grid.",
    OUTSIDE: "are outside the grid. Check grid=: is it your area, in your file's units?",
}


def mostly_left_out(fates: pd.Series) -> str | None:
    """The commonest cause, if over half of the rows are unusable. `fates` counts each."""
    if not fates.sum():
        return "The table has no rows. Check the file, and how it is read."
    if 2 * (fates[OVER_LIMIT] + fates[COUNTED]) >= fates.sum():
        return None
    fate = max(_REMEDIES, key=lambda fate: fates.get(fate, 0))
    return f"Most rows cannot be counted: {fates[fate] / fates.sum():.0%} {_REMEDIES[fate]}"
