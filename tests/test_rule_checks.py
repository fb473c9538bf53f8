"""Nothing that is typed in a rules file is ignored, and what is right gets no remark."""

import pytest
from helpers import ROOT, sentence, write

import asc
from asc.constructions.arguments import cues, features, relative, statistics
from asc.rules import bundled_rules, load_rules
from asc.rules.names import CUES, MEASURED

ADVMOD = '[[weights]]\nrelation = "advmod"\n'
WEIGHTS = ADVMOD + '[[weights]]\nrelation = "obl"\n'


def own(text, parent="et"):
    return write("my.toml", f'extends = "{parent}"\n{text}\n')


def never(condition):
    return f"arguments.never = [{{ {condition} }}]"


MISTAKES = [
    ('verbs.skip = [{ Prontype = "Rel" }]', "verbs.skip[1].Prontype", "PronType"),
    ("slots.advmood = false", "slots.advmood", "mean: advmod"),
    ("slots.obll.case = true", "slots.obll", "mean: obl"),
    ("verbs.parts.partcle = false", "verbs.parts.partcle", "mean: particle"),
    ('verbs.parts.partcle.name = "{verb}"', "verbs.parts.partcle.match", "mean: particle"),
    ("examples.each_word.pointr = false", "examples.each_word.pointr", "mean: pointer"),
    (never('upos = "adv"'), "arguments.never[1].upos", "ADV"),
    (never('upos = "NOUM"'), "arguments.never[1].upos", "NOUN"),
    (never('Upos = "NOUN"'), "arguments.never[1].Upos", "upos"),
    (never('upos = "NOUN|PROPN"'), "arguments.never[1].upos", '["NOUN", "PROPN"]'),
    (never('Case = "Gen, Par"'), "arguments.never[1].Case", '["Gen", "Par"]'),
    (never('Case = "gen"'), "arguments.never[1].Case", "Gen"),
    (never('verbform = "Inf"'), "arguments.never[1]", "VerbForm"),
    (never('child = { no_child = { deprel = "nsbuj:pass" } }'), "no_child[1].deprel", "nsubj"),
    (never('deprel = "OBL"'), "arguments.never[1].deprel", "mean: obl"),
    (never("lemma = []"), "arguments.never[1].lemma", "empty list"),
    (never("Case = []"), "arguments.never[1].Case", "empty list"),
    (never('ending = ""'), "arguments.never[1].ending", "every lemma"),
    ("verbs.match = []", "verbs.match", "no word"),
    ('slots.advcl.only_forms = ["inf"]', "slots.advcl.only_forms", "Inf"),
    ('arguments.classes.tiem = [{ lemma = "aeg" }]', "arguments.classes.tiem", "mean: time"),
    ('arguments.cues.rate = [{ lemma = "aeg" }]', "arguments.cues.rate", "another feature"),
    ('arguments.variants = ["obl+all", "obl+ade"]', "arguments.variants[1]", "a list inside the list"),
    ('arguments.variants = [["obl+all", "obl+ade"], ["obl+all", "obl+ill"]]', "variants[1]", "twice"),
    ('arguments.variants = [["obl+all", "olb+ade"]]', "arguments.variants[1]", "mean: obl"),
    ('labels.slots."obl+Ela" = "millest"', "labels.slots.obl+Ela", "lower case"),
    ('arguments.marks."olb:arg" = 3', "arguments.marks.olb:arg", "mean: obl"),
    ('tags.upos.V = "Verb"', "tags.upos.V", "VERB"),
    ('tags.deprel.dobj = "ojb"', "tags.deprel.dobj", "obj"),
    ('tags.feats.g = "case=Gen"', "tags.feats.g", "Case"),
    ('[[phrases]]\nlabel = "NP"\nhead = { upos = "NOUN" }\nwithout = ["csae"]', "phrases[1].without", "case"),
    ('[[phrases]]\nlabel = "NP"\nhead = { upos = "NOUN" }\nwithout = ["acl:relcl"]', "phrases[1].without", "mean: acl"),
    ('name = "Mine"', "unknown key 'name'", "description"),
    ('files = ["a.conllu"]', "unknown key 'files'", "extends"),
    ('verbs.expression_name = "{verb} {form!r}"', "verbs.expression_name", "plain text"),
    ("examples.words = [30, 3]", "examples.words", "[3, 30]"),
    (WEIGHTS + ADVMOD, "weights[1].relation", "two [[weights]]"),
    (WEIGHTS + "features.distanse = 1", "weights[2].features", "distance"),
    (ADVMOD, "slots.obl.weights", "replace all"),
    ('weights = "estonian"', "key 'weights'", "one of: cs, en"),
    ('verbs.skip = ["auxiliary", "imperativ"]', "verbs.skip[2]", "mean: imperative"),
    (never('child = "xyz"'), "arguments.never[1].child", "[conditions]"),
    ('conditions.a = "b"\nconditions.b = { child = "a" }', "key 'conditions.b'", "circle: b > a > b"),
    ('conditions.complement = ["quotation_tag"]', "key 'conditions.complement'", "circle"),
    ('conditions.imperative = ["imperative", { Mood = "Jus" }]', "conditions.imperative", "imperative.add"),
    ('conditions.imperative = [{ Mood = "imp" }]', "conditions.imperative[1].Mood", "Imp"),
    ("conditions.imperative = 3", "conditions.imperative", "must be"),
    ('conditions.imperativ.add = [{ Mood = "Jus" }]', "conditions.imperativ", "mean: imperative"),
    ('conditions.imperative.upos.add = "AUX"', "conditions.imperative.upos", "no inherited 'upos'"),
    ('verbs.match.upos.add = "AUX"', "verbs.match.upos", "whole condition"),
    ('verbs.skip.add = ["auxiliary", { upos = "adv" }]', "verbs.skip.add[2].upos", "ADV"),
    ("verbs.skip.add = [{ Person = 1 }]", "verbs.skip.add[1].Person", "must be"),
    ('verbs.skip.remove = ["imperativ"]', "verbs.skip.remove[1]", "mean: imperative"),
    ('verbs.skip.remove = [{ Mood = "Imp" }]', "verbs.skip.remove[1]", "It has: passive_form, imperative"),
    ('verbs.skip.remvoe = ["imperative"]', "key 'verbs.skip'", "mean: remove"),
    ('verbs.skip = { add = "auxiliary", Mood = "Imp" }', "key 'verbs.skip'", "unknown key 'Mood'"),
]

