from quoted_numbers import faults


def test_quoted_numbers_are_printed_nearby_or_declared(notebook):
    found = faults(notebook)
    assert not found, "\n".join(found)
