"""The instructor's answer key: every exercise as it is set, then its solution."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat

from course_tools.bundled import lesson_paths
from course_tools.classroom.markup import Page, code, fill
from course_tools.exercises import exercises_of


def answer_key_page() -> str:
    """One page that links to no other, because it is kept apart from them."""
    page = Page(stands_alone=True)
    parts = [page.prose("# Answer key")]
    for lesson in lesson_paths():
        parts += _answers(lesson, page)
    return fill("answers.html", html="\n".join(parts), sections=page.sections)


def _answers(lesson: Path, page: Page) -> Iterator[str]:
    cells = nbformat.read(lesson, as_version=4).cells
    exercises = exercises_of(lesson.stem)
    yield page.prose("#" + cells[0].source.partition("\n")[0])
    for place, cell in enumerate(cells):
        if "exercise" not in cell.metadata.get("tags", []):
            continue
        # The task runs from the nearest heading to the cell to fill in, which holds any draft.
        start = max(
            n
            for n, above in enumerate(cells[:place])
            if above.cell_type == "markdown" and "### " in above.source
        )
        yield page.prose("### " + cells[start].source.rpartition("### ")[2])
        for part in cells[start + 1 : place + 1]:
            if part.cell_type == "code":
                yield f"<pre><code>{code(part.source)}</code></pre>"
            else:
                yield page.prose(part.source)
        for closing in cells[place + 1 : place + 2]:
            if closing.source.startswith("**What does it mean?**"):  # A quick check has none.
                yield page.prose(closing.source)
        for name in dict.fromkeys(re.findall(r"exercises\.(\w+)\.check\(", cell.source)):
            yield f'<div class="solution">{page.prose(exercises[name].solution_text())}</div>'
