"""Reranking with the real model: the passages that it reads, its rounds, and the workbench's refinement."""

import itertools
import re
import sys
import threading

import numpy as np
import polars as pl
import pytest
from helpers import EN, as_conllu, corpora, rows, saved, sentence, write
from hypothesis import Phase, given, settings
from web_helpers import as_read, finished, opened, values

import asc
from asc.corpus.corpus import Corpus
from asc.search.hits import find_hits
from asc.search.queries import parse_query
from asc.search.ranking import learned, passages, reading
from asc.search.ranking.reranking import Reranker
from asc.search.ranking.surroundings import PASSAGE_PREFIX, Surroundings
from asc.semantics import hub
from asc.semantics.encoder import Encoder

RUN = 'pattern { V [lemma="run"] }'
BUSINESSES = ["company", "shop", "hotel", "bakery", "school", "farm"]
DISTANCES = ["mile", "marathon", "race", "lap", "kilometre", "sprint"]
SEEDS = "sent_id,V.id\nshe-company,2\nwe-hotel,2\n"


def running(subjects=("she", "we")):
    """Return "she ran a shop" and its like. Only the forms tell the senses apart, since no object has a lemma."""
    nouns = itertools.chain(*zip(DISTANCES, BUSINESSES, strict=True))
    clauses = (
        sentence(f"{who}/x/PRON/2/nsubj ran/run/VERB/0/root a//DET/4/det {noun}/x/NOUN/2/obj", f"{who}-{noun}")
        for noun, who in itertools.product(nouns, subjects)
    )
    return write("c.conllu", "".join(clauses))


def are_businesses(sent_ids):
    return [sent_id.partition("-")[2] in BUSINESSES for sent_id in sent_ids]


@pytest.fixture
def search(cli):
    def run(*options, query=RUN, seeds=SEEDS):
        return cli("search", running(), query, "--seeds", write("seeds.csv", seeds), *options)

    return run


@pytest.fixture
def asked(monkeypatch):
    """The passages of each call for vectors in context."""
    calls = []
    in_context = Encoder.in_context

    def noting(encoder, texts, *others):
        calls.append(set(texts.list.join(" ")))
        return in_context(encoder, texts, *others)

    monkeypatch.setattr(Encoder, "in_context", noting)
    return calls


@settings(max_examples=15, phases=[Phase.generate])
@given(corpora)
def test_a_passage_has_the_words_near_each_slot(corpus):
    query = parse_query('a:[upos="ADP"]? b:[upos="NOUN"] []* c:[upos="VERB"]')
    with saved(as_conllu(corpus)) as path, pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "REACH", 1)
        hits = find_hits(Corpus(path), query, describe=Surroundings(("a", "b", "c"), with_passages=True))
    for hit in hits.iter_rows(named=True):
        ids = {node: hit[f"{node}.id"] for node in "abc"}
        tree = corpus[int(hit["sent_id"][1:]) - 1]
        near = [word for word in tree if any(own and abs(word["id"] - own) <= 1 for own in ids.values())]
        assert hit[f"{PASSAGE_PREFIX}passage"].split("\t") == [word["lemma"] for word in near]
        for node, own in ids.items():
            expected = [word["id"] for word in near].index(own) if own else -1
            assert hit[f"{PASSAGE_PREFIX}{node} place"] == expected


@pytest.mark.parametrize(
    ("query", "options"),
    [
        (RUN, []),
        (RUN, ["--similarity", "context", "--vectors", f"hf:{hub.DEFAULT_MODEL}"]),
        ('[]  V:[lemma="run"] [upos="ADV"]?', []),
        ("pattern { V -[nsubj]-> S }", ["--slot", "V"]),
    ],
)
def test_context_tells_senses_apart_that_lemmas_and_syntax_do_not(model, search, query, options):
    found = rows(search("--why", *options, query=query).out)
    assert are_businesses(hit["sent_id"] for hit in found) == [True] * 12 + [False] * 12
    assert re.search(r"[V2] context ~ run \+\d", found[2]["why"])


def test_false_seeds_alone_sink_their_sense(model):
    seeds = pl.DataFrame({"sent_id": ["she-mile", "we-race"], "V.id": 2, "label": False})
    found = asc.find_hits(running(), construction="nsubj V obj", seeds=seeds, slots="V")
    assert are_businesses(found["sent_id"]) == [True] * 12 + [False] * 12


@pytest.mark.parametrize(
    "options",
    [["--vectors", "corpus"], ["--similarity", "lemma,syntax"], ["--vectors", "v.vec"], ["--ranker", "centroid"]],
)
def test_a_ranking_that_names_other_means_uses_no_model(model, search, monkeypatch, options):
    write("v.vec", "run 1 0\n")
    monkeypatch.setattr(hub, "fetch_default_model", lambda: pytest.fail("The model was fetched."))
    run = search(*options)
    assert run.status == 0 and "pip install" not in run.err


