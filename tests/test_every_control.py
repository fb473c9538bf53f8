"""In Chromium, follow every kind of link and press every kind of button, on every kind of page that they lead to.

The controls are found on the pages, so a new page is covered once something leads to it. Each is tried on the
lexicon as it was when the control was found. At the start, that has something of each kind to act on.
"""

import json
import logging
import re
from collections import deque
from pathlib import Path

import numpy as np
import polars as pl
from lexicon_helpers import GIVE, GIVE_TO, pattern
from web_helpers import Site, Tab, finished, values

from asc.lexicon.editor import Editor
from asc.lexicon.evidence.sorting import RecentVerbs
from asc.lexicon.sheets.review import write_review
from asc.lexicon.storage import lexicon
from asc.web.editing import lines

OBJECTS = "pattern { V [upos=VERB]; V -[obj]-> O }"
# What is typed into a field with this name, in any form or in one with this action.
TYPED = dict.fromkeys(("definition", "note", "label", "type", "source"), "typed") | {
    "editor": " ",  # Another name would have nothing to undo.
    "headword": "send",
    "name": "Another name",
    "slots": "nsubj V (iobj) obj (obl+for)",
    "text": "She gave a talk.",
    "word": "book",
    "relation": "obj",
    "/edit headword": "to give",
    "/search q": '"give"',
    "/collocates headword": "give",
    "pos": "",  # Adjectives and nouns have the same controls as verbs.
    "/compare/corpora a": "genre=news",
    "/compare/corpora b": "genre=fiction",
    "/compare/corpora verb": "give",
    "/compare/words first": "give",
    "/compare/words second": "send",
    "/compare/alternations first": "nsubj V iobj obj",
    "/compare/alternations second": "nsubj V obj obl+to",
}
# No link or form has these addresses. The jobs' buttons, which show only for a while, have tests of their own.
NOT_LED_TO = {"/static/*", "/printed.css", "/export/*", "/jobs", "/jobs/*", "/jobs/*/stop", "/jobs/*/dismiss"}
NOT_LED_TO |= {"/compare/plot"}  # A picture that fails to load is a fault of its page.


class Noise:
    """In the place of the language model, since it does not matter here which sense a line is sorted into."""

    def in_context(self, passages, places, depth):
        return np.random.default_rng(0).normal(size=(len(places), 8)).astype(np.float32)


def furnish(app):
    """Give the lexicon senses, seeds, picked examples, marks, a search, a doubt, a deleted entry and a history.

    Return a review sheet that clashes with it.
    """
    bench = app.bench
    editor = Editor(bench.lexicon, bench.editor, bench.counter)
    sheet = Path("sheet.csv")
    write_review(bench.lexicon, sheet, ["tell"])
    pl.read_csv(sheet, infer_schema=False).with_columns(decision=pl.lit("accept")).write_csv(sheet)
    give = editor.entry("give")
    editor.add_sense(give, "Hand over", give.patterns)
    editor.add_sense(give, "Allow")
    uses = editor.verb_uses(give).uses.rows.select("sent_id", "id").rows()
    for sense, use in zip(editor.entry("give").senses, uses, strict=False):
        editor.add_seeds(sense, [use])
    both = pattern(editor, "give", GIVE)
    editor.edit(pattern(editor, "give", GIVE_TO), decision="accept")
    editor.edit(both.examples[0], decision="accept", text="Shorter.")
    editor.edit(both.examples[1], decision="accept")
    editor.delete(editor.entry("rain"))
    first, second, *_ = editor.entry("tell").patterns
    editor.edit(first, decision="reject")
    with lexicon(bench.lexicon, write=True) as database:
        database.execute("INSERT INTO doubts VALUES (?, ?)", [second.id, first.id])

    tab = Tab(app, "", f"/search?q={OBJECTS}")
    hit = {name: values(tab.text, name)[0] for name in ("sent_id", "words", "sentence")}
    tab.post("/search/mark", q=OBJECTS, label="true", **hit)
    finished(tab.client, tab.post("/search/save", q=OBJECTS, name="Transitive").location)
    editor.edit(give, note="To be undone")
    editor.undo()
    return sheet


class Walk:
    """`known` has the kinds of control that were met, and `waiting` those that are still to be tried."""

    def __init__(self, site, page, sheet):
        self.site = site
        self.page = page
        self.sheet = sheet
        self.lexicon = site.app.bench.lexicon
        self.waiting = deque()
        self.known = set()
        page.add_init_script(path=Path(__file__).with_name("controls.js"))
        page.on("console", lambda line: line.type == "error" and page.faults.append(line.text))

    def arrive(self):
        """Wait until the page is finished, check it, and note its controls that are of a new kind."""
        state = json.loads(self.page.wait_for_function("() => finishedPage()").json_value())
        assert self.page.faults == state["problems"] == [], state["path"]
        for control in state["controls"]:
            if control["kind"] not in self.known:
                self.known.add(control["kind"])
                self.waiting.append((state["path"], control, self.lexicon.read_bytes()))
        return state

    def follow(self, link):
        if link["url"].startswith(("/export/", "/search/seeds", "/compare/table")):
            answer = self.page.request.get(self.site.url + link["url"])
            assert answer.ok and "attachment" in answer.headers["content-disposition"], link
            return
        self.page.goto(self.site.url + link["url"], wait_until="commit")
        total = self.arrive()["total"]
        assert not link.get("count") or re.fullmatch(f"{link['count']} (line|hit|verb|adjective|noun)s?", total), link

    def press(self, path, control):
        self.follow({"url": path})
        if control["has_file"]:
            self.page.set_input_files("[type=file]", self.sheet)
        point = self.page.evaluate("([kind, typed]) => fillIn(kind, typed)", [control["kind"], TYPED])
        if point:
            self.page.mouse.click(*point)
        self.arrive()


def test_every_link_and_button_leads_to_a_sound_page(client, page, caplog, monkeypatch):
    monkeypatch.setattr(lines, "ROWS", 5)  # This gives the sample's lines a second page.
    monkeypatch.setitem(client.application.config, "SEND_FILE_MAX_AGE_DEFAULT", 600)
    counter = client.application.bench.counter
    monkeypatch.setattr(counter.resources, "needed_encoder", lambda *_, **__: Noise())
    monkeypatch.setattr(counter, "recent", RecentVerbs(counter.table, counter.resources))
    site = Site(client.application)
    try:
        walk = Walk(site, page, furnish(site.app))
        site.visit(page, "/")
        # One link stands for all that differ only in their values, so the entries of each kind are named.
        for path in ("/verb?name=give", "/verb?name=tell", "/verb?name=put", "/verb?name=rain", "/verbs?q=new"):
            walk.follow({"url": path})
        while walk.waiting:
            path, control, content = walk.waiting.popleft()
            walk.lexicon.write_bytes(content)
            if "url" in control:
                walk.follow(control)
            else:
                walk.press(path, control)
    finally:
        site.stop()
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
    reached = {re.split("[ ?]", kind)[0] for kind in walk.known}
    rules = {re.sub("<.*>", "*", rule.rule) for rule in site.app.url_map.iter_rules()}
    assert rules - reached <= NOT_LED_TO
