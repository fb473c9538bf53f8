"""The workbench while it starts: what it shows, what has to wait, and what a failure or Ctrl-C leaves behind."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import EN, sentence, write
from playwright.sync_api import expect
from web_helpers import TOKEN, Site, as_read, finished, opened, signed_in, values

import asc
from asc.errors import AscError
from asc.semantics.resources import Resources
from asc.web import pages
from asc.web.app import create_app
from asc.web.jobs import Job
from asc.web.starting import Stage
from asc.web.workbench import Workbench

LEXICON = Path("own.sqlite")


@pytest.fixture
def bench(monkeypatch):
    """A workbench that has not been prepared."""
    monkeypatch.setattr(pages, "START_PATIENCE", 0)
    return Workbench(asc.Corpus(EN.corpus), LEXICON, Resources())


def failing(error):
    def fail(*arguments):
        raise error

    return fail


def test_every_page_shows_the_progress_until_the_corpus_is_open(bench):
    app = create_app(bench, TOKEN)
    client = signed_in(app)
    paths = {rule.rule for rule in app.url_map.iter_rules() if "GET" in rule.methods and not rule.arguments}
    for path in paths - {"/jobs"}:
        response = client.get(path, follow_redirects=True)
        assert response.status_code == 200 and "Opening the corpus" in response.text, path
    assert not LEXICON.exists()


def test_the_corpus_is_searched_during_the_build_and_a_mark_waits_for_it(bench, monkeypatch):
    may_build = threading.Event()
    build = bench._build
    monkeypatch.setattr(bench, "_build", lambda pos: may_build.wait(30) and build(pos))
    app = create_app(bench, TOKEN)
    client = signed_in(app)
    query = '[lemma="give"]'
    with ThreadPoolExecutor(2) as pool:
        pool.submit(bench.prepare)
        assert bench.start.wait_for(Stage.SEARCHABLE, 30)
        assert "search the corpus meanwhile" in as_read(client.get("/verbs").text)
        text = finished(client, "/search", q=query)
        hit = {name: values(text, name)[0] for name in ("sent_id", "words", "sentence", "revision")}
        marking = pool.submit(signed_in(app).post, "/search/mark", data=hit | {"q": query, "label": "true"})
        assert not LEXICON.exists() and not marking.done()
        may_build.set()
    assert marking.result().status_code == 303
    assert finished(client, "/search", q=query).count('aria-pressed="true"') == 1
    assert "give" in client.get("/verbs").text


def test_ctrl_c_in_the_middle_of_writing_leaves_no_entry_and_the_next_start_builds(bench, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("asc.lexicon.evidence.building.store_slot_labels", failing(KeyboardInterrupt()))
        bench.prepare()
    assert [path.stat().st_size for path in Path().glob("own.sqlite*")] == [0]
    refusal = signed_in(create_app(bench, TOKEN)).post("/undo", data={"change": 1})
    assert refusal.status_code == 503 and "stopped in the terminal" in refusal.text
    assert "give" in opened().get("/verbs").text


def test_ctrl_c_that_reaches_a_search_leaves_no_traceback(caplog):
    job = Job("Searching", "", passing=True)
    job.start(failing(KeyboardInterrupt()))
    job.wait(30)
    assert job.stopped and not job.error and not caplog.text


def test_a_failure_behind_the_first_page_ends_the_command_with_its_message(cli, monkeypatch):
    monkeypatch.setattr(Workbench, "_build", failing(AscError("The disk is full.")))
    result = cli("serve", write("a.conllu", sentence("Go/go/VERB/0/root")), "--port", 0)
    assert "The workbench is at" in result.out and "Error: The disk is full." in result.err


def test_the_first_page_goes_on_by_itself(bench, page):
    site = Site(create_app(bench, TOKEN))
    site.visit(page, "/verb?name=give")
    expect(page.get_by_role("heading", name="Getting ready")).to_be_visible()
    bench.prepare()
    expect(page.get_by_text("Add a sense")).to_be_visible()
    assert "give" in page.title()
    site.stop()


def test_the_first_page_shows_a_failure(bench, page, monkeypatch):
    monkeypatch.setattr(bench, "_open_corpus", failing(AscError("The disk is full.")))
    site = Site(create_app(bench, TOKEN))
    site.visit(page, "/verbs")
    with pytest.raises(AscError):
        bench.prepare()
    assert bench.start.error_is_shown.wait(30)
    site.stop()
    expect(page.locator("#problem")).to_have_text("The disk is full.")
