import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from course_lib import Bands, Budget, Mean, audit, load_adult, read_table, release_tables
from course_tools.publishing.people import IdRules
from course_tools.publishing.surveys.codebook import Codebook
from course_tools.publishing.tables import agreement
from course_tools.publishing.tables.settings import TableSettings

BOOK = {"a": ["y", "x"], "b": [1, 2], "c": Bands([0, 5, 10])}
ROWS = pd.DataFrame({"id": [1, 2, 3], "a": ["x", "x", "z"], "b": [1, 2, 2], "c": [3, 4, 900]})


def release(rows=ROWS, asked=(("a",),), book=BOOK, seed=0, **options):
    rng = None if seed is None else np.random.default_rng(seed)
    return release_tables(rows, book, asked, **{"person": "id", "epsilon": 1, "rng": rng} | options)


@pytest.mark.parametrize("seed", [0, None])
def test_every_combination_in_declared_order(seed):
    table = release(asked=[("B ", "a")], epsilon=1e6, seed=seed).tables[0]
    assert table.columns.tolist() == ["b", "a", "noisy", "count"]
    assert [*zip(table["b"], table["a"], strict=True)] == [
        *itertools.product(["1", "2", "other"], ["y", "x", "other"])
    ]
    assert table["noisy"].tolist() == table["count"].tolist() == [0, 1, 0, 0, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("extra", [[], ["z"], ["y"]])
def test_labels_and_order_do_not_come_from_the_rows(extra):
    rows = pd.DataFrame({"a": extra + ["x"] * 100 + ["y"] * 100})
    assert release(rows, person=None).tables[0]["a"].tolist() == ["y", "x", "other"]


@pytest.mark.parametrize("seed", [0, None])
def test_tables_share_epsilon(seed):
    book = {name: range(999) for name in "abc"}
    result = release(ROWS[:0], [("a",), ("b",), ("c",)], book, seed, max_rows=2)
    noise = np.concatenate([table["noisy"] for table in result.tables])
    law = stats.dlaplace(1 / 6)
    assert noise.var() == pytest.approx(law.var(), rel=0.25)
    assert result.error_bar == law.ppf(0.975)


def test_a_persons_rows_are_chosen_once_for_all_tables():
    rows = pd.DataFrame({"id": np.arange(400) // 2, "a": ["y", "x"] * 200, "b": [1, 2] * 200})
    first, second = release(rows, [("a",), ("b",)], epsilon=1e6).tables
    assert first["noisy"].tolist() == second["noisy"].tolist()
    assert first["noisy"].sum() == 200 and 70 < first["noisy"][0] < 130


NAMES = ["abc", "ba", "cd", "db", "a", "dcb"]
SIZES = {"a": 2, "b": 3, "c": 2, "d": 2}


def disagreements(counts):
    gaps = []
    for (one, x), (two, y) in itertools.combinations(zip(NAMES, counts, strict=True), 2):
        common = "".join(sorted({*one} & {*two}))
        gaps += [*np.ravel(np.einsum(f"{one}->{common}", x) - np.einsum(f"{two}->{common}", y))]
    return np.array(gaps)


def noisy_tables():
    rng = np.random.default_rng(1)
    return [rng.integers(-6, 12, [SIZES[name] for name in names]) for names in NAMES]


def test_counts_are_the_nearest_that_agree():
    noisy = noisy_tables()
    counts = agreement.agreeing_counts(noisy, [tuple(names) for names in NAMES])
    raw, ends = np.concatenate(noisy, None), np.cumsum([table.size for table in noisy])[:-1]
    total = sum(table.mean() for table in noisy) / sum(1 / table.size for table in noisy)

    def conditions(flat):
        parts = [x.reshape(t.shape) for x, t in zip(np.split(flat, ends), noisy, strict=True)]
        return [*disagreements(parts), parts[0].sum()]

    # Another solver, with the conditions as heavily weighted equations.
    matrix = 1e4 * np.transpose([conditions(unit) for unit in np.eye(len(raw))])
    wanted = [*np.zeros(len(matrix) - 1), 1e4 * total, *raw]
    nearest, _ = optimize.nnls(np.vstack([matrix, np.eye(len(raw))]), wanted)
    assert (nearest == 0).any()
    assert np.concatenate(counts, None) == pytest.approx(nearest, abs=1e-4)


@pytest.mark.parametrize("steps", [1, 2000])
def test_counts_agree_even_if_the_steps_run_out(steps, monkeypatch):
    monkeypatch.setattr(agreement, "_MOST_STEPS", steps)
    counts = agreement.agreeing_counts(noisy_tables(), [tuple(names) for names in NAMES])
    assert np.abs(disagreements(counts)).max() < 1e-7 and min(map(np.min, counts)) >= 0


def test_a_negative_total_gives_empty_tables():
    assert agreement.agreeing_counts([np.array([2, -5])], [("a",)])[0].tolist() == [0, 0]


@pytest.mark.parametrize("size", [300, None])
def test_count_is_nearer_the_truth_than_noisy(size):
    adult = load_adult()[:size]
    book = {"sex": ["Male", "Female"], "race": ["White", "Black"], "age": Bands(range(20, 80, 10))}
    asked = list(itertools.combinations(book, 2))
    true = pd.concat(release(adult, asked, book, person=None, epsilon=1e6).tables)["noisy"]
    for seed in range(3):
        drawn = pd.concat(release(adult, asked, book, seed, person=None).tables)
        assert ((drawn["count"] - true) ** 2).sum() < ((drawn["noisy"] - true) ** 2).sum()


def test_a_mean_clips_and_skips_what_is_no_number():
    rows = pd.DataFrame({"id": range(5), "a": [*"xxxxy"], "c": [3, "4", 900, "n/a", None]})
    means = [Mean("c", by="a", bounds=(0, 5)), Mean("c", bounds=(0, 5))]
    by_a, overall = release(rows, [], means=means, epsilon=1e9).means
    assert by_a["noisy"].tolist() == [0, 3, 0] and by_a["mean"].isna().tolist() == [
        True,
        False,
        True,
    ]
    assert by_a["mean"][1] == overall["mean"][0] == pytest.approx(12 / 3)


def test_a_means_noise_and_interval():
    rows = pd.DataFrame({"id": range(60_000), "g": np.arange(60_000) % 2000, "v": 9.5})
    means = [Mean("v", by=["g"], bounds=(0, 10))]
    found = release(rows, [("g",)], {"g": range(2000)}, means=means, epsilon=2).means[0][:-1]
    assert found["noisy"].var() == pytest.approx(stats.dlaplace(0.5).var(), rel=0.2)
    assert found["noisy_sum"].var() == pytest.approx(2 * (5 / 0.5) ** 2, rel=0.2)
    assert ((found["low"] <= 9.5) & (found["high"] >= 9.5)).mean() >= 0.95
    assert (found["high"] - found["low"]).median() < 3


class Unreadable(pd.DataFrame):
    @property
    def iloc(self):
        raise AssertionError("A row was read")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"book": {"a": ["x", "X"]}}, "clash"),
        ({"book": {n: range(100) for n in "abc"}, "asked": [("a", "b", "c")]}, "1,030,301 cells"),
        (
            {
                "book": dict.fromkeys("abcdefghij", (1, 2)),
                "asked": itertools.combinations("abcdefghij", 8),
            },
            "overlap",
        ),
        ({"asked": [("d",)]}, "no column 'd'"),
        ({"asked": ["a", "b"]}, "tuples of columns"),
        ({"asked": [("a", "A")]}, "twice"),
        ({"asked": [("a", "b"), ("b", "a")]}, "twice"),
        ({"asked": []}, "1 to 500"),
        ({"book": {"Count": [1]}, "asked": [("Count",)]}, "Rename"),
        ({"means": ["c"]}, "bounds="),
        ({"person": None, "max_rows": 2}, "max_rows must be 1"),
        ({"epsilon": 0}, "above 0"),
        ({"epsilon": 3}, "left"),
    ],
)
def test_a_mistaken_call_is_refused_before_any_row_is_read(options, words):
    budget = Budget(epsilon=2)
    with pytest.raises(ValueError, match=words):
        release(Unreadable(ROWS), budget=budget, **options)
    assert budget.spent == 0


