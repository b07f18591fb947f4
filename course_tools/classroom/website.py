"""The lessons as linked web pages that need no network and no Python."""

import re
from base64 import b64encode
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat

from course_tools.bundled import GLOSSARY, lesson_paths
from course_tools.classroom.markup import Page, Section, code, fill, without_colours

# A result may link to files that its cell wrote, and those are not among the pages.
_LINK_TO_FILE = re.compile(r"""<a\s[^>]*href=["'](?!https?:|#)[^>]*>(.*?)</a>""", re.DOTALL)


@dataclass
class _Text:
    """A lesson, or the glossary, rendered."""

    file: str
    html: str
    sections: list[Section]
    question: str = ""

    @property
    def title(self) -> str:
        return self.sections[0].title


def site_pages() -> dict[str, str]:
    """Every lesson with its stored outputs, an index, the glossary and a search, by file name."""
    lessons = [_lesson(path) for path in lesson_paths()]
    terms = Page()
    html = terms.prose(GLOSSARY.read_text(encoding="utf-8"), row_anchors=True)
    glossary = _Text("glossary.html", html, terms.sections)
    index = [
        {
            "address": f"{text.file}#{quote(section.anchor)}",
            "page": text.title,
            "title": section.title,
            "words": " ".join(section.words + section.code),  # An excerpt favours the first.
        }
        for text in (glossary, *lessons)
        for section in text.sections
    ]
    pages = {
        "index.html": fill("index.html", lessons=lessons),
        "search.html": fill("search.html", index=index),
        glossary.file: fill("lesson.html", text=glossary, before=None, after=None),
    }
    for before, lesson, after in zip([None, *lessons], lessons, [*lessons[1:], None], strict=False):
        pages[lesson.file] = fill("lesson.html", text=lesson, before=before, after=after)
    return pages


def _lesson(path: Path) -> _Text:
    cells = nbformat.read(path, as_version=4).cells
    page, parts = Page(), []
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown" and "answer" not in tags:  # Nobody can type on a page.
            parts.append(page.prose(cell.source))
        elif cell.cell_type == "code":
            page.note(code=cell.source)
            parts.append(f"<pre><code>{code(cell.source)}</code></pre>")
            if "exercise" not in tags:
                parts += [_LINK_TO_FILE.sub(r"\1", _output(out, page)) for out in cell.outputs]
    question = cells[0].source.split("\n\n")[1].replace("**", "")
    return _Text(f"{path.stem}.html", "\n".join(parts), page.sections, question)


def _output(output: Any, page: Page) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return f'<div class="result">{data["text/html"]}</div>'
    for kind in ("image/png", "image/jpeg", "image/svg+xml"):
        if kind in data:
            return _figure(kind, data[kind], output.metadata.get(kind, {}), page)
    if "text/markdown" in data:
        return f"<blockquote>{page.prose(data['text/markdown'])}</blockquote>"
    text = data.get("text/plain") or output.get("text") or "\n".join(output.get("traceback", []))
    return f'<pre class="output">{escape(without_colours(text))}</pre>' if text else ""


def _figure(kind: str, picture: str, details: dict[str, Any], page: Page) -> str:
    """The course's own figures come with alt text and a width. Matplotlib's have neither."""
    if kind == "image/svg+xml":
        picture = b64encode(picture.encode()).decode()
    page.note(details.get("alt", ""))
    alt = details.get("alt") or f"The figure that the code draws, in: {page.sections[-1].title}"
    width = f' width="{int(details["width"])}"' if "width" in details else ""
    return f'<p><img src="data:{kind};base64,{picture.strip()}"{width} alt="{escape(alt)}"></p>'
