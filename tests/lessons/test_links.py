import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest

import course_lib
from course_tools.bundled import lesson_paths

ROOT = Path(__file__).parents[2]
PAGES = sorted(
    page
    for pattern in ("*.md", "docs/*.md", "data/*.md", "notebooks/*.md", "notebooks/*.ipynb")
    for page in ROOT.glob(pattern)
)
LINK = re.compile(r"(!?)\[([^\]]*)\]\(([^)\s]+)\)")


def prose(page):
    if page.suffix == ".ipynb":
        cells = nbformat.read(page, as_version=4).cells
        return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    if page.suffix == ".ipynb":  # Jupyter keeps the case and the punctuation, and GitHub does not.
        return {re.sub(r"[*`]", "", heading).replace(" ", "-") for heading in headings}
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def link_faults(page):
    for image, text, address in LINK.findall(prose(page)):
        file, _, anchor = address.partition("#")
        target = page.parent / file if file else page
        if image and len(text) < 20:
            yield f"{address} needs alt text"
        if "://" in address:
            continue
        if not target.exists() or (anchor and unquote(anchor) not in anchors(target)):
            yield f"{address} leads nowhere"
        if page.parent.name == "notebooks" and "/" in file:
            yield f"{address} is not in a student's folder"
        if (
            (number := re.search(r"\b\d\d\b", text))
            and file.endswith(".ipynb")
            and not target.name.startswith(number[0])
        ):
            yield f"{address} is not lesson {number[0]}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    assert list(link_faults(page)) == []


def test_each_lesson_leads_to_the_next():
    lessons = lesson_paths()
    for lesson, following in pairwise(lessons):
        assert following.name in prose(lesson).partition("**Next.**")[2]


def test_reference_covers_every_public_name():
    reference = prose(ROOT / "docs" / "reference.md")
    assert [name for name in course_lib.__all__ if not re.search(rf"`{name}\b", reference)] == []
