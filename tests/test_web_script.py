"""The workbench's script in Chromium: saving, morphing, keys, marking and terms. All these tests share one server."""

import threading
from urllib.parse import quote

import pytest
from flask import render_template_string, request
from playwright.sync_api import expect
from web_helpers import Site, shared_application

from asc.errors import AscError
from asc.web.pages import back

EDITOR = """{% extends "base.html" %}{% block content %}
{% for name, card in cards.items() %}
<section id="{{ name }}" tabindex="-1" data-row>
  <form method="post" action="/cards" data-autosave>
    <input type="hidden" name="id" value="{{ name }}"><input type="hidden" name="version" value="{{ card.version }}">
    <input name="label" value="{{ card.label }}"><textarea name="text">{{ card.text }}</textarea>
    <select name="role">
      {% for role in "xy" %}<option{{ " selected" if role == card.role }}>{{ role }}{% endfor %}
    </select>
  </form>
  <details><summary>More</summary>Version {{ card.version }}</details>
</section>
{% endfor %}{% endblock %}"""


class Cards:
    """A small editor with each kind of field. Its answers wait for `gate`."""

    def __init__(self):
        self.cards = {name: {"version": 0, "label": "", "text": "", "role": "x"} for name in ("one", "two")}
        self.posts = []
        self.gate = threading.Event()
        self.gate.set()

    def answer(self):
        if request.method == "GET":
            return render_template_string(EDITOR, cards=self.cards)
        form = request.form.to_dict()
        self.posts.append(form)
        self.gate.wait()
        if form["label"] == "bad":
            raise AscError("That is no label.")
        card = self.cards[form["id"]]
        card.update(form, label=form["label"].strip(), version=card["version"] + 1)
        return back()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    app = shared_application(tmp_path_factory)
    app.add_url_rule("/cards", "cards", lambda: app.cards.answer(), methods=["GET", "POST"])
    own = Site(app)
    yield own
    own.stop()


@pytest.fixture
def editor(site, page):
    site.app.cards = Cards()
    site.visit(page, "/cards")
    yield site.app.cards
    site.app.cards.gate.set()


def says(page, state):
    expect(page.locator("#saving")).to_have_text(state)


def test_each_kind_of_field_saves_itself_and_shows_what_the_server_made_of_it(page, editor):
    page.fill("#one [name=label]", " give ")
    page.keyboard.type("\n")
    expect(page.locator("#one [name=label]")).to_have_value("give")
    page.focus("#one textarea")
    page.keyboard.type("a\nb")
    says(page, "Not saved yet")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#one")).to_be_focused()
    page.select_option("#two select", "y")
    says(page, "Saved")
    assert [(post["label"], post["text"].split(), post["role"]) for post in editor.posts] == [
        (" give ", [], "x"),
        ("give", ["a", "b"], "x"),
        ("", [], "y"),
    ]
    page.reload()
    page.select_option("#two select", "x")
    says(page, "Saved")
    *earlier, last = (post["window"] for post in editor.posts)
    assert len(set(earlier)) == 1 and last not in earlier


def test_a_form_with_typing_is_left_alone_while_the_page_changes_around_it(page, editor):
    page.click("#one summary")
    editor.gate.clear()
    page.fill("#one [name=label]", "first")
    page.fill("#two textarea", "half")
    says(page, "Saving…")
    editor.cards["two"].update(version=7, label="theirs")
    editor.cards = dict(reversed(editor.cards.items()))
    editor.gate.set()
    expect(page.locator("section").first).to_have_id("two")
    expect(page.locator("#one details")).to_have_attribute("open", "")
    expect(page.locator("#two details")).to_contain_text("Version 7")
    page.keyboard.type(" typed")
    page.keyboard.press("Escape")
    says(page, "Saved")
    assert [editor.posts[-1][name] for name in ("version", "label", "text")] == ["0", "", "half typed"]


def test_a_link_waits_for_the_queue_and_closing_asks_first(page, editor):
    editor.gate.clear()
    page.click("#one [name=label]")
    page.keyboard.type("slow")
    with page.expect_event("dialog"):
        page.close(run_before_unload=True)
    assert page.faults.pop() == "beforeunload"
    page.fill("#two [name=label]", "next")
    page.get_by_role("link", name="Export").click()
    says(page, "Saving…")
    editor.gate.set()
    expect(page.locator("h1")).to_have_text("Export")
    assert [card["label"] for card in editor.cards.values()] == ["slow", "next"]


