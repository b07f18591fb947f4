"""A Google Forms export, published from lesson 20 just as it says, and read on a phone."""

import os
import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from jupyter_lab import run_all
from playwright.sync_api import expect

from course_lib import load_release

pytestmark = pytest.mark.locked_only

LESSON = "20_your_own_table.ipynb"
TRAVEL = "How do you get to work in a typical week? (Please tick all that apply)"
HAPPY = "Overall, how satisfied are you with the journey between your home and your workplace?"
HOURS = "About how many hours do you work in a week?"
WAYS = ["Car", "Bus, tram or metro", "Bicycle", "I telecommute (internationally or otherwise)"]
TYPED = {
    "faculties = [": f"""travel = {TRAVEL!r}
happy, hours = {HAPPY!r}, {HOURS!r}
codebook = {{travel: TickBoxes({[*WAYS, None]}), happy: [1, 2, 3, 4, 5, None]}}""",
    "words = {": """words = {"title": "How our staff get to work",
    "about": "We asked everybody in May.",
    "labels": {travel: "Way to work", happy: "Satisfaction", hours: "Hours"}}""",
    "plan = SurveyPlan(": """plan = SurveyPlan("Staff (Responses).csv",
    person="Email Address", codebook=codebook,
    tables=[(travel,), (happy,), (happy, travel)], epsilon=4, people=2000,
    means=[Mean(hours, bounds=(0, 60), missing=[-99])], **words)""",
}
# A word that is broken over two lines has two boxes.
BROKEN_WORDS = """() => {
    const broken = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/[a-z]{2,}/gi)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
}"""


def test_from_the_export_to_a_page_that_means_what_it_says(lab, page):
    rng, people = np.random.default_rng(0), 2000
    ticks = rng.random((people, 4)) < [0.5, 0.4, 0.2, 0.1]
    export = {
        "Timestamp": "2026/05/04 9:05:00 AM GMT+1",
        "Email Address": [f"{n}@example.org" for n in range(people)],
        TRAVEL: [", ".join(np.array(WAYS)[row]) for row in ticks],
        HAPPY: rng.choice(["1", "2", "3", "4", "5", ""], people),
        HOURS: rng.choice([35, 44, -99], people),
    }
    pd.DataFrame(export).to_csv(lab.folder / "Staff (Responses).csv", index=False)
    notebook = nbformat.read(lab.folder / LESSON, as_version=4)
    ids = [cell.id for cell in notebook.cells]
    yours = notebook.cells[ids.index("codebook") : ids.index("page") + 1]
    notebook.cells = [c for c in [notebook.cells[1], *yours] if c.cell_type == "code"]
    nbformat.write(notebook, lab.folder / LESSON)
    page.goto(f"{lab.url}lab/tree/{LESSON}?token={lab.token}")

    def retype(start, source):
        page.locator(".cm-content", has_text=start).click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)

    for start, source in TYPED.items():
        retype(start, source)
    run_all(page)
    page.get_by_text("Rehearsed on made-up answers").wait_for()
    code = page.locator(".jp-OutputArea", has_text="code of this plan").inner_text().split()[-1]
    publishing = next(cell.source for cell in yours if cell.id == "publish-code")
    retype("DECIDED = ", re.sub(r'"\w+"', f'"{code}"', publishing))
    run_all(page)
    page.get_by_text("Drawn just now").wait_for()

    folder = lab.folder / "Staff (Responses)-csv-tables"
    release = load_release(folder)
    assert release.tables[0].noisy[:4].tolist() == pytest.approx(ticks.sum(axis=0), abs=60)
    assert release.tables[1].noisy[5] == pytest.approx(sum(export[HAPPY] == ""), abs=60)
    assert release.means[0]["mean"][0] == pytest.approx(39.5, abs=3)

    page.set_viewport_size({"width": 360, "height": 640})
    page.goto((folder / "index.html").as_uri())
    if pictures := os.environ.get("SLIDE_PICTURES"):
        page.screenshot(path=f"{pictures}/survey.png", full_page=True)
    expect(page.get_by_role("heading", level=1)).to_have_text("How our staff get to work")
    for first_screen in (".finding", ".question", ".bar"):
        expect(page.locator(first_screen).first).to_be_in_viewport()
    expect(page.locator(".finding")).to_contain_text("Car")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(BROKEN_WORDS) == []
