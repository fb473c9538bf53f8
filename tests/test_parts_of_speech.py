"""The constructions of adjectives and nouns: each rule in a corpus small enough to check by eye."""

import logging

import pytest
from helpers import DATA, needs_data, sentence, write

import asc
from asc.errors import AscError, RulesError
from asc.rules import bundled_rules, load_rules, rules_for

THINGS = "dog cat rat owl fox bee ant elk hen pig cow eel".split()


def said(adjective, preposition="", filler="dog", *, feats="_", upos="NOUN", relation="obl"):
    """Return "She is ADJECTIVE PREPOSITION FILLER"."""
    phrase = f" {preposition}//ADP/5/case {filler}//{upos}/3/{relation}" if preposition else ""
    return sentence(f"She/she/PRON/3/nsubj is/be/AUX/3/cop/VerbForm=Fin {adjective}//ADJ/0/root/{feats}{phrase}")


def seen(noun, preposition="", filler="dog", *, upos="NOUN"):
    """Return "We saw NOUN PREPOSITION FILLER"."""
    phrase = f" {preposition}//ADP/5/case {filler}//{upos}/3/nmod" if preposition else ""
    return sentence(f"We/we/PRON/2/nsubj saw/see/VERB/0/root {noun}//NOUN/2/obj{phrase}")


def attribute(adjective):
    return sentence(f"{adjective}//ADJ/2/amod days/day/NOUN/0/root")


def varied(make, word, preposition, count, bare=0, **options):
    return "".join(make(word, preposition, thing, **options) for thing in THINGS[:count]) + make(word) * bare


def found(text, pos, word, rules="en"):
    table = asc.extract(write("a.conllu", text), pos=pos, rules=rules, verbs=word)
    assert set(table["pos"]) == {pos}
    return dict(zip(table["construction"], table["count"], strict=True))


OTHER_ADJECTIVES = "".join(said(f"plain{number}") * 10 for number in range(30))
OTHER_NOUNS = "".join(seen(f"thing{number}") * 10 for number in range(30))
# A fifth of all nouns have an "of".
WITH_OF = "".join(varied(seen, f"part{number}", "of", 2, bare=8) for number in range(30))


def test_a_slot_that_a_word_attracts_is_governed():
    text = OTHER_NOUNS + varied(seen, "news", "about", 4, bare=46)
    assert found(text, "noun", "news") == {"V": 46, "V nmod+about": 4}


def test_a_slot_that_others_have_as_often_is_not():
    others = "".join(varied(said, f"plain{number}", "with", 3, bare=7) for number in range(10))
    assert found(others + varied(said, "kind", "with", 3, bare=7), "adj", "kind") == {"nsubj V": 10}


def test_a_common_slot_needs_no_more_than_the_ratio():
    others = "".join(said(f"plain{number}", "for") + said(f"plain{number}") * 29 for number in range(10))
    assert found(others + varied(said, "ready", "for", 3, bare=17), "adj", "ready")["nsubj V obl+for"] == 3


def test_a_word_that_is_seldom_without_a_slot_needs_no_others_beside_it():
    assert found(said("fond", "of") * 4, "adj", "fond") == {"nsubj V obl+of": 4}


def test_one_filler_is_a_set_phrase():
    assert found(OTHER_NOUNS + seen("point", "of", "view") * 4 + seen("point") * 6, "noun", "point") == {"V": 10}


def test_an_of_that_any_noun_has_is_governed_only_by_those_that_mostly_have_it():
    text = WITH_OF + OTHER_NOUNS * 4 + varied(seen, "lack", "of", 9, bare=1) + varied(seen, "roof", "of", 12, bare=33)
    assert found(text, "noun", "lack")["V nmod+of"] == 9
    assert found(text, "noun", "roof") == {"V": 45}


