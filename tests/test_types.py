"""Semantic types of nouns and slots, and the labels that follow from them."""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import rows, sentence, write
from sklearn.linear_model import LogisticRegression
from web_helpers import Tab, application, as_read

import asc
from asc.constructions.matching import covers_choice
from asc.constructions.notation import Choice
from asc.constructions.table.clause_table import ClauseTable
from asc.entries.labels import Labeller, is_nominal
from asc.entries.typed_labels import LabelReader
from asc.rules import bundled_rules, load_rules
from asc.semantics.classes.nouns import TYPES, type_probabilities
from asc.semantics.classes.probe import Probe, fit_probe, softmax
from asc.slot_types.company import evidence
from asc.slot_types.lemmas import corpus_types, own_types, with_types
from asc.slot_types.slots import narrow_slots, slot_types

I = "I//PRON/2/nsubj/Person=1|PronType=Prs"  # noqa: E741
EAT = "nsubj V obj"


def clauses(verb, fillers, upos="NOUN"):
    return "".join(sentence(f"{I} {verb}//VERB/0/root {filler}//{upos}/2/obj") for filler in fillers.split())


@pytest.fixture
def corpus():
    text = clauses("eat", "bread bread soup cheese pizza rice") + clauses("eat", "it", "PRON")
    text += clauses("thank", "teacher doctor") + clauses("thank", "she", "PRON") + clauses("thank", "Mary", "PROPN")
    text += clauses("thank", "they they they", "PRON")
    text += clauses("see", "teacher doctor nurse car table bottle")
    text += clauses("bake", "bread pizza cake") + clauses("bake", "they they", "PRON")
    text += sentence(f"{I} say//VERB/0/root he//PRON/5/nsubj is/be/AUX/5/cop doctor//NOUN/2/ccomp") * 6
    return asc.Corpus(write("a.conllu", text), "en")


@pytest.fixture
def lexicon(model, corpus):
    built = asc.Lexicon("a.sqlite")
    built.build(corpus, min_clauses=1)
    return built


def labels(corpus, verb):
    return asc.profile(corpus, verb).query("section == 'construction'").text.tolist()


def test_a_probe_is_a_multinomial_logistic_regression_and_survives_its_file():
    random = np.random.default_rng(0)
    examples = random.normal(size=(200, 5)).astype(np.float32)
    truth = (examples[:, :3] + random.normal(size=(200, 3))).argmax(axis=1)
    importance = random.uniform(1, 2, 200)
    fitted = fit_probe("abc", examples, np.eye(3, dtype=np.float32)[truth], importance, penalty=0.1)
    fitted.write(Path("probe.tsv"), "Two\nlines")
    probe = Probe.read(Path("probe.tsv"))
    oracle = LogisticRegression(C=1 / (0.1 * importance.sum())).fit(examples, truth, importance)
    assert probe.classes == ("a", "b", "c")
    assert softmax(examples @ probe.weights + probe.intercepts) == pytest.approx(
        oracle.predict_proba(examples), abs=0.01
    )


def test_a_word_is_drawn_to_the_others_in_its_context_and_is_no_witness_for_itself():
    probabilities = np.array([[0.9, 0.1], [0.9, 0.1], [0.5, 0.5], [0.1, 0.9], [0.1, 0.9], [0.5, 0.5], [0.9, 0.1]])
    contexts = pl.DataFrame({"word": range(7), "context": [0, 0, 0, 1, 1, 1, 2], "count": [1, 1, 1, 1, 1, 1, 50]})
    found = evidence(contexts, probabilities, np.ones(7, bool))
    leaning = found[:, 0] - found[:, 1]
    assert leaning[2] > 0.3 and leaning[5] < -0.3 and abs(leaning[6]) < 0.1


def test_nouns_get_their_types_in_languages_that_the_probe_has_not_seen(model):
    nouns = {"õpetaja": "person", "šokolaad": "food", "nädal": "time", "Hund": "animal", "деньги": "money"}
    found = type_probabilities(model, pl.Series(list(nouns)))
    assert [TYPES[column] for column in found.argmax(axis=1)] == list(nouns.values())


def test_an_english_noun_that_the_probe_misses_has_its_type_from_the_wordnet(model):
    words = pl.Series(["mustang"])
    plain, corrected = (type_probabilities(model, words, language) for language in ("de", "en-GB"))
    assert TYPES[plain.argmax()] != TYPES[corrected.argmax()] == "animal"
    assert corrected.sum() == pytest.approx(1)


