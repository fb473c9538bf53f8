"""Marking hits, ranking by the marks, and stopping jobs, without a browser."""

import logging
import re
import threading
from pathlib import Path

import pytest
from helpers import rows, sentence, write
from test_lexicons import wordnet
from web_helpers import application, finished, opened, signed_in, values

import asc
from asc.commands import _Notes
from asc.progress import log
from asc.search.matching.sequences import SequenceQuery
from asc.semantics.resources import Resources
from asc.web import jobs

NOUNS = ["tea", "stone", "brick", "milk", "plank", "juice"]
OBJECTS = "pattern { V -[obj]-> N }"


def bought(nouns):
    return "".join(sentence(f"buy//VERB/0/root {noun}//NOUN/1/obj", f"s{at}") for at, noun in enumerate(nouns))


def mark(client, query, place, label):
    text = finished(client, "/search", q=query)
    hit = {name: values(text, name)[place] for name in ("sent_id", "words", "sentence")}
    return client.post("/search/mark", data=hit | {"q": query, "label": label})


def to_judge(client, query):
    return values(finished(client, "/search", q=query, show="unmarked"), "sentence")


def nouns_to_judge(client):
    return [re.findall(r"\w+", text)[1] for text in to_judge(client, OBJECTS)]


@pytest.mark.parametrize("resource", ["vectors", "wordnet"])
def test_vectors_or_a_wordnet_lift_the_words_that_are_like_a_true_one(resource):
    drinks = {"tea", "milk", "juice"}
    points = "".join(f"{noun} {'1 0.1' if noun in drinks else '0.1 1'}\n" for noun in NOUNS)
    above = {"thing": "", "drink": "thing", "stuff": "thing"}
    above |= {noun: "drink" if noun in drinks else "stuff" for noun in NOUNS}
    files = {"vectors": write("v.vec", f"6 2\n{points}"), "wordnet": write("wn.xml", wordnet(above))}
    client = opened(write("c.conllu", bought(NOUNS)), resources=Resources(**{resource: files[resource]}))

    # A false mark alone leaves the corpus's order.
    mark(client, OBJECTS, 1, "false")
    assert nouns_to_judge(client) == ["tea", "brick", "milk", "plank", "juice"]
    assert mark(client, OBJECTS, 0, "true").location.startswith("http://localhost/search?q=")
    assert nouns_to_judge(client) == ["milk", "juice", "brick", "plank"]

    # A page that was handed out keeps its hits and their scores, whatever is marked on it.
    pinned = client.get("/search", query_string={"q": OBJECTS, "show": "unmarked"}).location
    scores = re.findall(r">(\d\.\d\d)</span>", before := finished(client, pinned))
    mark(client, OBJECTS, 3, "false")
    after = finished(client, pinned)
    assert values(after, "sent_id") == values(before, "sent_id") == ["s3", "s5", "s2", "s4"]
    assert re.findall(r">(\d\.\d\d)</span>", after) == scores and len(scores) == 4
    assert "Marked a hit as true" in (history := finished(client, "/history")) and "<ins>" not in history


def test_hits_that_differ_only_in_length_have_their_own_marks_and_seeds():
    # The two words of "del" are shown as one, so even the marked sentences of two hits are the same.
    words = sentence("sale//VERB/0/root de//ADP/4/case el//DET/4/det mar//NOUN/1/obl", "s1")
    write(
        "c.conllu",
        words.replace("2\tde\t", "2-3\tdel" + "\t_" * 8 + "\n2\tde\t") + bought(NOUNS[2:]).replace("= s", "= t"),
    )
    query = '(?all) [pos="VERB"] []+'
    client = opened("c.conllu")
    mark(client, query, 0, "false")
    mark(client, query, 1, "true")
    labels = re.findall(r'<li id="hit-\d+" class="(\w+)', finished(client, "/search", q=query))
    assert labels[:3] == ["reject", "accept", "open"]

    seeds = client.get("/search/seeds", query_string={"q": query}).text
    assert len(rows(seeds)) == 2
    ranked = asc.find_hits("c.conllu", query, seeds=write("seeds.tsv", seeds))
    assert ranked.dropna(subset="label")[["2.lemma", "label"]].values.tolist() == [["de el", True], ["de", False]]
    assert list(ranked[ranked["label"].isna()]["sentence"]) == to_judge(client, query)
    # Ids alone, or with words that fit no hit, name all three.
    for table in ("sent_id\t2.id\ns1\t2\n", "sent_id\t2.id\t2.form\ns1\t2\tother\n"):
        assert asc.find_hits("c.conllu", query, seeds=write("seeds.tsv", table))["label"].count() == 3


