import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ledger_entries import releases

from course_lib import Budget, Grid, load_release, release_heatmap, release_once
from course_tools.publishing.maps import settings as map_settings

GRID = Grid(x=(10, 11), y=(59, 60), shape=(6, 8), degrees=True)
POINTS = pd.DataFrame({"lon": np.linspace(10, 11, 300), "lat": 59.99, "person id": range(300)})
SETTINGS = {"x": "lon", "y": "lat", "person": "person id", "epsilon": 0.1}


def once(folder, table=POINTS, grid=GRID, **changes):
    return release_once(folder, table, grid, **SETTINGS | changes)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_it_draws_and_charges_once(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("MEASURING_PRIVACY_LEDGER")
    first, second = (once("~/map", budget=Budget(epsilon=0.1, path="~/budget")) for _ in range(2))
    assert np.array_equal(first.noisy, second.noisy) and not first.simulated
    assert np.array_equal(load_release(tmp_path / "map").counts, first.counts)
    assert Budget(epsilon=0.1, path="~/budget").spent == 0.1
    ledger = tmp_path / ".measuring-privacy" / "ledger.sqlite"
    assert os.name == "nt" or ledger.stat().st_mode & 0o077 == 0


def test_a_refused_budget_leaves_no_trace(tmp_path):
    with pytest.raises(ValueError, match="left"):
        once(tmp_path / "map", budget=Budget(epsilon=0.05))
    assert not releases() and not (tmp_path / "map").exists()


@pytest.mark.parametrize(
    "change",
    [{"epsilon": 1}, {"person": None}, {"max_points": 2}, {"rng": np.random.default_rng(0)}],
)
def test_other_settings_are_refused(tmp_path, change):
    once(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="second release"):
        once(tmp_path, **change)
    assert contents(tmp_path) == before


def test_the_same_rows_in_another_form_are_no_change(tmp_path):
    first = once(tmp_path)
    again = once(tmp_path, POINTS[::-1].astype(str).assign(note="hello"), person=" Person ID")
    assert np.array_equal(first.noisy, again.noisy)


@pytest.mark.parametrize("rng", [None, np.random.default_rng(0)])
@pytest.mark.parametrize(
    "table", [POINTS[1:], POINTS.assign(lat=59.5), POINTS.assign(**{"person id": 1})]
)
def test_a_changed_table_is_noticed(tmp_path, table, rng):
    once(tmp_path, rng=rng)
    with pytest.raises(ValueError, match="table has changed"):
        once(tmp_path, table, rng=rng)


def test_no_renaming_leads_to_a_second_draw(tmp_path):
    budget = Budget(epsilon=1)
    once(tmp_path / "map", budget=budget)
    saved = contents((tmp_path / "map").rename(tmp_path / "moved"))
    for name in ("map", "moved", "new name"):
        once(tmp_path / name, budget=budget)
        assert contents(tmp_path / name) == saved
    assert budget.spent == 0.1 and len(releases()) == 1


@pytest.mark.parametrize("change", [{"table": POINTS[1:]}, {"epsilon": 0.2}])
def test_a_second_release_needs_a_new_folder(tmp_path, change):
    once(tmp_path / "map")
    shutil.rmtree(tmp_path / "map")
    with pytest.raises(ValueError, match="name a new folder"):
        once(tmp_path / "map", **change)
    once(tmp_path / "second map", **change)
    assert len(releases()) == 2


def test_a_killed_save_is_finished_with_the_same_noise(tmp_path):
    POINTS.to_pickle(tmp_path / "points")
    program = f"""
import os, pandas
from course_lib import Grid, release_once
from course_tools.publishing.maps import release as saved_map
def killed(release):
    print(release.noisy.tolist(), flush=True)
    yield os._exit(1)
saved_map._geojson = killed
release_once("map", pandas.read_pickle("points"), {GRID}, **{SETTINGS})
"""
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert not (tmp_path / "map").exists()
    assert str(once(tmp_path / "map").noisy.tolist()) == run.stdout.decode().strip()


@pytest.mark.parametrize("path", [None, "budget"])
def test_a_draw_that_is_cut_short_is_neither_entered_nor_charged(tmp_path, monkeypatch, path):
    def interrupted(*args, **options):
        raise KeyboardInterrupt

    budget = Budget(epsilon=1, path=path and tmp_path / path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(map_settings, "private_counts", interrupted)
        once(tmp_path / "map", budget=budget)
    assert budget.spent == 0 and not releases()
    once(tmp_path / "map", budget=budget)
    assert budget.spent == 0.1 and len(releases()) == 1


def test_a_folder_with_other_counts_is_not_passed_off_as_the_release(tmp_path):
    first = once(tmp_path / "map")
    shutil.rmtree(tmp_path / "map")
    replace(first, noisy=first.noisy + 1).save(tmp_path / "map")
    with pytest.raises(ValueError, match="not those that were saved"):
        once(tmp_path / "map")


def test_a_format_1_release_is_reopened_and_then_guarded(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "map")
    old, table = load_release(folder), POINTS.rename(columns={"person id": "id"})
    settings = {"grid": old.grid, "person": "id", "epsilon": 0.5, "max_points": 2}
    before = contents(folder)
    assert np.array_equal(once(folder, table, **settings).noisy, old.noisy)
    assert contents(folder) == before
    with pytest.raises(ValueError, match="did not see being drawn"):
        once(tmp_path / "renamed", table, **settings)


def test_private_files_are_kept_out_of_the_folder(tmp_path):
    with pytest.raises(ValueError, match="would be published"):
        once(tmp_path / "map", ledger=tmp_path / "map" / "ledger")
    once(tmp_path / "map")
    with pytest.raises(ValueError, match="would be published"):
        Budget(epsilon=1, path=tmp_path / "map" / "budget")
    digest = releases()[0].digest[:8].encode()
    assert not any(digest in text for text in contents(tmp_path / "map").values())


def test_other_people_with_the_same_counts_get_their_own_noise(tmp_path):
    others = POINTS.assign(**{"person id": POINTS["person id"] + 1000})
    assert once(tmp_path / "one").drawn != once(tmp_path / "two", others).drawn


def test_a_release_that_was_saved_by_hand_is_known_and_then_guarded(tmp_path):
    first = release_heatmap(POINTS, GRID, **SETTINGS)
    assert once(first.save(tmp_path / "map")).drawn == first.drawn
    shutil.rmtree(tmp_path / "map")
    assert once(tmp_path / "map").drawn == first.drawn and len(releases()) == 1


def test_ids_that_lost_their_zeros_in_a_spreadsheet_are_not_drawn_again(tmp_path):
    padded = POINTS.assign(**{"person id": POINTS["person id"].map("{:05}".format)})
    first = once(tmp_path / "map", padded)
    assert np.array_equal(once(tmp_path / "resaved").noisy, first.noisy)
    assert len(releases()) == 1
