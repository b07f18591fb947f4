"""`course export`: the pages and the answer key."""

import re
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools import cli
from course_tools.bundled import lesson_paths
from course_tools.classroom import answer_key, exporting, website
from course_tools.classroom.markup import Page
from course_tools.exercises import exercises_of

LESSONS = [f"{path.stem}.html" for path in lesson_paths()]


def words(html):
    return unescape(re.sub(r"<[^>]+>", "", html))


def main_part(page):
    return re.sub(r"<script.*?</script>", "", page.partition("<main>")[2], flags=re.DOTALL)


def links(page):
    return [unescape(link) for link in re.findall(r'<a href="([^"]+)"', page)]


def anchors(page):
    return [unescape(name) for name in re.findall(r'<(?:h\d|tr) id="([^"]+)"', page)]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    home = tmp_path_factory.mktemp("export")
    cli.main(["export", str(home / "site")])
    assert [path.name for path in home.iterdir()] == ["site"]
    return {path.name: path.read_text(encoding="utf-8") for path in (home / "site").iterdir()}


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    file = tmp_path_factory.mktemp("key") / "key.html"
    cli.main(["export", "--answer-key", str(file)])
    return file.read_text(encoding="utf-8")


def test_every_link_lands_on_a_page_and_a_heading(pages, key):
    assert set(pages) == {*LESSONS, "index.html", "glossary.html", "search.html"}
    assert set(LESSONS) < set(links(pages["index.html"]))
    for site in (pages, {"key.html": key}):
        places = {name: anchors(page) for name, page in site.items()}
        for name, page in site.items():
            assert len(places[name]) == len(set(places[name]))
            for link in (link for link in links(page) if "://" not in link):
                file, _, anchor = link.partition("#")
                assert (file or name) in site, f"{name}: {link}"
                assert not anchor or unquote(anchor) in places[file or name], f"{name}: {link}"


def test_every_lesson_and_the_key_list_all_their_sections(pages, key):
    for page in (key, *(pages[name] for name in LESSONS)):
        contents = page.partition('class="contents"')[2].partition("</nav>")[0]
        headings = [f"#{unescape(name)}" for name in re.findall(r'<h[23] id="([^"]+)"', page)]
        assert headings and [unquote(link) for link in links(contents)] == headings


def test_every_glossary_row_links_to_a_heading_of_a_lesson(pages):
    rows = dict(re.findall(r'<tr id="([^"]+)">(.*?)</tr>', pages["glossary.html"], re.DOTALL))
    for term in ("cell-model", "k-anonymity", "l-diversity"):
        assert term in map(str.lower, rows)
    for term, row in rows.items():
        assert any(re.match(r"\d\d_\w+\.html#.", link) for link in links(row)), term


def test_jupyterlab_can_follow_every_link_of_the_glossary(pages):
    """It neither decodes an address nor finds a heading with "=" in it: rename such a heading."""
    titles = {f"{name}#{anchors(pages[name])[0]}" for name in LESSONS}  # It opens there anyway.
    deep = [link for link in links(pages["glossary.html"]) if unquote(link) not in titles]
    assert [link for link in deep if re.search(r"\.html#.*[%=]", link)] == []


def test_pages_need_no_network_and_show_maths_and_figures(pages):
    for name in (*LESSONS, "glossary.html"):
        assert not re.search(r'src="(?!data:)|<link(?! rel="icon")', pages[name])
        assert not re.search(r'<img(?![^>]*alt="[^"])', pages[name])
        prose = re.sub(r"<(pre|table).*?</\1>", "", main_part(pages[name]), flags=re.DOTALL)
        assert not re.search(r"\$(?!\d)|\\[a-z]{3}|</?[a-z]+>", words(prose)), name
    lesson = pages["04_differential_privacy.html"]
    assert "<mfrac>" in lesson and lesson.count("<img") >= 5


def test_students_pages_have_no_solutions_and_no_empty_answers(pages):
    for page in pages.values():
        assert "What it means." not in page and "<em>Your answer:</em></p>" not in page


def entries(key):
    """Each exercise's heading, how it was set, and its solution."""
    found = re.findall(
        r'<h3[^>]*>(.*?)</h3>(.*?)<div class="solution">(.*?)(?=<h[23]|</main>)', key, re.DOTALL
    )
    return [tuple(map(words, parts)) for parts in found]


