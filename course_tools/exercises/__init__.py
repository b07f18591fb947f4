"""Checked exercises: one module for each lesson, named after its notebook."""

from importlib import import_module

from course_tools.exercises.checker import Exercise as Exercise


def exercises_of(lesson: str) -> dict[str, Exercise]:
    """The exercises of a lesson such as ``"01_joinability"``, by name and in order."""
    module = import_module(f"{__name__}.{lesson.partition('_')[2]}")
    return {name: value for name, value in vars(module).items() if isinstance(value, Exercise)}
