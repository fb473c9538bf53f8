"""A pattern is not attested by slips, by passives alone or by a misreading."""

import pandas as pd
import pytest
from rule_helpers import OTHERS, corpus, each, times

import asc

TO_DO = " to/mark>win*/PART win*/{}/VerbForm=Inf"
WAS = "boy*/nsubj:pass was=be/aux:pass "
PASSIVE = "/root/Voice=Pass|VerbForm=Part"
ALONE = "we/nsubj sway/root"


def attested(text, *patterns, extends="en", slots=None, **columns):
    source = corpus(text + OTHERS, extends=extends, slots=slots or {"obl+to": 6, "obl+of": 6, "advcl+to+ger": 6})
    return asc.attest(source, pd.DataFrame({"pattern": patterns, **columns}))


def said(table, *columns):
    return table[table.status != "not in the dictionary"][list(columns)].values.tolist()


def lacking(table):
    return list(table[table.status == "not in the dictionary"].pattern)


@pytest.mark.parametrize(
    ("own", "clauses", "status"),
    [
        (1, 3, "attested"),
        (1, 4, "too rare to tell"),
        (2, 50, "attested"),
        (2, 100, "too rare to tell"),
        (3, 100, "attested"),
        (7, 1000, "too rare to tell"),
        (8, 1000, "attested"),
    ],
)
def test_a_pattern_needs_as_many_clauses_as_a_rare_construction(own, clauses, status):
    text = times(own, f"{ALONE} crowd*/obj") + times(clauses - own, ALONE)
    assert said(attested(text, "sway sth"), "status", "count") == [[status, own]]
    listed = asc.extract(corpus(text + OTHERS, extends="en"), verbs="sway", min_clauses=1)
    assert ("nsubj V obj" in set(listed.construction)) == (status == "attested")


def test_one_clause_attests_a_fixed_word():
    text = times(1, f"{ALONE} crowd*/obj to/case>tears tears/obl") + times(60, f"{ALONE} crowd*/obj")
    assert said(attested(text, "sway sb to tears"), "status", "count") == [["attested", 1]]


@pytest.mark.parametrize(
    ("actives", "status"), [(0, "only in the passive"), (1, "only in the passive"), (2, "attested")]
)
def test_passives_alone_attest_only_a_passive(actives, status):
    text = times(6, WAS + f"swayed=sway{PASSIVE}" + TO_DO.format("xcomp"))
    text += times(actives, f"{ALONE} boy*/obj" + TO_DO.format("xcomp"))
    table = attested(text, "sway sb to do sth", "be swayed to do sth", "swayed to do sth")
    assert said(table, "status", "count", "passive") == [[status, 6 + actives, 6], *[["attested", 6, 6]] * 2]


def test_a_few_clauses_beside_many_longer_ones_are_not_called_rare():
    to_town = " to/case>town* town*/obl"
    text = times(2, ALONE + to_town) + times(8, f"{ALONE} crowd*/obj{to_town}") + times(190, ALONE)
    assert said(attested(text, "sway to sth"), "status", "count") == [["only in longer patterns", 10]]


def test_a_noun_of_time_is_sth_but_not_sb():
    text = each("we/nsubj bide/root hour/obj/NOUN", "we/nsubj bide/root week/obj/NOUN", count=2)
    table = attested(text, "bide sb", "bide sth", "bide sb/sth")
    assert said(table, "status", "count") == [["only as an adjunct", 0], ["attested", 4], ["attested", 4]]


def test_a_bare_oblique_that_is_mostly_an_adjunct_is_not_sth():
    text = times(2, f"{ALONE} day*/obl:arg") + times(5, f"{ALONE} day*/obl:tmod")
    assert said(attested(text, "sway sth"), "count") == [[0]]


def test_sth_is_a_predicative_noun_but_no_adjective():
    text = times(4, WAS + f"dubbed=dub{PASSIVE} hero*/xcomp/NOUN") + times(
        2, "we/nsubj dub/root boy*/obj king*/xcomp/NOUN"
    )
    text += times(8, "we/nsubj render/root boy*/obj glad*/xcomp/ADJ") + times(
        2, "we/nsubj render/root boy*/obj king*/xcomp/NOUN"
    )
    text += times(3, "we/nsubj become/root king*/xcomp/NOUN")
    table = attested(text, "be dubbed sth", "dub sb sth", "render sb sth", "become sth", "become V obj")
    assert said(table, "count") == [[4], [6], [2], [3], [0]]
    assert table[table.status == "not in the dictionary"].verb.tolist() == ["render"]
    assert said(attested(text, "dub sth"), "status") == [["only in longer patterns"]]


