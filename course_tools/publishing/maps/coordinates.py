"""Coordinates as people write them. Each cell is read on its own, and gives NaN if it cannot be."""

import math
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from course_lib.columns import Floats, number_in, numbers_in

_LOOKALIKES = str.maketrans("º˚\u2032’\u2033”−", "°°''\"\"-")
_PART = r"\d+(?:[.,]\d+)?"
_ANGLE = re.compile(
    rf"""(?P<before>[NSEW+-]?)\ ?(?P<degrees>{_PART})\ ?°?\ ?
    (?:(?<=[°\ ])(?P<minutes>{_PART})\ ?'?\ ?
       (?:(?<=['\ ])(?P<seconds>{_PART})\ ?(?:"|'')?\ ?)?)?
    (?P<after>[NSEW]?)""",
    re.VERBOSE,
)
_WKT = re.compile(r"(?:SRID=\d+;)?POINT ?Z?M? ?\( ?(\S+) (\S+?)(?: \S+){0,2} ?\)")
_GEOPOINT = re.compile(r"(\S+) (\S+) [-\d.]+ [\d.]+")  # ODK adds altitude and accuracy.
_PAIR = re.compile(r"(?:.*\()? ?([^,;()]+?) ?(?:[,;]|(?<=[NS]) ) ?([^,;()]+?) ?\)?")


def coordinates(cells: pd.Series) -> Floats:
    """Each cell as a number: 51.5, or an angle such as 0.12W, -0.12° or 51°30'00"N."""
    if np.asarray(cells).dtype.kind in "iuf":
        return numbers_in(cells)
    return np.array([_coordinate(cell) for cell in cells.tolist()], dtype=float)


def whole_points(cells: pd.Series, *, degrees: bool) -> tuple[Floats, Floats]:
    """x and y from one column. ``POINT (x y)`` has x first; a pair of degrees, the latitude."""
    pairs = np.array([_point(cell, degrees) for cell in cells.tolist()], dtype=float)
    x, y = pairs.reshape(-1, 2).T
    return x, y


def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text.translate(_LOOKALIKES)).upper().split())


def _coordinate(cell: Any) -> float:
    if not (math.isnan(number := number_in(cell)) and isinstance(cell, str)):
        return number
    text = _tidied(cell)
    # With neither a degree sign nor a compass letter, 1,234 or 51 30 could mean anything.
    if not re.search("[°NSEW]", text) or not (angle := _ANGLE.fullmatch(text)):
        return number_in(text)
    degrees, minutes, seconds = (
        float((angle[part] or "0").replace(",", ".")) for part in ("degrees", "minutes", "seconds")
    )
    side = angle["before"] + angle["after"]
    if len(side) > 1 or max(minutes, seconds) > 60:
        return math.nan
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if side in ("S", "W", "-") else 1)


def _point(cell: Any, degrees: bool) -> tuple[float, float]:
    text = _tidied(cell)[-200:] if isinstance(cell, str) else ""  # An address may come first.
    if isinstance(cell, tuple) and len(cell) == 2:
        text = f"{cell[0]}, {cell[1]}"
    if wkt := _WKT.fullmatch(text):
        return number_in(wkt[1]), number_in(wkt[2])
    if degrees and (geopoint := _GEOPOINT.fullmatch(text)):
        return number_in(geopoint[2]), number_in(geopoint[1])
    if not (pair := _PAIR.fullmatch(text.replace(",", ".") if ";" in text else text)):
        return math.nan, math.nan
    first, second = _coordinate(pair[1]), _coordinate(pair[2])
    lettered_longitude = re.search("^[EW]|[EW]$", pair[1])
    return (second, first) if degrees and not lettered_longitude else (first, second)