def test_a_noun_that_is_spelt_like_an_english_word_is_read_in_its_own_language(model):
    nouns = "pain sang temps ville homme idée voiture guerre lettre prix chien famille".split()
    text = "".join(sentence(f"voir//VERB/0/root le//DET/3/det {noun}//NOUN/1/obj") for noun in nouns)
    corpus = asc.Corpus(write("a.conllu", text), "fr")
    own = own_types(ClauseTable(corpus).shard(0).dependents, model, corpus)
    for found in (asc.types(corpus), own):
        types = dict(zip(found["lemma"], found["type"], strict=True))
        assert [types[noun] for noun in ("pain", "temps", "chien")] == ["food", "time", "animal"]


def test_a_noun_that_is_tagged_as_inanimate_is_no_animal(model):
    animacy = {"щечка": "Inan", "желчь": "Inan", "собака": "Anim"}
    text = "".join(sentence(f"видеть//VERB/0/root {noun}//NOUN/1/obj/Animacy={tag}") for noun, tag in animacy.items())
    found = asc.types(asc.Corpus(write("a.conllu", text), "ru"))
    assert found.query("type == 'animal'").lemma.tolist() == ["собака"]


def test_a_guess_has_a_type_but_is_not_sure(model):
    found = asc.types(asc.Corpus(write("a.conllu", clauses("see", "Hund el")), "de")).set_index("lemma")
    assert found.sure.to_dict() == {"Hund": True, "el": False} and set(found.type) <= set(TYPES)


def test_a_rare_pattern_is_narrowed_if_its_own_fillers_agree_with_the_verbs():
    fillers = [(0, False, 30), (1, False, 2), (2, False, 1), (3, True, 2), (4, False, 2)]
    counts = pl.DataFrame(fillers, ["item", "is_person", "count"], orient="row").with_columns(
        slot=0, type=pl.lit("time")
    )
    verbs = pl.DataFrame({"item": range(5), "verb": ["spend"] * 4 + ["travel"]})
    assert sorted(narrow_slots(counts, verbs, load_rules("en").types)["item"]) == [0, 1]


def test_a_slot_of_places_says_so_and_its_label_can_be_typed_back(model):
    places = "city village region valley country".split()
    corpus = asc.Corpus(write("a.conllu", clauses("visit", " ".join(places))), "en")
    assert asc.profile(corpus, "visit").text[0] == "visit some place"
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(corpus, min_clauses=1)
    assert lexicon.entry("visit").patterns[0].label == "visit some place"
    typed = LabelReader(load_rules("en")).read("in some place", "")
    assert (typed.construction, typed.fixed) == (LabelReader(load_rules("en")).read("in sth", "").construction, ())


def test_a_place_is_a_thing_where_the_rules_have_no_word_for_it():
    assert Labeller(load_rules("et")).narrowed("kelles/milles", "place") == "kus"
    assert Labeller(load_rules("et")).narrowed("keda/mida", "place") == "mida"


def test_the_object_of_a_pattern_in_the_passive_is_shown_as_its_subject(model):
    born = "baby//NOUN/3/nsubj:pass was/be/AUX/3/aux:pass born/bear/VERB/0/root/VerbForm=Part|Tense=Past|Voice=Pass"
    corpus = asc.Corpus(write("a.conllu", sentence(born) * 6), "en")
    assert asc.profile(corpus, "bear").query("section == 'type'").group.tolist() == ["obj (subject of the passive)"]
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(corpus, min_clauses=1)
    lexicon.export("a.html")
    assert "subjectsb[person?]" in as_read(Path("a.html").read_text(encoding="utf-8")).replace(" ", "")
    assert "obj subject of the passive" in as_read(Tab(application(corpus, "a.sqlite"), "Anna", "/verb?name=bear").text)


def test_a_profile_narrows_the_labels_of_particle_verbs(model):
    text = sentence(f"{I} eat//VERB/0/root up//ADP/2/compound:prt soup//NOUN/2/obj") * 6 + clauses("eat", "bread")
    found = asc.profile(asc.Corpus(write("a.conllu", text), "en"), "eat")
    assert found.query("section == 'expression'").group.tolist() == ["eat up sth"]


def test_the_command_lists_nouns_with_counts_but_no_names_or_pronouns(model, corpus, cli):
    table = rows(cli("types", "a.conllu", "--rules", "en").out)
    assert [(row["lemma"], row["type"], row["count"]) for row in table[:2]] == [
        ("doctor", "person", "8"),
        ("bread", "food", "3"),
    ]
    assert {row["lemma"] for row in table}.isdisjoint({"Mary", "she", "it"})
    assert list(table[0]) == ["lemma", "type", "confidence", "sure", "count"]
    assert asc.types(corpus).lemma.tolist() == [row["lemma"] for row in table]


def test_a_corpus_without_nouns_has_no_types(model):
    corpus = asc.Corpus(write("a.conllu", clauses("see", "it it it it", "PRON")), "en")
    assert asc.types(corpus).empty
    assert labels(corpus, "see") == ["see sth"]


