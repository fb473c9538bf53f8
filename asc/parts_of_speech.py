"""The parts of speech whose words can head a construction, and what each is called where.

Tables and code say `verb` for the head of a construction, whichever of these it is.
"""

import re
from typing import NamedTuple

from asc.errors import AscError, setting, suggestion


class PartOfSpeech(NamedTuple):
    """`name` is for readers, `upos` is UD's tag, and `section` the table of a rules file that has its own rules.

    `unit` is what a count of it counts, since "a good day" is no clause. `labels` are dictionaries' other names for it.
    """

    name: str
    upos: str
    section: str = ""
    unit: str = "use"
    labels: tuple[str, ...] = ()


DEFAULT_POS = "verb"
PARTS_OF_SPEECH = {
    "verb": PartOfSpeech("verb", "VERB", unit="clause", labels=("vb", "vt", "vi", "phrasal verb")),
    "adj": PartOfSpeech("adjective", "ADJ", "adjectives"),
    "noun": PartOfSpeech("noun", "NOUN", "nouns", labels=("s", "subst", "substantive")),
}


def read_pos(typed: str) -> str | None:
    """Return the part of speech that a name or a dictionary's abbreviation stands for, if any.

    >>> read_pos("ADJ"), read_pos("adjectives"), read_pos("n."), read_pos("adv.")
    ('adj', 'adj', 'noun', None)
    >>> read_pos("n [U]"), read_pos("subst."), read_pos("v.t.")
    ('noun', 'noun', 'verb')
    """
    without_code = re.sub(r"[(\[].*", "", str(typed))
    word = without_code.replace(".", "").strip().lower()
    for pos, part in PARTS_OF_SPEECH.items():
        if word in part.labels or (word and f"{part.name}s".startswith(word)):
            return pos
    return None


def checked_pos(typed: str) -> str:
    """Return a part of speech as tables have it."""
    if pos := read_pos(typed):
        return pos
    hint = suggestion(str(typed).strip().lower(), PARTS_OF_SPEECH) or f" Use one of: {', '.join(PARTS_OF_SPEECH)}."
    raise AscError(f"'{typed}' is no value of {setting('pos')}.{hint}")


def pos_name(pos: str) -> str:
    return PARTS_OF_SPEECH[pos].name


def unit_of(pos: str) -> str:
    """Return "clause" or "use". An entry with no part of speech, such as a saved search, counts as a verb does."""
    return PARTS_OF_SPEECH.get(pos, PARTS_OF_SPEECH[DEFAULT_POS]).unit


def with_article(pos: str) -> str:
    """Return "a verb" or "an adjective"."""
    name = pos_name(pos)
    return f"an {name}" if name[0] in "aeiou" else f"a {name}"


def tagged(word: str, pos: str) -> str:
    """Return a name that tells a word from its namesakes. A verb needs no tag.

    >>> tagged("work", "noun"), tagged("work", "verb")
    ('work (noun)', 'work')
    """
    return f"{word} ({pos})" if pos in PARTS_OF_SPEECH and pos != DEFAULT_POS else word


def untagged(name: str) -> tuple[str, str | None]:
    """Return the word in such a name, and its part of speech if it has one.

    >>> untagged("work (noun)"), untagged("work (n.)"), untagged("bát (se)")
    (('work', 'noun'), ('work', 'noun'), ('bát (se)', None))
    """
    word, bracket, rest = name.rstrip().rpartition("(")
    tag = rest.removesuffix(")")
    # A letter or two without a full stop may be a word of the name: "věřit (v)".
    is_tag = bracket and tag != rest and (len(tag) >= len("adj") or tag.endswith("."))
    pos = read_pos(tag) if is_tag else None
    return (word.strip(), pos) if pos else (name, None)