DOUBTS = [
    (never('Tense = "Pats"'), "arguments.never[1].Tense", "Past"),
    (never('Vioce = "Pass"'), "arguments.never[1].Vioce", "Voice"),
    (never('Form = "end"'), "arguments.never[1].Form", "the key 'form'"),
    (never('deprel = "obl:tmdo"'), "arguments.never[1].deprel", "obl:tmod"),
    (never('deprel = "dobj"'), "arguments.never[1].deprel", "obj"),
    (never('lemma = "aeg|kord"'), "arguments.never[1].lemma", "write a list"),
    (never('lemma = "nädala_vahetus"'), "arguments.never[1].lemma", "lemma_marks"),
    (never('xpos = "V.*"'), "arguments.never[1].xpos", "letter by letter"),
    (never(""), "arguments.never[1]", "every word"),
    ('tags.upos.S = "NOUN"\n' + never('upos = "S"'), "arguments.never[1].upos", "mean: NOUN"),
    ("slots.nmod = false", "slots.nmod", "no inherited 'nmod'"),
    ("slots.nsubj = false", "slots.nsubj", "only the bigram method"),
    ('labels.slots."obl+ella" = "millest"', "labels.slots.obl+ella", "ela"),
    ('labels.slots."obl+gen+vatsu" = "mille vastu"', "labels.slots.obl+gen+vatsu", "vastu"),
    ('labels.slots."xcomp+imf" = "teha"', "labels.slots.xcomp+imf", "inf"),
    ('labels.slots."obj+par" = "mida"', "labels.slots.obj+par", "[slots.obj]"),
    ('labels.slots.iobj = "kellele"', "labels.slots.iobj", "never occurs"),
    ('labels.slots."obl+add/obl+ill" = "kuhu"', "labels.slots.obl+add/obl+ill", "obl+ill/obl+add"),
    (WEIGHTS + 'slots."obl+ill" = 1', "weights[2].slots.obl+ill", "obl+ill/obl+add"),
    (WEIGHTS + '[[weights]]\nrelation = "xcomp"', "weights[3].relation", "no effect"),
    ('arguments.cues.plurl = [{ Number = "Plur" }]', "arguments.cues.plurl", "mean: plural"),
    ('arguments.classes.tool = [{ Case = "Com" }]', "arguments.classes.tool", "no weight"),
    ('arguments.marks."obj:lvc" = 2', "arguments.marks.obj:lvc", "no effect"),
    ('verbs.parts.partcle.match = { deprel = "compound" }', "verbs.parts.partcle", "particle"),
    ('vertical.columns = ["word", "lema"]', "vertical.columns", "lemma"),
    ('vertical.file_names = ["my*.vert"]', "vertical.file_names", "only bundled"),
    ('conditions.imperativ = { Mood = "Jus" }', "conditions.imperativ", "mean: imperative"),
    ('conditions.passive_form.add = [{ Tense = "Pats" }]', "conditions.passive_form.add[1].Tense", "Past"),
]


@pytest.mark.parametrize(("text", "key", "hint"), MISTAKES)
def test_what_cannot_be_right_is_an_error_with_file_key_and_hint(text, key, hint):
    with pytest.raises(asc.AscError) as raised:
        load_rules(own(text))
    message = str(raised.value)
    assert message.startswith("my.toml") and key in message and hint in message


