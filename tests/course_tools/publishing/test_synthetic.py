"""`synthesise`, from a file to a saved folder and back."""

import json
import math
import warnings
from copy import deepcopy
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng
from saved_files import text_of
from scipy import optimize, sparse, special

from course_lib import Bands, Budget, audit, load_adult, load_release, read_table, synthesise
from course_tools.publishing.people import IdRules
from course_tools.publishing.synthetic import network
from course_tools.publishing.synthetic import settings as synthetic

BOOK = {"travel": ["Bus", "Bike"], "age": Bands([18, 25, math.inf])}
SURVEY = pd.DataFrame(
    {"id": range(600), "travel": ["bus", "Bike ", "Unicycle"] * 200, "age": [20, 30, 30] * 200}
)


def simulated(table=SURVEY, codebook=BOOK, seed=0, **settings):
    settings = {"person": "id", "epsilon": 1, "rng": default_rng(seed)} | settings
    return synthesise(table, codebook, **settings)


def test_rows_hold_the_codebooks_labels_and_the_relation():
    rows = simulated(epsilon=1000).rows
    assert list(rows) == ["travel", "age"]
    assert rows.value_counts().to_dict() == {
        ("Bus", "18 to under 25"): 200,
        ("Bike", "25 or more"): 200,
        ("other", "25 or more"): 200,
    }
    assert rows.travel.head(30).nunique() == 3


def test_the_number_of_rows_is_noisy_unless_it_is_set():
    lengths = [len(simulated(seed=seed).rows) for seed in range(20)]
    assert len(set(lengths)) > 5
    assert np.mean(lengths) == pytest.approx(600, abs=5)
    assert len(simulated(rows=np.int64(7)).rows) == 7


def test_error_bars_cover_the_true_counts_and_grow_with_max_rows():
    table, book = pd.DataFrame({"id": [1], "a": ["?"]}), {"a": range(5000)}
    one, three = simulated(table, book), simulated(table, book, max_rows=3)
    for release in (one, three):
        for frame, bar in zip(release.marginals, release.error_bars, strict=True):
            assert 0.94 < (frame.noisy.abs() <= bar).mean() < 0.98
    assert three.error_bars[0] == 3 * one.error_bars[0] == 60


def test_a_person_counts_at_most_max_rows_times():
    table = pd.concat([SURVEY, *[SURVEY.head(1)] * 50])
    assert len(simulated(table, epsilon=1000, max_rows=3).rows) == 602


def test_noise_is_real_by_default():
    first, second = (simulated(rng=None, epsilon=0.1) for _ in range(2))
    assert not first.simulated
    assert first.drawn[0] != second.drawn[0]
    assert "SIMULATION" not in first.page(True) + repr(first)
    assert "OpenDP" in first.page(True)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"rows": 0}, "whole number"),
        ({"rows": 10**7}, "at most 2,000,000"),
        ({"epsilon": 1e-11}, "more epsilon"),
        ({"epsilon": 1e200}, "at most"),
        ({"codebook": {f"q{n}": [1] for n in range(101)}}, "limit is 100"),
        ({"codebook": {"Count": [1]}}, "Rename"),
        ({"codebook": {"a": ["x", "X"]}}, "clash"),
    ],
)
def test_bad_settings_are_refused_before_the_table_is_read(settings, words):
    with pytest.raises(ValueError, match=words):
        simulated(None, **settings)


@pytest.mark.parametrize("table", [SURVEY, SURVEY.head(0)])
def test_a_saved_release_opens_as_it_was(tmp_path, table):
    release = simulated(table)
    opened = load_release(release.save(tmp_path / "out"))
    pd.testing.assert_frame_equal(opened.rows, release.rows)
    assert opened.drawn == release.drawn
    assert opened.page(True) == (tmp_path / "out" / "index.html").read_text("utf-8")
    for path in (tmp_path / "out").iterdir():
        assert "SIMULATION" in text_of(path)
        assert "unicycle" not in text_of(path).casefold()


def test_a_folder_is_drawn_once_and_restored_from_the_ledger(tmp_path):
    budget, folder = Budget(epsilon=1), tmp_path / "out"
    settings = {"rng": None, "budget": budget, "folder": folder, "ledger": tmp_path / "ledger"}
    first = simulated(**settings).rows
    pd.testing.assert_frame_equal(simulated(SURVEY[::-1], **settings).rows, first)
    folder.rename(tmp_path / "moved")
    pd.testing.assert_frame_equal(simulated(**settings).rows, first)
    with pytest.raises(ValueError, match="different rows="):
        simulated(rows=5, **settings)


@pytest.mark.parametrize("name", ["rows.csv", "marginal-3.csv"])
@pytest.mark.parametrize(
    "harm", [lambda t: t.replace("Bus", "Car"), lambda t: t[: t.index("Bike")]]
)
def test_a_changed_file_is_noticed(tmp_path, name, harm):
    path = simulated().save(tmp_path / "out") / name
    path.write_text(harm(text_of(path)), "utf-8")
    with pytest.raises(ValueError, match="changed or damaged"):
        load_release(path.parent)