def test_the_key_shows_each_draft_and_states_short_answers(key):
    exercises = [e for path in lesson_paths() for e in exercises_of(path.stem).values()]
    for exercise, (heading, task, solution) in zip(exercises, entries(key), strict=True):
        assert heading.endswith(exercise.title)
        if re.search(r"\b[Tt]he draft\b", task + solution):
            assert re.search(r"\bdraft\w*(\(.*\):| =)", task), heading
        if exercise.asks_for == "value":
            assert solution.startswith("Answer: "), heading
        assert ("What does it mean?" in task) == heading.startswith("Exercise"), heading
        assert "Your answer:" not in task


def test_a_quick_check_takes_nothing_from_the_lesson_around_it(tmp_path, monkeypatch):
    check = new_code_cell("exercises.the_baseline.check(...)")
    check.metadata.tags = ["exercise", "quick-check"]
    texts = ("# 00 · Start", "Before.\n\n### Quick check: Half\n\nSee [01](01_a.ipynb).", "After.")
    title, task, after = map(new_markdown_cell, texts)
    nbformat.write(
        new_notebook(cells=[title, task, check, after]), lesson := tmp_path / "00_start_here.ipynb"
    )
    monkeypatch.setattr(answer_key, "lesson_paths", lambda: [lesson])
    ((heading, task, solution),) = entries(page := answer_key.answer_key_page())
    assert heading == "Quick check: Half" and "See 01." in task and "def baseline" in solution
    assert not re.search(r"Before\.|After\.|01_a", page)


def test_plain_matplotlib_and_other_outputs_are_exported(tmp_path, monkeypatch):
    sources = [
        "import matplotlib.pyplot as plt\nplt.plot([1, 2]);",
        "%config InlineBackend.figure_formats = ['svg']\nplt.plot([1, 2]);",
        "display({'application/x-unknown': 'a'}, raw=True)\nprint('<i>mine</i>')",
        "1 / 0",
    ]
    opening = new_markdown_cell("# 11 · Plain\n\n**Why?**\n\n```nosuchlanguage\na < b\n```")
    notebook = new_notebook(cells=[opening, *map(new_code_cell, sources)])
    NotebookClient(notebook, allow_errors=True).execute(cwd=tmp_path)
    nbformat.write(notebook, lesson := tmp_path / "11_plain.ipynb")
    monkeypatch.setattr(website, "lesson_paths", lambda: [lesson])
    cli.main(["export", str(tmp_path / "site")])
    page = (tmp_path / "site" / "11_plain.html").read_text(encoding="utf-8")
    kinds = re.findall(r'<img src="data:([^;]+);base64,[^"]{99,}" alt="[^"]*Plain"', page)
    assert kinds == ["image/png", "image/svg+xml"]
    assert "&lt;i&gt;mine" in page and "ZeroDivisionError" in page and "\x1b" not in page


def test_headings_get_jupyters_anchors():
    page = Page()
    page.prose("## What's `k`, *really*?\n\n### The $\\rho$ of it\n\n### Predict")
    page.prose("### Predict\n\nPredict")
    assert [(section.anchor, section.title) for section in page.sections] == [
        ("What's-k,-really?", "What's k, really?"),
        ("The-$\\rho$-of-it", "The ρ of it"),
        ("Predict", "Predict"),
        ("Predict-2", "Predict"),
    ]


@pytest.fixture
def two_pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(exporting, "site_pages", lambda: {"index.html": "a", "01.html": "b"})
    monkeypatch.setattr(exporting, "answer_key_page", lambda: "key")


@pytest.mark.usefixtures("two_pages")
def test_export_fills_the_empty_folder_that_it_is_run_in(tmp_path, monkeypatch):
    Path("site/.git").mkdir(parents=True)
    monkeypatch.chdir("site")
    cli.main(["export", ".", "--answer-key", "../key.html"])
    assert sorted(path.name for path in Path().iterdir()) == [".git", "01.html", "index.html"]
    assert (tmp_path / "key.html").read_bytes() == b"key"


@pytest.mark.usefixtures("two_pages")
def test_an_interrupted_export_can_be_run_again(monkeypatch, capsys):
    def stop_at_the_key(path, text, **_):
        if text == "key":
            raise KeyboardInterrupt
        path.write_bytes(text.encode())

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(Path, "write_text", stop_at_the_key)
        cli.main(["export", "site", "--answer-key", "key.html"])
    assert capsys.readouterr().out == ""
    cli.main(["export", "site", "--answer-key", "key.html"])
    assert Path("site/01.html").exists() and Path("key.html").exists()
