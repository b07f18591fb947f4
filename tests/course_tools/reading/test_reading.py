import csv
import gzip
import io
import json
import random
import re
import unicodedata
import warnings
import zipfile
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from course_lib.columns import column
from course_lib.datasets import data_path
from course_tools.reading import formats
from course_tools.reading import workbook as workbooks
from course_tools.reading.tables import read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "id,postcode,age,lon\n1E5,01067,34,-0.13793\nNA,1067,41,0.5\nNone,,29,12.25\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
TABLE = {
    "id": ["1E5", "NA", "None"],
    "postcode": ["01067", "1067", None],
    "age": [34, 41, 29],
    "lon": [-0.13793, 0.5, 12.25],
}


def values(table):
    return {name: [None if pd.isna(v) else v for v in table[name]] for name in table}


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return values(read_table(path, **options))

    return read


@pytest.fixture
def text_is_expected():
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*so the whole column is text")
        yield


def workbook(folder, formats=(), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
        for cell, number_format in formats:
            page[cell].number_format = number_format
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "quoted decimal commas": '"' + SEMICOLONS.replace(";", '","').replace("\n", '"\n"')[:-1],
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "titles": "Survey\nMade in May, 2024\n" + CLEAN,
    "padded titles": "Survey;;;\nMade;1 May;by us;\n;;;\n" + SEMICOLONS,
    "title with commas": "Leeds, York, Hull, 2024\n" + SEMICOLONS,
    "Excel's hint": "sep=;\n" + SEMICOLONS,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n , ,,\n"),
    "empty margins": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , ").replace("NA", ' "NA"').replace("\n", "\xa0\n"),
    "header case": CLEAN.replace("id,postcode", "ID, PostCode"),
    "bars": CLEAN.replace(",", "|"),
    "a delimiter after each row": CLEAN.replace("\n", ",\n").replace("lon,", "lon"),
    "a delimiter after the header": CLEAN.replace("lon", "lon,"),
    "group names above": "Who,,,\n" + CLEAN,
    "typeset minus": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_table(read, form, capsys):
    assert read(SAVED_AS[form]) == TABLE
    assert capsys.readouterr() == ("", "")


def test_gzip_and_other_encodings(read):
    assert read(gzip.compress(CLEAN.encode()), "table.csv.gz") == TABLE
    assert read(CLEAN.encode("utf-16"), encoding="utf-16") == TABLE
    assert read("town\nKöln\n".encode("cp1252"), encoding="cp1252") == {"town": ["Köln"]}


def test_types(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c\n1,1,1.5\n2,,\n3,,\n4,4,2\n", encoding="utf-8")
    table = read_table(tmp_path / "t.csv")
    assert list(table.dtypes) == ["int64", "Int64", "float64"]
    assert values(table)["b"] == [1, None, None, 4]


@pytest.mark.parametrize(
    "codes",
    [
        ["01067", "20095"],
        ["12345678901234567890", "12345678901234567891"],
        ["9007199254740993", "1"],
        ["20240101.1234567891", "1.5"],
        ["1E5", "2E3"],
        ["+4420", "+4421"],
        ["250.1", "250.10"],
        ["1.0", "1.00"],
        ["0.1", "0.10000000000000001"],
        ["999999999999999.11", "999999999999999.12"],
        [".50", "0.5"],
        ["nan", "inf"],
        ["192.168.100.200", "10.0.0.1", "10.0.0.2"],
        ["612 345 678", "612 345 679"],
        ["01.02.2024", "13.02.2024"],
    ],
)
@pytest.mark.parametrize("gaps", [[], [None], ["NA", None]])
def test_codes_stay_as_typed(read, codes, gaps):
    rows = "".join(f"p,{code or ''}\n" for code in codes + gaps)
    assert read("id,code\n" + rows)["code"] == codes + gaps


def test_measurements_are_numbers(read):
    numbers = ["1.50", "1.50", "1e-05", "0.30000000000000004", "-2"]
    assert read("\n".join(["x", *numbers])) == {"x": [float(number) for number in numbers]}


@pytest.mark.parametrize("bad", ["unknown", "about 51", "51.5.1"])
@pytest.mark.usefixtures("text_is_expected")
def test_one_unreadable_coordinate_leaves_the_others_readable(read, bad):
    clean = read(f"lon,lat\n-0.137,51.513\n0.2,{bad}\n007.5,51\n")
    assert read(f"lon;lat\n-0,137;51,513\n0,2;{bad}\n007,5;51\n") == clean
    assert clean["lat"] == ["51.513", bad, "51"]


def test_codes_with_points_beside_decimal_commas(read):
    assert read("icd;kg\n250.1;70,5\n250.10;81\n") == {"icd": ["250.1", "250.10"], "kg": [70.5, 81]}


def test_values_that_differ_only_in_case_are_named(read):
    with pytest.warns(UserWarning, match="Line 4.*'town'.*case"):
        assert read("town\nLeeds\nYork\nLEEDS\n") == {"town": ["Leeds", "York", "LEEDS"]}


def test_columns_without_a_name_or_rows(read):
    assert read(",a,b\n0,x,y\n1,z,w\n") == {"unnamed 1": [0, 1], "a": ["x", "z"], "b": ["y", "w"]}
    assert read("a;b\n") == {"a": [], "b": []}


@pytest.mark.parametrize(
    ("content", "message", "options", "last"),
    [
        ("a;n\nx;1,234\n", "Line 2: '1,234'.*thousands.*decimal=", {"decimal": ","}, 1.234),
        ("a;n\nx;1.234\n", "Line 2: '1.234'.*thousands.*decimal=", {"decimal": ","}, 1234),
        ("a;n\nx;1.234\n", "text=", {"text": ["N"]}, "1.234"),
        ("a;n\n0,5;1.234\n", "Line 2: '1.234'", {"decimal": ","}, 1234),
        ('a,n\nx,5\n\ny,"1,234"\n', "Line 4: '1,234'", {"decimal": "."}, 1234),
        ("a;n\nx;1.234,5\n", "Line 2", {"decimal": ","}, 1234.5),
        ("a;n\nx;1 234,5\n", "Line 2", {"decimal": ","}, 1234.5),
        ("a;n\nx;1.5\ny;2,5\n", "Line 3: '2,5'", {"decimal": ","}, 2.5),
        ('a,n\nx,"1,2"\ny,"1,2,3"\n', "Line 3.*text=", {"text": ["n"]}, "1,2,3"),
        ("n\n1,5\n2,5\n", "Line 2.*delimiter=", {"delimiter": ";"}, 2.5),
        ("a;n\nx;1,234\ny;3,45\nz;2,345\n", "Line 2: '1,234'", {"decimal": "."}, "2345"),
        ("a;n\nx;1.234\ny;3.45\nz;2.345\n", "Line 2: '1.234'", {"decimal": "."}, 2.345),
        ("n\nLee, Ann\nRoy, Di\nFox, Ed\n", "delimiter=", {"delimiter": ";"}, "Fox, Ed"),
        ("n\nbus|car\nbike|tram\nfoot|ferry\n", "delimiter=", {"delimiter": ","}, "foot|ferry"),
        ("a,b,n\nx,y,1\nz,w\n", "Line 3.*short_rows=True", {"short_rows": True}, None),
        ("a,b;n\nx,y;z\n", "parted by.*delimiter=", {"delimiter": ";"}, "z"),
        ("Title\n2020,n\n1,2\n", "Line 2.*header_line=", {"header_line": 2}, 2),
        ("Title\n\nn\nx\n", "Line 1.*header_line=", {"header_line": 3}, "x"),
        ("who,where,\na,b,n\nx,1,2\n", "Line 1.*header_line=", {"header_line": 2}, 2),
    ],
)
@pytest.mark.usefixtures("text_is_expected")
def test_a_doubt_is_refused_and_the_option_settles_it(read, content, message, options, last):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **options)["n"][-1] == last


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\n1,2,3\n4,5\n", "Line 3 is ragged: it has 2 cells"),
        ("a,b\n1,2\n3,4,5\n", "Line 3 is ragged: it has 3 cells"),
        ("a,b\n1,2,3\n4,5,6\n", "Line 2 is ragged"),
        ("a;b\n1,5;2,5\n1,5;2,5;3\n", "Line 3 is ragged"),
        ('a,b\n"x\ny",1\n' + "z,2\n" * 600 + "z\n", "Line 604 is ragged"),
        ('a,b\n"x\ny",1\n"z,2\nw,3\n', "Line 4 has an unclosed"),
        ('a,b\n"x,1\n"y,2\n', "Line 2 opens a quote"),
        ("a,b\n1,2\nA,B\n3,4\n", "Line 3 .* the header again"),
        ("p1,0.5,51.5\np2,0.6,51.4\n", "Line 1 may be data"),
        ("", "empty"),
        ("\ufeff\n ,\n", "empty"),
        ("town\nKöln\n".encode("cp1252"), "Line 2 is not utf-8.*encoding='cp1252'"),
        (CLEAN.encode("utf-16"), "Line 1.*encoding='utf-16'"),
        (CLEAN.encode("utf-16-le"), "Line 1.*encoding='utf-16'"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_damage_is_named_with_its_line(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decimal": ";"}, "decimal must"),
        ({"delimiter": ""}, "delimiter must"),
        ({"header_line": 9}, "header_line=9"),
        ({"header_line": "1"}, "header_line must"),
        ({"skip_lines": ["2"]}, "skip_lines must"),
        ({"names": "an"}, "names must"),
        ({"text": ["zip"]}, "zip"),
        ({"decimal": ","}, "Line 3: '1.5'.*'1,5'"),
    ],
)
def test_options_that_do_not_fit(read, options, message):
    with pytest.raises(ValueError, match=message):
        read("a;n\nx;1,5\ny;1.5\n", **options)


@pytest.mark.parametrize("name", ["table.csv.gz", "table.xlsx", "table.ods"])
def test_damaged_archives(read, name):
    with pytest.raises(ValueError, match="damaged"):
        read(gzip.compress(CLEAN.encode())[:-9], name)


def test_limits(read, monkeypatch, tmp_path):
    monkeypatch.setattr(formats, "MAX_ROWS", 3)
    assert read(CLEAN) == TABLE
    with pytest.raises(ValueError, match="3 rows"):
        read(CLEAN + "a,b,1,2\n")
    monkeypatch.setattr(formats, "MAX_BYTES", 9000)
    with pytest.raises(ValueError, match=r"9,000 bytes\."):
        read("a" * 9001)
    with pytest.raises(ValueError, match="9,000 bytes once unpacked"):
        read(gzip.compress(b"a" * 9001), "table.csv.gz")
    with pytest.raises(ValueError, match="9,000 bytes once unpacked"):
        read_table(workbook(tmp_path, data=[["a" * 9001]]))


def test_workbook_gives_the_clean_table(tmp_path):
    rows = [["Survey"], [], ["ID", "Postcode ", "age", "lon"], ["1E5", 1067, 34, -0.13793]]
    rows += [[], ["NA", 1067, 41.0, 0.5], ["None", None, "29", 12.25]]
    assert values(read_table(workbook(tmp_path, [("B4", "00000")], data=rows))) == TABLE


def test_workbook_dates_masks_and_decimal_commas(tmp_path):
    rows = [["day", "ok", "code", "x"], [datetime(2024, 1, 2), True, 12345, 1.234]]
    path = workbook(tmp_path, [("C2", r"000\-0000")], data=[*rows, [None, False, None, "2,5"]])
    assert values(read_table(path, decimal=",")) == {
        "day": ["2024-01-02", None],
        "ok": ["TRUE", "FALSE"],
        "code": ["001-2345", None],
        "x": [1.234, 2.5],
    }


def test_workbook_sheets(tmp_path):
    path = workbook(tmp_path, may=[["n"], [1]], june=[["n"], [2]])
    with pytest.raises(ValueError, match=r"Several sheets.*sheet='may'"):
        read_table(path)
    with pytest.raises(ValueError, match="No sheet 'july'"):
        read_table(path, sheet="july")
    assert values(read_table(path, sheet="june")) == {"n": [2]}
    with pytest.raises(ValueError, match="empty"):
        read_table(workbook(tmp_path))


def test_formulas_need_stored_values(tmp_path):
    path = workbook(tmp_path, data=[["a", "b"], [1, "=A2+1"]])
    with pytest.raises(ValueError, match="Line 2: cell B2 has a formula"):
        read_table(path)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"</f><v ?(/>|></v>)", b"</f><v>2</v>", old.read(name)))
    assert values(read_table(tmp_path / "saved.xlsx")) == {"a": [1], "b": [2]}


