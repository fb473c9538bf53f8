import unicodedata
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from helpers import write

from asc import AscError
from asc.tables import delimited, read_list, read_table, write_table

AWKWARD = [
    "=SUM(A1)",
    "+1",
    "-x",
    "@x",
    "'=x",
    "'; --",
    '"Hi," she said',
    "<b>",
    "{=A1}",
    "http://x.invalid",
    "NA",
    "007",
    "õ",
]
ENDINGS = ["csv", "tsv", "xlsx", "json", "parquet"]


def gold(path):
    return read_table(path, ["verb", "construction"]).select("verb", "construction").rows()


@pytest.mark.parametrize(
    "text",
    [
        "verb,construction\ntõmba,V obj\n",
        "\ufeffVerb;Construction\r\ntõmba;V obj\r\n",
        "Our gold, 2nd draft\n\n VERB \tnote\tconstruction\n\t\t\n tõmba\t\tV\xa0 obj ",
        'sep=;\n"verb"; "construction";;\n"tõmba"; "V obj";;\n;;;\nverb;construction\n',
        unicodedata.normalize("NFD", "verb\tconstruction\ntõmba\tV obj\n"),
    ],
)
def test_tables_as_spreadsheets_save_them(text):
    assert gold(write("gold.csv", text)) == [("tõmba", "V obj")]


def test_a_workbook_with_a_cover_sheet_and_a_title():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in [[], [None, "Gold"], [None, "Verb", "Construction", "id"], [], [None, "viima ", "V obj", 3]]:
        sheet.append(row)
    book.save("gold.xlsx")
    assert read_table("gold.xlsx", ["verb"]).rows() == [(5, "viima", "V obj", "3")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "lemma,frame\nx,y\n", "widest row has: lemma, frame"),
        ("a.csv", "", "empty"),
        ("a.csv", "verb,construction\nx,V\n,V obj\n", "row 3: the 'verb' cell is empty"),
        ("a.csv", "verb,verb,construction\n", "two columns"),
        ("a.csv", 'verb,construction,note\nx,V,"open\ny,V obj,\n', "quot"),
        ("a.csv", "verb,construction\nõ,V".encode("cp1252"), "not UTF-8"),
        ("a.xlsx", "verb,construction\n", "as a .xlsx table"),
        ("a.json", "[1", "as a .json table"),
        ("a.parquet", "PAR", "as a .parquet table"),
    ],
)
def test_an_unreadable_table_names_the_cause(name, content, message):
    with pytest.raises(AscError, match=message):
        gold(write(name, content))


@pytest.mark.parametrize(
    "text",
    ["give\n\n give up \n", "Verb\r\ngive\r\ngive up", "n;verb\n1;give\n2;give up\n", "# mine\ngive,\ngive up,\n"],
)
def test_word_lists(text):
    assert read_list(write("verbs.txt", text), "verb") == ["give", "give up"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_text_comes_back_as_it_was_and_every_run_writes_the_same_bytes(ending):
    for name in "ab":
        write_table(pl.DataFrame({"word": AWKWARD}), Path(f"{name}.{ending}"))
    assert read_table(f"a.{ending}", ["word"])["word"].to_list() == AWKWARD
    assert Path(f"a.{ending}").read_bytes() == Path(f"b.{ending}").read_bytes()


def test_formulas_are_inert_in_files_and_unaltered_in_a_pipe():
    table = pl.DataFrame({"word": AWKWARD})
    write_table(table, Path("a.xlsx"))
    write_table(table, Path("a.csv"))
    cells = [cell for (cell,) in openpyxl.load_workbook("a.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(word, "s", None) for word in AWKWARD]
    assert Path("a.csv").read_text(encoding="utf-8").split("\n")[1:5] == ["'=SUM(A1)", "'+1", "'-x", "'@x"]
    assert delimited(table).startswith(b"word\n=SUM(A1)\n")


def test_a_failed_write_leaves_the_old_file():
    old = write("a.xlsx", "old")
    with pytest.raises(AscError, match="32,767 characters"):
        write_table(pl.DataFrame({"word": ["x" * 40_000]}), old)
    assert list(Path().iterdir()) == [old] and old.read_text() == "old"


def test_rows_on_a_second_worksheet_are_not_passed_over():
    book = openpyxl.Workbook()
    for sheet, verb in ((book.active, "give"), (book.create_sheet(), "put")):
        sheet.append(["verb"]), sheet.append([verb])
    book.save("two.xlsx")
    with pytest.raises(AscError, match="2 worksheets"):
        read_table("two.xlsx", ["verb"])