def test_a_mean_needs_finite_bounds():
    with pytest.raises(TypeError, match="bounds"):
        Mean("c")
    with pytest.raises(ValueError, match="finite"):
        Mean("c", bounds=(0, math.inf))


@pytest.mark.parametrize(
    ("options", "words"),
    [({"rows": ROWS.assign(id=["k", "K", "j"])}, "similar_ids"), ({"person": "a"}, "the people")],
)
def test_doubt_about_the_people_costs_nothing(options, words):
    budget = Budget(epsilon=1)
    with pytest.raises(ValueError, match=words):
        release(budget=budget, **options)
    assert budget.spent == 0


@pytest.mark.filterwarnings("ignore:.*whole column is text")
@pytest.mark.parametrize("broken", [False, True])
def test_audit_from_file_to_output(tmp_path, monkeypatch, broken):
    """The newcomer has many rows, and cells that turn every column of the file into text."""
    usual = "id,b,c\n" + "".join(f"{n},1,7\n" for n in range(20))
    (tmp_path / "a.csv").write_text(usual + "new,two,10\n" * 9 + "NA,1,old\n")
    (tmp_path / "b.csv").write_text(usual)
    settings = TableSettings(
        codebook=Codebook(BOOK),
        tables=[("b",)],
        means=[Mean("c", by=["b"], bounds=(0, 10))],
        person="id",
        epsilon=1.5,
    )
    rng = np.random.default_rng(0)
    if broken:  # Each at the full epsilon.
        monkeypatch.setattr(TableSettings, "sensitivity", 1)

    def mechanism(file, size, _rng):
        rows = settings.read(read_table(file), IdRules())
        drawn = (settings.draw(rows, rng) for _ in range(size))
        return np.array([[*counts[0], *means[0][0], *means[0][1]] for counts, means, _ in drawn])

    def evidence(outputs):
        """The log of the likelihood ratio, if each file gives what it should."""
        without = np.array([20, 0, 0, 20, 0, 0, 800_000, 0, 0])
        added = np.array([0, 0, 1, 0, 0, 1, 0, 0, 100_000])
        scale = np.repeat([1, 2, 200_000], 3)
        assert np.median(outputs[:, 0]) == 20
        return ((np.abs(outputs - without) - np.abs(outputs - without - added)) / scale).sum(axis=1)

    files = tmp_path / "a.csv", tmp_path / "b.csv"
    found = audit(mechanism, *files, statistic=evidence, draws=2500, rng=rng).epsilon
    assert found > 1.5 if broken else 0.8 < found <= 1.5
    # What was audited is what the call publishes, given the same generator.
    state = rng.bit_generator.state
    audited = mechanism(files[0], 1, None)[0]
    rng.bit_generator.state = state
    options = {"means": settings.means, "epsilon": 1.5, "rng": rng}
    whole = release(read_table(files[0]), settings.tables, **options)
    assert [*whole.tables[0]["noisy"], *whole.means[0]["noisy"]] == audited[:6].tolist()
