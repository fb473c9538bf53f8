"""Comparisons, alternations and productivity, against SciPy, Grew queries and counting by hand."""

import random
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import DATA, EN, ET, needs_data, sentence, write
from scipy import stats

import asc
from asc.comparing.differences import COUNTS, with_differences

EWT = DATA / "treebanks/en_ewt.conllu.gz"
DITRANSITIVE = "nsubj V iobj obj"
WITH_TO = "nsubj V obj obl+to"
CLAUSES = {
    "nsubj V": "",
    "nsubj V obj": "{noun}//NOUN/2/obj",
    DITRANSITIVE: "him/he/PRON/2/iobj {noun}//NOUN/2/obj",
    WITH_TO: "{noun}//NOUN/2/obj to//ADP/5/case {noun}er//NOUN/2/obl:arg",
    "nsubj V obl+about": "about//ADP/4/case {noun}//NOUN/2/obl:arg",
    "nsubj V obj obl+about": "{noun}//NOUN/2/obj about//ADP/5/case {noun}er//NOUN/2/obl:arg",
}


def corpus(name, *counts, noun="{}"):
    """Write so many clauses of each verb and construction, each with a noun of its own."""
    texts = []
    for verb, construction, count in counts:
        for number in range(count):
            complements = CLAUSES[construction].format(noun=noun.format(f"thing{number}"))
            texts.append(sentence(f"She/she/PRON/2/nsubj {verb}//VERB/0/root/VerbForm=Fin {complements}"))
    return asc.Corpus(write(name, "".join(texts)), "en")


def test_the_statistics_are_scipys():
    draw = np.random.default_rng(0)
    sizes = draw.integers(20, 400, (2, 60))
    counts = draw.binomial(sizes, draw.uniform(0.05, 0.5, sizes.shape))
    counts[0, :3] = 0
    columns = {"count_a": counts[0], "count_b": counts[1], "clauses_a": sizes[0], "clauses_b": sizes[1]}
    table = with_differences(pl.DataFrame(columns))
    for row in table.iter_rows(named=True):
        a, b, of_a, of_b = (row[name] for name in columns)
        test = stats.chi2_contingency([[a, of_a - a], [b, of_b - b]], correction=False, lambda_="log-likelihood")
        assert row["g2"] == pytest.approx(test.statistic, abs=1e-4)
        if test.expected_freq.min() < 5:
            test = stats.fisher_exact([[a, of_a - a], [b, of_b - b]])
        assert row["p"] == pytest.approx(test.pvalue)
        if a and b:
            risk = stats.contingency.relative_risk(a, of_a, b, of_b)
            expected = np.log2([risk.relative_risk, *risk.confidence_interval()])
            assert [row["log_ratio"], row["low"], row["high"]] == pytest.approx(expected, abs=1e-4)
    assert np.allclose(table["q"], stats.false_discovery_control(table["p"]))
    has_direction = table["low"] * table["high"] > 0
    assert table["significant"].equals((table["q"] <= 0.05) & has_direction) and 0 < table["significant"].sum() < 60


def test_small_counts_have_fishers_test_and_an_interval_with_0_is_not_significant():
    rows = [
        (0, 4, 90, 60),
        (1, 6, 50, 50),
        (9, 3, 9, 7),
        (0, 0, 3, 4),
        (2, 2, 2, 2),
        (1, 7, 10**8, 10**8),
        (0, 8, 50, 50),
    ]
    table = with_differences(pl.DataFrame(rows, schema=list(COUNTS), orient="row"))
    expected = [stats.fisher_exact([[a, of_a - a], [b, of_b - b]]).pvalue for a, b, of_a, of_b in rows]
    assert table["p"].to_list() == pytest.approx(expected, rel=1e-5)
    last = table.row(-1, named=True)
    assert last["q"] < 0.05 and last["high"] > 0 and not last["significant"]