@given(st.lists(st.text("001.-e+", max_size=5), min_size=1, max_size=8))
def test_no_value_changes_and_only_other_spellings_merge(tmp_path_factory, codes):
    path = tmp_path_factory.getbasetemp() / "codes.csv"
    path.write_text("id,code\n" + "".join(f"p,{code}\n" for code in codes), encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):
        column = values(read_table(path, keep_lines=range(10)))["code"]
    decimals = {}
    for code, value in zip(codes, column, strict=True):
        if value is None:
            assert code in ("", ".", "..", "-", "--")
        elif isinstance(value, str):
            assert value == code
        else:
            assert Decimal(str(value)) == Decimal(code) and not re.match(r"-?0\d", code)
            if "." in code and "e" not in code:
                digits = code.partition(".")[2]
                assert decimals.setdefault(value, digits) == digits


@given(st.lists(st.text('ab ,;\t"\n', max_size=6), min_size=1), st.sampled_from(",;\t"))
@example(['" ;'], ";")
@example([";\n;"], ",")
@example(["a;b\nc;d\ne;f"], ",")
def test_quoted_text_comes_back(tmp_path_factory, notes, delimiter):
    path = tmp_path_factory.getbasetemp() / "notes.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("n", "note"), *enumerate(notes)])
    table = read_table(path, quotes=True, keep_lines=range(1000))
    assert values(table)["note"] == [note.strip() or None for note in notes]


