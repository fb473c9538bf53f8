"""The refined method, on corpora that are small enough to reason about and on the public labelled data."""

import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from helpers import DATA, EN, ET, as_conllu, corpora, needs_data, rows, saved, sentence, shard_sizes, write
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import asc
from asc import association
from asc.constructions.arguments.features import UseFeatures
from asc.constructions.arguments.statistics import VERB_PRIOR
from asc.constructions.table.clause_table import ClauseTable

FINITE = "Number=Sing|Person=3|VerbForm=Fin"


def clause(verb, *dependents, feats=FINITE):
    """A verb with dependents written `lemma:deprel[:feats]`."""
    words = [
        f"{lemma}//NOUN/1/{deprel.replace('.', ':')}/{features}"
        for lemma, deprel, features, *_ in ([*d.split(":"), "_"] for d in dependents)
    ]
    return sentence(" ".join([f"{verb}//VERB/0/root/{feats}", *words]))


def times(count, verb, *dependents, **options):
    """So many clauses, in which each `*` is a different noun."""
    return "".join(clause(verb, *(d.replace("*", f"n{n}") for d in dependents), **options) for n in range(count))


OTHERS = "".join(times(30, f"other{n}", "*:nsubj", "*:obj") for n in range(8))


def found(text, verb, rules="et", **options):
    table = asc.extract(write("a.conllu", OTHERS + text), rules=rules, verbs=verb, **options)
    return {(row.verb if row.verb != verb else "") + row.construction: row.count for row in table.itertuples()}


def test_a_dropped_pronoun_is_supplied():
    assert found(times(12, "v", "*:obj", feats="Person=1|VerbForm=Fin"), "v") == {"nsubj V obj": 12}


def test_an_occasional_missing_subject_is_supplied():
    assert found(times(16, "v", "*:nsubj") + times(4, "v"), "v") == {"nsubj V": 20}


def test_a_zero_valent_verb_gets_no_subject_even_as_an_infinitive():
    assert found(times(12, "v") + times(5, "v", feats="VerbForm=Inf"), "v") == {"V": 17}


def test_a_verb_can_lack_a_subject_in_one_construction_only():
    text = times(30, "v", "*:nsubj", "*:obj") + times(3, "v", "*:obj") + times(12, "v", "*:obl.arg:Case=Ade")
    assert found(text, "v") == {"nsubj V obj": 33, "V obl+ade": 12}


def test_a_dummy_subject_is_none():
    assert found(sentence("it//PRON/2/expl rains/rain/VERB/0/root") * 4, "rain", "en") == {"V": 4}


@pytest.mark.parametrize(
    "words",
    [
        "x//NOUN/2/nsubj a//VERB/0/root v//VERB/2/conj y//NOUN/3/obj",
        "x//NOUN/2/nsubj a//VERB/0/root v//VERB/2/xcomp/VerbForm=Inf y//NOUN/3/obj",
        "x//NOUN/3/nsubj will//AUX/3/aux/VerbForm=Fin v//VERB/0/root/VerbForm=Inf y//NOUN/3/obj",
        "y//NOUN/0/root x//PRON/3/nsubj v//VERB/1/acl:relcl",
        "x//NOUN/2/nsubj v//VERB/0/root and//CCONJ/4/cc a//VERB/2/conj y//NOUN/4/obj",
    ],
    ids=["shared subject", "controlled subject", "auxiliary", "relative gap", "shared object"],
)
def test_understood_arguments_count(words):
    text = times(8, "v", "*:nsubj", "*:obj") + "".join(sentence(words.replace("y/", f"y{n}/")) for n in range(8))
    assert found(text, "v", "universal") == {"nsubj V obj": 16}


def test_passives_do_not_make_a_verb_intransitive():
    text = times(10, "v", "*:nsubj", "*:obj") + times(10, "v", "*:nsubj.pass", feats="Voice=Pass")
    assert found(text, "v", "en") == {"nsubj V obj": 20}