def test_a_time_is_no_argument_unless_the_slot_is_general():
    times = ("monday", "friday", "sunday", "day")
    assert found("".join(said("busy", "on", time) for time in times), "adj", "busy") == {"nsubj V": 4}
    assert found(WITH_OF + "".join(seen("end", "of", time) for time in times), "noun", "end") == {"V nmod+of": 4}


def test_a_named_place_is_no_evidence():
    assert found(OTHER_NOUNS + varied(seen, "hotel", "in", 6, upos="PROPN"), "noun", "hotel") == {"V": 6}
    assert found(OTHER_NOUNS + varied(seen, "faith", "in", 6), "noun", "faith") == {"V nmod+in": 6}


def test_an_of_that_mostly_gives_a_name_is_no_argument():
    assert found(WITH_OF + varied(seen, "city", "of", 9, upos="PROPN"), "noun", "city") == {"V": 9}


def test_a_compound_preposition_is_no_pattern_of_its_noun():
    in_front = "sat/sit/VERB/0/root in//ADP/3/case front//NOUN/1/obl of//ADP/5/case {}//NOUN/3/nmod"
    text = "".join(sentence(in_front.format(thing)) for thing in THINGS)
    assert found(text, "noun", "front") == {"V": 12}
    assert found(text + varied(seen, "front", "of", 6), "noun", "front") == {"V nmod+of": 18}


def test_times_do_not_hide_that_a_slot_is_a_place():
    text = OTHER_NOUNS * 9 + varied(seen, "turn", "in", 4, bare=100) + seen("turn", "in", "week") * 5
    assert found(text, "noun", "turn") == {"V": 109}


def test_a_phrase_beside_an_infinitive_is_the_infinitives():
    able = "able//ADJ/0/root run//VERB/1/xcomp/VerbForm=Inf with//ADP/4/case {}//NOUN/1/obl"
    text = "".join(sentence(able.format(thing)) for thing in THINGS)
    assert found(text, "adj", "able", "universal") == {"nsubj V xcomp+inf": 12}


def test_the_place_of_a_copular_clause_is_no_argument():
    assert found(OTHER_ADJECTIVES + varied(said, "cheap", "at", 4, bare=30), "adj", "cheap") == {"nsubj V": 34}


def test_what_a_comparative_is_compared_with_is_no_argument():
    text = varied(said, "big", "que", 6, feats="Degree=Cmp")
    assert found(text, "adj", "big", "universal") == {"nsubj V": 6}


def test_the_infinitive_of_too_is_no_argument():
    too_big = "It/it/PRON/3/nsubj too//ADV/3/advmod big//ADJ/0/root to//PART/5/mark {}//VERB/3/advcl/VerbForm=Inf"
    assert found("".join(sentence(too_big.format(verb)) for verb in THINGS), "adj", "big") == {"nsubj V": 12}


def test_an_english_comparative_keeps_its_complement_but_not_the_superlatives_domain():
    assert found(varied(said, "close", "to", 6, feats="Degree=Cmp"), "adj", "close") == {"nsubj V obl+to": 6}
    assert found(varied(said, "good", "in", 6, feats="Degree=Sup"), "adj", "good") == {"nsubj V": 6}


@pytest.mark.parametrize(
    "words", ["sure//ADJ/0/root/Degree=Cmp", "made/make/VERB/0/root it//PRON/1/obj sure//ADJ/1/xcomp"]
)
def test_uses_that_could_not_tell_for_a_slot_do_not_tell_against_it(words):
    text = varied(said, "sure", "of", 12) + sentence(words) * 90
    assert found(text, "adj", "sure", "universal")["nsubj V obl+of"] == 12
    reasons = asc.explain("a.conllu", "sure", rules="universal").set_index("slot")["reason"]
    assert "12 telling uses in 12" in reasons["obl+of"]


def test_the_clause_of_too_is_not_the_adjectives():
    too_bad = "Too/too/ADV/2/advmod bad//ADJ/0/root it//PRON/4/nsubj rains/rain/VERB/2/csubj/VerbForm=Fin"
    assert found(sentence(too_bad) * 5 + said("bad") * 5, "adj", "bad") == {"nsubj V": 5}