def test_none_is_never_commoner_than_some_and_an_absent_verb_is_no_test():
    counts = {"count_a": [0, 0], "count_b": [1, 5], "clauses_a": [3, 0], "clauses_b": [100, 9]}
    few, absent = with_differences(pl.DataFrame(counts)).iter_rows(named=True)
    assert few["log_ratio"] == 0 and few["q"] == few["p"]
    assert (absent["share_a"], absent["log_ratio"], absent["q"], absent["significant"]) == (None, None, None, False)


@pytest.mark.parametrize("schematic", [False, True])
def test_a_corpus_does_not_differ_from_itself(schematic):
    table = asc.compare(ET.corpus, ET.corpus, schematic=schematic)
    assert len(table) > 5 and (table.count_a == table.count_b).all() and (table.example_a == table.example_b).all()
    assert not table.log_ratio.any() and not table.significant.any()


def test_a_planted_difference_is_found_with_an_example_from_each_side():
    same = [("eat", "nsubj V obj", 20), ("eat", "nsubj V", 10)]
    a = corpus("a.conllu", ("give", DITRANSITIVE, 27), ("give", WITH_TO, 3), *same, noun="a{}")
    b = corpus("b.conllu", ("give", DITRANSITIVE, 6), ("give", WITH_TO, 24), *same, noun="b{}")
    table = asc.compare(a, b).set_index(["verb", "construction"])
    assert set(table[table.significant].index) == {("give", DITRANSITIVE), ("give", WITH_TO)}
    row = table.loc["give", WITH_TO]
    assert (row.count_a, row.count_b, row.share_a, row.share_b, row.log_ratio) == (3, 24, 0.1, 0.8, -3)
    assert row.example_a.startswith("⟦She⟧ ⟦give⟧ ⟦athing") and "bthing" in row.example_b


def test_what_only_a_small_side_has_gets_a_row_though_the_large_side_drowns_it():
    learners = corpus("a.conllu", ("discuss", "nsubj V obj", 10), ("discuss", "nsubj V obj obl+about", 5))
    natives = corpus("b.conllu", ("discuss", "nsubj V obj", 1500))
    table = asc.compare(learners, natives).set_index("construction")
    assert table.count_a.to_dict() == {"nsubj V obj obl+about": 5, "nsubj V obj": 10} and table.significant.all()


def test_two_parts_of_an_index_are_compared_as_two_files_are_and_leave_its_tables_alone():
    blocks = EN.corpus.read_text(encoding="utf-8").strip().split("\n\n")
    is_early = [block.partition("sent_id = en-")[2].startswith("0") for block in blocks]
    for name, wanted in (("a.conllu", True), ("b.conllu", False)):
        write(name, "".join(f"{block}\n\n" for block, early in zip(blocks, is_early, strict=True) if early == wanted))
    expected = asc.compare("a.conllu", "b.conllu", rules="en")
    index = asc.index(EN.corpus, "en.asc")
    part = asc.Corpus("en.asc", where="sent_id=en-0*")
    before = asc.extract(part)
    assert asc.compare(index, where_a="sent_id=en-0??", where_b="sent_id!=en-0*").equals(expected)
    assert asc.compare(index, where_b="sent_id=en-1*").equals(expected)
    assert asc.extract(part).equals(before)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["compare", EN.corpus], "Give two corpora, or choose two parts"),
        (["compare", EN.corpus, ET.corpus], "the rules 'en' and the other with 'et'"),
        (["compare", EN.corpus, "--where-a", "sent_id=xx*"], "No sentence has sent_id=xx*"),
        (["compare", EN.corpus, "--where-a", "sent_id=*"], "Side B is empty"),
        (["compare", EN.corpus, "--where-b", "sent_id=*"], "Side A is empty"),
        (["compare", EN.corpus, "--where-a", "sent_id=en"], "write sent_id=en*"),
        (["similar", EN.corpus, "give", "send"], "takes one word"),
        (["profile", EN.corpus, "give", "up"], "takes one word"),
        (["alternations", EN.corpus, DITRANSITIVE, "nsubj V obj obl+too"], f"Did you mean: '{WITH_TO}'"),
        (["alternations", EN.corpus, "V iobj obj", WITH_TO], f"Did you mean: '{DITRANSITIVE}'"),
        (["alternations", EN.corpus, WITH_TO, "nsubj V obj advmod/obl+to"], "would count on both sides"),
        (["contrast", EN.corpus, "give", "Give"], "two different words"),
        (["contrast", EN.corpus, "give", "sennd"], "Did you mean: send"),
        (["alternations", EN.corpus, DITRANSITIVE], "Give two constructions"),
        (["alternations", EN.corpus, DITRANSITIVE, "V obj iobj nsubj"], "two different constructions"),
        (["alternations", EN.corpus, DITRANSITIVE, "V objj"], "Did you mean: obj"),
        (["productivity", EN.corpus, "--sample", 0], "at least 1"),
    ],
)
def test_a_mistake_is_named(cli, words, message):
    run = cli(*words)
    assert run.status == 1 and message in run.err


