import pytest

from course_tools.marking.spreadsheets import kept_as_text


@pytest.mark.parametrize("name", ["=1+1", "+1", "007", "1/2", "Mar 1", "TRUE", "'t Hart"])
def test_a_name_that_a_spreadsheet_would_run_or_rewrite_stays_text(name):
    assert kept_as_text(name) == f"'{name}"
    assert kept_as_text("O'Neil 2") == "O'Neil 2" and kept_as_text("1067") == "1067"
