import pytest
from helpers import sentence, write

import asc
from asc.rules import bundled_rules, load_rules


def test_the_bundled_rules_load():
    assert {"universal", "et", "et-estnltk", "en", "fr", "cs", "de", "sv", "ru"} <= set(bundled_rules())
    assert all(load_rules(name).description for name in bundled_rules())


@pytest.mark.parametrize(
    ("names", "rules"),
    [
        (["et_edt-ud-dev.conllu", "et_ewt-ud-test.conllu.gz"], "et"),
        (["de_gsd.conllu.gz"], "de"),
        (["fi_tdt-ud-dev.conllu"], "universal"),
        (["et_edt-ud-dev.conllu", "en_ewt-ud-dev.conllu"], "universal"),
        (["essays.conllu"], "universal"),
        (["tasak.vert.gz"], "et-estnltk"),
    ],
)
def test_file_names_pick_the_rules(names, rules):
    assert asc.Corpus([write(name, "") for name in names]).rules.name == rules


def test_a_file_extends_another_beside_it():
    write("mine/base.toml", 'extends = "universal"\n[tags.upos]\nV = "VERB"\n[slots]\nadvmod = false\n')
    write("mine/top.toml", '\ufeffextends = "base.toml"\r\n[slots.obj]\r\ncase = true\r\n')
    corpus = write("a.conllu", sentence("v//V/0/root a//X/1/obj/Case=Par b//X/1/advmod"))
    assert list(asc.dependents(corpus, rules="mine/top.toml", min_clauses=0).slot) == ["obj+par"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[verbz]", "unknown key 'verbz'. Did you mean: verbs"),
        ("[slots.obl]\ncases = true", "key 'slots.obl': unknown key 'cases'"),
        ('[slots.obl]\ncase = "yes"', "key 'slots.obl.case': must be true or false"),
        ('[verbs]\nskip = [{ Mood = "Imp" }, { voice = "Pass" }]', r"key 'verbs.skip\[2\]': unknown key 'voice'"),
        ("[verbs]\nskip = [{ Person = 1 }]", r"key 'verbs.skip\[1\].Person'"),
        ('[verbs.parts.particle]\nname = "{verb} {x}"', "key 'verbs.parts.particle.name'"),
        ('[slots."obl:arg"]', "key 'slots': 'obl:arg'"),
        ("version = 2", "key 'version'"),
        ("[verbs", "not valid TOML"),
    ],
)
def test_a_mistake_names_its_file_and_key(text, message):
    with pytest.raises(asc.AscError, match=rf"my\.toml.*{message}"):
        load_rules(write("my.toml", f'extends = "et"\n{text}\n'))


@pytest.mark.parametrize(("parent", "message"), [("my.toml", "circle"), ("estonian", "one of: cs, de")])
def test_a_bad_parent_is_an_error(parent, message):
    with pytest.raises(asc.AscError, match=f"key 'extends'.*{message}"):
        load_rules(write("my.toml", f'extends = "{parent}"'))


def test_removing_a_slot_that_is_not_there_changes_nothing():
    own = load_rules(write("own.toml", 'extends = "et"\n[slots]\niobj = false\n'))
    assert own.slots == load_rules("et").slots


def test_a_part_of_the_verbs_name_fills_no_slot():
    write("own.toml", 'extends = "sv"\n[verbs.parts.reflexive]\nmatch = [{ deprel = "obj", form = "sig" }]\n')
    write("c.conllu", sentence("hon//PRON/2/nsubj skyndar/skynda/VERB/0/root sig//PRON/2/obj") * 3)
    found = asc.extract("c.conllu", rules="own.toml", min_clauses=1)
    assert found[["verb", "construction"]].values.tolist() == [["skynda sig", "nsubj V"]]
