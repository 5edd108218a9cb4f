import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2text.errors import UserError
from kg2text.io.table_files import open_table

NEEDS = [("drug", "name"), ("dose mg",)]
ROWS = [["NA", "007"], ["Analgesics, Opioid", "1.10"]]


@pytest.fixture
def read(log):
    """Gives the needed columns of a table, and what was logged."""

    def run(path, content, encoding=None, needs=NEEDS):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        log.clear()
        with open_table(path, encoding, needs=needs) as table:
            columns = [table.require(*names) for names in needs] or range(table.width)
            return [[cells[column] for column in columns] for _, cells in table], log.messages

    return run


@pytest.mark.parametrize(
    "content",
    [
        'drug,dose mg\nNA,007\n"Analgesics, Opioid",1.10',
        '\ufeffdrug,dose mg\r\nNA,007\r\n"Analgesics, Opioid",1.10\r\n',
        'drug,dose mg\rNA,007\r"Analgesics, Opioid",1.10\r',
        "Drug;DOSE_MG\nNA;007\nAnalgesics, Opioid;1.10\n",
        '"drug" , "dose mg"\n "NA" , 007\n"Analgesics, Opioid" ,"1.10" \n',
        "drug | dose mg\nNA | 007\nAnalgesics, Opioid | 1.10\n",
        "dose mg\tname\n007\tNA\n1.10\tAnalgesics, Opioid\n",
        '\n,\n drug , doseMg \n\n NA\xa0, 007\n,\n "Analgesics, Opioid", 1.10 \n\n',
        ',drug,dose mg,,\n0,NA,007,,\n1,"Analgesics, Opioid",1.10\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, tmp_path, content):
    assert read(tmp_path / "a.csv", content) == (ROWS, [])
    assert read(tmp_path / "a.csv.gz", gzip.compress(content.encode())) == (ROWS, [])


def test_a_title_and_a_second_header_are_skipped_with_a_note(read, tmp_path):
    content = "Doses, by drug\n\ndrug;dose mg\nNA;007\n\ufeffdrug;dose mg\nAnalgesics, Opioid;1.10\n"
    rows, notes = read(tmp_path / "a.csv", content)
    assert rows == ROWS
    assert [note.partition(": ")[2] for note in notes] == [
        "lines above the header skipped: 1",
        "repeats of the header skipped: 1",
    ]


def test_rows_know_their_first_line(tmp_path):
    (tmp_path / "a.csv").write_text('a,b\n\n"two\r\nlines",x\nshort\n')
    with open_table(tmp_path / "a.csv") as table:
        assert list(table) == [(3, ["two\nlines", "x"]), (5, ["short", ""])]


def test_without_the_needed_names_every_row_is_data(tmp_path):
    (tmp_path / "a.csv").write_text("a, b;c;d\ne;f;g\n")
    with open_table(tmp_path / "a.csv", needs=NEEDS) as table:
        assert (table.header, [row.cells for row in table]) == ([], [["a, b", "c", "d"], ["e", "f", "g"]])


def test_a_quote_that_opens_nothing_is_text_in_tsv(read, tmp_path):
    content = 'a\tb\n"Big" pill\t1\n"open\t2\nx\t5"\n"two\nlines"\t"a ""b"""\n"last\t3\ny\t4\n'
    assert read(tmp_path / "a.tsv", content, needs=())[0] == [
        ['"Big" pill', "1"],
        ['"open', "2"],
        ["x", '5"'],
        ["two\nlines", 'a "b"'],
        ['"last', "3"],
        ["y", "4"],
    ]


@pytest.mark.parametrize(("encoding", "drug"), [("gb18030", "吗啡"), ("cp1252", "café")])
def test_another_encoding_must_be_named(read, tmp_path, encoding, drug):
    content = f"drug,dose mg\n{drug},5\n".encode(encoding)
    assert read(tmp_path / "a.csv", content, encoding)[0] == [[drug, "5"]]
    with pytest.raises(UserError, match=r"line 2: not UTF-8 text; .* --encoding"):
        read(tmp_path / "a.csv", content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("named", [None, "cp1252"])
def test_a_byte_order_mark_settles_the_encoding(read, tmp_path, encoding, named):
    assert read(tmp_path / "a.csv", "drug,dose mg\n吗啡,5\n".encode(encoding), named)[0] == [["吗啡", "5"]]


def test_a_long_cell_is_read(read, tmp_path):
    assert read(tmp_path / "a.csv", f'drug,dose mg\n"{"a" * 200_000}",5')[0] == [["a" * 200_000, "5"]]


def test_cells_under_no_name_are_counted(read, tmp_path):
    rows, [note] = read(tmp_path / "a.csv", "drug,dose mg,,\na,1,,ask about this\nb,2,,\n")
    assert rows == [["a", "1"], ["b", "2"]]
    assert note.endswith("rows with ignored cells to the right of the table: 1")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "\n,\n", "the table is empty"),
        ("a.csv", "x,y\n1,2\n", "no header with the column 'drug' or 'name'; line 1 has 'x', 'y'"),
        ("a.csv", "drug,Drug,dose mg\n", "two columns are named 'drug'"),
        ("a.csv", "drug,dose mg\na,1\nb, c,2\n", "line 3: 3 cells, but line 1 has 2"),
        ("a.csv", "drug,dose mg,note\na,1,\nb, c,2,\n", "line 3: 4 cells"),
        ("a.csv", 'drug,dose mg\n"a,1\nb,2\n', "line 2: a quoted cell does not end"),
        ("a.csv", 'drug,dose mg\n"Big" pill,1\n', "line 2: a quoted cell does not end"),
        ("a.xls", "", "save it as .xlsx or .csv"),
        ("a.csv", "a,b;c\nd,e;f\n", "commas or semicolons"),
        ("a.csv.gz", "drug,dose mg\n", "not a whole gzip file"),
        ("a.csv.gz", gzip.compress(b"drug,dose mg\n", mtime=0)[:-5], "not a whole gzip file"),
    ],
)
def test_a_bad_table_names_the_cause(read, tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path / name, content)


def test_an_unknown_encoding_is_refused(read, tmp_path):
    with pytest.raises(UserError, match="unknown text encoding"):
        read(tmp_path / "a.csv", "drug", "utf-9")


CELLS = st.text('ab ,;"\n药', min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2)), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, rows, delimiter):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([["drug", "dose mg"], *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(written.getvalue().encode())
    with open_table(path, needs=NEEDS) as table:
        assert [cells for _, cells in table] == rows
