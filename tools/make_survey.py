"""Write data/travel_survey.csv: a fictional student survey, in the shape of a Qualtrics export."""

import json

import numpy as np
import pandas as pd

from course_lib.datasets import DATA

STUDENTS = 4_000
QUESTIONS = {
    "RecordedDate": "Recorded Date",
    "StudentNumber": "Your student number",
    "Faculty": "Which faculty are you in?",
    "Year": "Which year of study?",
    "Age": "How old are you?",
    "Travel": "How do you usually travel to campus?",
    "MissedClass": "This term, did you miss a class because you could not pay the fare?",
    "HomeLatitude": "Mark your home on the map - Latitude",
    "HomeLongitude": "Mark your home on the map - Longitude",
}
# Latitude, longitude, spread in degrees of latitude, and share of the students.
DISTRICTS = np.array(
    [
        (59.930, 10.72, 0.010, 0.30),
        (59.915, 10.77, 0.008, 0.22),
        (59.955, 10.68, 0.003, 0.12),
        (59.950, 10.84, 0.009, 0.11),
        (59.875, 10.81, 0.007, 0.08),
        (59.925, 10.75, 0.035, 0.17),
    ]
)


def survey(rng: np.random.Generator) -> pd.DataFrame:
    latitude, longitude, spread, _ = rng.choice(DISTRICTS, STUDENTS, p=DISTRICTS[:, 3]).T
    year = rng.choice([1, 2, 3, 4, 5], STUDENTS, p=[0.3, 0.25, 0.22, 0.13, 0.1])
    faculties = ["Arts", "Science", "Medicine", "Law", "Education", "Music"]
    travel = rng.choice(["Bus", "Train", "Bicycle", "On foot", "Car"], STUDENTS)
    missed = rng.random(STUDENTS) < np.where(np.isin(travel, ["Bus", "Train"]), 0.2, 0.03)
    students = pd.DataFrame(
        {
            "StudentNumber": [f"S{n}" for n in 100_000 + rng.choice(900_000, STUDENTS, False)],
            "Faculty": rng.choice(faculties, STUDENTS, p=[0.27, 0.3, 0.15, 0.12, 0.13, 0.03]),
            "Year": year,
            "Age": (17 + year + rng.lognormal(0.5, 1.1, STUDENTS).astype(int)).clip(max=70),
            "Travel": travel,
            "MissedClass": np.where(missed, "Yes", "No"),
            "HomeLatitude": rng.normal(latitude, spread).round(4),
            "HomeLongitude": rng.normal(longitude, 2 * spread).round(4),
        }
    )
    students.loc[rng.random(STUDENTS) < 0.01, "StudentNumber"] = "n/a"
    students.loc[rng.random(STUDENTS) < 0.03, ["HomeLatitude", "HomeLongitude"]] = np.nan
    answered_twice = students[rng.random(STUDENTS) < 0.05]
    rows = pd.concat([students, answered_twice]).sample(frac=1, random_state=rng)
    minutes = pd.to_timedelta(np.sort(rng.integers(14 * 24 * 60, size=len(rows))), "min")
    return rows.assign(RecordedDate=pd.Timestamp("2026-03-02") + minutes)[list(QUESTIONS)]


def main() -> None:
    marks = {name: json.dumps({"ImportId": f"QID{n}"}) for n, name in enumerate(QUESTIONS)}
    rows = pd.concat([pd.DataFrame([QUESTIONS, marks]), survey(np.random.default_rng(2026))])
    rows.to_csv(DATA / "travel_survey.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
