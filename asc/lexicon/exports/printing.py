"""A lexicon as a dictionary for readers: one HTML file that prints well and opens in a word processor.

Word keeps headings, paragraphs, bold and italics, and understands only the simplest selectors. So `printing.html` has
nothing else, numbers are text, and each kind of paragraph has a class of its own.
"""

import unicodedata
from collections import Counter, defaultdict
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from asc.constructions.notation import VERB
from asc.corpus.running_text import cut_at
from asc.lexicon.exports import phrases
from asc.lexicon.exports.alphabet import Alphabet
from asc.lexicon.exports.choosing import is_stand_in, published
from asc.lexicon.model import NAMED, Entry
from asc.lexicon.origin import Build
from asc.parts_of_speech import DEFAULT_POS, PARTS_OF_SPEECH

HERE = files("asc.lexicon.exports")
# The style of an entry. Each of its classes begins with `printed`, so it changes nothing else on a page.
STYLE = HERE.joinpath("entry.css").read_text(encoding="utf-8")
PRINTED_FILLERS = 8


class Article(NamedTuple):
    """A plain verb and its expressions. The verb has no `entry` if only they are published."""

    headword: str
    entry: Entry | None
    expressions: list[Entry]


def entry_html(entry: Entry, language: str) -> Markup:
    """Return an entry, as it was read from the lexicon, just as it will be printed. `STYLE` goes with it."""
    return Markup(phrases.without_controls(_macros().printed_entry(published(entry), language)))


def dictionary(entries: list[Entry], builds: list[Build]) -> str:
    """Return the whole file, given published entries."""
    language = builds[-1].language
    alphabet = Alphabet(language)
    in_order = sorted(entries, key=lambda entry: alphabet.key(entry.headword))
    articles = _articles([entry for entry in in_order if entry.pos != NAMED])
    page = _macros().whole_dictionary(
        articles=sorted(articles, key=lambda article: alphabet.key(article.headword)),
        named=[entry for entry in in_order if entry.pos == NAMED],
        index=in_order,
        namesakes=_namesakes(entries),
        language=language,
        corpus=phrases.corpus_names(builds),
        is_right_to_left=2 * sum(direction(entry.headword) == "rtl" for entry in entries) > len(entries),
        style=Markup(STYLE + HERE.joinpath("page.css").read_text(encoding="utf-8")),
    )
    return phrases.without_controls(page)


def _namesakes(entries: list[Entry]) -> set[str]:
    """Return the headwords that have several parts of speech, as "work" has."""
    parts = Counter(headword for headword, _ in {(entry.headword, entry.pos) for entry in entries})
    return {headword for headword, count in parts.items() if count > 1}


def _articles(entries: list[Entry]) -> list[Article]:
    expressions = defaultdict(list)
    for entry in entries:
        if entry.expression_of:
            expressions[entry.expression_of].append(entry)
    plain = [entry for entry in entries if not entry.expression_of]
    articles = []
    for entry in plain:
        # A Turkish expression names its verb as the headword "etmek", which the corpus has as "et".
        names = (entry.verb, entry.headword) if entry.pos == DEFAULT_POS else ()
        own = [expression for name in names for expression in expressions.pop(name, [])]
        articles.append(Article(entry.headword, entry, own))
    return articles + [Article(verb, None, own) for verb, own in expressions.items()]


def direction(text: str) -> str:
    """Return the direction of a text's first letter. Word does not know `dir="auto"`, which does the same."""
    for character in text:
        kind = unicodedata.bidirectional(character)
        if kind in ("L", "R", "AL"):
            return "ltr" if kind == "L" else "rtl"
    return "ltr"


def _with_breaks(text: str) -> Markup:
    return Markup("<br>").join(text.split("\n"))


@cache
def _macros() -> Any:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters |= {"direction": direction, "with_breaks": _with_breaks}
    environment.tests["stand_in"] = is_stand_in
    known = {"phrases": phrases, "cut_at": cut_at, "VERB": VERB, "PRINTED_FILLERS": PRINTED_FILLERS}
    known["POS_NAMES"] = {pos: part.name for pos, part in PARTS_OF_SPEECH.items()}
    return environment.from_string(HERE.joinpath("printing.html").read_text(encoding="utf-8"), known).module
