"""What one file shows of its language: in its metadata, in its name, and in its first words.

A language goes by UD's code for it, as `et`, and "" stands for one that is not known.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from asc.acquire.treebanks import languages
from asc.corpus.formats.cutting import unpacked
from asc.corpus.sources import Source
from asc.errors import CorpusError

# `# language = et`, `# meta::lang = et`, and in a vertical file `<text lang="est">`.
COMMENT = r"#\s*(?:newdoc[ _]|meta::|global\.)?lang(?:uage)?[ \t]*=(.*)"
ATTRIBUTE = r"""[ \t]*<[^\t\n>]*\s(?:xml:)?lang(?:uage)?=["']([^"'\n]*)"""
DECLARATION = re.compile(rf"^(?:{COMMENT}|{ATTRIBUTE})", re.MULTILINE | re.IGNORECASE)
NO_LANGUAGE = ("und", "mul", "unknown", "mixed")
# The first cell that is no id, in a line that is no comment or tag.
WORD = re.compile(r"^(?:[\d.-]+\t)?([^#<\t\n][^\t\n]*)\t", re.MULTILINE)
UD_NAME = re.compile(r"(?P<language>[a-z]{2,3})_(?P<treebank>[a-z0-9_]+)(?P<end>-ud-|\.conllu)")

# The identifier names the nearest language that it knows, so Asturian passes for Spanish in one long text. In short
# portions it wavers over such a language, and not over one that it knows. So each portion has a vote.
PORTION_WORDS = 30
SURE = 0.99
AGREEMENT = 0.7
# So many imagined votes for no language keep a text of under five portions from having one.
DOUBTERS = 2


def file_start(source: Source, size: int) -> str:
    """Return a file's first bytes as text. What is wrong with the file is for the reader to say, later."""
    try:
        with unpacked(source) as (_, content):
            return content.read(size).decode("utf-8-sig", errors="ignore")
    except CorpusError:
        return ""


def language_code(text: str) -> str:
    """Return UD's code for a language tag, an ISO 639 code or an English name.

    >>> [language_code(text) for text in ("pt-BR", "est", "Old Irish", "nb", "mixed")]
    ['pt', 'et', 'sga', 'no', '']
    """
    name = text.strip().lower().replace(" ", "_")
    without_region = re.split("[-_]", name)[0]
    return _codes().get(name) or _codes().get(without_region, "")


def language_name(code: str) -> str:
    names = (language.names[0] for language in languages() if language.code == code)
    return next(names, f"'{code}'").replace("_", " ")


@cache
def _codes() -> dict[str, str]:
    codes = {name.lower(): one.code for one in languages() for name in (*one.names, one.code)}
    for line in files("asc_rules").joinpath("language-codes.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        code, *others = line.split()
        codes |= dict.fromkeys(others, code)
    return codes


def declared_language(start: str) -> str:
    """Return the language that the metadata gives before the first word, if most later metadata agrees.

    A file that marks only its few foreign sentences has declared nothing.
    """
    declarations = list(DECLARATION.finditer(start))
    first_word = WORD.search(start)
    if not declarations or (first_word and first_word.start() < declarations[0].start()):
        return ""
    codes = [language_code(found[1] or found[2] or "") for found in declarations]
    commonest, count = Counter(codes).most_common(1)[0]
    return commonest if count >= AGREEMENT * len(codes) else ""


def unknown_declaration(start: str) -> str:
    """Return what the metadata first gives as the language, if that is none that UD has.

    >>> [unknown_declaration(f"# language = {value}") for value in ("xx", "fi", "und")]
    ['xx', '', '']
    """
    found = DECLARATION.search(start)
    value = (found[1] or found[2] or "").strip() if found else ""
    return "" if language_code(value) or value.lower() in NO_LANGUAGE else value


def named_language(name: str) -> tuple[str, bool]:
    """Return the language of a name like `et_edt-ud-dev.conllu`, and whether that is surely a treebank's name.

    `et_news.conllu` has the look of one, and so has `no_lemmas.conllu`.
    """
    found = UD_NAME.match(Path(name).name)
    if not found:
        return "", False
    code = language_code(found["language"])
    treebanks = {treebank.lower() for one in languages() if one.code == code for treebank in one.treebanks}
    return code, found["end"] == "-ud-" or found["treebank"] in treebanks


def first_words(start: str) -> list[str]:
    """Return the words at the start of a file, without punctuation and numbers."""
    return [word for word in WORD.findall(start) if word[0].isalpha()]


def written_language(words: Sequence[str]) -> str:
    """Return the language of these words, if they are many enough and leave no doubt."""
    starts = range(0, len(words) - PORTION_WORDS + 1, PORTION_WORDS)
    portions = [words[start : start + PORTION_WORDS] for start in starts]
    # A few sentences over and over say no more than they do once.
    varied = {frozenset(portion): portion for portion in portions if 2 * len(set(portion)) > PORTION_WORDS}
    if not varied:
        return ""
    import gcld3

    identifier = gcld3.NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=1000)
    guesses = [identifier.FindLanguage(" ".join(portion)) for portion in varied.values()]
    votes = Counter(guess.language for guess in guesses if guess.probability >= SURE)
    for code, count in votes.most_common(1):
        # A code such as `ru-Latn` is for a transliteration, which no rules fit.
        if count >= AGREEMENT * (len(guesses) + DOUBTERS) and "-" not in code:
            return language_code(code) or code
    return ""