def test_the_rest_is_what_fails_any_condition():
    table = asc.compare(EN.corpus, where_a=["genre=news", "sent_id=*1"], schematic=True)
    whole = asc.compare(EN.corpus, where_a="genre=news", schematic=True)
    assert table.clauses_a[0] < whole.clauses_a[0]
    assert table.clauses_a[0] + table.clauses_b[0] == whole.clauses_a[0] + whole.clauses_b[0]


def test_sides_that_overlap_are_reported_and_named(cli):
    clause = sentence("It/it/PRON/2/nsubj rains/rain/VERB/0/root")
    path = write("a.conllu", "".join(f"# genre = {genre}\n{clause}" for genre in "aabbb"))
    assert "same 3 sentences" in cli("compare", path, "--where-a", "genre=a,b", "--where-b", "genre=b").err
    assert "same" not in cli("compare", path, "--where-a", "genre=a", "--where-b", "genre=b").err
    assert "A is genre=a, and B is genre=a" in cli("compare", path, "--where-a", "genre=a", "--where-b", "genre=a").err
    assert "A is a.conllu, and B is a.conllu" in cli("compare", path, path).err


def test_a_corpus_that_does_not_show_its_language_has_the_rules_of_the_other():
    tiny = write("tiny.conllu", sentence("She/she/PRON/2/nsubj gave/give/VERB/0/root/VerbForm=Fin"))
    assert asc.compare(EN.corpus, tiny, verbs="give").clauses_b.max() == 1
    assert asc.compare(tiny, EN.corpus, verbs="give").clauses_a.max() == 1
    with pytest.raises(asc.AscError, match="is empty"):
        asc.compare(EN.corpus, write("none.conllu", ""))


def test_two_words_differ_by_constructions_and_fillers_as_their_profiles_do():
    table = asc.contrast(EN.corpus, "give", "send")
    for word, side in (("give", "a"), ("send", "b")):
        profile = asc.profile(EN.corpus, word)
        fillers = profile[profile.section == "filler"]
        own = table.merge(fillers, left_on=["slot", "filler"], right_on=["item", "text"])
        assert len(own) >= 3 and (own[f"count_{side}"] == own["count"]).all()
        assert np.allclose(own[f"log_dice_{side}"], own.score)
        listed = asc.extract(EN.corpus, verbs=word).set_index(["verb", "construction"])["count"]
        assert table.set_index("construction")[f"count_{side}"][DITRANSITIVE] == listed[word, DITRANSITIVE]
        assert ((table[f"count_{side}"] > 0) == (table[f"example_{side}"] != "")).all()


def test_the_most_similar_verb_has_the_same_shares():
    counts = [("give", DITRANSITIVE, 9), ("give", "nsubj V obj", 3), ("hand", DITRANSITIVE, 18)]
    verbs = corpus("a.conllu", *counts, ("hand", "nsubj V obj", 6), ("eat", "nsubj V obj", 10), ("go", "nsubj V", 10))
    assert asc.similar(verbs, "give")[["verb", "similarity"]].values.tolist() == [["hand", 1], ["eat", 0.5]]


