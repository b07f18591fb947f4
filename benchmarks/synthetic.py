# /// script
# requires-python = "==3.11.*"
# dependencies = ["dpmm==0.1.9", "statsmodels"]
# ///
"""Synthetic rows at epsilon 1, from `synthesise` and from dpmm's MST and AIM.

Run it with `uv run benchmarks/synthetic.py`. dpmm pins an old numpy, so the script has an
environment of its own, and starts the course's Python for the course's share of the work.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import scratch_ledger  # noqa: F401

ROOT = Path(__file__).resolve().parents[1]
EPSILON, DELTA = 1.0, 1e-5
HALF_AN_HOUR = 1800


def coded(table: pd.DataFrame) -> pd.DataFrame:
    """Values as 0, 1, 2 and so on. Every method is told how many there are, free of charge."""
    return table.apply(lambda cells: pd.factorize(cells, sort=True, use_na_sentinel=False)[0])


def adult() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training and test rows, on eleven columns."""
    people = pd.read_csv(ROOT / "data" / "adult.csv.gz")
    names = [
        "workclass",
        "education",
        "marital_status",
        "occupation",
        "relationship",
        "race",
        "sex",
        "income",
    ]
    table = people[names].assign(
        age=people.age // 10,
        hours=people.hours_per_week.clip(upper=60) // 10,
        gain=np.digitize(people.capital_gain, [1, 5000]),
    )
    return coded(table)[people.split == "train"], coded(table)[people.split != "train"]


def small_tables() -> dict[str, pd.DataFrame]:
    """Tables of a survey's size. The defaults were chosen without the last three."""
    from statsmodels.datasets import anes96, fair, randhie

    def small(table: pd.DataFrame, rows: int) -> pd.DataFrame:
        many = table.select_dtypes("number").loc[:, lambda t: t.nunique() > 8]
        fifths = {name: pd.qcut(many[name], 5, labels=False, duplicates="drop") for name in many}
        return coded(table.assign(**fifths)).sample(rows, random_state=0)

    return {
        "Adult sample": adult()[0].drop(columns="education").sample(3000, random_state=0),
        "Fair's marriages": small(fair.load_pandas().data, 4000),
        "RAND health": small(randhie.load_pandas().data, 3000),
        "house sales": small(pd.read_csv(ROOT / "data" / "house_sales.csv.gz"), 3000),
        "1996 election": small(anes96.load_pandas().data.drop(columns="logpopul"), 944),
    }


def make(method: str, source: Path, path: Path, times: int) -> None:
    """Save one method's rows and its seconds, from loaded table to finished rows."""
    train = pd.read_csv(source)
    sizes = (train.max() + 1).to_dict()
    if method == "synthesise":
        from course_lib import synthesise
    else:
        from dpmm import pipelines

    def rows() -> pd.DataFrame:
        if method == "synthesise":
            codebook = {name: range(size) for name, size in sizes.items()}
            return synthesise(train, codebook, person=None, epsilon=EPSILON).rows
        peer = getattr(pipelines, f"{method}Pipeline")(
            epsilon=EPSILON, delta=DELTA, disable_processing=True, n_jobs=1
        )
        peer.fit(train, sizes)
        return peer.generate(n_records=len(train))

    runs = {}
    for run in range(times):
        wall, cpu = time.perf_counter(), sum(os.times()[:4])
        made = rows()
        wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
        runs[run] = made[train.columns].replace("other", "-1").assign(wall=wall, cpu=cpu)
    pd.concat(runs, names=["run"]).to_csv(path)


def marginal_error(real: pd.DataFrame, made: pd.DataFrame, width: int) -> float:
    """The mean total variation distance over all sets of `width` columns."""
    both = pd.concat([real, made[real.columns]]).to_numpy() + 1  # "other" was saved as -1.
    weights = np.r_[np.full(len(real), 1 / len(real)), np.full(len(made), -1 / len(made))]
    gaps = []
    for chosen in combinations(both.T.copy(), width):
        cells = np.ravel_multi_index(chosen, [both.max() + 1] * width)
        gaps.append(np.abs(np.bincount(cells, weights)).sum() / 2)
    return float(np.mean(gaps))


def accuracy(made: pd.DataFrame, test: pd.DataFrame) -> float:
    """Logistic regression for income, fitted to the made rows and scored on real ones."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    columns = test.columns.drop("income")
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression(max_iter=500))
    return model.fit(made[columns], made.income == 1).score(test[columns], test.income == 1)


def scores(real: pd.DataFrame, made: pd.DataFrame, test: pd.DataFrame | None) -> dict[str, float]:
    found = {"pairs": marginal_error(real, made, 2), "triples": marginal_error(real, made, 3)}
    return found if test is None else found | {"accuracy": accuracy(made, test)}


def compare(
    name: str, real: pd.DataFrame, test: pd.DataFrame | None, asked: argparse.Namespace
) -> None:
    """Print each method's mean scores. The peers run only on the table that has `test` rows."""
    course = [asked.python] if asked.python else ["uv", "run", "--project", str(ROOT), "python"]
    real.to_csv(source := asked.keep / f"{name}.csv", index=False)
    shuffled = real.apply(np.random.default_rng(0).permutation)
    results = {"shuffled columns, not private": scores(real, shuffled, test)}
    for method in ["synthesise", *(["MST", *["AIM"] * asked.aim] if test is not None else [])]:
        python, runs = (course, asked.runs) if method == "synthesise" else ([sys.executable], 1)
        path = asked.keep / f"{name}, {method}.csv"
        command = [*python, __file__, f"--runs={runs}", "--make", method, str(source), str(path)]
        try:
            if not path.exists():
                subprocess.run(command, check=True, timeout=HALF_AN_HOUR)
        except subprocess.TimeoutExpired:
            print(f"{method} did not end within half an hour.")
            continue
        found = pd.DataFrame(
            scores(real, made, test) | {"CPU s": made.cpu.iloc[0], "wall s": made.wall.iloc[0]}
            for _, made in pd.read_csv(path).groupby("run")
        )
        results[f"{method}, mean of {len(found)}"] = found.mean().to_dict()
        if len(found) > 1:
            results["    standard deviation"] = found.std().to_dict()
    print(f"\n{name}: {len(real):,} rows, {real.shape[1]} columns")
    print(pd.DataFrame(results).T.round(4).to_string(na_rep=""), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aim", action="store_true", help="run AIM too, for half an hour at most")
    parser.add_argument("--runs", type=int, default=20, help="of synthesise; a peer runs once")
    parser.add_argument("--keep", type=Path, help="a folder for the rows; those in it are reused")
    parser.add_argument("--python", help="the course's Python, if not the one that uv gives")
    parser.add_argument("--make", nargs=3, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.make:
        method, source, path = asked.make
        make(method, Path(source), Path(path), asked.runs)
        return
    with tempfile.TemporaryDirectory() as scratch:
        asked.keep = asked.keep or Path(scratch)
        asked.keep.mkdir(parents=True, exist_ok=True)
        for name, table in small_tables().items():
            compare(name, table, None, asked)
        compare("Adult", *adult(), asked)


if __name__ == "__main__":
    main()
