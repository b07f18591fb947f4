"""Time us beside each peer, at the stated size and at ten times that, with peak memory.

Each race imports its own peers, so those that need none also run in the course's environment.
"""

import argparse
import math
import tempfile
import timeit
import tracemalloc
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scratch_ledger  # noqa: F401
from scipy import stats

import course_lib as course
from course_lib.stream import SEED

Work = Callable[[], object]
PATIENCE = 5  # seconds; slower work is timed once, and the rest three times


class Race(NamedTuple):
    size: str
    ours: Work
    peers: dict[str, Work]
    peer_share: float = 1  # The part of the work that the peers do; their time is scaled up.
    remark: str = ""


def side_of(side: int, scale: int) -> int:
    return round(side * math.sqrt(scale))


def subscribers(records: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Training rows from independent tables, their labels, and the course's 504 queries."""
    seeds = (SEED + 100_000 * n for n in range(records // 700 + 1))
    table = pd.concat(map(course.generate_subscribers, seeds))
    train, held_out = table.query("split == 'train'")[:records], table[756:1260]
    X, queries = (course.standardised_columns(rows, train).values for rows in (train, held_out))
    return X, train.suspicious.to_numpy(), queries


def refitted_traces(
    model: Any, X: np.ndarray, y: np.ndarray, queries: np.ndarray, records: Iterable[int]
) -> np.ndarray:
    before = model.fit(X, y).predict_proba(queries)
    fits = (model.fit(np.delete(X, i, 0), np.delete(y, i)) for i in records)
    return np.array([np.abs(fit.predict_proba(queries) - before).max() for fit in fits])


def trace_race(
    trace: Callable[..., object], X: np.ndarray, y: np.ndarray, queries: np.ndarray
) -> Race:
    from sklearn.linear_model import LogisticRegression

    # Every refit costs about the same, so 756 evenly spaced ones stand for them all.
    timed = range(0, len(y), len(y) // 756)
    return Race(
        f"{len(y):,} records",
        lambda: trace(course.LinearModel(), X, y, queries),
        {"scikit-learn": lambda: refitted_traces(LogisticRegression(), X, y, queries, timed)},
        peer_share=len(timed) / len(y),
    )


def traces(scale: int, _rng: np.random.Generator) -> Race:
    return trace_race(course.record_traces, *subscribers(756 * scale))


def quick_traces(scale: int, _rng: np.random.Generator) -> Race:
    X, y, queries = subscribers(7_560 * scale)
    # Only the hundred largest estimates are refitted. The remark says how far off the rest are.
    estimates = course.quick_traces(course.LinearModel(), X, y, queries).trace.nlargest(100)
    refits = refitted_traces(course.LinearModel(), X, y, queries, estimates.index)
    errors = (estimates / refits - 1).abs()
    largest = pd.Series(refits, estimates.index).nlargest(20)
    remark = (
        f"the twenty largest are within {errors[largest.index].max():.1%} of our own refits; "
        f"to be among them, a record not refitted would need an error over "
        f"{1 - estimates.min() / largest.min():.0%}"
    )
    return trace_race(course.quick_traces, X, y, queries)._replace(remark=remark)


def text_table(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    values = {"a": 2, "b": 5, "c": 10, "d": 50, "e": 100, "f": 500}
    words = {name: np.array([f"{name}{i}" for i in range(n)], object) for name, n in values.items()}
    return pd.DataFrame({name: rng.choice(words[name], rows) for name in values})


def joinability(scale: int, rng: np.random.Generator) -> Race:
    """Run this in the course's environment: the peers hold pandas at an older version."""
    table = text_table(1_000_000 * scale, rng)
    fields = list(table)

    def groupbys() -> object:
        return [table.groupby(fields[:n], dropna=False).size() for n in range(1, 7)]

    peers: dict[str, Work] = {f"six groupbys, pandas {pd.__version__}": groupbys}
    return Race(f"{len(table):,} rows", lambda: course.joinability(table, fields), peers)


def k_anonymity(scale: int, rng: np.random.Generator) -> Race:
    from pycanon import anonymity

    table = text_table(100_000 * scale, rng)  # pycanon is slow when most rows are alone.
    fields = list(table)
    peers: dict[str, Work] = {"pycanon's k": lambda: anonymity.k_anonymity(table, fields)}
    return Race(f"{len(table):,} rows", lambda: course.joinability(table, fields), peers)


def morans_i(scale: int, rng: np.random.Generator) -> Race:
    from esda import Moran
    from libpysal.weights import lat2W

    side = side_of(512, scale)
    grid, weights = rng.poisson(20, (side, side)).astype(float), lat2W(side, side)
    weights.transform = "r"
    Moran(grid.ravel(), weights, permutations=0)  # Fills the weights' own caches before timing.
    peers: dict[str, Work] = {"esda": lambda: Moran(grid.ravel(), weights, permutations=0)}
    return Race(f"{side} x {side}", lambda: course.morans_i(grid), peers)


def metrics(scale: int, rng: np.random.Generator) -> Race:
    side = side_of(1024, scale)
    true = rng.poisson(rng.gamma(0.5, 40, (side, side)))
    noisy = (true + rng.normal(0, 5, true.shape)).clip(0)  # Floats, which we have to sort.

    def five() -> object:
        t, n = true.ravel(), noisy.ravel()
        top = np.intersect1d(np.argsort(t)[-10:], np.argsort(n)[-10:])
        magnitude = np.abs(n - t).mean(), np.sqrt(((n - t) ** 2).mean())
        return magnitude, stats.spearmanr(t, n), len(top), stats.entropy(t + 1e-9, n + 1e-9)

    return Race(f"{side} x {side}", lambda: course.heatmap_metrics(true, noisy), {"scipy": five})


def real_noise(scale: int, rng: np.random.Generator) -> Race:
    from diffprivlib.tools import histogram2d

    side, (x, y) = side_of(256, scale), rng.random((2, 1_000_000 * scale))
    grid = course.Grid(x=(0, 1), y=(0, 1), shape=(side, side))
    return Race(
        f"{side} x {side}, {len(x):,} points",
        lambda: course.private_counts(grid.count(x, y), epsilon=1),
        {"diffprivlib": lambda: histogram2d(x, y, epsilon=1, bins=side, range=[(0, 1), (0, 1)])},
    )


def denoise(scale: int, rng: np.random.Generator) -> Race:
    side, sales = side_of(256, scale), course.load_house_sales()
    grid = course.Grid(x=(484_000, 540_000), y=(194_000, 232_000), shape=(side, side))
    noisy = course.private_counts(grid.count(sales.x, sales.y), epsilon=1, rng=rng)
    return Race(f"{side} x {side}", lambda: course.denoise(noisy, epsilon=1), {})


def points_to_release(scale: int, rng: np.random.Generator, *, from_file: bool = False) -> Race:
    grid = course.Grid(x=(-74.4, -73.6), y=(40.3, 40.9), shape=(256, 256), degrees=True)
    table = course.stand_in_points(grid, points=1_000_000 * scale, rng=rng).round(5)
    table["id"] = [f"P{n}" for n in rng.integers(len(table) // 5, size=len(table))]
    scratch = tempfile.TemporaryDirectory()
    if from_file:
        table.to_csv(Path(scratch.name, "points.csv"), index=False)

    def release() -> object:
        points = course.read_table(Path(scratch.name, "points.csv")) if from_file else table
        made = course.release_heatmap(
            points, grid, x="x", y="y", person="id", epsilon=1, max_points=3
        )
        return made.save(tempfile.mkdtemp(dir=scratch.name))

    return Race(f"{len(table):,} points", release, {})


def file_to_release(scale: int, rng: np.random.Generator) -> Race:
    return points_to_release(scale, rng, from_file=True)


def audit(scale: int, rng: np.random.Generator) -> Race:
    def mechanism(count: int, size: int, rng: np.random.Generator) -> object:
        return course.private_counts(np.full(size, count), epsilon=1, rng=rng)

    def ours() -> object:
        return course.audit(mechanism, 0, 1, statistic=np.asarray, draws=20_000 * scale, rng=rng)

    return Race(f"{20_000 * scale:,} draws", ours, {})


def best_seconds(work: Work) -> float:
    seconds = timeit.timeit(work, number=1)
    return min(seconds, *timeit.repeat(work, number=1, repeat=2)) if seconds < PATIENCE else seconds


def peak_megabytes(work: Work) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def run(name: str, race: Race, *, with_memory: bool) -> None:
    def memory(work: Work) -> str:
        return f", {peak_megabytes(work):.0f} MB" if with_memory else ""

    ours = best_seconds(race.ours)
    print(f"{name}, {race.size}: {ours:.3g} s{memory(race.ours)}", flush=True)
    scaled = f" (scaled up from {race.peer_share:.0%} of the work)" if race.peer_share < 1 else ""
    for peer, work in race.peers.items():
        theirs = best_seconds(work) / race.peer_share
        print(f"    {peer}: {theirs:.3g} s{scaled}{memory(work)}, {theirs / ours:.1f} times ours")
    if race.remark:
        print(f"    {race.remark}")


def main() -> None:
    races = [traces, quick_traces, joinability, k_anonymity, morans_i, metrics, real_noise]
    races += [denoise, audit, points_to_release, file_to_release]
    by_name = {race.__name__: race for race in races}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--only", nargs="+", choices=by_name, default=list(by_name))
    parser.add_argument("--no-memory", action="store_true", help="skip the slow, traced runs")
    asked = parser.parse_args()
    for name in asked.only:
        for scale in asked.scale:
            race = by_name[name](scale, np.random.default_rng(0))
            run(name, race, with_memory=not asked.no_memory)


if __name__ == "__main__":
    main()