def test_floats_written_in_full_are_numbers(tmp_path):
    path = tmp_path / "points.csv"
    path.write_bytes(b"x,y\n-73.946830000000006,0.00012345678901234567\n1.500000000000000000000,\n")
    table = read_table(path)
    assert table.x.tolist() == [-73.94683, 1.5] and table.y[0] == 0.00012345678901234567


def test_mixed_decimal_marks_are_both_named(tmp_path):
    path = tmp_path / "points.csv"
    path.write_bytes(b"id;x\na;0,25\nb;0,5\nc;0.75\n")
    with pytest.raises(ValueError, match=r"Line 2: '0,25'.*'0\.75' on line 4"):
        read_table(path)
    assert read_table(path, decimal=",").x.tolist() == [0.25, 0.5, 0.75]


def test_other_spellings_of_a_number_are_that_number(read):
    spellings = [".25", "-.5", "3", "3.0", "0.00", "-0.00", "+0.75", "1e+02", "100", "2.5E3"]
    assert read("\n".join(["x", *spellings])) == {"x": [float(cell) for cell in spellings]}


@pytest.mark.parametrize("word", ["NA", "n/a", "NaN", "NULL", "None", "#DIV/0!", "#N/A", ".", "-"])
def test_a_missing_word_is_missing_among_numbers_and_text_among_text(read, word):
    table = read(f"land;age;kg\n{word};30;{word}\nFR;{word};70,5\nDE;40;81,25\n")
    assert table == {"land": [word, "FR", "DE"], "age": [30, None, 40], "kg": [None, 70.5, 81.25]}


