"""Time `read_table` beside the parsers under it: `uv run python benchmarks/reading.py`."""

import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from course_lib import read_table


def tables(rows: int) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    x, y = rng.uniform(-74.4, -73.6, rows), rng.uniform(40.3, 40.9, rows)
    ids = [f"P{n}" for n in rng.integers(rows // 5, size=rows)]
    answers = {f"q{n}": rng.choice(["Agree", "Disagree", "Neither"], rows) for n in range(6)}
    return {
        "points to five decimals, with text ids": pd.DataFrame({"x": x, "y": y, "id": ids}).round(
            5
        ),
        "survey": pd.DataFrame({"id": range(rows), "age": rng.integers(18, 90, rows), **answers}),
        "points to 17 digits": pd.DataFrame({"id": range(rows), "x": x, "y": y}),
    }


def race(file: Path, peer: Callable[[Path], object]) -> dict[str, float]:
    ours, theirs = (
        min(timeit.repeat(partial(f, file), number=1, repeat=3)) for f in (read_table, peer)
    )
    return {"ours, s": ours, "peer, s": theirs, "times the peer": ours / theirs}


def calamine(file: Path) -> object:
    from python_calamine import load_workbook

    return load_workbook(file).get_sheet_by_index(0, load_merged_cells=False).to_python()


if __name__ == "__main__":
    lines = {}
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1_000, 1_000_000):
            for name, table in tables(rows).items():
                table.to_csv(file := Path(folder, "table.csv"), index=False)
                lines["CSV", rows, name] = race(file, pd.read_csv)
        for name, table in tables(50_000).items():
            table.to_excel(file := Path(folder, "table.xlsx"), index=False)
            lines["xlsx", 50_000, name] = race(file, calamine)
    print(pd.DataFrame(lines).T.round(3).to_string())
