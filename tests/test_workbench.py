"""The workbench without a browser: who may use it, its jobs, and what its pages say."""

import html
import re
import signal
import socket
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import pytest
from helpers import EN, ET, sentence, started, wait_for, write
from scipy.stats import chi2_contingency
from web_helpers import as_read, finished, opened, serving, signed_in, values

import asc
from asc.progress import progress
from asc.web import jobs, pages


def test_it_listens_on_loopback_alone_and_says_when_the_port_is_taken(cli):
    with serving("--port", 0) as url:
        port = int(url.rpartition(":")[2])
        if Path("/proc/net/tcp").exists():
            tables = "".join(path.read_text() for path in Path("/proc/net").glob("tcp*"))
            assert re.findall(rf"(\w+):{port:04X} \w+:0000 0A", tables) == ["0100007F"]
        socket.create_connection(("127.0.0.1", port)).close()
        assert "--port" in cli("serve", "--port", port).err
    assert [path.name for path in Path().glob("*.sqlite")] == ["en_sample.lexicon.sqlite"]


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "127.0.0.1.example.test:8642"])
def test_a_foreign_host_learns_nothing(client, host):
    for path in ("/verbs", "/export/json", "/static/workbench.js", "/nothing"):
        response = client.get(path, headers={"Host": host})
        assert response.status_code == 400 and "sample" not in response.text


def test_no_other_site_can_write_or_load_a_page_unseen(client):
    lexicon = asc.Lexicon(client.application.bench.lexicon)
    form = {"item": lexicon.entry("give").patterns[0].id, "revision": 0, "decision": "accept"}
    rules = client.application.url_map.iter_rules()
    writes = [re.sub("<.*>", "x", rule.rule) for rule in rules if "POST" in rule.methods]
    del client.environ_base["HTTP_ORIGIN"]
    for origin in ("http://example.test", "http://localhost:9", "null", None):
        for path in writes:
            assert client.post(path, data=form, headers={"Origin": origin} if origin else {}).status_code == 403
    assert client.get("/edit", query_string=form).status_code == 405
    for destination, status in {"image": 403, "iframe": 403, "empty": 403, "document": 200}.items():
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        assert client.get("/verbs", headers=headers).status_code == status
    assert lexicon.history().empty
    response = client.post(
        "/edit", data=form, headers={"Origin": "http://localhost", "Referer": "http://example.test/"}
    )
    assert (response.location, list(lexicon.history()["after"])) == ("http://localhost/", ["accept"])


def test_no_request_names_a_file(client):
    secret = write("secret.tsv", "lemma\nunguessable\n").absolute()
    names = "vectors wordnet frames seeds lists list pairs plot output temp_dir lexicon corpus rules path".split()
    files = urlencode(dict.fromkeys(names, secret))
    before = set(Path().glob("[!.]*"))
    for path in ("/search?q=[]", "/candidates?top=1", "/collocates?headword=give&relation=obj"):
        assert "problem" not in finished(client, f"{path}&{files}").partition("<main")[2].partition("</main")[0]
    assert "no list" in finished(client, "/search", q="[lemma=$secret]")
    for path in (
        f"/static/{secret}",
        "/static/../app.py",
        "/static/..%2Fapp.py",
        f"/export/{secret}",
        "/export/..%2Fx",
    ):
        assert client.get(path, follow_redirects=True).status_code == 404
    assert client.get(f"/export/csv?{files}").headers["Content-Disposition"].endswith("own.csv")
    assert (set(Path().glob("[!.]*")), secret.read_text()) == (before, "lemma\nunguessable\n")


def test_a_runaway_query_is_stopped_and_the_server_lives_on(client, monkeypatch):
    assert "partial matches" in finished(client, "/search", q="pattern { A[]; B[]; C[]; D[]; E[]; F[]; G[]; H[] }")
    monkeypatch.setattr(jobs, "RUNAWAY_SECONDS", 0.3)
    slow = "pattern { A[]; B[]; C[]; D[] }" + "without { A ->> X; X.form = A.form }" * 250
    assert "was stopped after 0.3 seconds" in finished(client, "/search", q=slow)
    monkeypatch.undo()
    assert "<mark>" in finished(client, "/search", q='[lemma="give"]')


