"""A sheet's columns, and telling an editor's change to a cell from what a spreadsheet does to it by itself."""

import calendar
import re
from contextlib import suppress

from asc.files import clean, with_lines
from asc.lexicon.editing.fields import WITH_LINES

COLUMNS = (
    "verb",
    "pos",
    "construction",
    "label",
    "example",
    "decision",
    "note",
    "sense",
    "definition",
    "count",
    "share",
    "source",
    "id",
    "stamp",
)
FIGURES = ("count", "share")
# These say which pattern or example a row speaks of.
NAMING = ("verb", "construction", "example")
TEXTS = tuple(column for column in COLUMNS if column not in (*FIGURES, "pos", "id", "stamp"))

NOT_FOUND = "not found in the corpus"

Cells = dict[str, str]

TYPOGRAPHY = str.maketrans(dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’‚", "'") | {"…": "..."})
CONTROL = re.compile(r"_x00[01][0-9A-Fa-f]_|[\x00-\x08\x0e-\x1b]")
# An apostrophe keeps a text from being run, and "-ing form" is run as "=-ing form".
BEFORE_TEXT = re.compile(r"^'+|^=(?=[-+@])")
FORMULA_STARTS = ("=", "+", "-", "@")
# Spreadsheets spell their errors in the user's language: #NAME?, #NIMI?, #¿NOMBRE?
ERROR = re.compile(r"#[^\sa-z]{3,12}[?!]|#N/A|Err:\d{3}")
NUMBER = re.compile(r"[-+]?\d*\.?\d+(e[-+]?\d+)?%?")
MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
MONTH = "|".join(name.lower() for name in (*calendar.month_name, *calendar.month_abbr) if name)
DATE_PART = rf"(?:\d+|{MONTH})"
# What a spreadsheet takes for a date or a time, and how it then shows it.
LIKE_A_DATE = re.compile(rf"{DATE_PART}(?:(?:[-/.:]|,? ){DATE_PART}){{1,2}}")
DATE = re.compile(rf"\d+[-/.:]\d+[-/.:]\d+(?: \d+:[\d:]+)?(?: [ap]m)?|(?:\d+[-. ]+)?(?:{MONTH})(?:[-., ]+\d+)*")
# A spreadsheet keeps 15 digits of a number, and writes a long one to a CSV file with as few as three.
SCIENTIFIC_ERROR = 0.005
HALF_A_DIGIT = 0.51
MAX_DECIMALS = 6


def plain(column: str, text: str) -> str:
    """Return a text without what spreadsheets change: spaces, control characters and the shape of quotes."""
    text = CONTROL.sub("", text).translate(TYPOGRAPHY)
    text = with_lines(text) if column in WITH_LINES else clean(text)
    return BEFORE_TEXT.sub("", text.lower() if column == "verb" else text)


def is_error(text: str) -> bool:
    return bool(ERROR.fullmatch(text))


def is_mangled(typed: str, written: str) -> bool:
    """Return whether a spreadsheet may have made `typed` of `written` with no help from the editor.

    >>> [is_mangled(*pair) for pair in [("12", "0012"), ("02-Jan", "1-2"), ("#NAME?", "-ing form"), ("13", "12")]]
    [True, True, True, False]
    """
    if is_error(typed):
        return written.startswith(FORMULA_STARTS)
    if written.lower() in ("true", "false"):
        return typed.lower() == written.lower()
    return _is_miscoded(typed, written) or _is_same_number(typed, written) or _is_same_date(typed, written)


def is_same_figure(typed: str, written: str) -> bool:
    """Return whether a count or a share is only shown otherwise: 0.5357 as 54%, as 0,54, or as 5357."""
    if not typed or not written:
        return typed == written
    shown = _number(re.sub(r"[ ']", "", typed))
    if shown is None:
        return bool(DATE.fullmatch(typed.lower()))
    has_same_digits = re.sub(r"\D", "", typed).lstrip("0") == written.replace(".", "").lstrip("0")
    fraction = re.search(r"[.,](\d+)", typed)
    decimals = (len(fraction[1]) if fraction else 0) + (2 if typed.endswith("%") else 0)
    return has_same_digits or abs(shown - float(written)) <= HALF_A_DIGIT * 10 ** -min(decimals, MAX_DECIMALS)


def _is_miscoded(typed: str, written: str) -> bool:
    """Excel reads the "é" of a CSV file as "Ã©", and saves a letter that its code page lacks as "?"."""
    with suppress(UnicodeError):
        if clean(written.encode().decode("cp1252")) == typed:
            return True
    return written.encode("ascii", "replace").decode() == typed


def _number(text: str) -> float | None:
    text = text.lower().replace(",", ".")
    if not NUMBER.fullmatch(text):
        return None
    return float(text.rstrip("%")) / (100 if text.endswith("%") else 1)


def _is_same_number(typed: str, written: str) -> bool:
    shown = _number(typed)
    meant = _number(written)
    if shown is None or meant is None:
        return False
    return abs(shown - meant) <= abs(meant) * (SCIENTIFIC_ERROR if "e" in typed.lower() else 1e-14)


def _is_same_date(typed: str, written: str) -> bool:
    """The date is laid out in another way, and has all the numbers that were written."""
    texts = (typed.lower(), written.lower())
    if not DATE.fullmatch(texts[0]) or not LIKE_A_DATE.fullmatch(texts[1]):
        return False
    shown_layout, written_layout = (re.sub(r"\d+", "0", text) for text in texts)
    shown, meant = ([_date_part(part) for part in re.findall(DATE_PART, text)] for text in texts)
    return shown == meant or (shown_layout != written_layout and set(meant) <= set(shown))


def _date_part(part: str) -> int:
    return int(part[-2:]) if part.isdigit() else MONTHS[part[:3]]