def test_labels_stay_text_in_the_page_and_the_sheets(tmp_path):
    labels = ["=1+1", "<script>x</script>", "007", "NA", 'a,"b"']
    table = pd.DataFrame({"=A1": labels * 20, "<i>q": labels * 20})
    release = simulated(table, dict.fromkeys(table, labels), person=None, epsilon=1000)
    folder = release.save(tmp_path / "out")
    page = (folder / "index.html").read_text("utf-8")
    assert "<script>x" not in page
    assert "<i>q" not in page
    assert "<th>=1+1</th>" in page
    for path in folder.glob("*.csv"):
        cells = pd.read_csv(path, header=None, dtype=str, na_filter=False).to_numpy().ravel()
        assert "'=1+1" in cells
        assert not any(cell.startswith("=") for cell in cells)
    assert set(load_release(folder).rows["=A1"]) == set(labels)


def test_the_page_states_the_limits_and_every_measurement():
    release = simulated()
    page = release.page(False)
    for words in ["Only the measured relations survive", "What is not protected", "Delta is 0"]:
        assert words in page
    for names, bar in zip(release.measured, release.error_bars, strict=True):
        assert f"{', by '.join(names[::-1])}, ±{bar}</summary>" in page
    assert page.count('class="whisker"') == 3 + 3 + 3 + 9
    shares = network.FOR_COLUMNS, network.FOR_CHOOSING, network.FOR_FAMILIES
    assert (
        "{:.0%} to count each column, {:.0%} to choose further tables, and {:.0%}".format(*shares)
        in page
    )


def test_all_that_is_saved_follows_from_the_noisy_draw(tmp_path):
    release = simulated()
    again = release.from_draw(release.settings, json.loads(json.dumps(release.drawn)), True)
    first, second = release.save(tmp_path / "a"), again.save(tmp_path / "b")
    assert {p.name: p.read_bytes() for p in first.iterdir()} == {
        p.name: p.read_bytes() for p in second.iterdir()
    }


def audited(tmp_path):
    """The newcomer has five rows, and a word that turns a column of numbers into text."""
    crowd = "id,a,b\n" + "".join(f"p{n},1,1\n" for n in range(20))
    tables = []
    for name, text in {"a.csv": crowd, "b.csv": crowd + "new,word,2\n" * 5}.items():
        (tmp_path / name).write_text(text)
        with warnings.catch_warnings(action="ignore"):  # The reader points out the word.
            tables.append(read_table(tmp_path / name, text=["id"]))

    def mechanism(table, size, rng):
        book = {"a": [1], "b": [1]}
        whole = simulated(table, book, epsilon=2, max_rows=4, rng=deepcopy(rng))
        rows = whole.settings.read(table, IdRules())
        drawn = [whole.settings.draw(rows, rng) for _ in range(size)]
        assert drawn[0] == whole.drawn  # What is audited is what the call publishes.
        return drawn

    def evidence(drawn):
        # The log of the likelihood ratio. The newcomer is in the last cell of every marginal.
        return [sum(np.clip(n[-1], 0, 4) * e for _, n, e in each[0]) for each in drawn]

    return audit(mechanism, *tables, statistic=evidence, draws=400, rng=default_rng(0)).epsilon


def test_an_audit_from_the_file_stays_under_epsilon(tmp_path):
    assert 0.5 < audited(tmp_path) <= 2


def test_the_audit_catches_noise_that_ignores_max_rows(tmp_path, monkeypatch):
    def broken(codes, sizes, *, epsilon, max_rows, rng):
        return network.measure_network(codes, sizes, epsilon=epsilon, rng=rng)

    monkeypatch.setattr(synthetic, "measure_network", broken)
    assert audited(tmp_path) > 2


def test_adult_at_epsilon_one_meets_its_targets_on_average():
    adult = load_adult().rename(columns={"hours_per_week": "hours", "capital_gain": "gain"})
    names = ["workclass", "education", "marital_status", "occupation", "relationship", "race"]
    table = adult[[*names, "sex"]].assign(
        age=adult.age // 10,
        hours=adult.hours.clip(upper=60) // 10,
        gain=np.digitize(adult.gain, [1, 5000]),
        income=adult.income,
    )
    table = table.apply(lambda cells: pd.factorize(cells, sort=True, use_na_sentinel=False)[0])
    train, test = table[adult.split == "train"], table[adult.split != "train"].to_numpy()
    book, real = {name: range(table[name].max() + 1) for name in table}, train.to_numpy()

    def error(runs, width):
        def shares(rows, columns):
            cells = np.ravel_multi_index(rows[:, columns].T, [17] * width)
            return np.bincount(cells, minlength=17**width) / len(rows)

        true = {c: shares(real, c) for c in combinations(range(11), width)}
        return np.mean([abs(true[c] - shares(made, c)).sum() / 2 for made in runs for c in true])

    def one_hot(rows):
        places = (rows[:, :10] + 17 * np.arange(10)).ravel()
        starts = np.arange(0, len(places) + 1, 10)
        return sparse.csr_array((np.ones(len(places)), places, starts), shape=(len(rows), 170))

    def accuracy(made):
        x, y = one_hot(made), made[:, 10] == 1

        def loss(w):
            z = x @ w
            return (np.logaddexp(0, z) - y * z).sum() + w @ w / 2, (special.expit(z) - y) @ x + w

        fit = optimize.minimize(loss, np.zeros(170), jac=True, method="L-BFGS-B", tol=1e-4)
        return np.mean((one_hot(test) @ fit.x > 0) == test[:, 10])

    runs = [simulated(train, book, seed, person=None)._codes.astype(int) for seed in range(8)]
    assert error(runs, 2) < 0.040
    assert error(runs[:4], 3) < 0.083
    assert np.mean([accuracy(made) for made in runs]) > 0.83
