"""Alphabetical order. Letter case and accents only break ties, unless a language has a letter of its own.

`rules/alphabets.tsv` lists such letters. Its `s<š<z<ž` says that these three follow s in Estonian, and `h<ch` that
Czech has a letter of two characters after h.
"""

import re
import sys
import unicodedata
from functools import cache
from importlib.resources import files

from asc.corpus.language_signs import language_code

# It sorts after anything that can follow a letter in a word.
LAST = chr(sys.maxunicode)


class Alphabet:
    def __init__(self, language: str) -> None:
        self.places: dict[str, str] = {}
        for chain in _own_letters().get(language_code(language) or language, "").split():
            first, *following = chain.split("<")
            for steps, letter in enumerate(following, 1):
                self.places[letter] = first + LAST + chr(steps)
        longest_first = sorted(self.places, key=len, reverse=True)
        self.letter = re.compile("|".join([*longest_first, "."]), re.DOTALL)

    def key(self, word: str) -> tuple[str, str, str]:
        """Return what a word is sorted by."""
        lower = word.casefold()
        letters = [self.places.get(letter) or _unaccented(letter) for letter in self.letter.findall(lower)]
        return "".join(letters), lower, word.swapcase()


def _unaccented(letter: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFD", letter) if not unicodedata.combining(part))


@cache
def _own_letters() -> dict[str, str]:
    lines = files("asc_rules").joinpath("alphabets.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines[1:])
