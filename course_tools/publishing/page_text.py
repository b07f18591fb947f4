"""The publisher's own words for a page. They are no part of the draw, so they can change."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Self

from course_lib.columns import plain_name

Labels = Mapping[str, str | Sequence[str]]
"""For a column: its short label, or that and the question's full wording."""

_MAKES_NO_LABEL = re.compile(r".{36,}|.*\?|q\d.*", re.IGNORECASE | re.DOTALL)


class Wording(NamedTuple):
    """A question's `short` label and `full` wording, if any. `own` is False for "Question B"."""

    short: str
    full: str
    own: bool


@dataclass(frozen=True)
class PageText:
    """A `title`, a sentence `about` the release, and `labels` for its questions."""

    title: str = ""
    about: str = ""
    labels: Labels = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (isinstance(self.title, str) and isinstance(self.about, str)):
            raise ValueError("title and about must be text.")
        given = self.labels.items() if isinstance(self.labels, Mapping) else [("", None)]
        pairs = {name: [each, ""] if isinstance(each, str) else each for name, each in given}
        for pair in pairs.values():
            if not isinstance(pair, Sequence) or [*map(type, pair)] != [str, str]:
                raise ValueError("labels must be like {'Q1': 'Travel', 'Q2': ('Age', 'How old?')}.")
        vars(self).update(labels={plain_name(name): [*pair] for name, pair in pairs.items()})

    def check(self, columns: Sequence[str]) -> None:
        """Refuse a label for a column that is not among these."""
        for name in self.labels.keys() - {*map(plain_name, columns)}:
            raise ValueError(f"labels has {name!r}, which is not one of {[*columns]}.")

    def with_questions(self, questions: Mapping[str, str], columns: Sequence[str]) -> Self:
        """Add the wording that an export has for any of `columns`, unless it is given already."""
        labels, used = dict(self.labels), {*map(plain_name, columns)}
        for name, question in ((plain_name(n), q) for n, q in questions.items()):
            short, full = labels.get(name, ["", ""])
            if name in used and plain_name(question) != name:
                labels[name] = [short, full or question]
        return replace(self, labels=labels)

    def wording(self, columns: Sequence[str]) -> dict[str, Wording]:
        """How the page names each column. A heading that is a whole question is its wording."""
        found = {}
        for place, name in enumerate(columns):
            short, full = self.labels.get(plain_name(name), ["", ""])
            unfit = _MAKES_NO_LABEL.fullmatch(name)
            full = full or (name if unfit and not re.fullmatch(r"(?i)q\d\S*", name) else "")
            own = bool(short or not (unfit and full))
            # A number could be taken for the questionnaire's own.
            letters = chr(ord("A") + place % 26) * (place // 26 + 1)
            short = (short or name) if own else f"Question {letters}"
            found[name] = Wording(short, full * (full != short), own)
        return found

    def to_json(self) -> dict[str, Any]:
        """As the manifest holds it."""
        return asdict(self)
