"""Every slide of every lesson, with its stored outputs, is whole on a small projector.

`-k 04_` picks a lesson. With SLIDE_PICTURES set to a folder, each slide's picture is saved there.

Opening a show takes far longer than adding a lesson to it, so several lessons share one. Turning
to a slide is slow too, so each is put in view directly. One in each lesson is also turned to, and
must measure the same.
"""

import os
from collections import defaultdict
from pathlib import Path

import pytest
from ipykernel.ipkernel import IPythonKernel
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from course_tools.bundled import lesson_paths
from course_tools.classroom.presenting import read_lesson
from course_tools.classroom.slides import slide_show, speaker_notes

pytestmark = pytest.mark.locked_only

SIZES = (1024, 768), (1280, 720)
LESSONS_IN_A_SHOW = 7  # With many more, RISE slows down.
SCRIPT = Path(__file__).with_name("slides_fit.js")
# These end every show, and must be found. The last also tells when the formulas have been set.
TOO_BIG = [
    ("tall", new_markdown_cell("A line.\n\n" * 40)),
    ("tall", new_code_cell("line = 1\n" * 60)),
    ("tall", new_code_cell(outputs=[new_output("stream", text="row\n" * 60)])),
    ("wide", new_markdown_cell("|" + " Unbreakable |" * 20 + "\n|" + "-|" * 20)),
    ("wide", new_markdown_cell("$$" + "x + " * 80 + "x$$")),
]


def open_show(lab, page, lessons):
    """Show these notebooks one after another, and return each one's places among the slides."""
    settings = lessons[0].metadata.rise
    assert all(lesson.metadata.get("rise", settings) == settings for lesson in lessons)
    # Running a lesson would add its language.
    whole = new_notebook(metadata={"rise": settings, "language_info": IPythonKernel.language_info})
    places, count = [], 0
    for lesson in lessons:
        whole.cells += lesson.cells
        places.append(range(count, count := count + len(speaker_notes(lesson))))
    saved, token = {"type": "notebook", "content": slide_show(whole)}, {"token": lab.token}
    page.goto("about:blank")
    assert page.request.put(f"{lab.url}api/contents/show.ipynb", data=saved, params=token).ok
    page.goto(f"{lab.url}rise/show.ipynb?token={lab.token}")
    expect(page.locator(".course-show")).to_be_attached()
    expect(page.locator("#help-b")).to_be_hidden()  # The style sheet has arrived.
    slides = page.locator(".slides > section > section")
    assert slides.count() == count
    expect(slides.last.locator("mjx-container")).to_be_attached()
    page.evaluate("Promise.all([...document.images].map(image => image.decode()))")
    # A formula's font would be fetched only when first shown, and it changes the height of a line.
    page.evaluate("Promise.allSettled([...document.fonts].map(font => font.load()))")
    page.add_script_tag(path=SCRIPT)
    return places


def save_pictures(page, places, stem):
    for number, place in enumerate(places, start=1):
        page.evaluate("place => turnTo(place)", place)
        page.screenshot(path=f"{stem}-{number:02}.png")


@pytest.fixture(scope="module")
def measured(request, lab, shared_page):
    """The measures of the slides of each selected lesson, at each size."""
    page, found = shared_page, defaultdict(dict)
    tests = [item for item in request.session.items if item.path == request.path]
    paths = [test.callspec.params["lesson"] for test in tests]
    for _, cell in TOO_BIG:
        cell.metadata.slideshow = {"slide_type": "slide"}
    too_big = new_notebook(cells=[cell for _, cell in TOO_BIG])

    for start in range(0, len(paths), LESSONS_IN_A_SHOW):
        shown = paths[start : start + LESSONS_IN_A_SHOW]
        *places, planted = open_show(lab, page, [*map(read_lesson, shown), too_big])
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            slides = page.evaluate("measureAll()")
            for (way, cell), place in zip(TOO_BIG, planted, strict=True):
                assert slides[place][way], f"Should be too {way}: {cell}"
            for lesson, its_places in zip(shown, places, strict=True):
                found[lesson][width, height] = [slides[place] for place in its_places]
                sample = its_places[len(its_places) // 2]
                assert page.evaluate("place => turnTo(place)", sample) == slides[sample]
                if folder := os.environ.get("SLIDE_PICTURES"):
                    save_pictures(page, its_places, Path(folder, f"{lesson.stem[:2]}-{width}"))
    return found


@pytest.mark.parametrize("lesson", lesson_paths(), ids=lambda path: path.stem)
def test_every_slide_is_whole(measured, lesson):
    cut = []
    for width, height in SIZES:
        slides = measured[lesson][width, height]
        assert slides[0]["words"].startswith(f"{lesson.stem[:2]} · ")
        cut += [
            f"{width} x {height}, slide {number}, {slide[way]:.0f} px too {way}: "
            + slide["words"].rstrip("¶")
            for number, slide in enumerate(slides, start=1)
            for way in ("tall", "wide")
            if slide[way]
        ]
    if cut:
        pytest.fail(
            "\n".join(["These need scrolling. Split or shorten them:", *cut]), pytrace=False
        )
