from functools import cache
from importlib.util import find_spec

import pytest
from marking_round import new_class

collect_ignore_glob = [] if find_spec("nbgrader") else ["test_*.py"]


@pytest.fixture(scope="session", autouse=True)
def ask_alembic_once():
    """nbgrader starts a second Python for each new gradebook, always to learn the same thing."""
    from nbgrader import api

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(api, "get_alembic_version", cache(api.get_alembic_version))
        yield


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("course_tools.marking.class_folder.HOMEWORK", tmp_path / "homework")
    return new_class(tmp_path)
