"""The language comes from the metadata, the name or the text, and indexes and lexicons remember it."""

import gzip
import io
import json
import logging
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from helpers import EN, ET, sentence, write

import asc
from asc.errors import CorpusError, LexiconError

ENGLISH = Path(EN.corpus).read_text(encoding="utf-8")
ESTONIAN = Path(ET.corpus).read_text(encoding="utf-8")
SHORT = sentence("ma//PRON/2/nsubj loen/lugema/VERB/0/root") * 3
# A language that has no rules, and a near relative that has.
AFRIKAANS = """Gister het ons vroeg opgestaan omdat my ouma wou hê dat ons saam met haar dorp toe moet ry. Die pad was
baie sleg na die reën en ons kon nie vinnig ry nie. Sy het vir ons vertel hoe sy as kind elke dag skool toe geloop het,
selfs wanneer dit in die winter bitter koud was. By die winkel het ons brood, suiker en 'n bietjie vleis gekoop. Daarna
het ons by haar suster gaan kuier, wat nog altyd in dieselfde huisie langs die kerk bly. Hulle twee gesels graag oor die
ou dae en lag so lekker dat niemand anders iets kan sê nie. My broer het buite met die honde gespeel terwyl ek in die
kombuis gehelp het om die skottelgoed te was. Teen die aand was almal moeg, maar niemand wou huis toe gaan nie. Ons het
uiteindelik besluit om daar te slaap en eers die volgende oggend terug te ry. Ek sal daardie naweek nooit vergeet nie,
want dit was die laaste keer dat die hele gesin so gelukkig bymekaar was. Volgende jaar wil ek weer soontoe gaan as ek
genoeg geld gespaar het vir die lang reis. Miskien sal my vriende ook saamkom, want hulle het nog nooit 'n regte plaas
gesien nie en vra gedurig hoe dit daar lyk."""


def sentences(text):
    return [f"{block}\n\n" for block in text.strip().split("\n\n")]


def forms(text):
    return [line.split("\t")[1] for line in text.splitlines() if line[:1].isdigit()]


def chosen(source, **options):
    corpus = asc.Corpus(source, **options)
    return corpus.rules.name, corpus.language


@pytest.mark.parametrize(
    ("name", "text", "rules", "reason"),
    [
        ("a.conllu", ESTONIAN, "et", "going by the text."),
        ("a.conllu", f"# newdoc id = a\n# language = fi\n{SHORT}", "fi", "going by the metadata."),
        ("a.conllu", f"\ufeff# meta::lang = nb-NO\r\n{SHORT}", "no", "going by the metadata."),
        ("a.vrt", '<text id="1" lang="fin">\n<s>\nmenee\tmennä\n</s>\n', "fi", "going by the metadata."),
        ("de_gsd.conllu", f"# language = Dutch\n{SHORT}", "nl", "going by the metadata."),
        ("a.conllu", f"# language = unknown\n{ENGLISH}", "en", "going by the text."),
        ("fi_tdt-ud-dev.conllu", SHORT, "fi", "going by the file's name."),
        ("et_news.conllu", SHORT, "et", "going by the file's name."),
        ("no_lemmas.conllu", ENGLISH, "en", "going by the text."),
        ("cy_ccg.conllu", SHORT, "universal", "there are none for Welsh"),
        ("a.conllu", SHORT, "universal", "could not be told"),
        ("a.conllu", sentences(ENGLISH)[0] * 100, "universal", "could not be told"),
    ],
    ids=lambda value: value[:24],
)
def test_the_run_says_in_one_line_what_it_chose_and_why(name, text, rules, reason, caplog):
    caplog.set_level(logging.INFO)
    corpus = asc.Corpus(write(name, text))
    corpus.cached("nothing", tuple, tuple)
    assert corpus.rules.name == rules
    (line,) = caplog.messages
    assert line.startswith(f"Rules: {rules}") and reason in line


def test_the_text_is_read_from_packed_files_streams_and_verticals():
    vertical = "<s>\n" + "".join(f"{form}\t_\n" for form in forms(ESTONIAN)) + "</s>\n"
    assert chosen(write("a.conllu.gz", gzip.compress(ESTONIAN.encode()))) == ("et", "et")
    assert chosen(io.StringIO(ESTONIAN)) == ("et", "et")
    assert chosen(write("a.vert", vertical), columns="form,lemma") == ("et", "et")


def test_a_language_without_rules_does_not_get_its_neighbours():
    text = sentence(" ".join(f"{word}//X/0/root" for word in AFRIKAANS.split()))
    assert chosen(write("a.conllu", text))[0] == "universal"


def test_a_few_foreign_sentences_change_nothing():
    foreign = "".join(sentences(ENGLISH)[:4])
    marked = "".join(f"# lang = en\n{one}" for one in sentences(ENGLISH)[:2])
    assert chosen(write("a.conllu", foreign + ESTONIAN)) == ("et", "et")
    assert chosen(write("b.conllu", ESTONIAN + marked)) == ("et", "et")
    assert chosen([write("c.conllu", foreign), write("d.conllu", ESTONIAN)]) == ("et", "et")