def test_an_inflected_verb_is_the_verb_of_its_column():
    text = times(3, "it/expl costs=cost/root boy*/iobj pound*/obj" + TO_DO.format("csubj"))
    text += times(3, "we/nsubj used=use/root" + TO_DO.format("xcomp"))
    patterns = ["it costs sb sth to do sth", "used to do sth"]
    for columns in ({}, {"verb": ["cost", "use"]}):
        assert said(attested(text, *patterns, **columns), "verb", "exact") == [["cost", 3], ["use", 3]]


def test_an_optional_doing_allows_a_noun_or_a_gerund():
    text = each(f"{ALONE} to/case>town* town*/obl", f"{ALONE} to/mark>winning* winning*/advcl/VerbForm=Ger", count=3)
    table = attested(text, "sway to (doing) sth", "sway to doing sth")
    assert (said(table, "exact"), lacking(table)) == ([[6], [3]], [])


def test_question_words_are_a_kind_of_clause():
    patterns = [
        "sway sb how/what etc",
        "sway sb why ...",
        "sway sb who/what/where, etc.",
        "sway how/what/when to do sth",
    ]
    assert said(attested(times(3, ALONE), *patterns), "slots") == [["iobj/obj ccomp+wh"]] * 3 + [["ccomp+wh+inf"]]


def test_a_finite_adverbial_clause_is_not_said_to_be_absent():
    text = times(3, f"{ALONE} as/mark>won*/SCONJ if/fixed>as they/nsubj>won* won*/advcl/VerbForm=Fin")
    table = attested(text, "sway as if…", "sway as if/though ...")
    assert said(table, "status") == [["not checked"]] * 2
    assert said(attested(text.replace("advcl", "ccomp"), "sway as if ..."), "status", "count") == [["attested", 3]]


def test_millal_is_any_time():
    text = times(3, "ta/nsubj saabus=saabuma/root eile/advmod/ADV") + times(2, "ta/nsubj saabus=saabuma/root")
    table = attested(text, "saabuma millal", "saabuma, millal ...", extends="et", slots={"obl+ela": 6})
    assert said(table, "status", "adjunct") == [["only as an adjunct", 3], ["not found", 0]]


def test_grammar_codes_add_only_the_object_that_is_not_written():
    of_town = " of/case>town* town*/obl"
    text = times(5, ALONE) + times(4, f"{ALONE} crowd*/obj") + times(3, f"{ALONE} crowd*/obj{of_town}")
    text += times(3, f"we/nsubj tire/root{of_town}")
    expected = {
        "sway [I]": "",
        "sway [T]": "obj",
        "(v.t.) sway": "obj",
        "sway [I or T]": "(obj)",
        "[I, T] sway": "(obj)",
        "[T] sway sth of sb": "obj obl+of",
        "sway [transitive] sth": "obj",
        "sway [+ sth]": "obj",
        "sway [T + of sth]": "obj obl+of",
        "sway (+ sth)": "(obj)",
        "tire of sth [T]": "obl+of",
    }
    assert said(attested(text, *expected), "slots", "note") == [[slots, ""] for slots in expected.values()]


@pytest.mark.parametrize(
    ("pattern", "named"),
    [
        ("[formal] sway sth", "'formal'"),
        ("sway [X] sth", "'X'"),
        ("sway (gently) sth", "'gently'"),
        ("sway [not in progressive] sth", "'not in progressive'"),
        ("sway sth (to)", "'to'"),
        ("sway sth (athwart sth)", "'athwart'"),
    ],
)
def test_unknown_words_in_brackets_are_named(pattern, named):
    ((verb, count, slots, note),) = said(
        attested(times(4, f"{ALONE} crowd*/obj"), pattern), "verb", "count", "slots", "note"
    )
    assert (verb, count, slots.split()[0]) == ("sway", 4, "obj") and named in note


def test_a_code_alone_has_no_verb():
    assert said(attested(times(3, ALONE), "[T]"), "status") == [["not understood"]]
