import gzip
import zipfile
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from kg2text.errors import UserError
from kg2text.io.cell_text import cell_text
from kg2text.io.graph_files import read_statements
from kg2text.io.table_files import open_table

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def book():
    book = Workbook()
    book.active.append(["head", "relation", "tail"])
    book.active.append(["a", "r", "b"])
    return book


@pytest.fixture
def read(tmp_path, log):
    """Gives the facts and notes of a workbook, after a change to the XML of its first sheet."""

    def run(book, old="", new="", **options):
        book.save(tmp_path / "saved.xlsx")
        with (
            zipfile.ZipFile(tmp_path / "saved.xlsx") as saved,
            zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as changed,
        ):
            assert old.encode() in saved.read(SHEET)
            for name in saved.namelist():
                changed.writestr(name, saved.read(name).replace(old.encode(), new.encode(), name == SHEET))
        log.clear()
        return list(read_statements([tmp_path / "a.xlsx"], **options)), "\n".join(log.messages)

    return run


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (1.105, "0.00", "1.105"),
        (1973.0, "General", "1973"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (123456789012345678, "General", "123456789012345678"),
        (0.15, "0%", "15%"),
        (15, '0"%"', "15%"),
        (-5, '0.0 "mg";[Red]-0.0 "mg"', "-5.0 mg"),
        (1200, "#,##0.00\\ [$€-407]_)", "1200.00 €"),
        (1200, '0,"K"', "1200"),
        (True, "General", "TRUE"),
        (datetime(2024, 3, 1), "", "2024-03-01"),
        (datetime(2024, 3, 1, 9, 30), "", "2024-03-01 09:30:00"),
        (" a_x000D_\nb_x0041_ ", "", "a\nb_x0041_"),
    ],
)
def test_a_cell_is_the_text_that_the_sheet_shows(value, number_format, text):
    assert cell_text(value, number_format) == text


def test_formats_dates_and_merged_cells(book, read):
    for row in ([None, "code", 7], [None, "since", date(2024, 3, 1), None, "a remark"], ["c", "is", "NA"]):
        book.active.append(row)
    book.active["C3"].number_format = "000"
    book.active.merge_cells("A2:A4")
    facts, notes = read(book)
    assert facts == [("a", "r", "b"), ("a", "code", "007"), ("a", "since", "2024-03-01"), ("c", "is", "NA")]
    assert "dates or times, read as in 2024-03-01: 1" in notes
    assert "to the right of the table: 1" in notes


def test_errors_and_formulas_without_a_value_are_counted(book, read):
    book.active["D1"], book.active["D2"], book.active["E2"] = "more", "#REF!", "=A2"
    _, notes = read(book)
    assert "an error such as #N/A, read as empty: 1" in notes
    assert "formulas without a value, read as empty (Excel adds it on saving): 1" in notes
    book.active["C2"] = "#N/A"
    with pytest.raises(UserError, match="sheet 'Sheet', row 2: the object is empty"):
        read(book)


def test_a_formula_gives_its_value(book, read):
    book.active["C2"] = 42
    assert read(book, "<v>42</v>", "<f>6*7</f><v>42</v>") == ([("a", "r", "42")], "")


def test_a_wrong_size_cuts_nothing(book, read):
    assert read(book, 'ref="A1:C2"', 'ref="A1"')[0] == [("a", "r", "b")]


def test_which_sheets_are_read(book, read, tmp_path):
    for name in ("more", "old"):
        sheet = book.copy_worksheet(book.active)
        sheet.title, sheet["A2"] = name, name
    book["old"].sheet_state = "hidden"
    book.create_sheet("notes").append(["made", "by", "hand"])
    book.create_sheet("empty")
    facts, notes = read(book)
    assert [fact[0] for fact in facts] == ["a", "more"]
    assert notes.endswith("skipped: old, notes")
    assert read(book, sheets=["old"])[0] == [("old", "r", "b")]
    with pytest.raises(UserError, match="no sheet 'new'; it has 'Sheet', 'more'"):
        read(book, sheets=["new"])
    with pytest.raises(UserError, match="2 sheets"), open_table(tmp_path / "a.xlsx", needs=[["head"]]):
        pass


def test_gzip(book, tmp_path):
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "a.xlsx.gz").write_bytes(gzip.compress((tmp_path / "a.xlsx").read_bytes()))
    assert list(read_statements([tmp_path / "a.xlsx.gz"])) == [("a", "r", "b")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</sheetData>", "", "not valid XML"),
        ("<worksheet", '<!DOCTYPE w [<!ENTITY e SYSTEM "other.xml">]><worksheet', "EntitiesForbidden"),
        ('r="A2"', 'r="?"', "damaged"),
        ("<sheetData>", "<sheetData>" + " " * 11_000_000, "200 times its size"),
        ('<row r="2"', '<row r="99999999999"', "1,048,576 rows"),
    ],
    ids=range(5),
)
def test_bad_workbooks(book, read, old, new, message):
    with pytest.raises(UserError, match=message):
        read(book, old, new)


def test_a_file_that_is_no_workbook(tmp_path):
    (tmp_path / "a.xlsx").write_text("a,r,b")
    with pytest.raises(UserError, match="not an Excel workbook"):
        list(read_statements([tmp_path / "a.xlsx"]))
