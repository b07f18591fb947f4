"""A pytest plugin. With --all, run each cell again after nbval, from the last to the first.

It uses nbval's kernel and what nbval saw there, which spares every lesson another first run.
"""

import ast
from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile, NbCellError

# This imports nothing, so nbval still sees any warning that a lesson's own imports give.
KEEP_RESULTS = """get_ipython().results = []
get_ipython().events.register("post_run_cell", get_ipython().results.append)"""
FIGURES = f"__import__('runpy').run_path({str(Path(__file__).with_name('figures.py'))!r})"


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.result and collector.config.option.all:
        again = RunAgain.from_parent(collector, name="Every cell again", cells=list(report.result))
        again.add_marker(pytest.mark.locked_only)
        report.result.append(again)
    return report


def pytest_runtest_call(item):
    if isinstance(item, IPyNbCell) and item.cell_num == 0 and item.config.option.all:
        quietly(item.parent.kernel, KEEP_RESULTS)


class RunAgain(pytest.Item):
    def __init__(self, *, cells, **node):
        super().__init__(**node)
        self.cells = cells

    def runtest(self):
        if any(cell.test_outputs is None for cell in self.cells):
            pytest.fail("Select the whole lesson, so that every cell has run once.", pytrace=False)
        if found := rerunning_faults(self.parent.kernel, self.cells):
            pytest.fail("\n".join(found), pytrace=False)

    def reportinfo(self):
        return self.path, 0, self.nodeid


def quietly(kernel, code, answer="None"):
    """Run code that is no cell of the lesson, and return the value of `answer`."""
    asked = {"silent": True, "user_expressions": {"answer": answer}, "timeout": 120}
    reply = kernel.kc.execute(code, reply=True, **asked)["content"]
    assert reply["status"] == "ok", reply
    value = reply["user_expressions"]["answer"]
    assert value["status"] == "ok", value
    return ast.literal_eval(value["data"]["text/plain"])


def text_of(cell):
    """What a cell last showed, but for pictures and sliders, whose numbers are compared."""
    outputs = cell.test_outputs
    if "plots.slider(" in cell.cell.source:
        outputs = [output for output in outputs if output.output_type != "execute_result"]
    shown = (output.get("data") or {"text": output.get("text")} for output in outputs)
    return [text for data in shown for kind, text in data.items() if kind != "image/png"]


def rerunning_faults(kernel, cells):
    """`cells` are nbval's items, and each has just run once in `kernel`."""
    first, errors, found = [text_of(cell) for cell in cells], {}, []
    quietly(kernel, f"{FIGURES}['stop_drawing']()")
    for cell in reversed(cells):
        cell.options["check"] = False  # Against the first run, and not the stored one.
        try:
            cell.runtest()
        except NbCellError as error:
            errors[cell] = error.inner_traceback or error
    drawn = quietly(kernel, "", f"{FIGURES}['numbers_drawn'](get_ipython().results)").split(",")
    once, twice = drawn[: len(cells)], reversed(drawn[len(cells) :])
    for cell, text, numbers, numbers_again in zip(cells, first, once, twice, strict=True):
        before, again = [*text, numbers], [*text_of(cell), numbers_again]
        if cell in errors:
            found.append(f"Cell {cell.cell.id}, run again, raised: {errors[cell]}")
        elif again != before and "real-noise" not in cell.cell.metadata.get("tags", []):
            found.append(
                f"Cell {cell.cell.id} showed {before!r:.150}, and run again {again!r:.150}. "
                "Seed its own generator, and change nothing that another cell made."
            )
    return found