def test_a_scandinavian_comparison_is_no_argument():
    lika_stor = "lika//ADV/2/advmod stor//ADJ/0/root som//ADP/4/case {}//NOUN/2/obl"
    assert found("".join(sentence(lika_stor.format(thing)) for thing in THINGS), "adj", "stor", "sv") == {"nsubj V": 12}


def test_an_english_adjective_after_its_noun_is_no_attribute():
    assert found(sentence("people//NOUN/0/root present//ADJ/1/amod") * 3, "adj", "present") == {"nsubj V": 3}


def test_the_purpose_of_a_compound_is_not_its_nouns():
    point = "starting/start/VERB/2/amod point//NOUN/0/root for//ADP/4/case {}//NOUN/2/nmod"
    assert found("".join(sentence(point.format(thing)) for thing in THINGS), "noun", "point") == {"V": 12}


def test_a_date_does_not_fill_a_governed_slot():
    date = "attack//NOUN/0/root on//ADP/4/case May//PROPN/4/nmod:unmarked 11//NUM/1/nmod"
    text = varied(seen, "attack", "on", 12) + sentence(date) * 3
    assert found(text, "noun", "attack") == {"V nmod+on": 12, "V": 3}


def test_a_compound_preposition_may_head_a_clause():
    in_front = "in//ADP/2/case front//NOUN/0/root of//ADP/4/case {}//NOUN/2/nmod"
    assert found("".join(sentence(in_front.format(thing)) for thing in THINGS), "noun", "front") == {"V": 12}


def test_an_example_has_the_plain_adjective_in_a_main_clause():
    easier = "We/we/PRON/2/nsubj like//VERB/0/root easier/easy/ADJ/4/amod/Degree=Cmp days/day/NOUN/2/obj"
    easy = "Easy/easy/ADJ/2/amod days/day/NOUN/3/nsubj pass//VERB/0/root fast//ADV/3/advmod"
    text = sentence(easier) + sentence(easy)
    table = asc.profile(write("a.conllu", text), "easy", rules="en")
    assert "⟦Easy⟧" in table[table["section"] == "example"]["text"].iloc[0]


def test_a_degree_adverb_is_at_most_a_typical_adjunct():
    text = OTHER_ADJECTIVES + sentence("It/it/PRON/3/nsubj highly//ADV/3/advmod likely//ADJ/0/root") * 12
    assert found(text, "adj", "likely") == {"nsubj V": 12}
    assert asc.adjuncts("a.conllu", pos="adj", rules="en")[["verb", "word"]].values.tolist() == [["likely", "highly"]]


def test_an_adjectives_infinitive_is_one_slot_under_any_relation():
    easy = "It/it/PRON/2/nsubj easy//ADJ/0/root to//PART/4/mark use//VERB/2/{}/VerbForm=Inf"
    text = "".join(sentence(easy.format(relation)) for relation in ("xcomp", "ccomp", "advcl"))
    assert found(text, "adj", "easy") == {"nsubj V xcomp+to+inf": 3}


def test_an_adjectives_phrase_is_an_oblique_under_any_relation():
    text = varied(said, "proud", "of", 2) + varied(said, "proud", "of", 2, relation="nmod")
    text += said("proud", "of", relation="xcomp")
    assert found(text, "adj", "proud") == {"nsubj V obl+of": 5}


def test_a_complement_clause_needs_only_to_recur():
    that = "I//PRON/2/nsubj {}//ADJ/0/root it//PRON/4/nsubj rains/rain/VERB/2/ccomp/VerbForm=Fin"
    text = sentence(that.format("sure")) * 50 + sentence(that.format("aware")) * 2 + said("aware") * 8
    assert found(text, "adj", "aware")["nsubj V ccomp+that"] == 2