def test_half_of_each_language_in_one_file_is_a_doubt():
    assert chosen(write("a.conllu", ENGLISH + ESTONIAN)) == ("universal", "und")


def test_short_files_are_judged_together():
    for number, one in enumerate(sentences(ESTONIAN)):
        write(f"texts/{number}.conllu", one)
    assert chosen("texts") == ("et", "et")


def test_a_small_file_does_not_speak_for_a_large_one_that_could_not_be_told():
    assert chosen([write("et_edt.conllu", SHORT), write("a.conllu", SHORT * 10)]) == ("universal", "und")


def test_mixed_languages_are_an_error_that_names_the_files_and_the_way_out(cli):
    files = [write("a.conllu", ENGLISH), write("et_edt.conllu", SHORT), write("b.conllu", ESTONIAN)]
    run = cli("extract", *files)
    assert run.status == 1 and not run.out
    assert "English, going by the text: a.conllu" in run.err
    assert "Estonian, going by the file's name: et_edt.conllu, b.conllu" in run.err
    assert "--rules universal" in run.err
    assert chosen(files, rules="universal") == ("universal", "und")


def test_an_index_remembers_even_a_language_without_rules():
    asc.index(write("a.conllu", f"# language = cy\n{SHORT}"), "a.asc")
    assert chosen("a.asc") == ("universal", "cy")
    with pytest.raises(CorpusError, match=r"Welsh, going by the metadata: a\.asc"):
        asc.Corpus(["a.asc", write("b.conllu", ENGLISH)])


def test_an_index_without_a_language_opens_and_the_checksum_leaves_that_out():
    asc.index(write("et_edt.conllu", SHORT), "a.asc")
    manifest = Path("a.asc/asc-index.json")
    content = json.loads(manifest.read_text())
    first_keys = {key: content[key] for key in ("data", "rules", "partial", "shards")}
    assert content["checksum"] == zlib.crc32(json.dumps(first_keys, sort_keys=True).encode())
    assert (content.pop("language"), content.pop("evidence")) == ("et", "the file's name")
    manifest.write_text(json.dumps(content))
    assert chosen("a.asc") == ("et", "et")


def builds():
    with closing(sqlite3.connect("a.sqlite")) as database:
        return database.execute("SELECT rules, language FROM builds").fetchall()


def test_a_lexicon_lends_its_language_to_a_corpus_that_shows_none():
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(write("et_edt.conllu", SHORT), min_clauses=1)
    lexicon.build(write("a.conllu", SHORT), min_clauses=1)
    assert builds() == [("et", "et"), ("et", "et")]


def test_a_lexicon_refuses_another_language_even_after_a_build_without_one():
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(write("cy_ccg.conllu", SHORT), min_clauses=1)
    lexicon.build(write("a.conllu", SHORT), rules="universal", min_clauses=1)
    with pytest.raises(LexiconError, match=r"'cy'.*'et'"):
        lexicon.build(write("et_edt.conllu", SHORT))
    assert builds() == [("universal", "cy"), ("universal", "cy")]


def test_a_language_that_the_metadata_misspells_is_reported(caplog):
    assert chosen(write("a.conllu", f"# language = xx\n{ENGLISH}")) == ("en", "en")
    assert "Ignored the language 'xx'" in caplog.text


def test_an_index_under_universal_says_that_its_language_has_rules(caplog):
    caplog.set_level(logging.INFO)
    asc.index(write("a.conllu", ESTONIAN), "a.asc", rules="universal")
    caplog.clear()
    assert chosen("a.asc") == ("universal", "et")
    asc.info("a.asc")
    assert "Estonian has rules of its own" in caplog.text


def test_the_lexicons_language_is_the_only_one_that_a_run_names(cli):
    asc.Lexicon("a.sqlite").build(write("et_edt.conllu", SHORT), min_clauses=1)
    run = cli("lexicon", "build", write("a.conllu", SHORT), "-o", "a.sqlite")
    assert run.err.count("Rules:") == 1 and "going by the lexicon" in run.err


def test_universal_lets_no_other_language_into_a_lexicon():
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(write("et_edt.conllu", SHORT), rules="universal", min_clauses=1)
    with pytest.raises(LexiconError, match=r"Estonian.*English"):
        lexicon.build(write("a.conllu", ENGLISH), rules="universal")
    assert builds() == [("universal", "et")]


def test_a_lexicon_that_has_recorded_no_language_shows_it_in_its_examples():
    lexicon = asc.Lexicon("a.sqlite")
    lexicon.build(EN.corpus, rules="universal", min_clauses=1)
    with closing(sqlite3.connect("a.sqlite")) as database, database:
        database.execute("UPDATE builds SET language = 'und'")
    with pytest.raises(LexiconError, match=r"English.*going by its examples.*Estonian"):
        lexicon.build(write("et_edt.conllu", SHORT))
    lexicon.build(write("a.conllu", SHORT), rules="universal")
    assert builds()[-1] == ("universal", "en")
