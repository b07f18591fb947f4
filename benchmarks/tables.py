# /// script
# requires-python = ">=3.11"
# dependencies = ["measuring-privacy", "opendp[polars]"]
#
# [tool.uv.sources]
# measuring-privacy = { path = "..", editable = true }
# ///
"""Ten two-way tables with real noise, beside the Polars interface of OpenDP.

Run it with `uv run benchmarks/tables.py`. Each timing has its own process, whose peak includes the
interpreter and the table. Needs Linux or macOS.
"""

import itertools
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import scratch_ledger  # noqa: F401

from course_lib import load_adult, release_tables

COLUMNS = ["workclass", "education", "marital_status", "occupation", "race"]
TABLES = list(itertools.combinations(COLUMNS, 2))
ADULT = load_adult()[COLUMNS].fillna("unknown")
CODEBOOK = {name: sorted(ADULT[name].unique()) for name in COLUMNS}
EPSILON, MAX_ROWS, ROWS_EACH = 1, 3, 4
PATIENCE = 8  # seconds of CPU

Work = Callable[[], list[float]]
"""Releases the tables, and gives the noisy total of each."""


def register(rows: int) -> pd.DataFrame:
    """Adult's rows drawn again, with ids that about four rows share."""
    rng = np.random.default_rng(0)
    table = ADULT.iloc[rng.integers(len(ADULT), size=rows)].reset_index(drop=True)
    return table.assign(id=rng.integers(rows // ROWS_EACH, size=rows))


def ours(table: pd.DataFrame) -> Work:
    def work() -> list[float]:
        release = release_tables(
            table, CODEBOOK, TABLES, person="id", epsilon=EPSILON, max_rows=MAX_ROWS
        )
        return [float(each["noisy"].sum()) for each in release.tables]

    return work


def opendp_polars(table: pd.DataFrame) -> Work:
    import opendp.prelude as dp
    import polars as pl

    dp.enable_features("contrib")
    frame = pl.from_pandas(table).lazy()  # Not timed: a user of Polars would start from this.

    def work() -> list[float]:
        context = dp.Context.compositor(
            data=frame,
            privacy_unit=dp.unit_of(contributions=1, identifier="id"),
            privacy_loss=dp.loss_of(epsilon=float(EPSILON)),
            split_evenly_over=len(TABLES),
        )
        totals = []
        for names in TABLES:
            cells = list(itertools.product(*(CODEBOOK[name] for name in names)))
            keys = pl.LazyFrame(cells, schema=list(names), orient="row")
            query = (
                context.query()
                .truncate_per_group(MAX_ROWS)
                .group_by(names)
                .agg(dp.len(signed=True))
            )
            totals.append(float(query.with_keys(keys).release().collect()["len"].sum()))
        return totals

    return work


RUNNERS = {"release_tables": ours, "OpenDP Polars": opendp_polars}


def measure(name: str, rows: int) -> dict[str, float]:
    """The best of three runs in this process, or one run if that is slow."""
    table = register(rows)
    kept = table["id"].value_counts().clip(upper=MAX_ROWS).sum()
    work, walls, cpus = RUNNERS[name](table), [], []
    while len(cpus) < 3 and sum(cpus) < PATIENCE:
        wall, cpu = time.perf_counter(), time.process_time()
        totals = work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    assert np.allclose(totals, kept, rtol=0.1), "The two must do the same work."
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    return {"wall s": min(walls), "CPU s": min(cpus), "peak MB": megabytes}


def timings() -> pd.DataFrame:
    lines = {}
    for name, rows in itertools.product(RUNNERS, [100_000, 1_000_000]):
        command = [sys.executable, __file__, name, str(rows)]
        lines[name, rows] = json.loads(subprocess.check_output(command))
    return pd.DataFrame(lines).T


def errors(draws: int = 20) -> pd.DataFrame:
    """The RMSE of a cell, averaged over simulated draws, and how often `count` has the lower."""
    rng, lines = np.random.default_rng(0), {}
    for name, table in {"Adult": ADULT, "300 rows": ADULT.sample(300, random_state=0)}.items():
        true, *releases = (
            pd.concat(
                release_tables(table, CODEBOOK, TABLES, person=None, epsilon=e, rng=rng).tables
            )
            for e in [1e9, *[EPSILON] * draws]
        )
        rmse = pd.DataFrame(
            (each[["noisy", "count"]].sub(true["noisy"], axis=0) ** 2).mean() ** 0.5
            for each in releases
        )
        lines[name] = {**rmse.mean(), "count wins": (rmse["count"] < rmse["noisy"]).mean()}
    return pd.DataFrame(lines).T


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(json.dumps(measure(sys.argv[1], int(sys.argv[2]))))
    else:
        print(errors().round(2), timings().round(2), sep="\n\n")
        print(f"\nLoad {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
