"""How numbers are written, and which decimal mark a column uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice

# With a leading zero, a bare plus or a bare exponent, 01067, +4420 and 1E5 are codes. So are more
# than 15 digits, which a float cannot always hold.
WHOLE = r"(?:0|[1-9][0-9]{0,14}+)"
PLAIN = re.compile(
    rf"[+-]?{WHOLE}?+\.[0-9]++(?:[eE][+-]?0?[0-9]{{1,2}})?+|-?{WHOLE}(?:[eE][+-]0?[0-9]{{1,2}})?+"
)
SIGN = "[+−-]?"
# These three are keyed by the decimal mark. 1,250 could be either kind of number, but 1,5 and 0,125
# prove that the comma is a decimal mark.
GROUPED = {
    ".": rf"{SIGN}[1-9]\d{{0,2}}(?:(?:[,'’\xa0\u202f]\d{{3}})+(?:\.\d+)?|(?: \d{{3}})+\.\d+)",
    ",": rf"{SIGN}[1-9]\d{{0,2}}(?:(?:[.'’\xa0\u202f]\d{{3}})+(?:,\d+)?|(?: \d{{3}})+,\d+)",
}
EITHER = {mark: re.compile(rf"{SIGN}[1-9]\d{{0,2}}[{mark}]\d{{3}}") for mark in ".,"}
PROOF = {
    mark: re.compile(rf"(?!{EITHER[mark].pattern}\Z){SIGN}\d*+[{mark}]\d++(?:[eE][+-]?\d+)?")
    for mark in ".,"
}
ANY_GROUPED = "|".join(GROUPED.values())
NUMBER = re.compile(rf"{SIGN}(?:\d*+[.,])?\d++(?:[eE][+-]?\d+)?|{ANY_GROUPED}")
AMOUNT = re.compile(r"\([\d.,]+\)|-?[\d.,]+ ?[-%€]|-?[£$€] ?-?[\d.,]+")
NUMBER_OR_AMOUNT = re.compile(rf"(?=[\d.,+−(£$€-])(?:{NUMBER.pattern}|{AMOUNT.pattern})")
DIGIT = re.compile(r"\d")


def is_number(cell: str) -> bool:
    """Say whether a cell is a number in any spelling, or a code that looks like one."""
    return NUMBER.fullmatch(cell) is not None


@dataclass
class Column:
    """A column's cells as they were typed, and the line that each came from."""

    name: str
    cells: list[str]
    lines: Sequence[int]

    @cached_property
    def odd(self) -> list[str]:
        """The filled cells that are not plain numbers, in order."""
        return [cell for cell in filterfalse(PLAIN.fullmatch, self.cells) if cell]

    @cached_property
    def words(self) -> list[str]:
        """The filled cells that are not numbers in any spelling."""
        return list(filterfalse(NUMBER.fullmatch, self.odd))

    def holds_numbers(self) -> bool:
        """Say whether numbers are at least half of the cells that have a digit in them."""
        if not any(map(NUMBER_OR_AMOUNT.fullmatch, self.cells)):
            return False
        others = list(filterfalse(AMOUNT.fullmatch, self.words))
        numbers = len(self.cells) - self.cells.count("") - len(others)
        return numbers >= len(list(filter(DIGIT.search, others)))

    def proofs(self, mark: str) -> list[str]:
        """Return the first two cells in which `mark` can only be a decimal mark."""
        cells = (cell for cell in (self.odd if mark == "," else self.cells) if mark in cell)
        return list(islice(filter(PROOF[mark].fullmatch, cells), 2))

    def line(self, cell: str) -> int:
        """Return the first line that holds a cell."""
        return self.lines[self.cells.index(cell)]

    def quote(self, cell: str) -> str:
        """Start a message about a cell."""
        return f"Line {self.line(cell)}: {cell!r} in column {self.name!r}"


def decimal_mark(column: Column, proofs: dict[str, int], usual: str) -> str:
    """Return a column's decimal mark, or refuse if a cell could be read in two ways.

    `proofs` counts the cells of the whole file that prove each mark, and `usual` is the mark to
    assume if none does, or empty.
    """
    points, commas = column.proofs("."), column.proofs(",")
    if points and commas:
        raise ValueError(
            f"{column.quote(commas[0])} has a decimal comma, but {points[0]!r} on line "
            f"{column.line(points[0])} has a point. Pass decimal=',' to read both, or "
            f"text=[{column.name!r}]."
        )
    marks = [mark for mark in ".," if proofs[mark]] or [usual]
    mark = "." if points else "," if commas else marks[0] if len(marks) == 1 else ""
    doubt = {".": GROUPED["."], ",": rf"{GROUPED[',']}|\d+(?:,\d+){{2,}}", "": ANY_GROUPED}[mark]
    doubts = list(filter(re.compile(doubt).fullmatch, column.odd if mark == "." else column.cells))
    # One cell may be a slip of the finger, so it cannot decide for several others.
    evidence = proofs.get(mark, 0) if marks == [mark] else len(points + commas)
    if mark and marks != [usual] and evidence < 2:
        either = list(filter(EITHER[mark].fullmatch, column.cells))
        doubts += either if len(either) > 1 else []
    if doubts:
        raise ValueError(
            f"{column.quote(doubts[0])} could have a decimal mark or a thousands separator, or be "
            "a code. Pass decimal='.' if the file writes numbers as 1,234.5, decimal=',' if as "
            f"1.234,5, or text=[{column.name!r}] to keep the column as typed."
        )
    return mark or "."


def with_points(column: Column, mark: str, *, stated: bool) -> Column:
    """Return the column with a point as each number's decimal mark, and no thousands separators."""
    if not column.odd and not (stated and mark == ","):
        return column
    cells = column.cells
    if stated:
        grouped = re.compile(rf"{GROUPED[mark]}|{SIGN}[1-9]\d{{0,2}}(?: \d{{3}})+")
        separator = re.compile(rf"[^\d{mark}+−-]")
        cells = [separator.sub("", cell) if grouped.fullmatch(cell) else cell for cell in cells]
    words = set(column.words)
    cells = [c if c in words else c.replace(mark, ".").replace("−", "-") for c in cells]
    if stated:
        _refuse_merged(column, cells)
    return Column(column.name, cells, column.lines)


def _refuse_merged(column: Column, numbers: list[str]) -> None:
    first: dict[str, str] = {}
    for cell, number in zip(column.cells, numbers, strict=True):
        other = first.setdefault(number, cell)
        if other != cell and other.replace("−", "-") != cell.replace("−", "-"):
            raise ValueError(
                f"Line {column.line(cell)}: {cell!r} and {other!r} in column {column.name!r} would "
                f"become one value. Write them alike, or pass text=[{column.name!r}] to keep them "
                "apart."
            )