def test_whole_numbers_stay_exact_beside_a_missing_word(tmp_path):
    (tmp_path / "t.csv").write_bytes(b"id\n999999999999999\nNA\n999999999999998\n")
    ids = read_table(tmp_path / "t.csv").id
    assert ids.dtype == "Int64" and ids.dropna().tolist() == [999999999999999, 999999999999998]


def test_one_number_does_not_quietly_blank_a_column_of_words(read):
    with pytest.warns(UserWarning, match="Line 2: .*read as missing"):
        read("land\nNA\nNA\n5\n")


@pytest.mark.parametrize("cell", ["refused", "034", "4O", "(3.5)", "12%", "inf", "2.50"])
def test_a_cell_that_keeps_numbers_as_text_is_named(read, cell):
    content = f"id,x\na,2.5\nb,41\nc,{cell}\nd,7\n"
    with pytest.warns(UserWarning, match="Line 4: .*whole column is text") as caught:
        assert read(content)["x"] == ["2.5", "41", cell, "7"]
    assert cell not in str(caught[0].message)
    assert read(content, text=["x"])["x"] == ["2.5", "41", cell, "7"]


def test_a_column_of_amounts_is_named(read):
    with pytest.warns(UserWarning, match="Line 2: "):
        assert read("x\n(0.5)\n(0.25)\n")["x"] == ["(0.5)", "(0.25)"]


def test_places_written_as_text_arrive_whole(read):
    places = ["48.2N", "16.4°", "48°12'30\"N", "(48.21, 16.37)", "POINT (16.37 48.21)", "48,2° N"]
    file = io.StringIO()
    csv.writer(file).writerows([("id", "place"), *enumerate(places)])
    assert read(file.getvalue())["place"] == places


