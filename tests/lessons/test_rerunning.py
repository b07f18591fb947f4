"""After Run All, any cell can be run again with the same result. `run_again.py` tries it."""

import re

from rerunning import rebinding_faults


def test_name_that_another_cell_reads_is_bound_once(code_cells):
    found = rebinding_faults(code_cells)
    assert not found, "\n".join(found)


def test_break_says_how_to_resume(notebook):
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and re.search(r"\b(for|take) a break\b", cell.source, re.I):
            assert re.search("Run All|resum|come back", cell.source, re.I), (
                f"Cell {cell.id} offers a break. Say how to resume there."
            )
