"""The workbench's Compare section: every count leads to its lines, and the tables are those of the library."""

import html
import io
import re
from pathlib import Path

import polars as pl
import pytest
from helpers import EN, ET, sentence, write
from web_helpers import application, as_read, finished, shared_application, signed_in

import asc
from asc.corpus.summary import usual_parts

DATIVE = {"first": "nsubj V iobj obj", "second": "nsubj V obj obl+to"}
LENT = "She/she/PRON/2/nsubj lent/give/VERB/0/root/VerbForm=Fin him/he/PRON/2/iobj zebras/zebra/NOUN/2/obj"
SAMPLED = 4
PAGES = [
    ("corpora", {"a": "genre=news; doc_id=*"}),
    ("corpora", {"a": "genre=n*", "b": "genre=fiction; doc_id=*", "show": "schematic"}),
    ("corpora", {"b": "other", "verb": "give"}),
    ("corpora", {"a": "genre=news", "pos": "noun", "show": "schematic"}),
    ("words", {"first": "give"}),
    ("words", {"first": "give", "second": "send"}),
    ("words", {"first": "give", "second": "send", "show": "obj"}),
    ("words", {"first": "give", "second": "tell", "show": "nsubj"}),
    ("alternations", {}),
    ("alternations", DATIVE),
    ("productivity", {}),
    ("productivity", {"show": "nsubj V obj"}),
    ("productivity", {"pos": "adj"}),
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    other = tmp_path_factory.mktemp("other") / "zebras.conllu"
    other.write_text(sentence(LENT) * 30, encoding="utf-8")
    return signed_in(shared_application(tmp_path_factory, rules="en", other=other))


def links(text, path):
    return [html.unescape(url) for url in re.findall(f'(?:href|src)="({path}[^"]*)"', text)]


def counts(text):
    return [(html.unescape(url), int(count)) for url, count in re.findall(r'href="([^"]*)" data-count="(\d+)"', text)]


def rows_behind(client, url):
    """Return the rows of a list, from all its pages."""
    text = finished(client, url)
    rows = text.split(" data-row>")[1:]
    following = re.search('href="([^"]*)" rel="next"', text)
    return rows + rows_behind(client, html.unescape(following[1])) if following else rows


@pytest.mark.parametrize(("view", "asked"), PAGES)
def test_a_count_leads_to_as_many_lines(client, view, asked):
    found = counts(finished(client, f"/compare/{view}", **asked))
    assert found
    for url, count in found[:SAMPLED] + found[SAMPLED:][-2:]:
        assert len(rows_behind(client, url)) == count, url


def test_the_lines_of_a_filler_have_it(client):
    text = finished(client, "/compare/words", first="give", second="send", show="obj")
    ((url, _),) = counts(text.partition("<bdi>(pronoun)</bdi>")[2].partition("</tr>")[0])
    objects = re.findall('data-slot="obj">([^<]*)', finished(client, url))
    assert sorted(objects) == ["anything", "it", "that"]


def test_the_second_corpus_has_its_own_lines_and_trees(client):
    text = finished(client, "/compare/corpora", b="other", verb="give")
    (url,) = [url for url, _ in counts(text) if "count_b" in url]
    lines = finished(client, url)
    assert "30 lines" in lines and "zebras" in lines
    assert "zebras" in client.get(links(lines, "/tree")[0]).text


@pytest.mark.parametrize(
    ("view", "asked", "twin"),
    [
        ("corpora", {"a": "genre=news"}, lambda: asc.compare(EN.corpus, where_a="genre=news")),
        ("words", {"first": "give", "second": "send"}, lambda: asc.contrast(EN.corpus, "give", "send")),
        ("alternations", DATIVE, lambda: asc.alternations(EN.corpus, *DATIVE.values())),
    ],
)
def test_a_page_has_its_plot_and_the_table_of_its_command(client, view, asked, twin):
    text = finished(client, f"/compare/{view}", **asked)
    (plot,) = links(text, "/compare/plot")
    for url in (plot, plot + "&narrow=1"):
        assert client.get(url).mimetype == "image/svg+xml"
    workbook, csv = (client.get(url).data for url in links(text, "/compare/table"))
    assert workbook.startswith(b"PK")
    table = pl.read_csv(io.BytesIO(csv))
    expected = twin()
    assert table.columns == list(expected.columns)
    assert table.select("count_a", "count_b").rows() == list(zip(expected.count_a, expected.count_b, strict=True))


def test_an_entry_leads_to_similar_words_and_on_to_their_contrast(client):
    (url,) = links(client.get("/verb?name=give").text, r"/compare/words\?")
    contrast = links(finished(client, url), r"/compare/words\?")[0]
    assert "Log ratio" in finished(client, contrast)


def test_parts_are_values_or_how_ids_begin():
    clause = "It/it/PRON/2/nsubj rains/rain/VERB/0/root"
    kinds = ["reviews", "email"] * 40
    texts = [
        f"# newdoc id = {kind}-{at}\n# year = {1990 + at % 2}\n{sentence(clause)}" for at, kind in enumerate(kinds)
    ]
    corpus = asc.Corpus(write("parts.conllu", "".join(texts)), "en", shard_bytes=2000)
    assert usual_parts(corpus) == {"doc_id": ["email*", "reviews*"], "year": ["1990", "1991"]}


@pytest.mark.parametrize(
    ("view", "asked", "message"),
    [
        ("corpora", {"a": "genre=nwes"}, "news"),
        ("corpora", {"a": "genre=news", "b": str(EN.corpus)}, "KEY=VALUE"),
        ("corpora", {"a": "genre=*; doc_id=*"}, "Side B is empty"),
        ("corpora", {"a": "<b>=x"}, "no metadata '&lt;b&gt;'"),
        ("words", {"first": "give", "second": "give"}, "two different words"),
        ("words", {"first": "giev"}, "give"),
        ("alternations", {"first": "nsubj V", "second": "V obj"}, "Did you mean: 'nsubj V obj'"),
        ("alternations", {"first": "nsubj V"}, "Give two constructions"),
        ("productivity", {"sample": "-1"}, "“Sample”"),
        ("lines", {"view": "productivity", "row": "9" * 30, "count": "tokens"}, "no such count"),
        ("table", {"view": "productivity", "format": "../x"}, "no such format"),
        ("plot", {"view": "words"}, "no comparison"),
    ],
)
def test_a_slip_is_explained(client, view, asked, message):
    problem = finished(client, f"/compare/{view}", **asked).partition('class="problem"')[2].partition("</main>")[0]
    assert message in problem.replace("&#39;", "'") and "`asc" not in problem


def test_a_word_is_looked_up_under_its_own_part_of_speech(client):
    assert '<option value="any">' in finished(client, "/compare/words")
    for chosen in ("", "any", "noun"):
        text = finished(client, "/compare/words", first="young", pos=chosen)
        assert "Adjectives like" in text and "pos=adj" in links(text, "/compare/table")[0]


def test_without_a_second_corpus_the_page_says_how_to_give_one(sample_app):
    client = signed_in(sample_app)
    assert "--compare OTHER" in as_read(finished(client, "/compare/corpora"))
    assert client.get("/compare/corpora?b=other").status_code == 404


def test_a_second_corpus_that_is_too_small_to_show_its_language_has_the_rules_of_the_first():
    client = signed_in(application(other=write("tiny.conllu", sentence(LENT))))
    assert counts(finished(client, "/compare/corpora", b="other", verb="give"))


def test_a_second_corpus_in_another_language_is_refused_at_the_start():
    with pytest.raises(asc.AscError, match="cannot be compared"):
        application(other=ET.corpus)
    assert not Path("own.sqlite").exists()