def test_without_the_extra_types_say_how_to_install_it_and_entries_do_without(corpus, cli, monkeypatch):
    monkeypatch.delenv("ASC_VECTORS")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    run = cli("types", "a.conllu")
    assert run.status == 1 and "pip install" in run.err
    assert labels(corpus, "eat") == ["eat sb/sth"]
    assert "type" not in set(asc.profile(corpus, "eat").section)


def test_entries_type_only_the_commonest_lemmas_and_agree_with_the_whole_list(model, corpus):
    rules = write("few.toml", 'version = 1\nextends = "en"\n[types]\nlemmas = 3')
    table = ClauseTable(asc.Corpus("a.conllu", rules))
    few = corpus_types(table, model)
    assert len(few) == 3 and few.equals(corpus_types(table, model, all_nouns=True).head(3))


@pytest.mark.parametrize(
    ("language", "word", "expected"),
    [
        ("en", "she//PRON/2/obj", ("person", True)),
        ("en", "it//PRON/2/obj", (None, False)),
        ("en", "they//PRON/2/obj/Person=3|Number=Plur|PronType=Prs", (None, None)),
        ("de", "ihn/er/PRON/2/obj/Gender=Masc|Number=Sing|Person=3|PronType=Prs", (None, None)),
        ("et", "teda/tema/PRON/2/obj/Number=Sing", ("person", True)),
        ("universal", "mich/ich/PRON/2/obj/Person=1", ("person", True)),
        ("ru", "Волгу/Волга/PROPN/2/obj/Animacy=Anim", ("person", True)),
        ("en", "France//PROPN/2/obj", ("place", False)),
        ("en", "committee//NOUN/2/obj", ("group", None)),
        ("en", "hotel//NOUN/2/obj", ("thing", False)),
        ("en", "hotel//NOUN/2/obl", ("place", False)),
    ],
)
def test_a_dependent_has_the_type_of_its_pronoun_name_or_noun(model, language, word, expected):
    corpus = asc.Corpus(write("a.conllu", sentence(f"{I} see//VERB/0/root {word}")), language)
    dependents = ClauseTable(corpus).shard(0).dependents
    typed = with_types(dependents, own_types(dependents, model, corpus))
    assert typed.select("type", "is_person").row(-1) == expected


def test_a_label_is_narrowed_unless_its_slot_is_mixed_or_has_little_evidence(model, corpus):
    found = [label for verb in ("eat", "thank", "see", "bake") for label in labels(corpus, verb)]
    assert found == ["eat sth", "thank sb", "see sb/sth", "bake sb/sth"]


def test_a_profile_shows_the_types_of_nominal_slots_alone(model, corpus):
    subject, food = asc.profile(corpus, "eat").query("section == 'type'").itertuples()
    assert (subject.item, subject.group, subject.text, subject.count) == (EAT, "nsubj", "person: (pronoun)", 7)
    assert (food.group, food.count, food.share) == ("obj", 6, 1) and food.text.startswith("food: bread, ")
    assert asc.profile(corpus, "say").query("section == 'type'").group.tolist() == ["nsubj"]


def test_it_is_shared_out_among_inanimate_types_so_that_persons_do_not_outweigh_them():
    fillers = [("person", True, "(pronoun)", 4), ("thing", False, "car", 4), ("event", False, "plan", 2)]
    fillers += [(None, False, "(pronoun)", 6), (None, None, "(pronoun)", 50)]
    counts = pl.DataFrame(fillers, ["type", "is_person", "lemma", "count"], orient="row").with_columns(item=0, slot=0)
    found = slot_types(counts, "item", None, load_rules("en").types)
    assert found["type", "count", "share"].rows() == [("person", 4, 0.25), ("thing", 4, 0.5), ("event", 2, 0.25)]


def test_types_leave_the_fillers_as_they_are(model, corpus):
    typed = asc.profile(corpus, "thank")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASC_VECTORS", "corpus")
        plain = asc.profile(corpus, "thank")
    typed, plain = (table.query("section == 'filler'").reset_index(drop=True) for table in (typed, plain))
    assert typed.equals(plain)


@pytest.mark.parametrize("name", bundled_rules())
def test_a_narrowed_label_is_read_back_as_its_slot(name):
    rules = load_rules(name)
    label = Labeller(rules)
    reader = LabelReader(rules)
    for choice in filter(is_nominal, label.known):
        for text in {label.narrowed(label(choice), side) for side in (True, False)} - {label(choice)}:
            # A bare oblique's label only serves beside an adposition.
            if not choice.is_subject and choice != Choice.parse("obl"):
                (read,) = reader.read(text, "", measures=True).construction.choices
                assert covers_choice(read, choice, rules.matching), (text, choice)


