"""What a file holds: its bytes unpacked, or the way to read a format that is not ours."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path, PurePath

MAX_BYTES = 1_000_000_000
MAX_ROWS = 20_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

# For each ending: the format, the line that reads it, and the package that the line needs.
OTHERS = {
    ".sav": ("SPSS", "pd.read_spss(path)", "pyreadstat"),
    ".zsav": ("SPSS", "pd.read_spss(path)", "pyreadstat"),
    ".sas7bdat": ("SAS", "pd.read_sas(path)", ""),
    ".parquet": ("Parquet", "pd.read_parquet(path)", "pyarrow"),
    ".feather": ("Feather", "pd.read_feather(path)", "pyarrow"),
    ".json": ("JSON", "pd.read_json(path, dtype=False)", ""),
    ".jsonl": ("JSON Lines", "pd.read_json(path, dtype=False, lines=True)", ""),
    ".ndjson": ("JSON Lines", "pd.read_json(path, dtype=False, lines=True)", ""),
    ".geojson": ("GeoJSON", "pd.json_normalize(pd.read_json(path, typ='series')['features'])", ""),
}


def contents(path: Path) -> tuple[str, bytes]:
    """Return the ending of the table's name and its bytes, taken out of any gzip or zip file."""
    check_size(path.stat().st_size, MAX_BYTES, "bytes")
    # Read first, so that a missing or locked file raises its own error and is not called damaged.
    name, data = path.name.lower(), path.read_bytes()
    try:
        if name.endswith(".gz"):
            name, data = name.removesuffix(".gz"), _gunzip(data)
        elif name.endswith(".zip"):
            name, data = _unzip(data)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise ValueError(f"The packed file is damaged ({error}). Get a fresh copy.") from None
    except RuntimeError as error:  # a password, or a method that Python lacks
        raise ValueError(f"The zip cannot be opened here ({error}). Unpack it first.") from None
    ending = PurePath(name).suffix
    _refuse_other_formats(ending, data[:1000].removeprefix(b"\xef\xbb\xbf"))
    # Many web sites give the ending .xls to plain text.
    is_text = ending == ".xls" and not data.startswith((b"\xd0\xcf", b"PK\x03", b"<"))
    return ".txt" if is_text else ending, data


def check_size(size: int, limit: int, unit: str) -> None:
    """Refuse a file that is over one of the limits."""
    if size > limit:
        raise ValueError(
            f"The file holds more than the limit of {limit:,} {unit}. "
            "Save only the rows and columns that you need."
        )


def check_unpacked(size: int) -> None:
    """Refuse a small file that would unpack to one over the limit."""
    check_size(size, MAX_BYTES, "bytes once unpacked")


def _gunzip(data: bytes) -> bytes:
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(data)) as file:
        while piece := file.read(2**20):
            unpacked.write(piece)
            check_unpacked(unpacked.tell())
    return unpacked.getvalue()


def _unzip(data: bytes) -> tuple[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # macOS adds a hidden twin of each file, and a .txt beside a table is a read-me.
        names = [name for name in archive.namelist() if not PurePath(name).name.startswith(".")]
        endings = (".csv", ".tsv", ".dta", *WORKBOOKS, *OTHERS)
        tables = [name for name in names if name.lower().endswith(endings)]
        tables = tables or [name for name in names if name.lower().endswith(".txt")]
        if len(tables) != 1:
            raise ValueError(
                f"The zip must hold one table, but holds {(tables or names)[:10]}. "
                "Unpack it, and read the file that you want."
            )
        check_unpacked(archive.getinfo(tables[0]).file_size)
        return tables[0].lower(), archive.read(tables[0])


def _refuse_other_formats(ending: str, start: bytes) -> None:
    if b"".join(start.split()).startswith((b'{"', b'[{"')) and ending not in OTHERS:
        ending = ".json"
    if ending == ".json" and b'"FeatureCollection"' in start:
        ending = ".geojson"
    if ending in OTHERS:
        name, line, package = OTHERS[ending]
        raise ValueError(
            f"The file is in {name} format, which read_table does not read. Save it as CSV, or get "
            f"a DataFrame with: table = {line}" + (f" (this needs {package})" if package else "")
        )
