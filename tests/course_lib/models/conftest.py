from types import SimpleNamespace

import pytest

from course_lib import AXES, load_subscribers, standardised_columns


@pytest.fixture(scope="session")
def data():
    table = load_subscribers()
    train, held_out = table[:756], table[756:]
    return SimpleNamespace(
        train=train,
        held_out=held_out,
        y=train.suspicious,
        truth=held_out.suspicious,
        X=standardised_columns(train, train),
        queries=standardised_columns(held_out, train),
        cells=train[list(AXES)],
        cell_queries=held_out[list(AXES)],
    )
