"""A lexicographer's round in headless Chromium."""

import json
from pathlib import Path
from urllib.parse import quote

import pytest
from helpers import EN, rows, sentence, write
from playwright.sync_api import expect
from web_helpers import Site, application, serving

import asc

OBJECTS = "pattern { V [upos=VERB]; V -[obj]-> O }"


@pytest.fixture
def url(client, page):
    site = Site(client.application)
    site.visit(page, "/verb?name=give")
    yield site.url
    site.stop()


def is_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def button(within, name):
    return within.get_by_role("button", name=name).first


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_an_entry_is_written_in_the_real_command_and_reaches_the_export(page):
    with serving("--port", 0, "--editor", "Anna", page=page) as url:
        page.get_by_label("Find a verb").fill("giv")
        expect(page).to_have_url(f"{url}/verbs?q=giv")
        page.get_by_role("link", name="give", exact=True).click()
        page.get_by_text("Add a sense").click()
        page.get_by_label("Its definition").fill("To hand over")
        page.get_by_role("checkbox").first.check()
        button(page, "Add the sense").click()
        kept = page.locator(".sense .card")
        example = kept.locator(".example").nth(1)
        text = example.locator(".sentence").inner_text()
        assert text in EN.corpus.read_text(encoding="utf-8")
        assert example.locator("mark.verb").inner_text() in {"give", "gives", "gave", "given", "giving"}
        page.get_by_text("Why each slot was kept").click()
        expect(page.locator(".reasons").first).to_contain_text("Always an argument")

        button(kept, "Accept").click()
        button(example, "Pick").click()
        button(page.locator(".unsorted"), "Reject").click()
        kept.locator(".head summary").first.click()
        kept.get_by_text("Add a note").first.click()
        page.keyboard.type("The main\nsense")
        page.keyboard.press("Control+Enter")
        expect(page.locator("footer")).to_contain_text("Changed the note")
        page.reload()
        expect(button(kept, "Accepted")).to_be_visible()
        expect(kept.locator(".sentence:visible")).to_have_text([text])
        page.get_by_role("link", name="History").click()
        expect(page.locator(".history [data-row]", has_text="Anna")).to_have_count(5)
        page.get_by_role("link", name="Export").click()
        (entry,) = json.loads(downloaded(page, "Download JSON, accepted only"))["entries"]
        assert all(json.dumps(part) in json.dumps(entry) for part in ("To hand over", "The main\nsense", text))
        assert "give,,nsubj V obj obl+to," not in downloaded(page, "Download CSV")


