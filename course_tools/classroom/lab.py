"""Starting JupyterLab, and the options that are meant for it."""

import os
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

# The glossary opens rendered, no offer of news covers the page, and an instructor's nbgrader does
# not take the lessons for a class folder.
_SETTINGS = Path(__file__).with_name("jupyter")


def split_options(words: list[str], own: Collection[str]) -> tuple[list[str], list[str]]:
    """Our words, and Jupyter's. In `--port 9000`, the 9000 is a value and not a folder."""
    ours: list[str] = []
    jupyters: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word.partition("=")[0] in own or not word.startswith("-"):
            ours.append(word)
            continue
        option, joined, value = word.partition("=")
        jupyters.append(word)
        if _takes_value(option, own) and not joined:
            value = next(remaining, "--")
            if value.startswith("--"):
                raise ValueError(f"{option} needs a value after it.")
            jupyters.append(value)
        if option == "--port" and not (value.isdecimal() and int(value) < 2**16):
            raise ValueError(f"--port takes a number up to 65535, not {value!r}.")
    return ours, jupyters


def _takes_value(option: str, own: Collection[str]) -> bool:
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    def spelt(*tables: Collection[str | tuple[str, ...]]) -> set[str]:
        keys = [key for table in tables for key in table]
        names = [name for key in keys for name in ([key] if isinstance(key, str) else key)]
        return {f"-{name}" if len(name) == 1 else f"--{name}" for name in names}

    flags = spelt(serverapp.flags, LabApp.flags, ["help-all", "version"])
    valued = spelt(serverapp.aliases, LabApp.aliases)
    if option == "--notebook-dir" or option.endswith((".root_dir", ".notebook_dir")):
        raise ValueError(f"{option} is set by the course. `course start FOLDER` chooses a folder.")
    if option not in flags | valued and "." not in option:  # A dot: --ServerApp.base_url
        near = get_close_matches(option, [*own, *flags, *valued], n=1, cutoff=0.75)
        guess = f" Did you mean {near[0]}?" if near else ""
        raise ValueError(f"Neither the course nor Jupyter has the option {option}.{guess}")
    return option not in flags


def launch(folder: Path, lesson: str, options: list[str]) -> None:
    """Serve `folder` until the user stops it, and open `lesson` in their browser."""
    from jupyterlab.labapp import LabApp

    paths = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(_SETTINGS)])
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(paths)
    ours = [f"--ServerApp.root_dir={folder}"]
    if not any(option.startswith("--LabApp.default_url") for option in options):
        ours.append(f"--LabApp.default_url=/lab/tree/{lesson}")
    LabApp.launch_instance([*ours, *options])