def test_bare_attributes_have_their_own_share_and_drown_no_slot():
    others = "".join(said(f"plain{number}", "from") + said(f"plain{number}") * 29 for number in range(10))
    text = others + varied(said, "different", "from", 5, bare=5) + attribute("different") * 190
    assert found(text, "adj", "different") == {"V": 190, "nsubj V obl+from": 5, "nsubj V": 5}


def test_an_attribute_with_a_complement_has_the_predicative_pattern():
    text = sentence("men/man/NOUN/0/root proud//ADJ/1/amod of//ADP/4/case it//PRON/2/obl") * 3
    assert found(text, "adj", "proud") == {"nsubj V obl+of": 3}


@pytest.mark.parametrize(
    "other_work",
    [
        "rich//ADJ/2/nsubj pay//VERB/0/root",
        "rich//ADJ/2/amod/VerbForm=Part men//NOUN/0/root",
        "rich//ADJ/2/amod/NumType=Ord men//NOUN/0/root",
    ],
)
def test_nominalised_adjectives_participles_and_ordinals_are_left_out(other_work):
    assert found(said("rich") * 2 + sentence(other_work) * 9, "adj", "rich") == {"nsubj V": 2}


def test_a_gerund_is_an_ordinary_subject():
    assert found(sentence("Smoking//VERB/2/csubj/VerbForm=Ger bad//ADJ/0/root") * 3, "adj", "bad") == {"nsubj V": 3}


def test_a_phrase_beside_a_clausal_subject_is_the_clauses():
    easy = "easy//ADJ/0/root open//VERB/1/csubj/VerbForm=Inf with//ADP/4/case {}//NOUN/1/obl"
    text = "".join(sentence(easy.format(thing)) for thing in THINGS)
    assert found(text, "adj", "easy", "universal") == {"csubj+inf V": 12}


@pytest.mark.parametrize(
    "words",
    [
        "idea//NOUN/0/root {}//NOUN/1/nmod:poss 's//PART/2/case",
        "{}//NOUN/2/nmod/Case=Gen idea//NOUN/0/root",
        "idea//NOUN/0/root {}//PROPN/1/nmod",
        "idea//NOUN/0/root that//PRON/3/nsubj/PronType=Rel {}//VERB/1/acl/VerbForm=Fin",
        "idea//NOUN/0/root we//PRON/3/nsubj {}//VERB/1/acl:relcl/VerbForm=Fin",
        "idea//NOUN/0/root {}//VERB/1/acl/VerbForm=Part",
        "idea//NOUN/0/root like//SCONJ/3/case {}//NOUN/1/nmod",
        "It//PRON/3/nsubj is/be/AUX/3/cop idea//NOUN/0/root for//ADP/5/case {}//NOUN/3/obl",
    ],
)
def test_possessors_modifiers_and_a_copular_clauses_dependents_are_not_a_nouns(words):
    text = "".join(sentence(words.format(thing)) for thing in THINGS)
    assert found(text, "noun", "idea", "universal") == {"V": 12}


def test_each_kind_of_a_nouns_clause_is_judged_by_itself():
    that = "fact//NOUN/0/root that//SCONJ/3/mark {}//VERB/1/{}/VerbForm=Fin"
    text = "".join(sentence(that.format(verb, relation)) for verb in THINGS[:3] for relation in ("acl", "ccomp"))
    text += sentence("fact//NOUN/0/root to//PART/3/mark note//VERB/1/acl/VerbForm=Inf")
    assert found(text, "noun", "fact") == {"V acl+that": 6}
    reasons = asc.explain("a.conllu", "fact", pos="noun", rules="en").set_index("slot")
    assert reasons["decision"]["acl+to+inf"] == "adjunct"
    assert "seldom without it (6 telling uses in 7" in reasons["reason"]["acl+that"]


