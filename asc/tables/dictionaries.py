"""A dictionary's table as it is typed, turned into a row for each pattern with its bare headword.

    Headword  Pattern                          verb  pattern
    give¹     1. give sb sth; give sth to sb   give  give sb sth
              2. ~ sth up                      give  give sth to sb
                                               give  ~ sth up

What a pattern says is read elsewhere, with the language's rules.
"""

import re

import polars as pl
import polars.selectors as cs

HEADWORD_COLUMNS = ("verb", "headword", "lemma")
RAISED_DIGITS = "[⁰¹²³⁴⁵⁶⁷⁸⁹]+"
HOMONYM_NUMBER = r" \(?\d+[.)]?$"
DIVIDING_MARK = r"[|‧]"
BARE_NUMBER = r"\d+[a-z]?"
MARKED_NUMBER = rf"(?<![^\s;])\(?{BARE_NUMBER}[.)](?!\d)"
SENSE_NUMBER = rf"^(?:{BARE_NUMBER} |{MARKED_NUMBER})"
CIRCLED_NUMBERS = "①-⒛❶-➓"
END_OF_PATTERN = rf"[;\n{CIRCLED_NUMBERS}]"
BRACKETED = r"\([^()]*\)|\[[^\[\]]*\]"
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
    patterns = pl.Series("pattern", map(_patterns_in, table["pattern"]), pl.List(pl.String))
    return table.with_columns(patterns).explode("pattern")


def _patterns_in(cell: str) -> list[str]:
    """The cell "1. ask sb to do sth; 2. ask to do sth" has two patterns, and the numbers are no part of them."""
    cell = re.sub(RAISED_DIGITS, "", cell)
    is_numbered = re.match(SENSE_NUMBER, cell)
    parts = _divided(cell, f"{END_OF_PATTERN}|{MARKED_NUMBER}" if is_numbered else END_OF_PATTERN)
    unnumbered = [re.sub(SENSE_NUMBER, "", part).strip() for part in parts]
    return [pattern for part in unnumbered if part for pattern in _at_first_word(part)] or [""]


def _at_first_word(text: str) -> list[str]:
    """A comma or any other number divides patterns only if the first word, or a tilde for it, comes next.

    "send sb sth, send sth to sb" and "take sth 2 ~ place" have two, but "send sth to, into sth" and "take 2 days" one.
    """
    first_word = re.escape(text.partition(" ")[0])
    return _divided(text, rf"(?:,? \(?{BARE_NUMBER}[.)]?|,) (?={first_word} |~)")


def _divided(text: str, divider: str) -> list[str]:
    """Nothing divides what is in brackets, as in "buy sb sth (informal; dated)"."""
    marked = re.sub(f"{divider}|(?P<kept>{BRACKETED})", lambda found: found["kept"] or "\0", text)
    return [part.strip(", ") for part in marked.split("\0")]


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
