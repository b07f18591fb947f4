"""Lesson 10's example, opened from the notebook as a reader would."""

import re

import nbformat
import pytest
from jupyter_lab import run_all
from playwright.sync_api import expect

pytestmark = pytest.mark.locked_only

LESSON = "10_your_own_data.ipynb"
FOLDER = "harbour_ships-csv-gz-release"


def test_the_examples_files_open_from_the_notebook_and_read_on_a_phone(lab, page):
    notebook = nbformat.read(lab.folder / LESSON, as_version=4)
    wanted = ("imports", "ships-plan", "ships-publish")
    notebook.cells = [cell for cell in notebook.cells if cell.id in wanted]
    nbformat.write(notebook, lab.folder / LESSON)
    page.goto(f"{lab.url}lab/tree/{LESSON}?token={lab.token}")
    run_all(page)
    page.get_by_text("Drawn just now").wait_for()

    def follow(name):
        page.locator(".lm-DockPanel-tabBar").get_by_text(LESSON).click()
        page.get_by_role("link", name=re.compile(name)).click()

    follow("index.html")
    viewer = page.frame_locator(".jp-HTMLViewer:visible iframe")
    viewer.get_by_text("open these from the file list").wait_for()
    expect(viewer.get_by_role("link")).to_have_count(0)  # Jupyter's server would refuse them.
    follow("counts.csv")
    page.locator(".jp-CSVViewer").wait_for()
    follow("NOT-FOR-PUBLICATION")
    viewer.get_by_role("heading", name="Internal report").wait_for()

    page.set_viewport_size({"width": 360, "height": 720})
    for path in (f"NOT-FOR-PUBLICATION-{FOLDER}.html", f"{FOLDER}/index.html"):
        page.goto((lab.folder / path).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.get_by_text("74°W").first).to_be_visible()
    page.set_viewport_size({"width": 760, "height": 720})  # Here one caption takes two lines.
    assert len({each.bounding_box()["y"] for each in page.locator(".map").all()}) == 1
    page.get_by_role("link", name="release.json").click()
    expect(page.locator("body")).to_contain_text('"epsilon": 2.0')
