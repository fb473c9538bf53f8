"""Noticing words that a test passes over only because of how the corpus writes them.

`[PronType="Rel"]` skips *who* with `PronType=Int,Rel`, `[lemma="kahvikuppi"]` skips `kahvi#kuppi`, and `"don't"` skips
the token that UD has as *do* and *n't*. That is what those queries mean in Grew and CQP, so the hits stay as they are,
and a hint says what was skipped and how to find it. Each kind of skipping is a function that returns such a hint.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from asc.corpus.column import VALUE
from asc.corpus.words import Words
from asc.search.attributes import BUILT_IN, DERIVED, LISTS, META, column_of, contractions, set_name, sets_of
from asc.search.plan import values_in
from asc.search.predicates import Test, Value
from asc.search.vocabulary import used_codes, used_texts

# Treebanks mark the parts of a compound or a derivation inside a lemma: `kahvi#kuppi`, `raud_tee`, `나무+가`.
MARKS = r"[#_=+|~]"
MARKED = rf"\w{MARKS}+\w"
# Contractions are among the comments of an index, and sets in MISC, and reading those takes as long as a count. So
# they are looked for in the first shards, at the start of each file, and from then on in one shard of so many.
FIRST_SHARDS = 3
SHARDS_APART = 8
# A longer query is no slip of the pen, and looking at each of its tests would take long.
MOST_TESTS = 50


class Doubt(NamedTuple):
    """A test, and one way in which it could skip words."""

    value: Value
    hint_for: Callable[[Value, Words], str | None]


def doubts_about(tests: Iterable[Test]) -> tuple[Doubt, ...]:
    values = list(dict.fromkeys(replace(value, name="") for value in values_in(tests)))
    doubts = []
    for value in values[:MOST_TESTS]:
        if any(regex.typed not in value.literals for regex in value.typed):
            doubts.append(Doubt(value, value_read_as_regex))
        if value.attribute == "form":
            doubts.append(Doubt(value, contraction))
        elif not value.attribute.startswith(META) and value.attribute not in DERIVED:
            doubts.append(Doubt(value, one_of_several))
        if value.attribute == "lemma":
            doubts.append(Doubt(value, marked_lemma))
    return tuple(doubts)


def value_read_as_regex(value: Value, words: Words) -> str | None:
    """`[tag="PRP$"]` finds the tag PRP and skips the tag PRP$, since `$` means the end."""
    typed = pl.DataFrame({"value": [regex.typed for regex in value.typed]})
    unmatched = typed.filter(~value.expression(words.rules))["value"]
    if unmatched.is_empty():
        return None
    skipped = used_texts(words, value, among=unmatched)
    if skipped.is_empty():
        return None
    text = skipped.sort()[0]
    return (
        f"The test of {value.attribute.removeprefix(META)} skips the value '{text}', which it reads as a regular "
        f'expression. For that value, write "{_escaped(text)}" in CQP, and "{text}" in Grew.'
    )


def one_of_several(value: Value, words: Words) -> str | None:
    """A test for `Rel` skips `Int,Rel`, and one for the lemma `steg` skips Korp's `|stege|steg|`."""
    attribute = value.attribute
    if attribute == "feats" and (hint := _feature_in_feats(value, words)):
        return hint
    if value.members or not _has_sets(words, attribute):
        return None
    sets = sets_of(words, attribute)
    members = sets.members.filter(value.expression(words.rules))
    has_member = np.zeros(len(sets.written.values), bool)
    has_member[members["code"].to_numpy()] = True
    passes = column_of(words, attribute).test(value.expression(words.rules))
    skipped = np.flatnonzero(has_member[sets.written.codes] & ~passes)
    if not len(skipped):
        return None
    code = int(sets.written.codes[skipped[0]])
    member = members.filter(code=code)["value"][0]
    hint = (
        f"The test of {attribute} skips words that have '{member}' among several values, as in "
        f"'{sets.written.values[code]}'. In CQP, [{attribute} contains \"{_escaped(member)}\"] finds them too."
    )
    holder = set_name(attribute) if attribute in BUILT_IN and attribute not in LISTS else attribute
    return rf"{hint} In Grew, test {holder}=/.*\b{_escaped(member)}\b.*/."