def test_a_long_job_shows_progress_blocks_nothing_and_can_be_stopped_and_run_again(client, monkeypatch):
    ended = threading.Event()

    def endless(*_, **__):
        try:
            with progress("Counting patterns") as advance:
                while True:
                    advance(0.25)
                    time.sleep(0.005)
        finally:
            ended.set()

    monkeypatch.setattr(pages, "PATIENCE", 5)
    with monkeypatch.context() as patch:
        patch.setattr("asc.web.discovery.mine", endless)
        patch.setattr("asc.web.discovery.PATIENCE", 0.2)
        patch.setattr("asc.web.workbench.Workbench.free_memory", lambda self: None)  # It may take longer than that.
        assert '<progress value="0.25"' in client.get("/candidates?top=3").text
        elsewhere = client.get("/verb?name=give").text
        assert "iobj" in elsewhere and "Counting patterns" in elsewhere and not ended.is_set()
        stop = re.search(r"/jobs/\w+/stop", elsewhere)[0]
        client.post(stop)
        assert ended.is_set() and "Stopped" in client.get("/candidates?top=3").text
    client.get("/candidates?top=3&again=1")
    assert asc.mine_ngrams(EN.corpus, top=3)["pattern"][0] in finished(client, "/candidates?top=3")


def test_searches_at_the_same_time_each_get_their_own_count():
    application = opened(shard_bytes=8000).application
    tags = ["NOUN", "VERB", "ADJ", "ADP", "DET"]
    queries = [f'[pos="{tag}" & xpos!="x" & deps!="x"]' for tag in tags]
    with ThreadPoolExecutor(len(tags)) as pool:
        texts = pool.map(lambda query: finished(signed_in(application), "/search", q=query), queries)
    corpus = EN.corpus.read_text(encoding="utf-8")
    assert [int(re.search(r"<b>(\d+) hits", text)[1]) for text in texts] == [corpus.count(f"\t{tag}\t") for tag in tags]


def test_marks_outlive_a_restart_and_stay_off_another_corpus_with_the_same_ids():
    for name, noun in {"one": "tea", "two": "milk"}.items():
        write(
            f"{name}.conllu", "".join(sentence(f"drink//VERB/0/root {noun}//NOUN/1/obj", f"s{at}") for at in range(12))
        )
    query = {"q": '[pos="NOUN"]'}
    client = opened("one.conllu")
    text = finished(client, "/search", **query)
    hit = {name: values(text, name)[3] for name in ("sent_id", "words", "sentence")}
    client.post("/search/mark", data=query | hit | {"label": "true"})
    assert values(finished(opened("one.conllu"), "/search", **query, show="true"), "sent_id") == ["s3"]
    assert 'aria-pressed="true"' not in finished(opened("two.conllu"), "/search", **query)


def test_attraction_is_the_log_likelihood_of_a_verb_against_all(client):
    found = asc.extract(EN.corpus)
    own = found[found["construction"] == "nsubj V iobj obj"].set_index("verb")
    # Only "give" has its shorter construction folded into this one.
    shorter = found[found["shorter_than"] == "nsubj V iobj obj"].set_index("verb")
    own.loc["give", "count"] += shorter["count"].item()
    (count, clauses), total = own.loc["give", ["count", "clauses"]], found.drop_duplicates("verb")["clauses"].sum()
    others = own["count"].sum() - count
    table = [[count, clauses - count], [others, total - clauses - others]]
    expected = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert f">{expected:.1f}\n" in client.get("/construction?slots=obj+iobj+nsubj+V").text


