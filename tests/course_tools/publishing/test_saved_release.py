import csv
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from course_lib import Grid, internal_report, load_release, release_heatmap
from course_tools.publishing.maps import release as saved_map

GRID = Grid(x=(10, 11), y=(59, 60), shape=(6, 8), degrees=True)
POINTS = pd.DataFrame({"lon": [10.01] * 4321, "lat": 59.99, "id": range(4321)})
FORMAT_1 = Path(__file__).with_name("format_1")


def make(table=POINTS, grid=GRID, rng=None):
    x, y, person = table.columns
    return release_heatmap(table, grid, x=x, y=y, person=person, epsilon=0.5, max_points=2, rng=rng)


def contents(folder):
    return {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir()}


@pytest.mark.parametrize("grid", [GRID, Grid(x=(0, 1 / 3), y=(0, 1), shape=(1, 1))])
@pytest.mark.parametrize("rng", [None, np.random.default_rng(0)])
def test_saved_release_reloads_exactly(tmp_path, grid, rng):
    release = make(grid=grid, rng=rng)
    again = load_release(release.save(tmp_path / "new folder" / "cärte"))
    assert (again.settings, again.drawn) == (release.settings, release.drawn)
    assert again.simulated == release.simulated and np.array_equal(again.counts, release.counts)


def test_format_1_still_opens():
    release = load_release(FORMAT_1)
    assert release.grid == Grid(x=(10, 11), y=(59, 60), shape=(2, 3), degrees=True)
    assert (release.epsilon, release.settings.max_points, release.settings.person) == (0.5, 2, "id")
    rows = pd.read_csv(FORMAT_1 / "counts.csv")
    assert release.noisy.ravel().tolist() == rows.noisy.tolist() and release.noisy[1, 0] > 4000


def test_format_1_can_be_reported_on_and_saved_again(tmp_path):
    release = load_release(FORMAT_1)
    assert internal_report(POINTS, release).limited[1, 0] == 4321
    again = load_release(release.save(tmp_path))
    assert (again.settings, again.drawn) == (release.settings, release.drawn)
    assert again.simulated == release.simulated and np.array_equal(again.counts, release.counts)


def test_format_2_still_opens_and_its_seed_picks_the_same_rows():
    release = load_release(FORMAT_1.with_name("format_2"))
    rows = pd.DataFrame({"lon": np.linspace(10, 11, 600), "lat": 59.99, "id": np.arange(600) % 50})
    assert release.noisy.sum() == 100 and not release.simulated
    assert np.array_equal(internal_report(rows, release).limited, release.noisy)


def test_the_page_says_where_things_are(tmp_path):
    page = contents(make().save(tmp_path))["index.html"]
    assert "59.92°N, 10.06°E" in page and "<b>10.5°E</b>" in page and "<b>59.5°N</b>" in page


def test_geojson_is_written_only_for_degrees_and_puts_cells_in_their_place(tmp_path):
    flat = make(grid=Grid(x=(0, 1), y=(0, 1), shape=(2, 2))).save(tmp_path / "flat")
    assert set(contents(flat)) == {"counts.csv", "index.html", "release.json"}
    cells = json.loads(contents(make().save(tmp_path / "round"))["cells.geojson"])["features"]
    busiest = max(cells, key=lambda cell: cell["properties"]["noisy"])
    south = 60 - 1 / 6
    ring = [[10, south], [10.125, south], [10.125, 60], [10, 60], [10, south]]
    assert len(cells) == 48 and np.allclose(busiest["geometry"]["coordinates"], [ring])


def test_statement_is_complete_and_self_contained(tmp_path):
    page = contents(make().save(tmp_path))["index.html"]
    for words in [
        "same id in the column “id”",
        "0.5, for the whole map",
        "discrete Laplace noise of scale 4",
        "(“lon”) from 10 to 11",
        "At most 2 points per person",
        "±12",
        "Post-processing",
        "covers the rows as they were read",
        "What is not protected",
    ]:
        assert words in page
    assert "SIMULATION" not in page and "http" not in page and "<script" not in page


def test_every_file_of_a_simulation_says_so(tmp_path):
    files = contents(make(rng=np.random.default_rng(0)).save(tmp_path))
    assert len(files) == 4 and all("SIMULATION" in text for text in files.values())


