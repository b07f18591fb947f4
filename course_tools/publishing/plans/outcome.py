"""What came of publishing, told truthfully in a notebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import quote

from course_tools.publishing.errors import storing
from course_tools.publishing.ledger.records import in_a_show
from course_tools.publishing.maps.points import Points
from course_tools.publishing.maps.report import InternalReport, report_on
from course_tools.publishing.publish import Origin
from course_tools.publishing.release import Rows

_REHEARSAL = "Rehearsed on made-up {}. Nothing was drawn from your file, and nothing was saved."
_NEWS = {
    "drawn": "Drawn just now, with real noise, and saved.",
    "reopened": "Reopened. It was drawn earlier from these same rows, so nothing was spent.",
    "restored": "Restored from the ledger. These rows and settings were drawn earlier, so these "
    "are the same noisy counts and nothing was spent. It is a copy, and not a second release.",
    "found": "Reopened, and nothing was spent. This computer's ledger did not see this release "
    "being drawn, so it cannot tell whether the file has changed since.",
    "rehearsed": _REHEARSAL,
    "another plan": f"{_REHEARSAL} The code that you gave is for other rows, other settings or "
    "another computer.",
}


@dataclass(frozen=True, repr=False)
class Text:
    """Words that a notebook shows as they are, or as `html` where it can."""

    words: str
    html: str | None = None

    def __repr__(self) -> str:
        return self.words

    def _repr_html_(self) -> str | None:
        return self.html


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    """The `release`, its `origin`, and a map's internal `report`. A rehearsal saves no file."""

    release: Any
    _rows: Rows
    origin: Origin | Literal["rehearsed", "another plan"]
    folder: Path
    home: Path
    _total: Sequence[str] = ()

    @cached_property
    def report(self) -> InternalReport | None:
        """How a map compares with the truth. Not private."""
        return report_on(self._rows, self.release) if isinstance(self._rows, Points) else None

    @cached_property
    def report_file(self) -> Path:
        """Where the report is kept: with the data, since `folder` may be in a web site.

        Two folders can have one name. The one beside the data has first claim to it, and any
        other takes the first number that no other report has.
        """
        files = self._report_files()
        if self.folder.parent == self.home:
            return next(files)
        return next(file for file in files if not file.exists() or self._holds_report(file))

    def _report_files(self) -> Iterator[Path]:
        for number in count(1):
            ending = f"-{number}" if number > 1 else ""
            yield self.home / f"NOT-FOR-PUBLICATION-{self.folder.name}{ending}.html"

    def _holds_report(self, file: Path) -> bool:
        if self.report is None or not file.is_file():
            return False
        return file.read_bytes() == self.report.html.encode()

    def with_report_saved(self) -> Self:
        """Write any report. Whatever else has its name is kept, under the next free number."""
        if self.report and not self._holds_report(self.report_file):
            with storing(
                str(self.report_file), "The release is saved. Mend that, and run this again."
            ):
                if self.report_file.exists():
                    self.report_file.rename(next(f for f in self._report_files() if not f.exists()))
                self.report.save(self.report_file)
        return self

    @property
    def page(self) -> Text:
        """The published page, to read inside the notebook."""
        page = escape(self.release.page(False))
        look = "width: 100%; height: 480px; border: 1px solid #ccc; background: white"
        frame = f'<iframe title="The release page" sandbox style="{look}" srcdoc="{page}"></iframe>'
        return Text("The release's page.", frame)

    @property
    def _news(self) -> str:
        news = _NEWS[self.origin].format("points" if isinstance(self._rows, Points) else "answers")
        return f"{news} A slide show only rehearses." if in_a_show() else news

    def _files(self) -> dict[str, list[Path]]:
        if self.release.simulated:
            return {}
        public = sorted(file for file in self.folder.glob("[!.]*") if file.is_file())
        private = {} if self.report is None else {"To keep private": [self.report_file]}
        return {"To publish": public, **private}

    def __repr__(self) -> str:
        lines = [self._news, *self._total]
        for use, files in self._files().items():
            lines += [f"{use}:", *(f"  {_nearby(file)}" for file in files)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        lists = [
            f"<p>{use}:</p><ul>{''.join(f'<li>{_link(file)}</li>' for file in files)}</ul>"
            for use, files in self._files().items()
        ]
        total = "".join(f"<p>{escape(line)}</p>" for line in self._total)
        return f"<p><strong>{self._news}</strong></p>{total}{''.join(lists)}"


def _nearby(file: Path) -> Path:
    here = Path.cwd().resolve()
    return file.relative_to(here) if file.is_relative_to(here) else file


def _link(file: Path) -> str:
    """JupyterLab can open only what is under its own folder, so the rest is named in full."""
    path = _nearby(file)
    name = escape(str(path))
    return name if path.is_absolute() else f'<a href="./{quote(path.as_posix())}">{name}</a>'
