"""`asc attest` reads a pattern as each language's dictionaries write it."""

import polars as pl
import pytest
from helpers import write
from rule_helpers import times

import asc
from asc.corpus.words import respelt
from asc.entries.typed_labels import LabelReader
from asc.rules import bundled_rules, load_rules

# A clause, the slots that its patterns come to, and the ways to write them.
PATTERNS = [
    ("tr", "ben/nsubj sana/obl:arg/Case=Dat inandım=inan/root", "obl+dat", ["-e inanmak", "birine inanmak"]),
    ("ar", "بحث=بَحَث/root هو/nsubj عن=عَن/case>حل حل/obl:arg", "obl+عَن", ["بحث عن", "بحث عن شيء"]),
    ("ja", "彼/nsubj 人/obl:arg に/case>人 なる=成る/root", "obl+に", ["〜に成る", "～になる"]),
    ("la", "ille/nsubj ei/obl:arg/Case=Dat conuenit=conuenio/root", "obl+dat", ["convenio + dat.", "convenio alci"]),
    ("zh", "他/nsubj 為/case>人 人/obl:arg 提供/root", "obl+為", ["為某人提供"]),
    ("pl", "on/nsubj miał=mieć/root dom/iobj/Case=Acc", "iobj+acc", ["mieć coś", "mieć + B"]),
    (
        "fr",
        "il/nsubj s'/expl:pv/PRON agit=agir/root de/case>cela cela/obl:arg",
        "obl+de",
        ["il s'agit de qqch", "s’agir de quelque chose", "s'agir de"],
    ),
    (
        "de",
        "es/nsubj geht=gehen/root um/case>Geld Geld/obl:arg/Case=Acc",
        "obl+acc+um",
        ["es geht um etw.", "gehen um + Akk", "um etw (Akk) gehen"],
    ),
]


@pytest.mark.parametrize(("language", "clause", "slots", "patterns"), PATTERNS, ids=[row[0] for row in PATTERNS])
def test_a_pattern_counts_the_clauses_that_have_it_and_no_others(language, clause, slots, patterns):
    is_complement = ("/obl", "/iobj", "/case")
    bare = " ".join(word for word in clause.split() if not any(mark in word for mark in is_complement))
    corpus = write("a.conllu", times(4, clause) + times(1, bare))
    table = asc.attest(corpus, write("p.tsv", "\n".join(["pattern", *patterns])), rules=language)
    assert list(zip(table["slots"], table["count"], strict=True)) == [(slots, 4)] * len(patterns)


def read(text, rules):
    rewritten = pl.select(respelt(pl.lit(text.lower()), rules.labels.rewritings)).item()
    return LabelReader(rules).read(rewritten, "")[:2]


@pytest.mark.parametrize(
    ("language", "typed", "label"),
    [
        ("cs", "někomu něco", "komu co"),
        ("de", "jemandem etwas", "jdm etw"),
        ("es", "+ infinitivo", "hacer algo"),
        ("fi", "jhk", "johonkuhun/johonkin"),
        ("he", "ל-", "למישהו"),
        ("hu", "valamihez", "vmihez"),
        ("ko", "…을/를", "…을"),
        ("ko", "~를", "…을"),
        ("ru", "к кому-либо", "к кому"),
        ("ru", "о ком-чем", "о ком/чём"),
        ("sl", "z nečim", "s čim"),
        ("tr", "-dan", "-den"),
    ],
)
def test_a_placeholder_is_its_label(language, typed, label):
    rules = load_rules(language)
    construction, fixed = read(typed, rules)
    assert construction == read(label, rules)[0] and construction.choices and not fixed


@pytest.mark.parametrize("language", [name for name in bundled_rules() if len(name) == 2])
def test_every_spelling_leads_to_a_label_or_an_adposition(language):
    rules = load_rules(language)
    reader = LabelReader(rules)
    for own in set(rules.labels.spellings.values()):
        is_adposition_or_marker = len(own) <= 2 or own.endswith("...")
        assert is_adposition_or_marker or not reader.other_words(own, ""), own