def test_an_accent_or_a_space_is_one_value_however_it_is_stored(read):
    apart = unicodedata.normalize("NFD", "Café\nSão Paulo\n")
    assert read(apart + "São\xa0Paulo\n", text=["café"]) == {"café": ["São Paulo"] * 2}


@pytest.mark.parametrize("other", ["Leeds.", "\uff2ceeds"])
def test_look_alikes_are_kept_apart_and_named(read, other):
    with pytest.warns(UserWarning, match="Line 3.*differs"):
        assert read(f"town\nLeeds\n{other}\n") == {"town": ["Leeds", other]}


def test_a_repeated_name_is_numbered(read):
    table = read("Why?,n,why? ,why? 2,Why?\na,1,b,c,d\n")
    assert table == {"why?": ["a"], "n": [1], "why? 3": ["b"], "why? 2": ["c"], "why? 4": ["d"]}


QUALTRICS = [
    ["Status", "Progress", "Q1"],
    ["Status", "Progress", "Where do you live,\nmost of the year?"],
    [json.dumps({"ImportId": name}) for name in ("status", "progress", "QID1")],
    ["IP Address", 100, "Hull"],
    ["Preview", 40, "Bath"],
]


def test_a_qualtrics_export_needs_no_option(read, tmp_path):
    file = io.StringIO()
    csv.writer(file).writerows(QUALTRICS)
    table = {"status": ["IP Address", "Preview"], "progress": [100, 40], "q1": ["Hull", "Bath"]}
    assert read(file.getvalue()) == table
    assert values(read_table(workbook(tmp_path, data=QUALTRICS))) == table


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (
            "ID,Home,Pets,\n,Response,Cat,Dog\n7,Hull,Cat,\n8,Bath,Cat,Dog\n",
            "id|home response|pets cat|pets dog",
        ),
        (
            "ID,Pets,,,\n,Cat,Dog,Rat,Eel\n7,Cat,,Rat,Eel\n8,,Dog,,Eel\n",
            "id|pets cat|pets dog|pets rat|pets eel",
        ),
        (
            "Who,Home,\nname,town,street\nAnn,Hull,High\nBo,Bath,Low\n",
            "who name|home town|home street",
        ),
        (
            "Who,Home,Home\nname,town,street\nAnn,Hull,High\nBo,Bath,Low\n",
            "who name|home town|home street",
        ),
    ],
)
def test_a_two_row_header_is_refused_then_joined(read, content, names):
    with pytest.raises(ValueError, match=r"two-row header.*header_line=\[1, 2\]"):
        read(content)
    table = read(content, header_line=[1, 2])
    assert list(table) == names.split("|") and {len(cells) for cells in table.values()} == {2}


@pytest.mark.parametrize(
    "content",
    [
        "oak,wet\nash,dry\noak,dry\n",
        "Ann,34\nBo,41\nCy,29\n",
        "Ann,1985\nBo,1990\nCy,2001\n",
        "p1,Hull\np2,Bath\np3,York\n",
        "2024-01-02,Hull\n2024-01-03,Bath\n2024-01-04,York\n",
    ],
)
def test_a_file_with_no_header_is_refused_then_named(read, content):
    with pytest.raises(ValueError, match=r"Line 1 may be data.*names="):
        read(content)
    assert read(content, names=["A", "b"])["a"] == [row.split(",")[0] for row in content.split()]


def test_headers_that_only_resemble_data(read):
    assert read("town,2020,2021\nHull,5,6\nBath,7,8\n")["2020"] == [5, 7]
    assert read("id,Bus\n1,Bus\n2,\n")["bus"] == ["Bus", None]
    assert read("a,b\n1,2\n", header_line=1, names=["x", "y"]) == {"x": [1], "y": [2]}


PEOPLE = ["name,age,kg", "Ann,30,60.5", "Bo,41,70", "Cy,52,80", "Di,23,55", "Ed,64,90"]


