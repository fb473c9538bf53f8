"""Which column of a file is which: found from the start of the file, the rules and `--columns`."""

import codecs
import re
from dataclasses import dataclass

from asc.corpus.shard import COLUMNS
from asc.corpus.sources import VERTICAL_ENDINGS, plain_name
from asc.corpus.structure import TAG
from asc.errors import CorpusError
from asc.rules import Rules, bundled_rules, load_rules
from asc.rules.schema import Vertical

HEAD_BYTES = 1 << 16
GLOBAL_COLUMNS = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
POSITIONAL_ATTRIBUTES = re.compile(r"^<!--.*positional.attributes:(.*?)-->", re.MULTILINE | re.IGNORECASE)
DECLARATION = r"<[?!][^\t]*>\s*$"


@dataclass(frozen=True)
class Layout:
    """A file's columns in order. `vertical` is there if it is a vertical file and not CoNLL-U."""

    columns: tuple[str, ...]
    vertical: Vertical | None = None


def not_utf8(name: str, line: int) -> CorpusError:
    return CorpusError(f"{name}, line {line}: the text is not UTF-8. Save or convert the file as UTF-8.")


def find_layout(data: bytes, name: str, rules: Rules, columns: tuple[str, ...]) -> Layout:
    """Return a file's layout, having made sure from its start that it is a corpus at all."""
    head = data[:HEAD_BYTES]
    try:
        text = codecs.getincrementaldecoder("utf-8-sig")().decode(head)
    except UnicodeDecodeError as cause:
        raise not_utf8(name, head.count(b"\n", 0, cause.start) + 1) from None
    if "\r" in text.rstrip() and "\n" not in text:
        raise CorpusError(
            f"{name} ends its lines with a carriage return alone. Save it with Unix or Windows line ends."
        )
    if plain_name(name).endswith(VERTICAL_ENDINGS) or re.match(rf"\s*(?:{TAG}|{DECLARATION})", text, re.MULTILINE):
        return Layout(_vertical_columns(text, name, rules, columns), rules.vertical)
    return Layout(_conllu_columns(text, name, tuple(map(str.lower, columns)) or COLUMNS))


def _conllu_columns(text: str, name: str, columns: tuple[str, ...]) -> tuple[str, ...]:
    if "global.columns" in text and (declared := GLOBAL_COLUMNS.search(text)):
        columns = tuple(declared[1].lower().split())
    if not columns or len(set(columns)) < len(columns):
        raise CorpusError(f"{name}: the global.columns comment, or --columns, must name each column once.")
    first = re.search(r"^[^#\s].*", text, re.MULTILINE)
    if first and len(columns) > 1 and not re.search(r"^[^#\s][^\t\n]*\t", text, re.MULTILINE):
        spaced = re.match(rf"\d+( +\S+){{{len(columns) - 1}}}", first[0])
        advice = "Its columns have spaces between them, and need tabs." if spaced else "Raw text needs `asc parse`."
        raise CorpusError(f"{name} is not CoNLL-U: its lines have no tab-separated columns. {advice}")
    return columns


def _vertical_columns(text: str, name: str, rules: Rules, given: tuple[str, ...]) -> tuple[str, ...]:
    """`--columns` goes before the file's own comment, and that before the rules."""
    declared = POSITIONAL_ATTRIBUTES.search(text)
    columns = given or (tuple(declared[1].replace("/", "").split()) if declared else rules.vertical.columns)
    lines = [
        line for line in text.split("\n")[:500] if line.strip() and not re.match(rf"\s*(?:{TAG}|{DECLARATION})", line)
    ]
    widths = [line.count("\t") + 1 for line in lines]
    width = max(widths, key=widths.count, default=len(columns))
    # Only the user can mean to name just the first few columns.
    if width < len(columns) or (width > len(columns) and not given):
        fitting = [other for other in bundled_rules() if len(load_rules(other).vertical.columns) == width]
        known = f"its layout names {len(columns)}" if columns else "asc does not know which is which"
        raise CorpusError(
            f"{name} is a vertical file with {width} columns, and {known}. Name them in order, as in --columns "
            f"form,lemma,id,upos,_,feats,deprel,head{f', or try --rules {fitting[0]}' if fitting else ''}. "
            f"Its first word is:\n  {' | '.join(lines[0].rstrip().split(chr(9)))[:400]}"
        )
    names = {alias: column for column, aliases in rules.vertical.names.items() for alias in (column, *aliases)}
    named = tuple(names.get(column.lower(), column) for column in columns)
    if not {"form", "lemma", "lempos"} & set(named):
        raise CorpusError(f"{name}: none of the columns {', '.join(columns)} is the word. Call that one 'form'.")
    return named