def test_a_refused_change_keeps_its_text_and_the_page_until_it_is_discarded(page, editor):
    page.fill("#one [name=label]", "bad")
    editor.gate.clear()
    page.get_by_role("link", name="Export").click()
    editor.gate.set()
    expect(page.locator("#one").get_by_role("alert")).to_contain_text("That is no label.")
    page.select_option("#two select", "y")
    expect(page.locator("#two details")).to_contain_text("Version 1")
    says(page, "Not saved")
    expect(page.locator("#one [name=label]")).to_have_value("bad")
    page.get_by_role("button", name="Discard").click()
    says(page, "Saved")
    expect(page.locator("#one [name=label]")).to_have_value("")


def test_a_change_that_is_mended_before_its_refusal_comes_counts_as_saved(page, editor):
    editor.gate.clear()
    for label in ("bad", "good"):
        page.fill("#one [name=label]", label)
        page.keyboard.press("Escape")
    editor.gate.set()
    says(page, "Saved")
    assert editor.cards["one"]["label"] == "good"


def test_changes_wait_for_a_server_that_is_away(site, page, editor):
    site.stop()
    try:
        page.select_option("#one select", "y")
        page.fill("#two [name=label]", "later")
        page.get_by_role("link", name="Export").click()
        says(page, "Not saved")
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
    finally:
        site.start()
    says(page, "Saved")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert (editor.cards["one"]["role"], editor.cards["two"]["label"]) == ("y", "later")


def test_keys_work_on_any_layout_and_back_returns_to_the_row(site, page):
    def press(key, code):
        event = "new KeyboardEvent('keydown', {key, code, bubbles: true})"
        page.evaluate(f"([key, code]) => document.activeElement.dispatchEvent({event})", [key, code])

    site.visit(page, "/verbs")
    rows = page.locator("[data-row]")
    # Russian, Greek and Dvorak for "j", and then what Dvorak has in the place of "j".
    for key, code in [("о", "KeyJ"), ("ξ", "KeyJ"), ("j", "KeyC"), ("h", "KeyJ")]:
        press(key, code)
    expect(rows.nth(2)).to_be_focused()
    verb = rows.nth(2).locator("th").inner_text()
    press("щ", "KeyO")
    expect(page.locator("h1")).to_have_text(verb)
    page.go_back()
    expect(rows.nth(2)).to_be_focused()


def places(page):
    return page.locator(".kwic li").evaluate_all("rows => rows.map(row => [row.id, row.offsetTop])")


def test_marking_moves_no_row_and_stops_at_the_end_of_the_page(site, page):
    # A browser cuts the Referer of so long an address.
    query = '[pos="NOUN" & lemma!="' + "é" * 3000 + '"]'
    site.visit(page, f"/search?q={quote(query)}")
    expect(page.locator(".toolbar b")).to_contain_text("hits")
    before = places(page)
    page.keyboard.type("jf" + "t" * 24 + "ff")
    expect(page.locator(".tabs")).to_contain_text("True 24")
    says(page, "Saved")
    expect(page.locator(".tabs")).to_contain_text("False 1")
    assert places(page) == before

    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Ranked by")
    ranked = places(page)
    rows = page.locator(".kwic li")
    expect(page.locator(".kwic li.open")).to_have_count(25)
    rows.nth(3).get_by_role("button", name="True").click()
    rows.nth(9).get_by_role("button", name="False").click()
    expect(page.locator(".tabs")).to_contain_text("False 2")
    assert places(page) == ranked

    page.get_by_role("link", name="Help").click()
    expect(page.locator("h1")).to_have_text("Help")
    page.wait_for_load_state()
    page.keyboard.type("u")
    expect(page.locator(f"#{ranked[9][0]}.open")).to_be_focused()
    assert places(page) == ranked


def test_after_back_the_box_has_the_query_of_the_hits(site, page):
    site.visit(page, '/search?q="give"')
    page.get_by_label("Query").fill('"send"')
    page.keyboard.press("Enter")
    expect(page.locator(".kwic mark").first).to_have_text("send")
    page.go_back()
    expect(page.locator(".kwic mark").first).to_have_text("give")
    expect(page.get_by_label("Query")).to_have_value('"give"')


def test_a_narrow_page_has_the_hit_in_view_and_terms_that_explain_themselves(site, page):
    page.set_viewport_size({"width": 390, "height": 700})
    site.visit(page, "/search?q=[]{9} [pos=%22PUNCT%22]")
    page.get_by_role("link", name="Tree").first.click()
    page.wait_for_url("**/tree?*")
    page.goto(page.url.partition("&")[0] + "&mark=x:10")
    expect(page.locator(".tree rect")).to_be_in_viewport(ratio=1)
    page.locator(".term", has_text="root").focus()
    expect(page.get_by_role("tooltip")).to_contain_text("main word of the sentence")
    page.locator(".term", has_text="PUNCT").first.hover()
    expect(page.get_by_role("tooltip")).to_have_text("Punctuation.")
    for path in (page.url.removeprefix(site.url), "/help", "/search?q=[]", "/verbs", "/verb?name=give"):
        page.goto(site.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