def test_without_the_extra_the_corpus_serves_and_that_is_said_once(search, monkeypatch):
    monkeypatch.delenv("ASC_VECTORS")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    run = search()
    chosen = search("--vectors", "corpus")
    assert run.out == chosen.out and run.err.count('pip install ".[vectors]"') == 1 and "pip" not in chosen.err
    refused = search("--similarity", "context")
    assert refused.status == 1 and 'pip install ".[vectors]"' in refused.err


def test_the_centroid_ranker_has_no_context(search):
    assert "'context' is for the learned one" in search("--ranker", "centroid", "--similarity", "context").err


def test_a_static_model_ranks_by_its_lemmas(model, search):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models

    tokenizer = Tokenizer(models.WordLevel({"x": 0, "run": 1}, unk_token="x"))
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, embedding_dim=4)]).save("static", create_model_card=False)
    run = search("--vectors", "hf:static")
    assert len(rows(run.out)) == 24 and "the ranking has no context" in run.err


@pytest.fixture
def small_rounds(monkeypatch):
    monkeypatch.setattr(reading, "MOST_READ", 40)
    monkeypatch.setattr(reading, "ROUND", 20)
    monkeypatch.setattr(reading, "DRAWN", 10)
    monkeypatch.setattr(learned, "MAX_UNLABELLED", 20)


def test_of_many_hits_the_best_are_read_and_the_cache_changes_nothing(
    model, small_rounds, asked, monkeypatch, tmp_path
):
    monkeypatch.setenv("ASC_CACHE", str(tmp_path / "empty"))
    query = parse_query("pattern { V -[obj]-> N }")
    reranker = Reranker(Corpus(EN.corpus), query)
    is_pronoun = reranker.hits["N.lemma"].is_in(["I", "we", "you", "he", "she", "they"])
    labels = is_pronoun.clear(len(is_pronoun)).scatter(is_pronoun.arg_true()[:5], True)
    cold = reranker.ranked(labels, why=True)
    assert len(asked) == 2 and len(set.union(*asked)) <= 40 < len(cold)
    assert cold.equals(Reranker(Corpus(EN.corpus), query).ranked(labels, why=True))

    final = reranker.final_reading(labels)
    is_read = np.isin(np.arange(len(labels)), final.hits)
    is_true = is_pronoun.to_numpy()
    assert is_read[is_true].mean() > 2 * is_read[~is_true].mean()
    # The hits that were not read get about the scores that they would have got.
    scores = reranker.scores(labels, final)
    monkeypatch.setattr(reading, "MOST_READ", len(labels))
    if_read = Reranker(Corpus(EN.corpus), query).scores(labels)
    assert np.abs(scores - if_read)[~is_read].mean() < 0.1


def test_a_terminal_gets_a_first_ranking_only_if_the_model_has_work_to_do(model, search, monkeypatch, tmp_path):
    monkeypatch.setenv("ASC_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    cold = search()
    warm = search()
    assert "so far" in cold.err and "a mile" in cold.err and "so far" not in warm.err and cold.out == warm.out


def test_the_workbench_ranks_at_once_and_offers_the_better_ranking(model, monkeypatch):
    client = opened(running())
    release = threading.Event()
    read = reading.Reader.read

    def held(*arguments):
        release.wait(60)
        return read(*arguments)

    def mark(text, sent_id):
        place = values(text, "sent_id").index(sent_id)
        hit = {name: values(text, name)[place] for name in ("sent_id", "words", "sentence")}
        client.post("/search/mark", data=hit | {"q": RUN, "label": "true"})

    def lines(text):
        return values(text, "sent_id"), re.findall(r">(\d\.\d\d)</span>", text)

    monkeypatch.setattr(reading.Reader, "read", held)
    monkeypatch.setattr("asc.web.pages.PATIENCE", 0)
    monkeypatch.setattr("asc.web.search.PATIENCE", 60)
    everything = finished(client, "/search", q=RUN)
    mark(everything, "she-company")
    mark(everything, "we-hotel")
    pinned = client.get("/search", query_string={"q": RUN, "show": "unmarked"}).location
    try:
        first = client.get(pinned).text
        assert "is reading: 0 of 24 hits" in as_read(first) and "better ranking" not in first
        assert "Reading the hits" not in client.get("/jobs").text
        client.post(re.search(r"/jobs/\w+/stop", first)[0])
    finally:
        release.set()
    assert "was stopped after 0 of 24" in as_read(finished(client, pinned))

    client.get(f"{pinned}&again=1")
    later = finished(client, pinned)
    assert "has read 24 hits" in as_read(later) and "Show the better ranking" in later
    assert lines(later) == lines(first) and not all(are_businesses(values(first, "sent_id")[:10]))
    better = finished(client, "/search", q=RUN, show="unmarked")
    assert all(are_businesses(values(better, "sent_id")[:10])) and "better ranking" not in better