@pytest.mark.parametrize(
    ("line", "row", "kind"),
    [
        (2, ",years,kg", "units"),
        (2, "text,,kg/m2", "units"),
        (2, ",-,-", "units"),
        (2, "---,---,---", "units"),
        (2, "Total,210,355.5", "totals"),
        (4, "Subtotal,71,130.5", "totals"),
        (4, "North Total,71,130.5", "totals"),
        (7, "TOTAL:,,", "totals"),
        (7, "Average,42,71.1", "totals"),
        (7, ",210,355.5", "totals"),
        (7, "Yhteensä,210,355.5", "totals"),
        (7, "Source: our own survey,,", "note"),
        (7, "\ufeffName,Age,Kg", "header again"),
    ],
)
@pytest.mark.usefixtures("text_is_expected")
def test_a_row_that_is_no_person_is_refused_until_skipped_or_kept(read, line, row, kind):
    content = "\n".join([*PEOPLE[: line - 1], row, *PEOPLE[line - 1 :]])
    for options in ({}, {"header_line": 1}):
        with pytest.raises(ValueError, match=rf"Line {line} .*{kind}.*skip_lines=\[{line}\]"):
            read(content, **options)
    assert read(content, skip_lines=[line]) == read("\n".join(PEOPLE))
    assert len(read(content, header_line=1, keep_lines=[line])["age"]) == 6


def test_notes_below_a_sheet_are_named_together(tmp_path):
    path = workbook(tmp_path, data=[["a", "b"], ["x", 1], [], ["Notes"], ["Provisional"]])
    with pytest.raises(ValueError, match=r"note.*skip_lines=\[4, 5\]"):
        read_table(path)


@pytest.mark.parametrize(
    "content",
    [
        "id,sight\n1,Total\n2,None\n3,Total\n",
        "id,note\n1,a\n2,b\n3,\n",
        "name,age\nAnn,NA\nBo,41\nCy,52\n",
        "name,age\nAnn,30\nSum,41\nCy Lee,\n",
    ],
)
def test_records_that_only_resemble_units_or_totals(read, content):
    assert {len(cells) for cells in read(content).values()} == {3}


def test_quotes_between_tabs_are_text_unless_a_cell_is_quoted_whole(read):
    titles = ['"Big" Ben', '"Tall', '6" nail']
    content = "n\ttitle\n" + "".join(f"{n}\t{title}\n" for n, title in enumerate(titles))
    assert read(content)["title"] == titles
    with pytest.raises(ValueError, match=r"Line 3.*quotes=False"):
        read(content + '3\t"Whole"\n')


@pytest.mark.parametrize("delimiter", ",;\t")
def test_ditto_marks_swallow_no_rows(read, delimiter):
    content = 'n,tree,kg\n1,oak,5\n2,",6\n3,ash,7\n4,",8\n'.replace(",", delimiter)
    with pytest.raises(ValueError, match=r"Line 3 opens a quote.*quotes=False"):
        read(content)
    assert read(content, quotes=False)["tree"] == ["oak", '"', "ash", '"']


def test_a_cell_of_several_lines_needs_no_option(read):
    assert read('n,note,kg\n1,"late,\n\nagain",5\n')["note"] == ["late,\n\nagain"]


def test_an_unquoted_comma_is_not_taken_for_a_trailing_delimiter(read):
    with pytest.raises(ValueError, match="Line 3 is ragged"):
        read("n,name,note\n1,Ann,\n2,Lee, Bo,\n")


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_zip_that_holds_one_table(read, tmp_path):
    extras = {"README.txt": "Hello", "__MACOSX/._t.csv": "\0"}
    assert read(zipped({"data/t.csv": CLEAN} | extras), "t.ZIP") == TABLE
    book = workbook(tmp_path, data=[["n"], [1]]).read_bytes()
    assert read(zipped({"t.xlsx": book}), "t.zip") == {"n": [1]}
    with pytest.raises(ValueError, match=r"one table.*'a\.csv', 'b\.csv'"):
        read(zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "t.zip")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.sav", b"$FL2", "SPSS.*pd.read_spss"),
        ("t.parquet", b"PAR1", "Parquet.*pd.read_parquet"),
        ("t.json.gz", gzip.compress(b"[]", mtime=0), "JSON.*pd.read_json"),
        ("t.txt", b'[\n {"a": 1, "b": 2}]', "JSON.*pd.read_json"),
    ],
)
def test_other_formats_are_refused_by_name(read, name, content, message):
    with pytest.raises(ValueError, match=message):
        read(content, name)


@pytest.mark.parametrize("name", ["t.json", "t.jsonl", "t.geojson"])
def test_the_line_offered_for_another_format_works(tmp_path, name):
    path, table = tmp_path / name, pd.DataFrame({"code": ["01067"]})
    if name == "t.geojson":
        path.write_bytes(
            b'{"type": "FeatureCollection", "features": [{"properties": {"code": "01067"}}]}'
        )
    else:
        table.to_json(path, orient="records", lines=name == "t.jsonl")
    with pytest.raises(ValueError, match="table = ") as refusal:
        read_table(path)
    line = str(refusal.value).partition("table = ")[2]
    assert eval(line, {"pd": pd, "path": path}).iloc[0, -1] == "01067"