def _has_sets(words: Words, attribute: str) -> bool:
    """Most corpora have none, and that is quick to tell."""
    if attribute in LISTS:
        return True
    if attribute not in BUILT_IN:
        return bool(column_of(words, attribute).values.str.contains("[,;|]").any())
    if not _is_probed(words):
        return False
    if "has sets" not in words.derived:
        misc = words.shard.stored("misc").values
        words.derived["has sets"] = misc.str.contains(f"{set_name('')}=", literal=True).any()
    return bool(words.derived["has sets"])


def _feature_in_feats(value: Value, words: Words) -> str | None:
    """`[feats=".*PronType=Rel.*"]` skips `PronType=Int,Rel`, and so does `[feats contains "PronType=Rel"]`."""
    sets = sets_of(words, "feats")
    items = sets.members.filter(VALUE.str.contains(",", literal=True))
    name = VALUE.str.extract("^([^=]*)")
    singles = items.with_columns(item=VALUE, name=name, one=VALUE.str.extract("=(.*)").str.split(",")).explode("one")
    singles = singles.with_columns(value=pl.format("{}={}", "name", "one")).filter(value.expression(words.rules))
    if singles.is_empty():
        return None
    has_single = np.isin(sets.written.codes, singles["code"].to_numpy())
    skipped = np.flatnonzero(has_single & ~value.holds(words, {value.name: slice(None)}))
    if not len(skipped):
        return None
    first = singles.filter(code=sets.written.codes[skipped[0]]).row(0, named=True)
    return (
        f"The test of feats skips words that have '{first['one']}' among several values, as in '{first['item']}'. "
        f'In CQP, [{first["name"]} contains "{first["one"]}"] finds them too.'
    )


def marked_lemma(value: Value, words: Words) -> str | None:
    """A test for `kahvikuppi` skips `kahvi#kuppi`, unless the rules drop that mark."""
    lemmas = _marked_lemmas(words)
    if lemmas.is_empty():
        return None
    passes = value.expression(words.rules)
    fitting = lemmas.filter(passes)
    if fitting.is_empty():
        return None
    skipped = fitting.select(value="written").filter(~passes)
    if skipped.is_empty():
        return None
    written = skipped["value"].sort()[0]
    marks = ", ".join(f'"{mark}"' for mark in dict.fromkeys(re.findall(MARKS, written)))
    return (
        f"The test of lemma skips lemmas that have marks in them, such as '{written}'. Write the marks too, "
        f"or drop them in a rules file, with lemma_marks = [{marks}] under [tags]."
    )


def _marked_lemmas(words: Words) -> pl.DataFrame:
    """Return the lemmas that have marks, as they are `written`, and as a `value` without them."""
    if "marked lemmas" not in words.derived:
        lemmas = words["lemma"]
        is_marked = lemmas.values.str.contains(MARKED).to_numpy()
        if is_marked.any():
            is_marked = is_marked & used_codes(lemmas)
        written = lemmas.values.filter(is_marked)
        bare = written.str.replace_all(MARKS, "")
        words.derived["marked lemmas"] = pl.DataFrame({"written": written, "value": bare})
    return words.derived["marked lemmas"]


def contraction(value: Value, words: Words) -> str | None:
    """A test for the form `du` finds the French article, and skips the `du` that stands for `de le`."""
    if not _is_probed(words):
        return None
    tokens = contractions(words)
    if tokens.form.is_empty():
        return None
    passes = value.expression(words.rules)
    is_skipped = tokens.form.to_frame("value").select(passes).to_series().to_numpy(writable=True)
    if not is_skipped.any():
        return None
    # ".*n't" fits the token "don't", but finds its word "n't", and so loses nothing.
    rows, token_of = tokens.parts()
    forms = words["form"][rows]
    is_skipped[token_of[forms.test(passes)]] = False
    if not is_skipped.any():
        return None
    first = int(np.argmax(is_skipped))
    parts = " ".join(f'"{_escaped(form)}"' for form in forms[token_of == first].texts())
    return (
        f"The test of form skips contractions such as '{tokens.form[first]}', which the corpus splits into words. "
        f"Search for the words, {parts}, or test textform, which has the whole token on its first word."
    )


def _is_probed(words: Words) -> bool:
    shard = words.shard
    is_due = shard.number < FIRST_SHARDS or shard.number % SHARDS_APART == 0
    return is_due or any(part.first_line == 1 for part in shard.parts)


def _escaped(text: str) -> str:
    return re.sub(r'[\\.?*+|()\[\]{}^$"/]', r"\\\g<0>", text)