def test_neighbours_with_the_same_noisy_counts_save_the_same_bytes(tmp_path):
    strays = pd.concat([POINTS, pd.DataFrame({"lon": [np.nan, 99], "lat": 59.5, "id": -1})])
    one, other = (
        make(table, rng=np.random.default_rng(0)).save(tmp_path / str(len(table)))
        for table in (POINTS, strays)
    )
    assert contents(one) == contents(other)


def test_users_text_stays_text(tmp_path):
    table = POINTS.set_axis(["=cmd()", '"><img src=x>', "<script>{{ 7 * 7 }}"], axis=1)
    files = contents(make(table).save(tmp_path))
    assert (
        "&lt;script&gt;{{ 7 * 7 }}" in files["index.html"]
        and "<img src=x" not in files["index.html"]
    )
    assert np.isfinite(
        np.array(list(csv.reader(files["counts.csv"].splitlines()))[1:], float)
    ).all()


def test_saving_never_overwrites(tmp_path):
    saved = make().save(tmp_path / "map")
    before = contents(saved)
    for target in (saved, saved / "counts.csv", tmp_path):
        with pytest.raises(FileExistsError, match="never overwrites"):
            make().save(target)
    assert contents(saved) == before


def test_a_failure_leaves_no_half_release_and_can_be_retried(tmp_path, monkeypatch):
    def full_disk(release):
        yield "{"
        raise OSError("No space left on device")

    release = make()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(saved_map, "_geojson", full_disk)
        release.save(tmp_path / "map")
    assert list(tmp_path.iterdir()) == []
    assert len(contents(release.save(tmp_path / "map"))) == 4


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("counts.csv", lambda text: text[: text.index("\n5,7,")], "48 cells once"),
        ("counts.csv", lambda text: "", "damaged"),
        ("counts.csv", lambda text: text.replace("noisy", "raw"), "noisy"),
        ("counts.csv", lambda text: text.replace("\n0,1,", "\n1,0,"), "48 cells once"),
        ("release.json", lambda text: text[:20], "damaged"),
        ("release.json", lambda text: text.replace('"epsilon"', '"e"'), "epsilon"),
        ("release.json", lambda text: text.replace('version": 3', 'version": 4'), "Upgrade"),
    ],
)
def test_damaged_release_is_refused(tmp_path, name, damage, message):
    text = contents(make().save(tmp_path))[name]
    (tmp_path / name).write_text(damage(text), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        load_release(tmp_path)


def test_counts_that_a_spreadsheet_sorted_and_saved_still_open(tmp_path):
    release = make()
    heading, *lines = contents(release.save(tmp_path))["counts.csv"].splitlines()
    saved = "\r\n".join([heading, *lines[::-1]]).replace(",", ";").replace(".", ",")
    (tmp_path / "counts.csv").write_bytes(saved.encode("utf-8-sig"))
    assert np.array_equal(load_release(tmp_path).counts, release.counts)


def test_a_folder_that_is_no_release_says_so(tmp_path):
    with pytest.raises(FileNotFoundError, match="not a saved release"):
        load_release(tmp_path)


def test_report_is_refused_a_place_in_a_release(tmp_path):
    release = make()
    saved, report = release.save(tmp_path / "map"), internal_report(POINTS, release)
    for place in (saved, saved / "r.html", saved / "deep" / "r.html", tmp_path / "x/../map/r.html"):
        with pytest.raises(ValueError, match="release's folder"):
            report.save(place)
    assert len(contents(saved)) == 4
    report.save(tmp_path / "private" / "r.html")
    with pytest.raises(FileExistsError):
        release.save(tmp_path / "private")


@pytest.mark.parametrize(
    ("table", "words"), [(POINTS, "4,321"), (POINTS[:0], "No row was counted")]
)
def test_report_is_marked_private_and_never_overwrites(tmp_path, table, words):
    report = internal_report(table, make(table))
    path = report.save(tmp_path / "report.html")
    page = path.read_text(encoding="utf-8")
    assert "NOT FOR PUBLICATION" in page and words in page and "more epsilon" not in page
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    with pytest.raises(FileExistsError):
        report.save(path)