def test_text_named_as_an_old_workbook_is_read(read):
    assert read(CLEAN.replace(",", "\t"), "export.xls") == TABLE


@pytest.mark.parametrize("name", ["t.csv", "t.csv.gz", "t.zip", "t.xlsx"])
def test_a_missing_or_locked_file_is_not_called_damaged(read, tmp_path, monkeypatch, name):
    with pytest.raises(FileNotFoundError):
        read_table(tmp_path / name)

    def locked(path):
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setattr(Path, "read_bytes", locked)
    with pytest.raises(PermissionError):
        read(CLEAN, name)


def test_a_formatted_empty_cell_far_away_adds_no_cells(tmp_path):
    path = workbook(tmp_path, [("ZZ100000", "0.00")], data=[["a", "b"], ["x", 1]])
    assert workbooks.parse(path.read_bytes(), None, ".").widths.tolist() == [2, 2]


def test_cells_merged_down_give_each_row_their_value(tmp_path):
    path = workbook(
        tmp_path, data=[["town", "n"], ["Hull", 1], [None, 2], [], ["Bath", 7], [None, 4]]
    )
    book = openpyxl.load_workbook(path)
    book["data"].merge_cells("A2:A4")
    book.save(path)
    assert values(read_table(path)) == {"town": ["Hull", "Hull", "Bath", None], "n": [1, 2, 7, 4]}


@pytest.mark.parametrize("name", ["cholera_deaths.csv", "subscribers.csv", "house_sales.csv.gz"])
def test_the_bundled_data_reads_as_pandas_reads_it(name):
    expected = pd.read_csv(data_path(name))
    pd.testing.assert_frame_equal(read_table(data_path(name)), expected)


COLUMNS = [
    lambda r: str(r.randint(1, 99)),
    lambda r: f"{r.uniform(-9, 9):.2f}",
    lambda r: f"{r.uniform(1, 99):.3f}",
    lambda r: f"{r.uniform(1, 99):.3f}".replace(".", ","),
    lambda r: f"{r.uniform(0, 9):.1f}".replace(".", ","),
    lambda r: r.choice(["2.5", "2.5", "4", "NA", ""]),
    lambda r: f"{r.randint(0, 20000):05}",
    lambda r: r.choice(["NA", "DE", "FR"]),
    lambda r: r.choice(["NA", "None"]),
]


def slip(cell, r):
    at = r.randint(0, len(cell))
    return r.choice(
        [
            cell[:at] + r.choice('00.,-e"x ') + cell[at:],
            cell[:at] + cell[at + 1 :],
            cell + "0",
            cell.translate(str.maketrans(".,", ",.")),
            r.choice(["", "NA", "?", "refused", "7", "1" * 20]),
        ]
    )


def test_a_slip_in_one_cell_changes_no_other_without_a_message(read):
    def outcome(rows, delimiter):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                table = read("\n".join(map(delimiter.join, [["id", "a", "b"], *rows])))
            except ValueError:
                return None, True
        return table, bool(caught)

    compared = 0
    for seed in range(250):
        r = random.Random(seed)
        delimiter, makers = r.choice(";\t|"), r.choices(COLUMNS, k=2)
        rows = [[f"p{n}", *(make(r) for make in makers)] for n in range(r.randint(10, 30))]
        before, _ = outcome(rows, delimiter)
        row, place = r.randrange(len(rows)), r.choice([1, 2])
        rows[row][place] = slip(rows[row][place], r)
        after, told = outcome(rows, delimiter)
        if not told:
            # A slip must not settle a doubt either: the user may only ever see the file with it.
            assert before is not None, seed
            before["_ab"[place]][row] = after["_ab"[place]][row]
            assert after == before, seed
            compared += 1
    assert compared > 80


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("role,years\nrole,19\nchair,44\nrole,22\n", 3),
        ("name,age\nAnn,unknown\nBo,31\nCy,45\n", 3),
        ("name,pets\n" + "".join(f"{name},1\n" for name in "abcdef") + "g,6\n", 7),
        ('day,mode,why\nMon,Bus,"Near, dry, cheap.\nAnd, mostly, quick."\nTue,Car,Far\n', 2),
        ('mode,why\nBus,"Near\nDry, too"\nCar,Far\n', 2),
        ('a§b\nx§"y§z"\n', 1),
    ],
)
@pytest.mark.usefixtures("text_is_expected")
def test_ordinary_files_that_resemble_faulty_ones(read, content, rows):
    table = read(content, delimiter="§" if "§" in content else None)
    assert {len(cells) for cells in table.values()} == {rows} and "\x1f" not in str(table)