def test_an_estonian_nouns_complement_follows_it():
    before = "".join(sentence(f"{thing}//NOUN/2/nmod/Case=Com mees//NOUN/0/root") for thing in THINGS)
    after = "".join(sentence(f"seos//NOUN/0/root {thing}//NOUN/1/nmod/Case=Com") for thing in THINGS)
    assert found(before + after, "noun", "mees", "et") == {"V": 12}
    assert found(before + after, "noun", "seos", "et") == {"V nmod+com": 12}


def labels(text, word, rules="en"):
    table = asc.profile(write("a.conllu", text), word, rules=rules)
    return list(table[table["section"] == "construction"]["text"])


def test_labels_are_a_dictionarys():
    it_is = "It/it/PRON/2/expl vital//ADJ/0/root to//PART/4/mark act//VERB/2/csubj/VerbForm=Inf"
    posible = "posible//ADJ/0/root ir//VERB/1/csubj/VerbForm=Inf"
    suurune = "maja//NOUN/2/nmod/Case=Gen suurune//ADJ/3/amod kivi//NOUN/0/root"
    parem = "parem//ADJ/0/root kui//SCONJ/3/mark tuled/tulema/VERB/1/csubj/VerbForm=Fin"
    assert labels(sentence(parem) * 3, "parem", "et") == ["on parem, kui ..."]
    angst = "Angst//NOUN/0/root vor//ADP/3/case Hunden/Hund/NOUN/1/nmod/Case=Dat"
    assert labels(said("fond", "of") * 3, "fond") == ["fond of sb/sth"]
    assert labels(attribute("former") * 3, "former") == ["former + noun"]
    assert labels(said("asleep") * 3, "asleep") == ["be asleep"]
    assert labels(sentence(posible) * 3, "posible", "es") == ["es posible hacer algo"]
    assert labels(sentence(suurune) * 3, "suurune", "et") == ["kelle/mille suurune"]
    assert labels(sentence(it_is) * 3, "vital") == ["it is vital to do"]
    assert labels(seen("access", "to") * 3, "access") == ["access to sb/sth"]
    assert labels(sentence(angst) * 3, "Angst", "de") == ["Angst vor jdm/etw"]


WORK = seen("work", "on") * 5 + sentence("We/we/PRON/2/nsubj work//VERB/0/root") * 3


def test_a_profile_takes_the_commonest_part_of_speech_and_names_the_others(caplog):
    path = write("a.conllu", WORK)
    with caplog.at_level(logging.INFO, "asc"):
        assert set(asc.profile(path, "work", rules="en")["pos"]) == {"noun"}
    assert "also has it as a verb 3 times" in caplog.text
    assert set(asc.profile(path, "work", rules="en", pos="verb")["pos"]) == {"verb"}


def test_a_word_of_another_part_of_speech_is_named_as_that():
    path = write("a.conllu", WORK + said("afraid") + sentence("raid//VERB/0/root"))
    with pytest.raises(AscError, match=r"as an adjective 1 time \(.*pos=.adj") as error:
        asc.extract(path, verbs="afraid")
    assert "Did you mean" not in str(error.value)
    with pytest.raises(AscError, match="Did you mean: noun"):
        asc.extract(path, pos="nuon")


def test_what_does_not_fit_a_noun_says_so():
    path = write("a.conllu", WORK + seen("thing") * 3)
    with pytest.raises(AscError, match="needs pairs of slots"):
        asc.extract(path, pos="noun", method="bigram")
    with pytest.raises(AscError, match="Nouns, and only they, have nmod"):
        asc.count_hits(path, construction="V nmod+on")
    assert list(asc.explain(path, "work", pos="noun")["slot"]) == ["nmod+on"]
    assert asc.explain(path, "thing", pos="noun").empty


