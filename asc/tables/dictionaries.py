"""A dictionary's table as it is typed, turned into a row for each pattern with its bare headword.

    Headword  Pattern                          verb  pattern
    give¹     1. give sb sth; give sth to sb   give  give sb sth
              2. ~ sth up                      give  give sth to sb
                                               give  ~ sth up

What a pattern says is read elsewhere, with the language's rules.
"""

import polars as pl
import polars.selectors as cs

HEADWORD_COLUMNS = ("verb", "headword", "lemma")
RAISED_DIGITS = "[⁰¹²³⁴⁵⁶⁷⁸⁹]+"
HOMONYM_NUMBER = r" \(?\d+[.)]?$"
DIVIDING_MARK = r"[|‧]"
SENSE_NUMBER = r"^\(?\d+[a-z]?[.)]? "
LATER_NUMBER = r"[;, ]+(\d+[a-z]?[.)]?|\(\d+[a-z]?\)) "
LINE_BREAK = r"[;, ]*\n+"
TILDE_AT_AN_END = r"^~|~$"


def pattern_rows(table: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each pattern, given a table as `read_table` returns it. Each keeps its `row`."""
    table = _one_pattern_to_a_row(table)
    table = table.with_columns(cs.string().str.replace_all("\n", " "))
    name = next((name for name in HEADWORD_COLUMNS if name in table.columns), None)
    if name is None:
        return table
    return _with_headwords_from_above(table.with_columns(verb=_bare_headword(pl.col(name))))


def _one_pattern_to_a_row(table: pl.DataFrame) -> pl.DataFrame:
    """The cell "1. ask sb to do sth; 2. ask to do sth" has two patterns, and the numbers are no part of them."""
    parts = _with_semicolons(pl.col("pattern")).str.strip_chars("; ").str.split(";")
    pattern = pl.col("pattern").str.strip_chars().str.replace(SENSE_NUMBER, "").str.replace_all(RAISED_DIGITS, "")
    return table.with_columns(parts).explode("pattern").with_columns(pattern)


def _with_semicolons(cell: pl.Expr) -> pl.Expr:
    """A line break divides patterns too, and so does the next number in a cell that starts with one.

    A comma does if the first word comes again after it: "send sb sth, send sth to sb".
    """
    cell = cell.str.replace_all(LINE_BREAK, ";")
    is_numbered = cell.str.contains(SENSE_NUMBER)
    cell = pl.when(is_numbered).then(cell.str.replace_all(LATER_NUMBER, ";")).otherwise(cell)
    first_word = cell.str.replace(SENSE_NUMBER, "").str.extract(r"^(\S+ )").fill_null(";")
    return cell.str.split(", " + first_word).list.join("; " + first_word)


def _bare_headword(typed: pl.Expr) -> pl.Expr:
    """Return "look" for "look¹", "look 2" and "look (2)", and "anbieten" for "an|bieten"."""
    unmarked = typed.str.replace_all(f"{RAISED_DIGITS}|{DIVIDING_MARK}", "")
    return unmarked.str.replace(HOMONYM_NUMBER, "")


def _with_headwords_from_above(table: pl.DataFrame) -> pl.DataFrame:
    """A headword is often typed only in its first row, and "~ sth up" below it stands for "give sth up"."""
    has_headword = pl.col("verb") != ""
    needs_headword = ~has_headword & pl.col("pattern").str.contains(TILDE_AT_AN_END)
    filled = []
    for column in {"verb", "pos"}.intersection(table.columns):
        above = pl.when(has_headword).then(column).forward_fill().fill_null("")
        filled.append(pl.when(needs_headword & (pl.col(column) == "")).then(above).otherwise(column).alias(column))
    return table.with_columns(filled)