def test_the_keyboard_decides_undoes_and_redoes_and_a_note_survives_leaving_the_page(page, url):
    head = page.locator(".head").first
    note = head.get_by_placeholder("A note")
    page.keyboard.type("jar")
    expect(button(head, "Rejected")).to_be_visible()
    # Undo is pressed while the note is being saved, and must not take back the rejection.
    page.keyboard.type("nrare, but kept")
    page.keyboard.press("Escape")
    page.keyboard.type("u")
    expect(page.locator("#redo")).to_contain_text("Changed the note")
    expect(note).to_have_value("")
    for key, state in [("u", "Accepted"), ("y", "Rejected")]:
        is_saved(page)
        page.keyboard.type(key)
        expect(button(head, state)).to_be_visible()
    page.keyboard.type("e")
    expect(head.get_by_text("Delete the pattern")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.type("nhalf typed")
    page.get_by_role("link", name="Export").click()
    expect(page.locator("h1")).to_have_text("Export")
    page.goto(f"{url}/verb?name=give")
    expect(note).to_have_value("half typed")


def test_after_a_clash_with_another_editor_either_text_can_be_kept(page, url, client):
    ben = asc.Lexicon(client.application.bench.lexicon, editor="Ben")
    page.get_by_label("Editor").fill("Anna")
    label = page.get_by_label("The pattern's label").first
    for turn, (choice, kept) in enumerate([("Discard my change", "Ben's 0"), ("Save mine over it", "mine")]):
        label.fill("mine")
        ben.edit(ben.entry("give").patterns[0], label=f"Ben's {turn}")
        label.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(f"It now reads “Ben's {turn}”")
        expect(label).to_have_value("mine")
        button(page, choice).click()
        is_saved(page)
        expect(label).to_have_value(kept)
    assert ben.history()[["editor", "after"]].values.tolist()[0] == ["Anna", "mine"]


def test_marks_rerank_as_the_command_does_and_become_seeds_and_an_entry(page, url):
    def listed():
        return [hit.get_attribute("data-hit") for hit in page.locator(".kwic li").all()]

    page.goto(f"{url}/search")
    page.keyboard.type("pattern { V -[obj]-> }\n")
    expect(page.get_by_role("alert")).to_contain_text("^")
    page.get_by_label("Query").fill(OBJECTS)
    button(page, "Search").click()
    expect(page.locator(".toolbar")).to_contain_text(f"{asc.count_hits(EN.corpus, OBJECTS)} hits")
    before = listed()
    button(page.locator(".kwic li").nth(7), "True").click()
    page.locator(".kwic li").nth(2).focus()
    page.keyboard.type("f")
    expect(page.locator(".tabs")).to_contain_text("False 1")
    assert listed() == before
    page.keyboard.type("n")
    expect(page.locator("main")).to_contain_text("Ranked by")
    after = listed()
    page.wait_for_load_state()
    first = page.locator(".kwic li").first
    expect(first).to_be_focused()
    first.blur()
    page.keyboard.type("t")
    expect(first).to_have_attribute("data-remark", "No hit was selected. Press t again to mark this one.")

    seeds = downloaded(page, "Download the marks as a seeds file")
    assert sorted(row["label"] for row in rows(seeds)) == ["false", "true"]
    ranked = asc.find_hits(EN.corpus, OBJECTS, seeds=write("seeds.tsv", seeds))
    unmarked = ranked[ranked["label"].isna()].head(25)
    assert after == [" ".join(map(str, row)) for row in unmarked[["sent_id", "V.id", "O.id"]].values]

    page.get_by_text("Save this search").click()
    page.get_by_label("Name", exact=True).fill(" ")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("needs a name")
    page.get_by_label("Name", exact=True).fill("Transitive")
    button(page, "Save").click()
    expect(page.locator("h1")).to_have_text("Transitive")
    expect(page.get_by_role("button", name="Picked")).to_have_count(1)


def test_a_candidate_is_one_click_from_as_many_hits(page, url):
    page.goto(f"{url}/candidates")
    button(page, "Find").click()
    row = page.locator("tr[data-row]").first
    hits = row.locator("td").first.inner_text()
    row.get_by_role("link").click()
    expect(page.locator(".toolbar b")).to_have_text(f"{hits} hits")


def test_a_script_in_a_corpus_or_a_note_is_shown_as_text(page):
    evil = "<script>alert(1)<∕script><img"
    words = f"{evil}//NOUN/2/nsubj {evil}//VERB/0/root {evil}//NOUN/2/obj"
    write("evil.conllu", "".join(sentence(words, f'"{evil}{at}') for at in range(12)).replace("∕", "/"))
    evil = evil.replace("∕", "/")
    site = Site(application("evil.conllu"))
    try:
        site.visit(page, f"/verb?name={quote(evil)}")
        page.keyboard.type(f'jn"></textarea>{evil}')
        page.keyboard.press("Escape")
        expect(page.locator("footer")).to_contain_text(f"Changed the note of “{evil}")
        page.reload()
        expect(page.locator(".head textarea")).to_have_value(f'"></textarea>{evil}')
        entry = page.locator(".top").get_attribute("id")
        paths = ["verbs", "constructions", "construction?slots=V+nsubj+obj", "search?q=[]", "candidates?top=5"]
        paths += [f"tree?id=%22{evil}1&mark={evil}:1", f"search?q=[{evil}", f"verb?name=x{evil}"]
        paths += [f"lines?of={entry}", f"printed?entry={entry}", "history", f"example?id=%22{evil}1"]
        for path in [*paths, f"collocates?headword={evil}&relation=obj"]:
            page.goto(f"{site.url}/{path}")
            expect(page.locator("main")).to_contain_text(evil)
            assert page.locator("body script, body img").count() == 0
    finally:
        site.stop()
