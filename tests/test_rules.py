import pytest
from helpers import sentence, write

import asc
from asc.rules import bundled_rules, load_rules
from asc.rules.reading import bundled_weights


def test_the_bundled_rules_load():
    assert {"universal", "et", "et-estnltk", "en", "fr", "cs", "de", "sv", "ru"} <= set(bundled_rules())
    assert all(load_rules(name).description for name in bundled_rules())


@pytest.mark.parametrize(
    ("names", "rules"),
    [
        (["et_edt-ud-dev.conllu", "et_ewt-ud-test.conllu.gz"], "et"),
        (["de_gsd.conllu.gz"], "de"),
        (["cy_ccg-ud-dev.conllu"], "universal"),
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


@pytest.mark.parametrize(("parent", "message"), [("my.toml", "circle"), ("estonian", "one of: ar, bg")])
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


def own(text, parent="universal"):
    return load_rules(write("my.toml", f'extends = "{parent}"\n{text}\n'))


def wanted(conditions):
    return [condition.tests() for condition in conditions]


WEIGHTS = '[[weights]]\nrelation = "obl"\nbias = 1\n[[weights]]\nrelation = "advmod"\nbias = 2\n'


@pytest.mark.parametrize("name", "universal ud1 parlamint et et-estnltk en fr cs de sv ru ko sr".split())
def test_printed_rules_and_weights_serve_as_files_of_ones_own(name, cli):
    bundled = load_rules(name)
    copy = load_rules(write("copy.toml", cli("rules", name).out))
    assert copy.model_dump(exclude={"name", "files"}) == bundled.model_dump(exclude={"name", "files"})
    write("weights.toml", cli("rules", name, "--weights").out)
    assert own('weights = "weights.toml"').weights == bundled.weights


def test_the_list_of_rules_shows_what_they_extend_and_not_their_weights(cli):
    (line,) = [line for line in cli("rules").out.splitlines() if "et-estnltk" in line]
    assert "et > universal" in line and line.count(">") == 1


def test_each_bundled_file_of_weights_is_named_by_its_rules():
    for name, path in bundled_weights().items():
        assert load_rules(name).files[-1] == path


@pytest.mark.parametrize("head", ["", 'version = 1\nextends = "en"\n'], ids=["bare", "learnt"])
def test_weights_are_found_from_the_folder_of_the_file_that_names_them(head):
    write("mine/fitted/w.toml", head + WEIGHTS)
    write("mine/base.toml", 'extends = "et"\nweights = "fitted/w.toml"')
    rules = own("", "mine/base.toml")
    assert [one.bias for one in rules.weights] == [1, 2]
    assert rules.language == "et" and rules.files[-1].name == "w.toml"


def test_weights_in_the_rules_file_replace_the_named_ones():
    assert [one.bias for one in own(WEIGHTS, "et").weights] == [1, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WEIGHTS + "features.distanse = 1", r"^w\.toml, key 'weights\[2\]\.features'.*distance"),
        ("version = 1", r"^my\.toml, key 'weights': w\.toml has no \[\[weights"),
        ('weights = "w.toml"', r"has no \[\[weights"),
        ('language = "fi"\n' + WEIGHTS, r"^w\.toml: unknown key 'language'"),
    ],
)
def test_a_mistake_in_a_file_of_weights_is_named(text, message):
    write("w.toml", text)
    with pytest.raises(asc.AscError, match=message):
        own('weights = "w.toml"')


@pytest.mark.parametrize(
    "template",
    [
        "verbs.skip = [{ Mood = 'Cnd' }, @]",
        "verbs.match = [{ upos = 'VERB', no_child = [{ child = [@] }] }]",
        "slots.obl.skip = [@]",
        "arguments.classes.time = [@]",
        "examples.verb.main_clause.match = [@]",
        "phrases = [{ label = 'X', head = [@] }]",
    ],
)
def test_a_name_stands_for_its_conditions_wherever_conditions_go(template):
    names = "conditions.negator = { Polarity = 'Neg' }\nconditions.either = ['negator', { lemma = 'ei' }]\n"
    named = own(names + template.replace("@", "'either'"))
    written_out = own(template.replace("@", "{ Polarity = 'Neg' }, { lemma = 'ei' }"))
    assert named.model_dump(exclude={"conditions"}) == written_out.model_dump(exclude={"conditions"})


def test_changing_a_named_condition_changes_the_inherited_rules_that_name_it():
    middle = "a//PRON/2/nsubj v//VERB/0/root/Voice=Mid b//NOUN/2/obj"
    corpus = write("a.conllu", sentence(middle) * 3 + sentence(middle.replace("Mid", "Act")) * 2)
    write("my.toml", 'extends = "universal"\nconditions.passive_form.add = [{ Voice = "Mid" }]')
    assert asc.extract(corpus, rules="universal", min_clauses=1)["count"].sum() == 5
    assert asc.extract(corpus, rules="my.toml", min_clauses=1)["count"].sum() == 2


def test_each_file_of_a_family_changes_the_list_that_it_inherits():
    write("root.toml", 'extends = "universal"\nverbs.skip = ["imperative", { upos = "X", Case = ["Gen", "Par"] }]')
    write("family.toml", 'extends = "root.toml"\nverbs.skip.add = ["auxiliary", { Mood = "Cnd" }]')
    changes = """
        verbs.skip.add = { Mood = "Qot" }
        verbs.skip.remove = ["auxiliary", { Case = ["Par", "Gen"], upos = ["X"] }]
    """
    assert wanted(own(changes, "family.toml").verbs.skip) == [{"Mood": (mood,)} for mood in ("Imp", "Cnd", "Qot")]


def test_lists_of_values_can_be_changed():
    rules = own(
        """
        tags.lemma_marks = { add = "#", remove = ["=", "+"] }
        arguments.variants.add = [["obl+all", "obl+ade"]]
        vertical.names.form.add = ["token"]
        slots.nmod.only_forms.add = ["Inf"]
        """,
        "et",
    )
    assert rules.tags.lemma_marks == ("_", "#")
    assert rules.arguments.variants == (("obl+ill", "obl+add"), ("obl+all", "obl+ade"))
    assert rules.vertical.names["form"] == ("word", "token")
    assert rules.slots["nmod"].only_forms == ("Inf",)


def test_a_list_that_no_file_has_set_starts_from_its_default():
    text = 'verbs.match = { upos = "VERB" }\nslots.nsubj = {}\nvertical.sentences.add = "u"'
    assert load_rules(write("my.toml", text)).vertical.sentences == ("s", "u")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ('.Mood.add = "Jus"', [{"Mood": ("Imp", "Jus")}]),
        ('.Person = "2"', [{"Mood": ("Imp",), "Person": ("2",)}]),
        ('.add = { Person = "2" }', [{"Mood": ("Imp",)}, {"Person": ("2",)}]),
        (' = [{ Person = "2" }]', [{"Person": ("2",)}]),
    ],
)
def test_a_named_condition_can_be_widened_narrowed_or_replaced(change, expected):
    assert wanted(own(f'conditions.imperative{change}\nverbs.skip = "imperative"').verbs.skip) == expected


def test_add_and_remove_are_plain_keys_where_no_list_stands():
    rules = own('tags.feats = { add = "Case=Add" }\narguments.cues = { remove = [{ upos = "X" }] }')
    assert rules.tags.feats == {"add": "Case=Add"}
    assert wanted(rules.arguments.cues["remove"]) == [{"upos": ("X",)}]
