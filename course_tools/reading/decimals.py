"""How numbers are written, and which decimal mark a column uses."""

import re
from dataclasses import replace
from itertools import filterfalse, islice

from course_tools.reading.cells import Column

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


def holds_numbers(column: Column, odd: list[str]) -> bool:
    """Say whether numbers are half of the cells with a digit. `odd` are the texts not `PLAIN`."""
    if len(odd) == len(column.texts) and not any(map(NUMBER_OR_AMOUNT.fullmatch, odd)):
        return False
    others = list(filterfalse(NUMBER_OR_AMOUNT.fullmatch, odd))
    numbers = len(column.lines) - len(column.lines_with(others))
    return numbers >= len(column.lines_with(filter(DIGIT.search, others)))


def proofs(column: Column, odd: list[str]) -> dict[str, list[str]]:
    """For each mark, up to two cells in which it can only be a decimal mark."""
    found = {}
    for mark, texts in {".": column.texts, ",": odd}.items():
        marked = texts if mark in "".join(texts) else []
        some = list(islice(filter(PROOF[mark].fullmatch, marked), 2))
        found[mark] = some * 2 if len(some) == 1 and len(column.lines_with(some)) > 1 else some
    return found


def decimal_mark(column: Column, odd: list[str], in_file: dict[str, int], usual: str) -> str:
    """Return a column's decimal mark, or refuse if a cell could be read in two ways.

    `in_file` counts the cells of the whole file that prove each mark, and `usual` is the mark to
    assume if none does, or empty.
    """
    points, commas = proofs(column, odd).values()
    if points and commas:
        raise ValueError(
            f"{column.quote(commas[0])} has a decimal comma, but {points[0]!r} on line "
            f"{column.lines_with(points[:1])[0]} has a point. Pass decimal=',' to read both, or "
            f"text=[{column.name!r}]."
        )
    marks = [mark for mark in ".," if in_file[mark]] or [usual]
    mark = "." if points else "," if commas else marks[0] if len(marks) == 1 else ""
    doubt = {".": GROUPED["."], ",": rf"{GROUPED[',']}|\d+(?:,\d+){{2,}}", "": ANY_GROUPED}[mark]
    doubts = list(filter(re.compile(doubt).fullmatch, odd if mark == "." else column.texts))
    # One cell may be a slip of the finger, so it cannot decide for several others.
    evidence = in_file.get(mark, 0) if marks == [mark] else len(points + commas)
    if mark and marks != [usual] and evidence < 2:
        either = list(filter(EITHER[mark].fullmatch, column.texts))
        doubts += either if len(column.lines_with(either)) > 1 else []
    if doubts:
        raise ValueError(
            f"{column.quote(doubts[0])} could have a decimal mark or a thousands separator, or be "
            "a code. Pass decimal='.' if the file writes numbers as 1,234.5, decimal=',' if as "
            f"1.234,5, or text=[{column.name!r}] to keep the column as typed."
        )
    return mark or "."


def with_points(column: Column, mark: str, *, stated: bool) -> Column:
    """Return the column with a point as each number's decimal mark, and no thousands separators."""
    texts = column.texts
    if stated:
        grouped = re.compile(rf"{GROUPED[mark]}|{SIGN}[1-9]\d{{0,2}}(?: \d{{3}})+")
        separator = re.compile(rf"[^\d{mark}+−-]")
        texts = [separator.sub("", text) if grouped.fullmatch(text) else text for text in texts]
    texts = [t.replace(mark, ".").replace("−", "-") if is_number(t) else t for t in texts]
    first: dict[str, str] = {}
    for text, number in zip(column.texts, texts, strict=True) if stated else ():
        if (other := first.setdefault(number, text)).replace("−", "-") != text.replace("−", "-"):
            raise ValueError(
                f"{column.quote(text)} would become one value with {other!r}. Write them alike, "
                f"or pass text=[{column.name!r}] to keep them apart."
            )
    return replace(column, texts=texts)
