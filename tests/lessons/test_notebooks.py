"""What nbval cannot see: it passes a notebook whose outputs were cleared, for one."""

import nbformat

TAGS = {"nbval-ignore-output", "real-noise", "slider", "exercise", "quick-check", "your-settings"}


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def storage_faults(notebook):
    cells = code_cells(notebook)
    outputs = [output for cell in cells for output in cell.outputs]
    counts = [cell.execution_count for cell in cells]
    faults = {
        "cleared": None in counts or not outputs,
        "out of order": None not in counts and counts != list(range(1, len(cells) + 1)),
        "error": any(output.output_type == "error" for output in outputs),
        "stderr": any(output.get("name") == "stderr" for output in outputs),
    }
    return [fault for fault, present in faults.items() if present]


def test_outputs_come_from_one_clean_run(notebook):
    nbformat.validate(notebook)
    assert storage_faults(notebook) == []


def test_only_sliders_and_real_noise_escape_nbval(notebook):
    for cell in code_cells(notebook):
        tags = set(cell.metadata.get("tags", []))
        assert "NBVAL_" not in cell.source
        assert tags <= TAGS, f"Cell {cell.id} may have only the tags {TAGS}"
        assert "nbval-ignore-output" not in tags or tags & {"real-noise", "slider"}
        assert ("slider" in tags) == ("plots.slider(" in cell.source)


def test_no_table_is_cut_short(notebook):
    for cell in code_cells(notebook):
        for output in cell.outputs:
            assert "<td>...</td>" not in output.get("data", {}).get("text/html", ""), cell.source


def test_every_figure_has_alt_text(notebook):
    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    figures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert figures
    assert all(len(figure.metadata["image/png"]["alt"]) > 40 for figure in figures)
