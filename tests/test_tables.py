import json
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from helpers import write

from asc import AscError
from asc.outputs import Output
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
        ("a.csv", "verb,construction\nõ,V".encode("cp1252"), "not UTF-8.* 'CSV UTF-8'"),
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
        write_table(pl.DataFrame({"word": AWKWARD}), Output(f"{name}.{ending}", "test"))
    assert read_table(f"a.{ending}", ["word"])["word"].to_list() == AWKWARD
    assert Path(f"a.{ending}").read_bytes() == Path(f"b.{ending}").read_bytes()


def test_formulas_are_inert_in_files_and_unaltered_in_a_pipe():
    table = pl.DataFrame({"word": AWKWARD})
    write_table(table, Output("a.xlsx", "test"))
    write_table(table, Output("a.csv", "test"))
    cells = [cell for (cell,) in openpyxl.load_workbook("a.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(word, "s", None) for word in AWKWARD]
    assert Path("a.csv").read_text(encoding="utf-8").split("\n")[1:5] == ["'=SUM(A1)", "'+1", "'-x", "'@x"]
    assert delimited(table).startswith(b"word\n=SUM(A1)\n")


def test_a_failed_write_leaves_the_old_file():
    old = write("a.xlsx", "old")
    with pytest.raises(AscError, match="32,767 characters"):
        write_table(pl.DataFrame({"word": ["x" * 40_000]}), Output(old, "test", force=True))
    assert list(Path().iterdir()) == [old] and old.read_text() == "old"


def test_rows_on_a_second_worksheet_are_not_passed_over():
    book = openpyxl.Workbook()
    for sheet, verb in ((book.active, "give"), (book.create_sheet(), "put")):
        sheet.append(["verb"]), sheet.append([verb])
    book.save("two.xlsx")
    with pytest.raises(AscError, match="2 worksheets"):
        read_table("two.xlsx", ["verb"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("noun\nverb\nadverb\n", ["noun", "verb", "adverb"]),
        ("verb\nverb\n", ["verb"]),
        ('"tea, black"\n1,000\n"\n', ["tea, black", "1,000", '"']),
        ("# give, take\nput;\n;\n", ["put"]),
    ],
)
def test_every_line_of_a_list_is_used(text, words):
    assert read_list(write("words.txt", text), "verb") == words


@pytest.mark.parametrize("line", ["tea, milk", "tea;milk", "tea\t12", '"tea', 'tea"'])
def test_a_line_that_is_not_one_word_is_named(line):
    with pytest.raises(AscError, match="line 2"):
        read_list(write("words.txt", f"water\n{line}\njuice\n"), "lemma")


def test_a_list_on_two_worksheets_is_read_whole():
    book = openpyxl.Workbook()
    book.active.append(["give"])
    book.create_sheet().append(["put"])
    book.save("verbs.xlsx")
    assert read_list(Path("verbs.xlsx"), "verb") == ["give", "put"]


def test_rows_that_were_sorted_above_the_header_are_named(caplog):
    assert gold(write("a.csv", "My gold\nask,V obj\nverb,construction\nwalk,V\n")) == [("walk", "V")]
    assert "row 2 (ask, V obj)" in caplog.text and "My gold" not in caplog.text


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_number_that_is_none_is_an_empty_cell(ending):
    table = pl.DataFrame({"word": ["a", "b", "c"], "score": [float("nan"), float("inf"), 0.5]})
    write_table(table, Output(f"a.{ending}", "test"))
    assert read_table(f"a.{ending}", ["word"])["score"].to_list() == ["", "", "0.5"]
    assert ending != "json" or json.loads(Path("a.json").read_text())[0]["score"] is None


def test_the_missing_values_of_pandas_are_empty_cells():
    table = pl.DataFrame({"verb": ["a", "b"], "note": [None, "x"]}).to_pandas().convert_dtypes()
    assert read_table(table, ["verb"])["note"].to_list() == ["", "x"]


def workbook_with(cell):
    book = openpyxl.Workbook()
    book.active.append(["verb", "construction"])
    book.active.append(["give", "V obj"])
    book.active[cell] = " "
    book.save("stray.xlsx")
    return "stray.xlsx"


def test_a_stray_cell_is_passed_over_or_named():
    assert gold(workbook_with("B1048576")) == gold(workbook_with("XFD3")) == [("give", "V obj")]
    with pytest.raises(AscError, match="row 900,000 and column ZZZ"):
        gold(workbook_with("ZZZ900000"))


def test_a_stray_cell_in_opendocument_is_named():
    cell = '<table:table-cell office:value-type="string"><p>x</p></table:table-cell>'
    content = f"""<sheet xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:office="office">
    <table:table><table:table-row table:number-rows-repeated="99999"><table:table-cell/></table:table-row>
    <table:table-row><table:table-cell table:number-columns-repeated="701"/>{cell}</table:table-row>
    </table:table></sheet>"""
    with zipfile.ZipFile("stray.ods", "w") as archive:
        archive.writestr("content.xml", content)
    with pytest.raises(AscError, match="row 100,000 and column ZZ"):
        gold("stray.ods")