@pytest.mark.parametrize(("text", "key", "hint"), DOUBTS)
def test_what_is_doubtful_is_one_warning_with_file_key_and_hint(text, key, hint, caplog):
    load_rules(own(text))
    (message,) = caplog.messages
    assert message.startswith(f"my.toml, key '{key}'") and hint in message


@pytest.mark.parametrize(
    ("parent", "text"),
    [
        ("et", never('InfForm = "2", "Number[psor]" = "Sing", PronType = "Int,Rel", Voice = "", deprel = "nmod:gobj"')),
        ("sv", never('xpos = "NN|UTR|SIN", no_child = {}')),
        ("en", "slots.iobj = false\nslots.advmod = false\nverbs.parts.particle = false\nlabels.slots.obj = false"),
        ("en", 'tags.deprel = { nmod = "obl", DOBJ = "OBJ" }\nlabels.slots."obl+onto" = "onto sth"'),
        ("et", 'verbs.skip.remove = ["imperative", "auxiliary"]\nslots.obl.skip = "present_participle"'),
        ("universal", 'weights = "et"'),
        ("universal", 'arguments.variants = [["obl+con", "obl+de"]]'),
        ("et", 'arguments.cues.named = [{ upos = "PROPN" }]\n' + WEIGHTS + "features.named = 1"),
    ],
)
def test_what_is_right_gets_no_remark(parent, text, caplog):
    load_rules(own(text, parent))
    assert caplog.messages == []


@pytest.mark.parametrize("name", bundled_rules())
def test_the_bundled_rules_pass_the_checks(name, caplog):
    load_rules(write("copy.toml", bundled_rules()[name].read_bytes()))
    assert [message for message in caplog.messages if "file_names" not in message] == []


def test_learnt_rules_get_no_remark(cli):
    gold = ROOT / "gold"
    rules = own("slots.advmod = false")
    cli(
        "learn",
        gold / "et_sample.conllu",
        "--labels",
        gold / "et_sample.labels.tsv",
        "--rules",
        rules,
        "-o",
        "new.toml",
    )
    run = cli("rules", "new.toml")
    assert (run.status, run.err) == (0, "")


def test_rules_in_a_tagset_of_their_own_keep_working():
    rules = own('verbs.match = { upos = "V" }\nslots.obj.skip = { Case = "gen" }\nslots.dobj = {}', "universal")
    corpus = write("a.conllu", sentence("v//V/0/root a//S/1/obj/Case=gen b//S/1/nsubj"))
    assert list(asc.dependents(corpus, rules=rules, min_clauses=0).slot) == ["nsubj"]


def test_a_mistake_is_blamed_on_the_file_that_has_it():
    write("base.toml", 'extends = "et"\n' + never('upos = "adv"'))
    with pytest.raises(asc.AscError, match=r"^base\.toml"):
        load_rules(own("arguments.gap = []", "base.toml"))


def test_a_misspelt_extends_is_named():
    with pytest.raises(asc.AscError, match=r"unknown key 'extend'\. Did you mean: extends"):
        load_rules(write("my.toml", 'extend = "et"'))


@pytest.mark.parametrize(("text", "status"), [(ADVMOD, 1), (never('Tense = "Pats"'), 0)])
def test_checking_a_file_gives_the_verdict_of_a_run(cli, text, status):
    checked = cli("rules", own(text))
    run = cli("extract", ROOT / "gold/et_sample.conllu", "--rules", "my.toml")
    assert checked.status == run.status == status
    assert "my.toml, key" in checked.err and checked.err in run.err


def test_the_features_that_rules_may_weigh_are_those_that_the_method_measures():
    assert {*cues.MEANINGS, *statistics.MEANINGS, *relative.MEANINGS, *features.MEANINGS} == MEASURED
    assert set(load_rules("universal").arguments.cues) == CUES


@pytest.mark.parametrize(
    "text",
    [
        "verbs.skip = " + "{ child = " * 5000 + "{}" + "}" * 5000,
        "verbs.skip = " + "{ child = " * 60 + "{}" + "}" * 60,
        "verbs.skip" + ".child" * 50_000 + " = {}",
    ],
    ids=["tables", "fewer tables", "dots"],
)
def test_endless_nesting_is_refused(text):
    with pytest.raises(asc.AscError, match=r"my\.toml nests"):
        load_rules(own(text))


@pytest.mark.parametrize(("uses", "names"), [(1, 2000), (2, 30)], ids=["deep", "doubling"])
def test_names_that_multiply_without_end_are_refused(uses, names):
    lines = [f"conditions.c{at} = {[f'c{at + 1}'] * uses}" for at in range(names)]
    with pytest.raises(asc.AscError, match=r"my\.toml, key 'conditions.*nested"):
        load_rules(own("\n".join([*lines, f"conditions.c{names} = 'imperative'"])))