def test_a_word_with_few_clauses_is_said_to_have_them(cli):
    corpus("a.conllu", ("give", DITRANSITIVE, 7), ("hand", DITRANSITIVE, 20))
    assert "only 7 clauses" in cli("similar", "a.conllu", "give").err
    assert "only" not in cli("similar", "a.conllu", "hand").err


def test_an_alternation_has_a_verb_that_is_too_seldom_in_it_to_list_it():
    counts = [("give", DITRANSITIVE, 30), ("give", WITH_TO, 4), ("donate", WITH_TO, 30), ("fax", DITRANSITIVE, 1)]
    verbs = corpus("a.conllu", *counts, ("show", "nsubj V obj", 90), ("show", WITH_TO, 1))
    assert WITH_TO not in set(asc.extract(verbs, verbs="show").construction)
    table = asc.alternations(verbs, DITRANSITIVE, WITH_TO)
    assert table[["verb", "count_a", "count_b", "both", "prefers"]].values.tolist() == [
        ["give", 30, 4, True, "a"],
        ["donate", 0, 30, False, "b"],
        ["fax", 1, 0, False, ""],
        ["show", 0, 1, False, ""],
    ]


def test_a_suggested_pair_is_more_than_an_optional_slot():
    every = [DITRANSITIVE, WITH_TO, "nsubj V obj"]
    verbs = corpus("a.conllu", *((verb, construction, 5) for verb in ("give", "send") for construction in every))
    assert asc.alternations(verbs).values.tolist() == [[DITRANSITIVE, WITH_TO, 2, "give, send"]]


def test_an_attribute_alternates_only_with_the_plain_predicate():
    uses = ["{}//ADJ/2/amod men//NOUN/0/root", "He//PRON/2/nsubj {}//ADJ/0/root"]
    uses.append("He//PRON/2/nsubj {}//ADJ/0/root of//ADP/4/case it//PRON/2/obl:arg")
    text = "".join(sentence(use.format(word)) * 5 for use in [*uses, *uses[2:] * 2] for word in ("proud", "fond"))
    pairs = asc.alternations(write("a.conllu", text), pos="adj", rules="en")
    assert [set(pair) for pair in pairs.values[:, :2]] == [{"V", "nsubj V"}]


def test_a_difference_that_rests_on_an_adjunct_says_so(caplog):
    plain = "It//PRON/2/nsubj {}//ADJ/0/root"
    with_for = plain + " for//ADP/4/case us//PRON/2/obl"
    text = sentence(with_for.format("bad")) * 12 + sentence(plain.format("good")) * 30
    asc.contrast(write("a.conllu", text), "good", "bad", rules="en")
    assert "adjunct" not in caplog.text
    asc.contrast(write("b.conllu", text + sentence(with_for.format("good")) * 3), "good", "bad", rules="en")
    assert "'good' has obl+for 3 times too, but as an adjunct" in caplog.text


@pytest.mark.parametrize(("adjuncts", "significant"), [(2, True), (12, False)])
def test_a_difference_must_hold_with_the_adjuncts_counted(adjuncts, significant):
    plain = "It//PRON/2/nsubj {}//ADJ/0/root"
    with_for = plain + " for//ADP/4/case us//PRON/2/{}"
    text = sentence(with_for.format("bad", "obl:arg")) * 12 + sentence(plain.format("bad")) * 28
    text += sentence(with_for.format("good", "obl:mod")) * adjuncts + sentence(plain.format("good")) * 60
    rows = asc.contrast(write("a.conllu", text), "good", "bad", rules="en").set_index("construction")
    assert rows.loc["nsubj V obl+for", ["count_a", "significant"]].tolist() == [0, significant]


