"""The words of a typed pattern, with each dictionary's own signs turned into asc's: `s.o.` is `sb`."""

import re
from typing import NamedTuple

from asc.errors import TableError
from asc.files import clean
from asc.rules import Rules

DOTS = "..."
HEADWORD = "~"
BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


class Word(NamedTuple):
    text: str
    optional: bool = False


def is_slot(word: str, rules: Rules) -> bool:
    """Return whether a word is in asc's notation, which a label falls back on: `obl+to`, `(iobj)`."""
    return re.split("[+/]", word.strip("()"))[0] in rules.slots


def split_pattern(text: str, rules: Rules) -> list[str]:
    """Split at spaces and signs. The counts in "somewhere {in 49, on 26}" are no part of a pattern."""
    text = re.sub(r"\{[^{}]*\}|,", " ", clean(text).lower())
    text = re.sub(r"\.\.\.|…", f" {DOTS} ", text)
    text = re.sub(r" */ *", "/", text)
    spaced = [word if is_slot(word, rules) else re.sub(r"([+~])", r" \1 ", word) for word in text.split()]
    return " ".join(spaced).split()


def label_words(label: str, rules: Rules) -> tuple[str, ...]:
    return tuple(split_pattern(_with_own_brackets(label.lower()), rules))


def typed_words(text: str, rules: Rules, where: str) -> list[Word]:
    """Return the words that say something, and whether each is in brackets."""
    plain = _respelt(" ".join(split_pattern(text, rules)), rules)
    pieces = BRACKETED.split(plain)
    if any(re.search(r"[()\[\]]", piece) for piece in pieces):
        raise TableError(f"{where}the brackets in '{text}' do not match, or are inside others.")
    words = [Word(word, at % 2 == 1) for at, piece in enumerate(pieces) for word in split_pattern(piece, rules)]
    return [word for word in words if word.text not in ("+", HEADWORD, *rules.labels.ignored)]


def code_label(bracketed: str, rules: Rules) -> str | None:
    """Return the label that a grammar code implies, or None for what is no code.

    "T" implies "sb/sth", and "I" nothing. "I or T" and "I, T" make that label optional.
    """
    codes = rules.labels.codes
    parts = re.findall(r"\w+", bracketed.lower().replace(".", ""))
    # One word may stand between two codes: the language's "or".
    if not parts or len(parts) > 3 or parts[0] not in codes or parts[-1] not in codes:
        return None
    first = codes[parts[0]]
    last = codes[parts[-1]]
    return first if first == last else f"({first or last})"


def _respelt(text: str, rules: Rules) -> str:
    cases = {f"+ {case}": label for case, label in rules.labels.cases.items()}
    for typed, own in (rules.labels.spellings | cases).items():
        if typed not in text and f"{own}/{own}" not in text:
            continue
        text = re.sub(rf"(?<![\w.+-]){re.escape(typed)}\.?(?![\w.'-])", own, text)
        # "How/what/where" is one label, once each has been respelt.
        text = re.sub(rf"(?<![^ (\[/])({re.escape(own)})(/\1)+(?![^ )\]/])", r"\1", text)
    for label in (*rules.labels.slots.values(), *rules.labels.cases.values()):
        if "(" in label:
            text = text.replace(label.lower(), _with_own_brackets(label.lower()))
        # "Kellest ~ millest" and "kellest-millest" are one label, "kellest/millest".
        for sign in (" ~ ", "-") if "/" in label else ():
            text = text.replace(label.replace("/", sign), label)
    # In "say (that) ...", it is the word that may be absent, and not the clause.
    return re.sub(r"\((\w+)\) \.\.\.", rf"\1 {DOTS}", text)


def _with_own_brackets(label: str) -> str:
    """The brackets of "(to) do" and "(clause)" belong to the label, and make no slot optional."""
    return label.replace("(", "<").replace(")", ">")
