"""A solution as code that runs alone, whether it was defined in a file or in a notebook."""

import ast
import inspect
import linecache
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from symtable import SymbolTable, symtable
from typing import Any


def listing(solved: Callable[..., Any]) -> str:
    """The function's code, under the imports, constants and helpers that it uses.

    It is empty if there is no `def` to show, as for a lambda.
    """
    if not _source(solved):
        return ""
    home = inspect.unwrap(solved)
    written = []
    with suppress(SyntaxError):  # A notebook's cell may hold a line such as %time.
        written = ast.parse("".join(linecache.getlines(home.__code__.co_filename))).body
    statements = [s for s in written if isinstance(s, ast.Import | ast.ImportFrom)]
    imported = {name.asname or name.name for s in statements for name in s.names}
    used, imports, blocks = {solved.__name__}, [], []

    def add(function: Callable[..., Any]) -> None:
        scope = home.__globals__ | dict(inspect.getclosurevars(inspect.unwrap(function)).nonlocals)
        for name in _outer_names(symtable(_source(function), "solution", "exec")):
            if name in used or name not in scope:
                continue
            used.add(name)
            value = scope[name]
            if name in imported:
                continue
            if inspect.ismodule(value):  # In a notebook, an earlier cell imported it.
                alias = "" if name == value.__name__ else f" as {name}"
                imports.append(f"import {value.__name__}{alias}")
            elif _source(value) and value.__module__ == home.__module__:
                add(value)
            elif _is_literal(value):
                blocks.append(f"{name} = {value!r}")
            elif home.__module__ != "__main__" and name in home.__globals__:
                imports.append(f"from {home.__module__} import {name}")
            else:
                blocks.append(f"# {name} comes from an earlier cell.")
        blocks.append(_source(function))

    add(solved)
    for statement in statements:
        statement.names = [n for n in statement.names if (n.asname or n.name) in used]
    imports[:0] = [ast.unparse(statement) for statement in statements if statement.names]
    return "\n\n\n".join(filter(None, ["\n".join(imports), *blocks])) + "\n"


def _source(value: Any) -> str:
    with suppress(OSError, TypeError, SyntaxError):
        source = textwrap.dedent(inspect.getsource(value)).rstrip()
        is_def = inspect.isfunction(inspect.unwrap(value)) and value.__name__ != "<lambda>"
        if is_def and ast.parse(source):  # A string at the margin keeps the rest indented.
            return source
    return ""


def _outer_names(table: SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for inner in table.get_children():
        yield from _outer_names(inner)


def _is_literal(value: Any) -> bool:
    with suppress(ValueError, SyntaxError):
        return type(ast.literal_eval(repr(value))) is type(value)
    return False