def test_search_and_attest_count_what_extract_does():
    corpus = asc.Corpus(write("a.conllu", WORK), "en", pos="noun")
    assert asc.count_hits(corpus, construction="V nmod+on", verbs="work") == 5
    patterns = write("patterns.csv", "pos,pattern\nnoun,work on sth\nverb,work for sb\n")
    assert asc.attest(corpus, patterns)[["slots", "count"]].values.tolist() == [["nmod+on", 5]]


def attested(text, patterns, **options):
    return asc.attest(write("a.conllu", text), write("patterns.csv", patterns), rules="en", **options)


def test_a_dictionary_gives_each_row_its_part_of_speech():
    patterns = "pos,pattern\nn.,work on sth\nV,work\n,work on sth\n"
    table = attested(WORK, patterns)
    assert table[["pos", "status"]].values.tolist() == [
        ["noun", "attested"],
        ["verb", "attested"],
        ["verb", "not found"],
    ]
    assert list(attested(WORK, "pos,pattern\nn,work on sth\nv.,work\n", pos="noun")["pos"]) == ["noun"]


def test_a_dictionarys_own_names_of_parts_of_speech_are_read_or_named(caplog):
    table = attested(WORK, "pos,pattern\nn [U],work on sth\ns,work\nvi,work\nadv,hard\n")
    assert list(table["pos"]) == ["noun", "noun", "verb", "verb"]
    assert "The column 'pos' has 'adv', and" in caplog.text


def test_a_dictionary_need_not_list_a_word_without_its_complement():
    text = varied(seen, "news", "about", 12, bare=12) + varied(said, "fond", "of", 12, bare=6) + attribute("fond") * 6
    table = attested(text + OTHER_NOUNS, "pos,pattern\nn,news about sth\nadj,fond of sth\n")
    assert list(table["status"]) == ["attested", "attested"]


def test_the_two_things_after_between_are_one_slot():
    patterns = "pattern\nlink between A and B\nlink between sb/sth and sb/sth\nlink between something and something\n"
    assert list(attested(varied(seen, "link", "between", 4), patterns, pos="noun")["count"]) == [4, 4, 4]


def test_a_pattern_that_is_not_found_points_to_the_words_commonest_part_of_speech():
    text = WORK + varied(said, "proud", "of", 3)
    assert "as an adjective 3 times" in attested(text, "pattern\nproud of sth\n")["note"][0]
    assert "read as the noun" in attested(text, "pattern\nproud of sth\n", pos="noun")["note"][0]


def test_a_preposition_that_is_once_tagged_as_an_adjective_is_no_headword():
    text = said("about") + varied(said, "glad", "about", 3)
    table = attested(text, "pattern\ncurious about sth\n", pos="adj")
    assert table[["verb", "slots"]].values.tolist() == [["curious", "obl+about"]]


def test_an_attribute_and_a_predicate_do_not_attest_each_other():
    text = said("good") * 4 + attribute("good") * 7
    table = attested(text, "pattern\ngood + noun\nbe good\ngood\ngood V\ngood nsubj V\n", pos="adj")
    assert list(table["count"]) == [7, 4, 11, 7, 4]
    lacking = attested(text, "pattern\nbe good\n", pos="adj").iloc[-1]
    assert (lacking["pattern"], lacking["status"], lacking["exact"]) == ("V", "not in the dictionary", 7)


def test_explain_takes_a_words_commonest_part_of_speech():
    text = WORK + varied(seen, "work", "on", 12)
    assert list(asc.explain(write("a.conllu", text), "work", rules="en")["slot"]) == ["nmod+on"]


def test_an_index_keeps_each_part_of_speech_apart():
    asc.index(write("a.conllu", WORK), "a.asc", rules="en")
    for _ in range(2):
        shown = [list(asc.extract("a.asc", verbs="work", pos=pos)["construction"]) for pos in ("verb", "noun")]
        assert shown == [["nsubj V"], ["V nmod+on"]]


