"""A student stops JupyterLab, and runs `course start` again another day."""

import json
import re
import shutil
from importlib.metadata import version
from urllib.parse import unquote

import pytest
from jupyter_lab import NOTEBOOK, choose, wait_for_kernel
from playwright.sync_api import expect

from course_tools.bundled import GLOSSARY

LESSON = "01_joinability.ipynb"


@pytest.fixture(autouse=True)
def own_signatures(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "signatures"))


def open_file(page, name):
    page.locator(".jp-DirListing-item", has_text=name).dblclick()


@pytest.mark.locked_only
def test_a_saved_lesson_comes_back_with_its_slider_and_can_be_resumed(
    course_server, page, tmp_path
):
    saved = tmp_path / "my-lessons" / LESSON
    slider = page.locator(f"{NOTEBOOK} .jp-CodeCell", has_text="plots.slider").first
    with course_server("start", cwd=tmp_path) as server:
        page.goto(f"{server.url}lab/tree/{LESSON}?token={server.token}")
        wait_for_kernel(page)
        slider.locator(".cm-content").click()
        choose(page, "Run", "Run All Above Selected Cell")
        slider.locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        expect(slider.get_by_role("slider").first).to_be_visible()
        expect(slider.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\d"))
        with page.expect_response(lambda r: r.request.method == "PUT" and LESSON in r.url):
            page.keyboard.press("ControlOrMeta+s")
        page.goto("about:blank")
        assert b"is not trusted" not in server.log.read_bytes()
    before = saved.read_bytes()
    assert b"course-slider" in before

    with course_server("start", cwd=saved.parent) as server:
        # Jupyter's own saving is not taken for the student's work, and no copy is nested.
        said = server.log.read_text(encoding="utf-8")
        assert "saved work" not in said and "Run > Run All Above Selected Cell" in said
        assert list(tmp_path.rglob(LESSON)) == [saved] and saved.read_bytes() == before

        page.goto(f"{server.url}?token={server.token}")
        expect(page.get_by_role("heading", name="01 · Joinability")).to_be_visible()
        slider.get_by_role("slider").first.press("Home")
        first_picture = slider.locator("img").get_attribute("src")
        slider.get_by_role("slider").first.press("End")
        assert slider.locator("img").get_attribute("src") != first_picture

        expect(page.locator(".jp-StatusBar-Widget")).to_contain_text("Idle")
        slider.locator(".cm-content").click()
        choose(page, "Run", "Run All Above Selected Cell")
        slider.locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        # The first day ran its first cell more than once, so this count is new.
        code = [cell for cell in json.loads(before)["cells"] if cell["cell_type"] == "code"]
        count = 1 + ["plots.slider" in "".join(cell["source"]) for cell in code].index(True)
        assert code[count - 1]["execution_count"] > count
        expect(slider.locator(".jp-InputPrompt")).to_have_text(f"[{count}]:")
        expect(slider.get_by_role("slider").first).to_be_visible()
        expect(page.locator(NOTEBOOK)).not_to_contain_text("NameError")
        page.goto("about:blank")
        assert b"is not trusted" not in server.log.read_bytes()


def follow(page, link):
    """Click a link in the glossary, and return the heading that it names."""
    open_file(page, "glossary.md")
    glossary = page.locator(".jp-MarkdownViewer:visible")
    expect(glossary.get_by_role("heading", name="Glossary")).to_be_visible()
    anchor = link.partition("#")[2]
    glossary.locator(f'a[href*="04_"][href$="#{anchor}"]').first.click()
    name = json.dumps(unquote(anchor), ensure_ascii=False)
    return page.locator(f"{NOTEBOOK} :is([id={name}], [data-jupyter-id={name}])")


def test_the_glossary_opens_rendered_and_its_links_land_on_headings(course_server, page, tmp_path):
    links = re.findall(r"\]\((04_\w+\.ipynb#[^)]+)\)", GLOSSARY.read_text(encoding="utf-8"))
    # Into a lesson that is closed, and then open; once with as much punctuation as there is.
    chosen = [links[-1], max(links, key=lambda link: len(re.findall(r"[?,:'!]", link)))]
    # JupyterLab 4.6 looks for the heading only once, before a newly opened lesson is rendered.
    opens_at_the_top = version("jupyterlab").startswith("4.6.")
    with course_server("start", cwd=tmp_path) as server:
        # As students have it: only the cells near the window are drawn.
        shutil.rmtree(server.log.with_name("JUPYTERLAB_SETTINGS"))
        page.goto(f"{server.url}?token={server.token}")
        expect(page.get_by_role("heading", name="00 · Start here")).to_be_visible()
        if opens_at_the_top:
            expect(follow(page, chosen[0])).to_be_attached()
        for link in chosen:
            expect(follow(page, link)).to_be_in_viewport()
        page.goto("about:blank")
