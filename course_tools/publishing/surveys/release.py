"""What the releases of a survey share: a workbook beside their CSV files."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TypeVar

import pandas as pd

from course_tools.publishing.csv_files import csv_lines
from course_tools.publishing.folder import SIMULATION
from course_tools.publishing.release import KindOfDraw, Release
from course_tools.publishing.surveys.means import title
from course_tools.publishing.surveys.settings import SurveySettings
from course_tools.publishing.workbooks import workbook

KindOfSurvey = TypeVar("KindOfSurvey", bound=SurveySettings)


class SurveyRelease(Release[KindOfSurvey, KindOfDraw]):
    """A kind supplies its `_frames`."""

    @abstractmethod
    def _frames(self) -> dict[str, pd.DataFrame]:
        """Each table to save, by the name of its file and its sheet."""

    def _files(self) -> dict[str, Iterable[str]]:
        return {
            f"{name}.csv": csv_lines(frame, self.simulated)
            for name, frame in self._frames().items()
        }

    def worded_files(self) -> dict[str, bytes]:
        wording = self.text.wording(self.settings.questions()).items()
        notes = [SIMULATION * self.simulated, self.text.title, self.text.about, repr(self)]
        notes += [
            "noisy is a raw count, with random noise, and count is an estimate. Figures are not "
            'weighted. In a column with no label "no answer", blanks are counted as "other". '
            "index.html has the full statement.",
            *(f"{name}: {each.full}" for name, each in wording if each.full not in ("", name)),
            *(f"mean-{n}: {title(mean)}" for n, mean in enumerate(self.settings.means, 1)),
        ]
        return super().worded_files() | {"release.xlsx": workbook(notes, self._frames())}