def test_the_lexicon_proposes_a_type_until_an_editor_has_a_say(lexicon):
    def slot():
        return lexicon.entry("eat").patterns[0].slots[1]

    built = slot()
    assert (built.label, built.type, built.type_is_proposed) == ("sth", "food", True)
    assert lexicon.entry("see").patterns[0].slots[1].type == "person, thing"
    lexicon.edit(built, type="")
    assert (slot().type, slot().type_is_proposed) == ("", False)
    lexicon.edit(slot(), type="Meal", label="a meal")
    lexicon.build("a.conllu", min_clauses=1)
    assert (slot().type, slot().types, lexicon.entry("eat").patterns[0].label) == ("Meal", built.types, "eat a meal")


def test_a_recount_gives_the_types_and_labels_of_a_build(lexicon):
    (built,) = lexicon.entry("thank").patterns
    lexicon.correct(built, "nsubj V (obj)")
    (corrected,) = lexicon.entry("thank").patterns
    assert (built.label, corrected.label) == ("thank sb", "thank (sb)")
    assert [slot.types for slot in corrected.slots] == [slot.types for slot in built.slots]


def test_a_build_and_a_recount_without_the_model_keep_the_types(lexicon, corpus, monkeypatch):
    before = lexicon.entry("eat")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    colleague = asc.Lexicon("a.sqlite")
    colleague.build(corpus, min_clauses=1)
    assert colleague.entry("eat") == before
    colleague.correct(before.patterns[0], "nsubj V (obj)")
    (corrected,) = colleague.entry("eat").patterns
    assert (corrected.label, corrected.slots[1].types) == ("eat (sth)", before.patterns[0].slots[1].types)


def test_a_lexicon_without_types_gets_them_in_a_build_which_spares_what_was_accepted(model, corpus):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASC_VECTORS", "corpus")
        asc.Lexicon("a.sqlite").build(corpus, min_clauses=1)
    lexicon = asc.Lexicon("a.sqlite")
    ids = [lexicon.entry(verb).patterns[0].id for verb in ("eat", "thank")]
    lexicon.edit(lexicon.entry("eat").patterns[0], decision="accept")
    lexicon.correct(lexicon.entry("see").patterns[0], "nsubj V (obj)")
    assert lexicon.entry("see").patterns[0].slots[1].types == []
    lexicon.build(corpus, min_clauses=1)
    patterns = [lexicon.entry(verb).patterns[0] for verb in ("eat", "thank")]
    assert [(one.id, one.label) for one in patterns] == [(ids[0], "eat sb/sth"), (ids[1], "thank sb")]


def test_an_unedited_sheet_changes_nothing_and_exports_mark_a_proposed_type(lexicon, cli):
    before = lexicon.entry("eat")
    assert cli("lexicon", "review", "a.sqlite", "-o", "sheet.tsv").status == 0
    assert cli("lexicon", "apply", "a.sqlite", "sheet.tsv").status == 0
    assert lexicon.entry("eat") == before
    texts = {}
    for name in ("a.json", "a.tsv", "a.html", "a.xml"):
        lexicon.export(name)
        texts[name] = Path(name).read_text(encoding="utf-8")
    eat = next(entry for entry in json.loads(texts["a.json"])["entries"] if entry["headword"] == "eat")
    slot = eat["constructions"][0]["slots"][1]
    assert slot["type_is_proposed"] and [(one["type"], one["count"]) for one in slot["types"]] == [("food", 6)]
    assert "proposed type: food" in texts["a.tsv"] and "obj: food 100% (bread, " in texts["a.tsv"]
    assert "[food?]" in as_read(texts["a.html"]).replace(" ", "")
    assert 'type="semanticType" subtype="proposed"' in texts["a.xml"]


def test_the_workbench_shows_a_slots_types_and_keeps_a_proposal(lexicon, corpus):
    tab = Tab(application(corpus, "a.sqlite"), "Anna", "/verb?name=eat")
    assert "[food?]" in as_read(tab.text) and "food 100%: bread" in as_read(tab.text)
    tab.post("/edit", lexicon.entry("eat").patterns[0].slots[1], type="food")
    assert "[food]" in as_read(tab.text)


def test_a_case_in_brackets_is_read_inside_an_optional_slot():
    dative = "Plan//NOUN/2/obl/Case=Dat"
    corpus = asc.Corpus(write("a.conllu", sentence(f"{I} folgen//VERB/0/root {dative}") * 3), "de")
    patterns = write("patterns.tsv", "verb\tconstruction\nfolgen\tetw (Dat) folgen\nfolgen\t(etw (Dat)) folgen\n")
    assert asc.attest(corpus, patterns)["count"].tolist()[:2] == [3, 3]