def test_an_overlay_changes_only_its_part_of_speech():
    own = write("own.toml", 'extends = "en"\n[choosing]\nfirm = 0.1\n[nouns.slots]\nnmod = false\n')
    assert found(WORK, "noun", "work", own) == {"V": 5}
    assert rules_for(load_rules(own), "adj").choosing.firm == 0.1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[nouns.slot]\nacl = false", "nouns.*unknown key 'slot'"),
        ("[nouns.government]\nratoi = 2", "nouns.government.*ratio"),
        ("[nouns.slots]\nnmdo = false", "nouns.slots.nmdo.*nmod"),
    ],
)
def test_a_mistake_in_an_overlay_is_named_on_loading(text, message):
    with pytest.raises(RulesError, match=message):
        load_rules(write("own.toml", f'extends = "en"\n{text}\n'))


def test_an_unknown_tag_in_an_overlay_is_warned_of(caplog):
    load_rules(write("own.toml", 'extends = "en"\n[adjectives.verbs]\nmatch = [{ upos = "adj" }]\n'))
    assert "adjectives.verbs.match[1].upos" in caplog.text


def test_a_condition_that_only_an_overlay_uses_is_not_idle(caplog):
    text = '[conditions]\nname = { upos = "PROPN" }\n[nouns.verbs]\nmatch.add = ["name"]\n'
    load_rules(write("own.toml", f'extends = "en"\n{text}'))
    assert not caplog.text


@pytest.mark.parametrize("name", bundled_rules())
def test_all_bundled_rules_serve_adjectives_and_nouns(name):
    rules = load_rules(name)
    assert "obl" in rules_for(rules, "adj").slots
    assert list(rules_for(rules, "noun").slots) == ["nmod", "acl"]


@needs_data
def test_english_comes_out_as_in_a_dictionary():
    corpus = asc.Corpus(DATA / "treebanks/en_ewt.conllu.gz")
    rows = [row for pos in ("adj", "noun") for row in asc.extract(corpus, pos=pos)[["verb", "construction"]].values]
    assert {f"{word} {construction.partition('V ')[2]}" for word, construction in rows} >= {
        *("afraid obl+of", "aware obl+of", "aware ccomp+that", "able xcomp+to+inf", "responsible obl+for"),
        *("access nmod+to", "information nmod+about", "way acl+to+inf", "fact acl+that", "lack nmod+of"),
    }


def test_an_estonian_comparative_is_no_headword():
    text = "".join(
        sentence(f"{lemma}//ADJ/2/amod/Degree={degree} maja//NOUN/0/root") * 10
        for lemma, degree in [("suur", "Pos"), ("suurem", "Cmp"), ("suurim", "Sup")]
    )
    assert list(asc.extract(write("a.conllu", text), pos="adj", rules="et")["verb"]) == ["suur"]


@pytest.mark.parametrize(
    ("rules", "pos", "word"),
    [
        ("no", "adj", "overrasket/overraske/ADJ/0/root/VerbForm=Part"),
        ("bg", "adj", "приет/приема/ADJ/0/root/VerbForm=Part"),
        ("pl", "adj", "przygotowany/przygotować/ADJ/0/root/VerbForm=Part"),
        ("pl", "noun", "stosowanie/stosować/NOUN/0/root/VerbForm=Vnoun"),
    ],
)
def test_a_verbs_lemma_is_no_headword_of_another_part_of_speech(rules, pos, word):
    text = (sentence(word) + sentence(f"plain//{pos.upper()}/0/root")) * 10
    assert list(asc.extract(write("a.conllu", text), pos=pos, rules=rules)["verb"]) == ["plain"]


def test_a_norwegian_nouns_infinitive_keeps_its_preposition():
    grunn = "grunn//NOUN/0/root til//ADP/4/case å//PART/4/mark {}//VERB/1/acl/VerbForm=Inf"
    text = "".join(sentence(grunn.format(verb)) for verb in THINGS)
    assert found(text, "noun", "grunn", "no") == {"V acl+til_å+inf": 12}