def test_types_in_a_sample_are_the_mean_over_all_samples():
    counts = {"give": 4, "send": 2, "fax": 1, "wire": 1}
    verbs = corpus("a.conllu", *((verb, DITRANSITIVE, count) for verb, count in counts.items()), ("go", "nsubj V", 2))
    table = asc.productivity(verbs, sample=3, min_clauses=1).set_index("construction")
    clauses = [verb for verb, count in counts.items() for _ in range(count)]
    expected = np.mean([len(set(drawn)) for drawn in combinations(clauses, 3)])
    row = table.loc[DITRANSITIVE]
    assert (row.tokens, row.types, row.hapaxes, row.potential) == (8, 4, 2, 0.25)
    assert row.types_in_sample == round(expected, 2) and np.isnan(table.types_in_sample["nsubj V"])


def test_hapaxes_are_not_counted_where_a_slot_must_recur():
    bare = "She/she/PRON/3/nsubj is/be/AUX/3/cop {}//ADJ/0/root"
    fond = [f"{bare.format('fond')} of//ADP/5/case thing{number}//NOUN/3/obl" for number in range(12)]
    plain = [bare.format(f"nice{number}") for number in range(40)]
    path = write("a.conllu", "".join(map(sentence, fond + plain)))
    table = asc.productivity(path, rules="en", pos="adj", sample=5).set_index("construction")
    assert table.loc["nsubj V obl+of", ["hapaxes", "potential", "types_in_sample"]].isna().all()
    assert table.hapaxes["nsubj V"] == 40


def test_a_plot_of_two_words_has_panels_with_the_first_on_the_left_and_no_rows_give_no_plot():
    asc.contrast(EN.corpus, "give", "send", plot="a.svg")
    texts = re.findall(">([^<>]+)</text>", Path("a.svg").read_text(encoding="utf-8"))
    assert {"Constructions", "obj", "← More in give", "More in send →"} <= set(texts)
    assert asc.compare(EN.corpus, where_a="genre=news", schematic=True, min_clauses=9999, plot="b.svg").empty
    assert not Path("b.svg").exists()


def test_a_plot_shows_words_as_they_are():
    verbs = corpus("a.conllu", ("$a$", DITRANSITIVE, 2), ("$a$", WITH_TO, 1))
    asc.alternations(verbs, DITRANSITIVE, WITH_TO, plot="a.svg")
    with open("a.svg", encoding="utf-8") as picture:
        assert ">$a$<" in picture.read()


@needs_data
def test_on_a_real_corpus(tmp_path):
    ewt = asc.index(EWT, tmp_path / "ewt.asc")
    dative = asc.alternations(ewt, DITRANSITIVE, WITH_TO)
    assert {"give", "send", "sell", "bring", "show", "offer"} <= set(dative[dative.both].verb)
    suggested = [set(pair) for pair in asc.alternations(ewt).values[:, :2]]
    assert {DITRANSITIVE, WITH_TO} in suggested and {"nsubj V goal", "nsubj V obl+to"} not in suggested
    ditransitive = dative[dative.count_a > 0]
    active = asc.find_hits(ewt, "pattern { V [upos=VERB]; V -[iobj]-> I; V -[obj]-> O }")
    passive = asc.find_hits(ewt, "pattern { V [upos=VERB, Voice=Pass]; V -[obj|iobj]-> O }")
    found = set(active["V.lemma"].str.lower())
    assert found <= set(ditransitive.verb) <= found | set(passive["V.lemma"].str.lower())
    assert asc.productivity(ewt).set_index("construction").types[DITRANSITIVE] == len(ditransitive)

    assert asc.compare(ewt, where_a="doc_id=reviews*", where_b="doc_id=email*").significant.sum() > 10
    endings = [f"*{number:02}" for number in random.Random(0).sample(range(1, 30), 14)]
    assert asc.compare(ewt, where_a={"sent_id": endings}).significant.sum() <= 2