def test_in_a_language_with_cases_every_link_leads_to_a_page_and_every_count_to_as_many_lines():
    """The browser's tests do this for English."""
    client = opened(ET.corpus)
    waiting = [("/verb?name=viima", ""), ("/verbs", "")]
    kinds = Counter()
    while waiting:
        path, count = waiting.pop()
        response = client.get(path, follow_redirects=True)
        assert response.status_code == 200, path
        if response.mimetype != "text/html":
            continue
        text = finished(client, path) if "data-waiting" in response.text else response.text
        assert 'class="problem" role="alert">' not in text, path
        assert not count or re.search(f"<b>{count} (line|hit|verb|adjective|noun)", text), path
        for link, count in re.findall(r'(?:href|src)="([^"#]+)[^"]*"(?: data-count="(\d+)")?', text):
            assert link.startswith("/")
            kind = re.sub("=[^&]*|&amp;mark", "", link)
            kinds[kind] += 1
            if kinds[kind] <= (2 if count else 1):
                waiting.append((html.unescape(link), count))
    assert {"/tree", "/construction", "/lines", "/collocates", "/export/tei"} <= {
        one.partition("?")[0] for one in kinds
    }


@pytest.mark.parametrize("value", ["", "-1", "0", "9" * 30, "x", "\0", "%", "V:1:0", "obj" * 4000])
def test_no_argument_breaks_a_page(client, value):
    names = "q name slot slots id mark page show sort top min_count max_length containing over relation construction"
    names += " hits node filler side head dependent of word unexplained entry"
    paths = "/verbs /verb /verb/next /constructions /construction /tree /search /candidates /collocates /fillers"
    paths += " /verb/why /lines /example /history /printed /rebuilt"
    give = asc.Lexicon(client.application.bench.lexicon).entry("give").id
    for path in paths.split():
        for others in (
            {},
            *([{"of": give}, {"of": give, "page": "", "unexplained": ""}] if path == "/lines" else []),
            {"q": "[]", "id": "en-001", "headword": "give"},
            {"q": "[]", "node": "", "show": "unmarked"},
        ):
            response = client.get(path, query_string=dict.fromkeys(names.split(), value) | others)
            assert response.status_code < 500 and jobs.UNEXPECTED not in response.text, path


def test_a_bad_corpus_or_lexicon_is_an_error_before_anything_is_served_or_written(cli):
    write("notes.sqlite", "mine")
    assert "left alone" in cli("serve", "--port", 0, "--lexicon", "notes.sqlite").err
    assert "asc parse" in cli("serve", write("raw.conllu", "Just a text.\n"), "--port", 0).err
    assert "missing.vec" in cli("serve", "--port", 0, "--vectors", "missing.vec").err
    assert [(path.name, path.read_text()) for path in Path().glob("*.sqlite")] == [("notes.sqlite", "mine")]


def test_a_subcorpus_of_a_text_is_served_as_the_commands_see_it():
    where = {"genre": "news"}
    client, corpus = opened(where=where), asc.Corpus(EN.corpus, where=where)
    assert f"<b>{asc.count_hits(corpus, '[]')} hits" in finished(client, "/search", q="[]")
    assert "genre=news" in (text := client.get("/verbs").text) and "come from" not in text
    assert "come from en_sample.conllu, genre=news" in as_read(opened().get("/verbs").text)


def test_closing_the_terminal_leaves_no_copy_of_a_piped_corpus(tmp_path):
    with started("serve", "-", "--lexicon", "a.sqlite", "--port", 0, TMPDIR=str(tmp_path)) as process:
        process.stdin.write(EN.corpus.read_bytes())
        process.stdin.close()
        address = process.stdout.readline()
        wait_for(lambda: any(tmp_path.glob("asc-*/corpus.asc")), process)
        process.send_signal(signal.SIGHUP)
    assert address
    assert not list(tmp_path.glob("asc-*")) and not list(tmp_path.glob(".cache/indexes/*"))
