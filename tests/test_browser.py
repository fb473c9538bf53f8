"""A lexicographer's round in headless Chromium, against the real command."""

import json
from pathlib import Path
from urllib.parse import quote

from helpers import EN, rows, sentence, write
from playwright.sync_api import expect
from web_helpers import serving

import asc

OBJECTS = "pattern { V [upos=VERB]; V -[obj]-> O }"


def button(within, name):
    return within.get_by_role("button", name=name).first


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_decisions_outlive_a_restart_and_reach_the_export(page):
    with serving("--port", 0, page=page) as url:
        page.goto(url)
        page.get_by_label("Find a verb").fill("giv")
        expect(page).to_have_url(f"{url}/verbs?q=giv")
        page.get_by_role("link", name="give", exact=True).click()
        kept, dropped = (page.locator(".card").nth(at) for at in range(2))
        names = [card.locator("h2 .slots").inner_text() for card in (kept, dropped)]
        example = kept.locator(".examples li").nth(1)
        text = example.locator(".sentence").inner_text()
        assert text in EN.corpus.read_text(encoding="utf-8")
        assert example.locator("mark.verb").inner_text() in {"give", "gives", "gave", "given", "giving"}
        expect(page.locator(".reasons").first).to_contain_text("Always an argument")

        button(kept, "Accept").click()
        kept.get_by_placeholder("Add a note").first.fill("The main sense")
        button(example, "Pick").click()
        button(dropped, "Reject").click()
        expect(button(dropped, "Rejected")).to_have_attribute("aria-pressed", "true")
        example.get_by_role("link", name="Tree").click()
        expect(page.locator("h1")).to_have_text(text)
        expect(page.locator(".tree .relation", has_text="root")).to_have_count(1)

    with serving("--port", url.rpartition(":")[2]):
        page.goto(f"{url}/verb?name=give")
        expect(button(kept, "Accepted")).to_be_visible()
        expect(button(dropped, "Rejected")).to_be_visible()
        expect(kept.get_by_placeholder("Add a note").first).to_have_value("The main sense")
        kept.get_by_role("link", name="Verbs with this construction").click()
        expect(page.locator("tr", has=page.get_by_role("link", name="give", exact=True))).to_contain_text("accepted")
        page.get_by_role("link", name="Export").click()
        (entry,) = json.loads(downloaded(page, "Download JSON, accepted only"))["entries"]
        (item,) = entry["constructions"]
        assert (entry["headword"], item["construction"], item["note"]) == ("give", names[0], "The main sense")
        assert [one["text"] for one in item["examples"]] == [text]
        assert f"give,,{names[1]}," not in downloaded(page, "Download CSV")


def test_the_keyboard_decides_and_undoes_and_a_note_survives_leaving_the_page(page):
    with serving("--port", 0, page=page) as url:
        page.goto(f"{url}/verbs?q=give")
        page.keyboard.type("jo")
        expect(page.locator("h1")).to_have_text("give")
        page.wait_for_load_state()
        head, note = page.locator(".head").first, page.get_by_placeholder("Add a note").first
        page.keyboard.type("jar")
        expect(button(head, "Rejected")).to_be_visible()
        page.keyboard.type("nrare, but kept\n")
        expect(page.locator("footer")).to_contain_text("Changed the note")
        page.keyboard.type("u")
        expect(note).to_have_value("")
        page.keyboard.type("u")
        expect(button(head, "Accepted")).to_be_visible()
        page.keyboard.type("nhalf typed")
        page.get_by_role("link", name="Export").click()
        expect(page.locator("h1")).to_have_text("Export")
        page.goto(f"{url}/verb?name=give")
        expect(note).to_have_value("half typed")


def test_a_note_that_cannot_be_saved_stays_on_the_page_with_a_warning(page):
    with serving("--port", 0, page=page) as url:
        page.goto(f"{url}/verb?name=give")
    page.keyboard.type("jnmy words\n")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    with serving("--port", url.rpartition(":")[2]):
        expect(page.locator("footer")).to_contain_text("Changed the note")
        page.reload()
        expect(page.get_by_placeholder("Add a note").first).to_have_value("my words")


def test_marks_rerank_as_the_command_does_and_become_seeds_and_an_entry(page):
    def listed():
        return [hit.get_attribute("data-hit") for hit in page.locator(".kwic li").all()]

    with serving("--port", 0, page=page) as url:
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


def test_a_candidate_is_one_click_from_its_hits_and_a_slot_from_its_map(page):
    with serving("--port", 0, page=page) as url:
        page.goto(f"{url}/candidates")
        button(page, "Find").click()
        row = page.locator("tr[data-row]").first
        hits = row.locator("td").first.inner_text()
        row.get_by_role("link").click()
        expect(page.locator(".toolbar b")).to_have_text(f"{hits} hits")
        page.goto(f"{url}/verb?name=give")
        page.get_by_role("link", name="Map").first.click()
        expect(page.locator(".map text").first).to_be_visible()
        page.locator(".map a").first.click()
        expect(page.locator(".kwic mark").first).to_be_visible()
        page.goto(f"{url}/search?q={OBJECTS}")
        page.get_by_role("link", name="O (").click()
        expect(page.locator(".map text").first).to_be_visible()


def test_a_script_in_a_corpus_or_a_note_is_shown_as_text(page):
    evil = "<script>alert(1)<∕script><img"
    words = f"{evil}//NOUN/2/nsubj {evil}//VERB/0/root {evil}//NOUN/2/obj"
    write("evil.conllu", "".join(sentence(words, f'"{evil}{at}') for at in range(12)).replace("∕", "/"))
    evil = evil.replace("∕", "/")
    with serving("evil.conllu", "--port", 0, page=page) as url:
        page.goto(f"{url}/verb?name={quote(evil)}")
        page.keyboard.type(f'jn">{evil}\n')
        expect(page.locator("footer")).to_contain_text(f"Changed the note on {evil}")
        page.reload()
        expect(page.get_by_placeholder("Add a note").first).to_have_value(f'">{evil}')
        paths = ["verbs", "constructions", "construction?slots=V+nsubj+obj", "search?q=[]", "candidates?top=5"]
        paths += [f"tree?id=%22{evil}1&mark={evil}:1", f"search?q=[{evil}", f"verb?name=x{evil}"]
        for path in [*paths, f"collocates?headword={evil}&relation=obj"]:
            page.goto(f"{url}/{path}")
            expect(page.locator("main")).to_contain_text(evil)
            assert page.locator("body script, body img").count() == 0
