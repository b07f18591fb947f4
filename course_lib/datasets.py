"""Loaders for the bundled data. `data/README.md` gives each set's origin, licence and columns."""

from pathlib import Path

import pandas as pd

_PACKAGE = Path(__file__).resolve().parent
# Inside an installed package, or beside it in a checkout.
DATA = (_PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent) / "data"


def data_path(name: str) -> Path:
    """The path of a bundled file, such as ``"house_sales.csv.gz"``."""
    names = sorted(path.name for path in DATA.glob("*.csv*"))
    if name not in names:
        raise ValueError(
            f"No bundled file is called {name!r}. Choose from: {', '.join(names)}. "
            "For a file of your own, give its name without data_path."
        )
    return DATA / name


def _load(name: str) -> pd.DataFrame:
    return pd.read_csv(data_path(name))


def load_subscribers() -> pd.DataFrame:
    """The 1,260 fictional subscribers, shuffled, with four coarse axes and a `split` column."""
    return _load("subscribers.csv")


def load_adult() -> pd.DataFrame:
    """48,842 people from the 1994 US census data, with `income` and a `split` column."""
    return _load("adult.csv.gz")


def load_house_sales() -> pd.DataFrame:
    """25,357 homes sold in Lucas County, Ohio, 1993 to 1998; `x` and `y` are in metres."""
    return _load("house_sales.csv.gz")


def load_harbour_ships() -> pd.DataFrame:
    """172,679 positions of 140 ships in New York Harbor, in degrees."""
    return _load("harbour_ships.csv.gz")


def load_cholera_deaths() -> pd.DataFrame:
    """Deaths at 324 Soho addresses on John Snow's 1854 map, in Web Mercator."""
    return _load("cholera_deaths.csv")


def load_cholera_pumps() -> pd.DataFrame:
    """The 13 water pumps on John Snow's map, in Web Mercator."""
    return _load("cholera_pumps.csv")