def test_stop_ends_a_job_of_many_shards_early_and_it_can_be_run_again_while_it_is_stopping(monkeypatch):
    app = application(write("c.conllu", bought(NOUNS * 40)), shard_bytes=800)
    client = signed_in(app)
    entered = threading.Event()
    release = threading.Event()
    shards = []
    match = SequenceQuery.match

    def held_match(query, words):
        shards.append(query)
        entered.set()
        release.wait()
        return match(query, words)

    monkeypatch.setattr(SequenceQuery, "match", held_match)
    monkeypatch.setattr("asc.web.discovery.PATIENCE", 0)
    monkeypatch.setattr("asc.web.pages.PATIENCE", 0)
    path = '/fillers?q=[pos="NOUN"]&slot=1'
    try:
        stop = re.search(r"/jobs/\w+/stop", client.get(path).text)[0]
        entered.wait()
        client.post(stop)
        assert "Stopping…" in client.get(path).text
        assert "Stopping…" not in client.get(f"{path}&again=1", follow_redirects=True).text
    finally:
        release.set()
    assert "6 words, met 240 times" in finished(client, path)
    stopped, again = app.extensions["asc"].jobs
    stopped.wait(20)
    assert not stopped.results and not stopped.error
    assert shards.count(shards[0]) < len(shards) - shards.count(shards[0])

    again.seen = False
    bar = client.get("/jobs").text
    assert "position 1 of [pos=" in bar and "is ready" in bar
    client.post(re.search(r"/jobs/\w+/dismiss", bar)[0])
    assert "is ready" not in client.get("/jobs").text


def test_searches_that_nobody_waits_for_give_way_to_a_new_one():
    release = threading.Event()

    def work():
        yield "first hits"
        release.wait()

    searches = jobs.Jobs()
    try:
        for number in range(2 * jobs.RUNNING_AT_ONCE):
            searches.get(number, str(number), "", work, passing=True).wait(20, results=1)
        assert [int(job.title) for job in searches] == list(range(jobs.RUNNING_AT_ONCE, 2 * jobs.RUNNING_AT_ONCE))
    finally:
        release.set()


def test_freeing_memory_drops_only_the_searches_that_have_ended():
    release = threading.Event()
    own = jobs.Jobs()
    own.get("ended", "ended", "", lambda: iter([1]), passing=True).wait(20)
    own.get("map", "map", "", lambda: iter([1])).wait(20)
    own.get("running", "running", "", lambda: iter([release.wait()]), passing=True)
    own.drop_passing()
    release.set()
    assert [job.title for job in own] == ["map", "running"]


def test_an_unexpected_error_shows_its_traceback_in_the_terminal(monkeypatch, capsys):
    client = opened(write("c.conllu", bought(NOUNS)))
    monkeypatch.setattr(log, "handlers", [_Notes(logging.ERROR)])
    monkeypatch.setattr("asc.web.sentences.find_trees", lambda *_: 1 / 0)
    monkeypatch.setattr("asc.web.discovery.mine", lambda *_, **__: Path(None))
    assert jobs.UNEXPECTED in client.get("/tree?id=s1").text and jobs.UNEXPECTED in finished(
        client, "/candidates?top=1"
    )
    printed = capsys.readouterr().err
    assert printed.count("Traceback") == 2 and "ZeroDivisionError" in printed and "TypeError" in printed