def test_variants_of_a_slot_are_pooled_and_a_treebanks_marks_are_believed():
    text = "".join(times(6, "v", "*:nsubj", f"*:obl.arg:Case={case}", "*:obl.tmod:Case=Ade") for case in ("Ill", "Add"))
    assert found(text, "v") == {"nsubj V obl+ill/obl+add": 12}


def test_a_rare_sense_needs_strong_evidence_and_a_common_one_more_than_a_clause():
    assert found(times(400, "v", "*:nsubj", "*:obj") + times(14, "v", "*:nsubj", "*:ccomp"), "v") == {
        "nsubj V obj": 400,
        "nsubj V ccomp": 14,
    }
    assert found(times(100, "v", "*:nsubj", "*:obj") + times(2, "v", "*:nsubj", "*:ccomp"), "v") == {"nsubj V obj": 100}
    assert found(times(11, "v", "*:nsubj", "*:obj") + times(1, "v", "*:nsubj", "*:ccomp"), "v") == {"nsubj V obj": 11}


def test_a_shorter_construction_must_be_common_in_its_own_right():
    longer = times(20, "v", "*:nsubj", "*:obj")
    assert found(longer + times(3, "v", "*:nsubj"), "v", tiers="main") == {"nsubj V obj": 20}
    assert found(longer + times(3, "v", "*:nsubj"), "v", tiers="shorter") == {"nsubj V": 3}
    assert found(longer + times(15, "v", "*:nsubj"), "v", tiers="main") == {"nsubj V obj": 20, "nsubj V": 15}


def test_an_expression_is_a_verb_of_its_own_and_leaves_the_plain_verb_alone():
    text = times(30, "torkama", "*:nsubj", "*:obj") + times(25, "torkama", "*:nsubj", "silma:obl:Case=Add")
    assert found(text, "torkama") == {"nsubj V obj": 30, "silma torkamansubj V": 25}
    assert found(text, "silma torkama") == {"nsubj V": 25}
    assert asc.extract("a.conllu", rules="et", verbs="torkama").expression_of.tolist() == ["", "torkama"]


def test_an_object_that_is_always_reflexive_belongs_to_the_verb():
    text = sentence(
        "ich//PRON/2/nsubj freue/freuen/VERB/0/root/Number=Sing|Person=1 mich/ich/PRON/2/obj/Number=Sing|Person=1"
    )
    assert found(text * 12, "freuen", "de") == {"sich freuennsubj V": 12}


def test_typical_adjuncts_are_those_of_this_verb_alone():
    today, soundly = " täna//ADV/1/advmod:tmod", " sügavalt//ADV/1/advmod:tmod"
    text = "".join(sentence(f"v{n % 8}//VERB/0/root{today}") for n in range(160))
    text += sentence(f"magama//VERB/0/root{today}{soundly}") * 10 + sentence(f"magama//VERB/0/root{today}") * 10
    (row,) = asc.adjuncts(write("a.conllu", text), rules="et").itertuples()
    assert (row.verb, row.word, row.count, row.clauses) == ("magama", "sügavalt", 10, 20)
    assert row.g2 == pytest.approx(
        stats.chi2_contingency([[10, 10], [0, 160]], False, "log-likelihood").statistic, abs=0.01
    )


@given(*[st.integers(0, 60)] * 4)
def test_measures_agree_with_scipy(a, b, c, d):
    b, d = b + 1, d + 1
    counts = [pl.lit(n) for n in (a, a + b, a + c, a + b + c + d)]
    low, high = association.wilson(*counts[:2])
    ours = pl.select(low=low, high=high, g2=association.log_likelihood(*counts)).row(0)
    g2 = stats.chi2_contingency([[a, b], [c, d]], False, "log-likelihood").statistic if a + c else 0
    interval = stats.binomtest(a, a + b).proportion_ci(method="wilson")
    assert ours == pytest.approx((*interval, g2 * np.sign(a * d - b * c)), abs=1e-6)


