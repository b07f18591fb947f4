"""What is kept of a cell's output: plain text and PNG pictures, up to a page or two."""

import re
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

_MOST_CHARACTERS = 5000
_MOST_OUTPUTS = 20
_PICTURE = re.compile(r"[A-Za-z0-9+/=\n]{1,2000000}")


def keep_output(outputs: list[NotebookNode], kind: str, content: dict[str, Any]) -> None:
    """Add a kernel's message to `outputs`, if it is one to keep and there is room."""
    room = _MOST_CHARACTERS - sum(len(text_of(output)) for output in outputs)
    if room <= 0 or len(outputs) >= _MOST_OUTPUTS:
        return
    data = content.get("data", {})
    text = str(content["text"] if kind == "stream" else data.get("text/plain", ""))
    text = text[:room].encode(errors="replace").decode() + ("\n…" if len(text) > room else "")
    if kind == "stream":
        # nbgrader fails a test that writes to stderr, as a harmless warning does.
        outputs.append(new_output("stream", name="stdout", text=text))
    elif kind in ("display_data", "execute_result"):
        picture = str(data.get("image/png", ""))
        kept = {"image/png": picture} if _PICTURE.fullmatch(picture) else {}
        # Never a result, which nbgrader would read as part marks if it were a number.
        outputs.append(new_output("display_data", data={"text/plain": text, **kept}))


def text_of(output: NotebookNode) -> str:
    if output.output_type == "error":
        return f"{output.ename}: {output.evalue}".removesuffix(": ")
    return str(output.text if output.output_type == "stream" else output.data["text/plain"])