@pytest.mark.parametrize(
    "content",
    [
        "area;well;_id\n#adm1;#indicator+well;\nNorth;Yes;71\nSouth;No;72\n",
        "ID,Town?,Pets?,\n,Response,Cat,Dog\n7,Ely,Cat,\n8,Rye,Cat,\n",
        "ID,Town?\n,Response\n7,Ely\n8,Rye\n",
        "q1,q2\nYour town?,How old are you?\nEly,30\nRye,41\n",
        "name,height\ntext,cm\nAnn,170\nBo,180\n",
    ],
)
def test_a_second_row_of_tags_or_names_is_never_a_person(read, content):
    with pytest.raises(ValueError, match=r"[Ll]ine 2 "):
        read(content)


def test_a_row_far_down_that_is_too_long_is_named_and_can_be_skipped(read):
    content = "a,b\n" + "x,1\n" * 900 + 'x,2,"y,z"\nx,3\n'
    with pytest.raises(ValueError, match="Line 902 is ragged"):
        read(content)
    assert read(content, skip_lines=[902])["b"][-2:] == [1, 3]


@pytest.mark.parametrize(
    ("heading", "typed"),
    [
        ("Trajet\xa0?", "Trajet\xa0?"),
        ("Trajet\u202f?", "trajet ?"),
        ("Universite\u0301", "Universite\u0301"),
        ("How?\nComment ?", "How? Comment ?"),
        ("What\u2019s  new", "what's new"),
    ],
)
def test_headings_match_as_loosely_as_answers(tmp_path, heading, typed):
    (tmp_path / "t.csv").write_bytes(f'id,"{heading}"\n1,Bus\n2,Car\n'.encode())
    table = read_table(tmp_path / "t.csv", text=[typed])
    assert column(table, typed).tolist() == ["Bus", "Car"]


def test_a_workbooks_escaped_line_break_is_no_part_of_a_cell(tmp_path):
    path = workbook(tmp_path, data=[["who", "n"], ["a1_x000D_\n", 1], ["b2", 2]])
    assert read_table(path).who.tolist() == ["a1", "b2"]


@pytest.mark.parametrize("name", ["clean.xls", "clean.ods"])
def test_older_and_open_workbooks(name):
    assert values(read_table(Path(__file__).with_name(name))) == TABLE


def test_stata(tmp_path):
    saved = {"Code": ["01067", ""], "Mode": pd.Categorical(["Bus", "Car"]), "Age": [45, 65]}
    pd.DataFrame(saved).to_stata(tmp_path / "t.dta", write_index=False)
    table = {"code": ["01067", None], "mode": ["Bus", "Car"], "age": [45, 65]}
    assert values(read_table(tmp_path / "t.dta")) == table
    (tmp_path / "t.dta").write_bytes((tmp_path / "t.dta").read_bytes()[:150])
    with pytest.raises(ValueError, match="Stata"):
        read_table(tmp_path / "t.dta")


def test_a_stata_scale_with_labels_only_at_its_ends_stays_numbers(tmp_path):
    labels = {"score": {0: "Not at all", 10: "Fully"}}
    pd.DataFrame({"score": [0, 4, 10]}).to_stata(
        tmp_path / "t.dta", write_index=False, value_labels=labels
    )
    assert read_table(tmp_path / "t.dta").score.tolist() == [0, 4, 10]


def test_a_very_long_header_loses_no_column(read):
    names = [f"{'word ' * 30}{chr(97 + n % 26) * (n // 26 + 1)}" for n in range(1000)]
    assert len(read(",".join(names) + "\n" + ",".join(["x"] * 1000))) == 1000


def test_another_sheets_formula_is_no_fault_and_an_error_among_text_stays(tmp_path):
    path = workbook(tmp_path, sums=[["=1+1"]], data=[["town"], ["Ely"], ["#REF!"]])
    assert values(read_table(path, sheet="data")) == {"town": ["Ely", "#REF!"]}
