"""An unfit file cannot hide in a sound corpus, and a sound file is not taken for unfit."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import DATA, EN, needs_data, sentence, write

import asc

SOUND = EN.corpus.read_text(encoding="utf-8")
FINITE = "VerbForm=Fin"


def several(words, times=12):
    """Return so many sentences, which differ in their first word."""
    return "".join(sentence(f"owl{number}{words}") for number in range(times))


SUD = several("//NOUN/2/subj hunts/hunt/VERB/0/root mice//NOUN/2/comp:obj")
UD1 = several(f"//NOUN/2/nsubj feeds/feed/VERB/0/root/{FINITE} on//ADP/4/case mice//NOUN/2/nmod")
UD1_OBJECT = sentence(f"She//PRON/2/nsubj took/take/VERB/0/root/{FINITE} it//PRON/2/dobj home//NOUN/2/nmod")
NO_LEMMAS = several(f"//NOUN/2/nsubj hunts/_/VERB/0/root/{FINITE}")
PENN = several("//NN/2/nsubj hunts/hunt/VBZ/0/root")
REFUSED = {
    "SUD": SUD,
    "Stanford": several("//NOUN/2/nsubj sits/sit/VERB/0/root on//ADP/2/prep poles//NOUN/3/pobj"),
    "Mamba": several("//NOUN/2/SS jagar/jaga/VERB/0/ROOT"),
    "dobj.*ud1": UD1_OBJECT * 3,
    "obliques would be lost.*ud1": UD1,
    "no DEPREL": several("//NOUN/2/_ hunts/hunt/VERB/0/_"),
    "no word is a verb.*VBZ": PENN,
    "UPOS column is empty": several("//_/2/nsubj hunts/hunt/_/0/root"),
    "et-estnltk": several("//S/2/nsubj lendab/lendama/V/0/root"),
    "Check its UPOS": several("//X/2/nsubj hunts/hunt/X/0/root mice//X/2/obj"),
    "LEMMA is _ in 12 of its 12 verbs": NO_LEMMAS,
    "LEMMA is <unknown> in 12": NO_LEMMAS.replace("hunts\t_", "hunts\t<unknown>"),
    "LEMMA is - in 12": NO_LEMMAS.replace("hunts\t_", "hunts\t-"),
    "HEAD is 0 in 100%": several("//NOUN/0/root hunts/hunt/VERB/0/root"),
}


def packed(form, text):
    """Return a corpus of a large sound file and one with this text."""
    files = [write("c/a.conllu", SOUND * 3), write("c/odd.conllu", text)]
    if form == "zip":
        with zipfile.ZipFile("c.zip", "w") as archive:
            for path in files:
                archive.write(path)
        return "c.zip"
    return asc.index("c", "c.asc").sources[0].path if form == "index" else "c"


@pytest.mark.parametrize("form", ["text", "zip", "index"])
@pytest.mark.parametrize("message", REFUSED)
def test_an_unfit_file_is_refused_among_sound_ones(message, form):
    with pytest.raises(asc.AscError, match=rf"odd\.conllu.*{message}"):
        asc.extract(packed(form, REFUSED[message]))


@pytest.mark.parametrize("text", [SUD, several("/_/NOUN/0/root"), PENN], ids=["scheme", "lemmas", "tags"])
def test_a_subcorpus_can_leave_it_out(text):
    assert len(asc.extract(asc.Corpus(packed("text", text), where="file=a.conllu")))


@pytest.mark.parametrize("shard_bytes", [1500, 10**7])
@pytest.mark.parametrize(
    ("stretch", "message"),
    [
        (NO_LEMMAS, "LEMMA is _ in 12 of"),
        (SUD, "not UD version 2 in 24 of the words"),
        (PENN, "left out 12 clauses"),
        (UD1_OBJECT, "UD version 1"),
    ],
    ids=["lemmas", "relations", "tags", "version"],
)
def test_an_unfit_stretch_of_a_file_is_named(stretch, message, shard_bytes, caplog):
    sound = several(f"//NOUN/2/nsubj naps/nap/VERB/0/root/{FINITE} in//ADP/4/case barns//NOUN/2/obl", 300)
    padding = sentence("a//NOUN/0/root " * 60)
    list(asc.Corpus(write("a.conllu", sound + stretch + padding), shard_bytes=shard_bytes).map(len, "Reading"))
    assert message in caplog.text and "a.conllu" in caplog.text


def test_many_verbs_without_lemmas_are_named_in_a_search_too(caplog):
    path = write("a.conllu", (sentence("hunts/_/VERB/0/root") + sentence("naps/nap/VERB/0/root")) * 4)
    assert len(asc.find_hits(path, '[lemma="nap"]')) == 4
    assert "LEMMA is _ in 4 of its 8 verbs" in caplog.text


def test_a_file_without_features_is_named_where_they_matter(caplog):
    bare = several("//NOUN/2/nsubj lendab/lendama/VERB/0/root metsa/mets/NOUN/2/obl")
    asc.extract(write("bare.conllu", bare))
    assert not caplog.text
    asc.extract("bare.conllu", rules="et")
    assert "bare.conllu: no oblique has a Case" in caplog.text
    asc.extract([write("a.conllu", SOUND), "bare.conllu"], rules="en")
    assert "bare.conllu: FEATS is _ in all its verbs" in caplog.text


def test_a_file_without_a_tested_column_or_without_labels_is_named(caplog):
    corpus = asc.Corpus(packed("text", several("//_/2/dep hunts/hunt/_/0/dep")))
    list(corpus.map(len, "Reading", ("deprel",), tested=("upos", "form")))
    assert "odd.conllu: UPOS is _ throughout" in caplog.text and "odd.conllu: most words" in caplog.text


def test_small_sound_files_get_no_note(caplog):
    write("c/a.conllu", SOUND)
    write("c/title.conllu", sentence("Contents//NOUN/0/root"))
    write("c/copula.conllu", sentence("Owls//NOUN/3/nsubj are/be/AUX/3/cop wise//ADJ/0/root"))
    write("c/slip.conllu", sentence(f"Sleep//VERB/0/root/{FINITE} days//NOUN/1/nmod"))
    assert len(asc.extract("c")) and not caplog.text


@needs_data
@pytest.mark.parametrize(
    "name", ["languages/he_htb", "languages/zh_gsd", "languages/ko_kaist", "languages/la_ittb", "treebanks/en_ewt"]
)
def test_real_treebanks_get_no_note(name, caplog):
    assert sum(asc.Corpus(DATA / f"{name}.conllu.gz").map(len, "Reading")) and not caplog.text


@pytest.mark.parametrize("form", ["text", "index"])
def test_a_search_for_edges_names_a_file_without_trees(form, caplog):
    corpus = packed(form, REFUSED["HEAD is 0 in 100%"])
    asc.find_hits(corpus, '[pos="VERB"]')
    assert "HEAD" not in caplog.text
    asc.find_hits(corpus, "pattern { X -[obj]-> Y }")
    assert "odd.conllu: HEAD is 0 in 100%" in caplog.text


def test_sud_can_be_searched():
    assert len(asc.find_hits(packed("text", SUD), "pattern { V -[comp:obj]-> O }")) == 12


def constructions(source, rules):
    return asc.extract(source, rules=rules, min_clauses=1)[["verb", "construction"]].values.tolist()


def test_version_1_is_read_by_its_rules_alone_or_with_a_languages():
    path = write("a.conllu", UD1 + several("//NOUN/3/nsubj is/be/VERB/3/cop wise//ADJ/0/root"))
    own = write("old.toml", 'extends = "en"\n[tags]\nud_version = 1\n')
    assert constructions(path, own) == [["feed", "nsubj V obl+on"]]
    # Whether "on mice" is an argument is for each language's weights to say.
    version_2 = write("b.conllu", UD1.replace("nmod", "obl"))
    assert asc.explain(path, "feed", rules="ud1").equals(asc.explain(version_2, "feed", rules="universal"))
    assert list(asc.explain(path, "feed", rules="ud1")["slot"]) == ["nsubj", "obl+on"]


def test_a_partial_renaming_loses_no_oblique_in_silence(caplog):
    rules = write("part.toml", 'extends = "en"\n[tags.deprel]\ndobj = "obj"\n')
    with pytest.raises(asc.AscError, match="ud_version = 1"):
        asc.extract(write("a.conllu", UD1_OBJECT), rules=rules)
    asc.extract(write("a.conllu", SOUND + UD1_OBJECT), rules=rules)
    assert "UD version 1" in caplog.text


def test_what_version_1_becomes():
    words = {
        "his//PRON/4/nmod:poss": "PRON nmod:poss _",
        "was//VERB/4/auxpass": "AUX aux:pass _",
        "not//PART/4/neg": "PART advmod Polarity=Neg",
        "seen//VERB/0/root/Negative=Pos|VerbForm=Trans": "VERB root Polarity=Pos|VerbForm=Conv",
        "today//NOUN/4/nmod:tmod": "NOUN obl:tmod _",
        "Ann//PROPN/4/nsubjpass": "PROPN nsubj:pass _",
        "Lee//PROPN/6/name": "PROPN flat:name _",
        "town//NOUN/6/nmod": "NOUN nmod _",
        "no//DET/8/neg/Number=Sing": "DET det Number=Sing|Polarity=Neg",
        "and//CONJ/4/cc": "CCONJ cc _",
        "so//ADV/10/mwe": "ADV fixed _",
        "it//PRON/4/dobj:cau": "PRON obj:cau _",
    }
    corpus = asc.Corpus(write("a.conllu", sentence(" ".join(words))), "ud1")
    (read,) = corpus.map(lambda one: one["upos"].texts() + " " + one["deprel"].texts() + " " + one["feats"].texts(), "")
    assert read.to_list() == list(words.values())


def test_the_advice_for_a_corpus_without_lemmas_gives_its_plain_text(cli):
    bare = write("a.conllu", sentence("Owls/_/NOUN/2/nsubj hunt/_/VERB/0/root"))
    assert "udapy write.Sentences files=text.txt" in cli("extract", bare).err
    udapy = [Path(sys.executable).with_name("udapy"), "write.Sentences", "files=text.txt"]
    subprocess.run(udapy, input=cli("show", bare).out.encode(), check=True, capture_output=True)
    assert Path("text.txt").read_text(encoding="utf-8") == "Owls hunt\n"


@pytest.mark.parametrize("form", ["alone", "text", "index"])
@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("//NOUN/2/nsubj Hunted/hunted/VERB/0/root/Tense=Past", "LEMMA only repeats FORM"),
        (f"//NOUN/2/nsubj hunts/hunt-v/VERB/0/root/{FINITE}", "LEMMA ends in a part of speech"),
        (f"//NOUN/2/nsubj hunts/hunt_VERB/VERB/0/root/{FINITE}", "LEMMA ends in a part of speech"),
        (f"/_/NOUN/2/nsubj hunts/hunt/VERB/0/root/{FINITE}", "many nouns have no LEMMA"),
        (f"/<unknown>/NOUN/2/nsubj hunts/hunt/VERB/0/root/{FINITE}", "many nouns have no LEMMA"),
    ],
)
def test_a_file_with_useless_lemmas_is_named(words, message, form, caplog):
    text = several(words)
    asc.extract(write("odd.conllu", text) if form == "alone" else packed(form, text))
    assert f"odd.conllu: {message}" in caplog.text


def test_forms_as_lemmas_show_without_features_only_beside_files_of_the_same_language(caplog):
    uninflected = write("b.conllu", several("//NOUN/2/nsubj makan//VERB/0/root", 60))
    asc.extract(uninflected)
    asc.extract([write("a.conllu", SOUND), uninflected], rules="universal")
    assert "repeats FORM" not in caplog.text
    asc.extract(asc.Corpus(["a.conllu", uninflected], "en"))
    assert "b.conllu: LEMMA only repeats FORM" in caplog.text


def test_a_sample_finds_a_small_file_after_a_large_one(caplog):
    large = write("a.conllu", several(f"//NOUN/2/nsubj naps/nap/VERB/0/root/{FINITE}", 3000))
    asc.extract([large, write("b.conllu", several(f"/_/NOUN/2/nsubj naps/nap/VERB/0/root/{FINITE}", 4))])
    assert "b.conllu: many nouns" in caplog.text and "a.conllu: many" not in caplog.text


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize(("tag", "hint"), [("VGB", "VBG"), ("VBD|VBN", '["VBD", "VBN"]'), ("VBG", None)])
def test_an_xpos_of_the_rules_that_no_word_has_is_named(tag, hint, indexed, caplog):
    rules = write("my.toml", f'extends = "en"\n[verbs]\nskip = [{{child = {{xpos = "{tag}"}}}}]\n')
    source = asc.index(EN.corpus, "a.asc").sources[0].path if indexed else EN.corpus
    for _ in range(2):
        caplog.clear()
        asc.extract(asc.Corpus(source, rules))
        notes = [note for note in caplog.messages if f"xpos '{tag}'" in note]
        assert [hint in note for note in notes] == ([True] if hint else [])


def test_an_index_that_is_fit_for_one_search_is_still_checked_for_another(caplog):
    asc.index([EN.corpus, write("bare.conllu", NO_LEMMAS)], "a.asc")
    for query, notes in [('[upos="VERB"]', 0), ('[lemma="hunt"]', 1)] * 2:
        caplog.clear()
        asc.count_hits("a.asc", query)
        assert sum("bare.conllu" in note for note in caplog.messages) == notes