def test_attraction_is_the_log_ratio_of_smoothed_rates():
    corpus = asc.Corpus(
        write("a.conllu", times(6, "v", "x:obl") + times(4, "v") + times(2, "w", "y:obl") + times(18, "w"))
    )
    features = UseFeatures(ClauseTable(corpus).counts, corpus.rules)
    attraction = dict(zip(features.uses["count"], dict(features)["attraction"], strict=True))
    elsewhere = (2 + 1) / (20 + VERB_PRIOR)
    assert attraction[6] == pytest.approx(math.log((5 + VERB_PRIOR * elsewhere) / (9 + VERB_PRIOR) / elsewhere))


@settings(max_examples=20)
@given(corpora, shard_sizes)
def test_results_do_not_depend_on_the_cuts_and_counts_are_possible(trees, shard_bytes):
    with saved(as_conllu(trees * 3)) as path:
        try:
            whole = asc.extract(path, rules="et", min_clauses=0)
        except asc.AscError as error:
            assert "leave out every verb" in str(error)
            return
        assert asc.extract(asc.Corpus(path, "et", shard_bytes=shard_bytes), min_clauses=0).equals(whole)
    occurrences = Counter(word["lemma"] for tree in trees * 3 for word in tree if word["upos"] == "VERB")
    for row in whole.itertuples():
        assert 0 < row.count <= row.clauses <= occurrences[(row.expression_of or row.verb).split()[0]]
        assert row.low <= row.share <= row.high


@pytest.mark.parametrize("sample", [EN, ET], ids=["en", "et"])
def test_the_refined_method_beats_the_published_one_on_the_samples(sample):
    refined, bigram = (
        asc.evaluate(asc.extract(sample.corpus, method=m), sample.gold).scores.f1[0] for m in ("refined", "bigram")
    )
    assert refined >= max(0.75, 1.5 * bigram)


def test_explain_agrees_with_extract_and_gives_reasons(cli):
    explained = {row["slot"]: row for row in rows(cli("explain", EN.corpus, "Send").out)}
    listed = {slot for text in asc.extract(EN.corpus, verbs="send").construction for slot in text.split()} - {"V"}
    assert {slot for slot, row in explained.items() if row["decision"] == "kept"} == listed
    assert "For an argument: " in explained["obl+to"]["reason"] and explained["advmod"]["decision"] == "adjunct"
    assert asc.explain(EN.corpus, "rain").slot[0] == "(no subject)"
    assert "Did you mean: send" in cli("explain", EN.corpus, "sned").err


@needs_data
def test_english_verbs_come_out_as_a_dictionary_has_them():
    table = asc.extract(DATA / "treebanks/en_ewt.conllu.gz", verbs=["give", "put", "depend", "tell", "take"])
    assert set(zip(table.verb, table.construction, strict=True)) >= {
        ("give", "nsubj V iobj obj"),
        ("give", "nsubj V obj obl+to"),
        ("put", "nsubj V obj obl+in/obl+on/advmod"),
        ("depend", "nsubj V obl+on"),
        ("tell", "nsubj V iobj ccomp+that"),
        ("tell", "nsubj V iobj obl+about"),
        ("take care", "nsubj V obl+of"),
        ("take place", "nsubj V"),
    }


@needs_data
def test_the_papers_gold_is_matched_twice_as_well_as_by_its_own_method():
    gold = [
        row
        for row in rows((DATA / "paper/gold.tsv").read_text(encoding="utf-8"))
        if row["verb"] not in {"panema", "tooma", "viima"}
    ]
    scores = asc.evaluate(asc.extract(DATA / "paper/corpus.conllu.gz", rules="et-estnltk"), pl.DataFrame(gold)).scores
    assert scores.f1[0] >= 0.53 and scores.f1[1] >= 0.87
