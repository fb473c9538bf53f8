import pandas as pd
import pytest
from helpers import DATA, needs_data, rows, write

import asc


def table(*pairs):
    return pd.DataFrame(pairs, columns=["verb", "construction"])


def overall(found, gold):
    scores = asc.evaluate(table(*found), table(*gold)).scores
    return scores[["correct", "found", "recalled", "gold"]].values.tolist()[:2]


def test_a_gold_row_is_one_item_and_each_found_variant_a_prediction():
    found = [("v", "nsubj V obl+ill/obl+add/obl+all")]
    assert overall(found, [("v", "nsubj V obl+ill/obl+add"), ("v", "V")]) == [[2, 3, 1, 2], [3, 4, 3, 3]]


def test_order_case_and_spacing_carry_no_meaning_but_repetition_does():
    assert overall([("Viima", "OBJ v  nsubj obl + Ill")], [("viima", "nsubj V obj obl+ill")])[0] == [1, 1, 1, 1]
    assert overall([("v", "V obl+all")], [("v", "V obl+all obl+all")])[0] == [0, 1, 0, 1]


def test_only_the_golds_verbs_count():
    assert overall([("v", "V obj"), ("other", "V obj")], [("v", "V obj"), ("w", "V obj")])[0] == [1, 1, 1, 2]


def test_a_miss_comes_with_the_nearest_construction():
    found = table(("v", "V ccomp"), ("v", "nsubj V obj obl+add advmod"))
    gold = table(("v", "nsubj V obj obl+ill/obl+add obl+ela"), ("w", "nsubj V"))
    assert asc.evaluate(found, gold).misses.values.tolist() == [
        ["v", "nsubj V obj obl+ill/obl+add obl+ela", "nsubj V obj obl+add advmod", "obl+ela", "advmod"],
        ["w", "nsubj V", "", "nsubj", ""],
    ]


@pytest.mark.parametrize("text", ["nsubj, V, obj", "V obl+", "V obj/", "V obl:to", "V " + "a/b " * 12])
def test_a_mistyped_construction_names_its_row(text):
    with pytest.raises(asc.AscError, match=r"gold\.tsv, row 3"):
        asc.evaluate(table(), write("gold.tsv", f"verb\tconstruction\nv\tV\nv\t{text}\n"))


def test_a_pool_in_a_gold_is_refused_and_not_missed():
    with pytest.raises(asc.AscError, match="'goal' cannot be scored"):
        asc.evaluate(table(("put", "V obj obl+in")), table(("put", "V obj goal")))


def test_a_gold_in_another_notation_is_refused():
    with pytest.raises(asc.AscError, match="no UD relations: dobj, np"):
        asc.evaluate(table(("v", "V obj")), table(("v", "NP V dobj")))


@needs_data
def test_the_papers_published_output_against_its_gold(cli):
    first = rows(cli("evaluate", DATA / "paper/published.tsv", "--gold", DATA / "paper/gold.tsv").out)[0]
    assert [first[name] for name in ("unit", "correct", "found", "recalled", "gold")] == [
        "constructions",
        "24",
        "107",
        "24",
        "92",
    ]
    assert float(first["f1"]) == pytest.approx(2 * 24 / (107 + 92), abs=1e-4)


def test_the_nearest_to_a_miss_has_another_slot_of_its_relation_rather_than_none():
    write("found.csv", "verb,construction\nbero,nsubj V\nbero,nsubj V obl+nom+på\n")
    misses = asc.evaluate("found.csv", write("gold.csv", "verb,construction\nbero,nsubj V obl+på\n")).misses
    assert misses["nearest"].tolist() == ["nsubj V obl+nom+på"]


def test_a_gold_row_with_brackets_is_one_item_that_either_form_recalls():
    gold = [("give", "nsubj V (iobj) obj")]
    assert overall([("give", "nsubj V obj")], gold)[0] == [1, 1, 1, 1]
    assert overall([("give", "nsubj V obj"), ("give", "nsubj V iobj obj")], gold)[0] == [2, 2, 1, 1]
    assert overall([("give", "nsubj V iobj")], gold)[0] == [0, 1, 0, 1]


def test_a_gold_without_kinds_of_clause_takes_all_kinds_for_one():
    found = [("ask", "nsubj V ccomp+if"), ("ask", "nsubj V ccomp+wh"), ("ask", "nsubj V xcomp+to+inf")]
    assert overall(found, [("ask", "nsubj V ccomp"), ("ask", "nsubj V xcomp+inf")]) == [[2, 2, 2, 2], [3, 3, 3, 3]]


def test_a_gold_with_a_kind_of_clause_asks_for_that_kind():
    assert overall([("ask", "nsubj V ccomp+that")], [("ask", "nsubj V ccomp+if")])[0] == [0, 1, 0, 1]
    assert overall([("ask", "nsubj V ccomp")], [("ask", "nsubj V ccomp+if")])[0] == [0, 1, 0, 1]


def test_a_gold_may_have_an_expressions_words_in_either_order():
    assert overall([("viima läbi", "nsubj V obj")], [("läbi viima", "nsubj V obj")])[0] == [1, 1, 1, 1]


TIERED = "verb,construction,tier\nsend,V obj obl+to,main\nsend,V obj,shorter\nsend,V obl+for,rare\n"


@pytest.mark.parametrize(
    ("options", "correct", "found"),
    [("", 1, 1), ("--tier rare", 0, 1), ("--tier main --tier shorter", 2, 2), ("--tier main,shorter,rare", 2, 3)],
)
def test_the_main_tier_is_scored_unless_others_are_chosen(cli, options, correct, found):
    write("found.csv", TIERED)
    write("gold.csv", "verb,construction\nsend,V obj obl+to\nsend,V obj\n")
    first = rows(cli("evaluate", "found.csv", "--gold", "gold.csv", *options.split()).out)[0]
    assert (int(first["correct"]), int(first["found"])) == (correct, found)


def test_a_mistyped_tier_gets_a_close_match(cli):
    write("found.csv", TIERED)
    assert "Did you mean: shorter" in cli("evaluate", "found.csv", "--gold", "found.csv", "--tier", "short").err


@pytest.mark.parametrize("pos", ["noun", "NOUN", "n."])
def test_a_part_of_speech_in_any_spelling_picks_the_golds_rows(pos):
    found = table(("work", "V nmod+on")).assign(pos=pos)
    gold = table(("work", "V nmod+on"), ("work", "nsubj V")).assign(pos=["noun", "verb"])
    assert asc.evaluate(found, gold).scores.f1[0] == 1
