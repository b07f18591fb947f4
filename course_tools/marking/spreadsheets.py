"""grades.csv is for a spreadsheet, which must neither run a name nor turn it into a number."""

import re

from course_tools.publishing.csv_files import guarded

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUE = re.compile(rf"true|false|#.*|(?=.*\d)(?:[\W\det]|[ap]m?|{_MONTH})+", re.IGNORECASE)
_UNHARMED = re.compile(r"0|[1-9]\d{0,10}")


def kept_as_text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run or rewrite: =1+1, 1-2, 007."""
    safe = guarded(text)
    rewritten = len(text) < 40 and _VALUE.fullmatch(text) and not _UNHARMED.fullmatch(text)
    return f"'{safe}" if safe[:1] == text[:1] and (rewritten or text[:1] == "'") else safe
