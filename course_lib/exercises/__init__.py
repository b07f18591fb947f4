"""The checked exercises. Each module here is the one of that name in `course_tools.exercises`."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from course_tools.exercises import Exercise as Exercise


class _SameModule:
    """An import hook. Two copies of `judging` would have two kinds of `MistakeError`."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name.startswith(f"{__name__}.") and find_spec(_in_tools(name)):
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_in_tools(module.__name__))


def _in_tools(name: str) -> str:
    return name.replace("course_lib", "course_tools", 1)


sys.meta_path.insert(0, _SameModule())
