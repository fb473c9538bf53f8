"""Time the workbench's start and each of its pages over HTTP, and read the server's peak memory from Linux's /proc.

    python benchmarks/pages.py CORPUS VERB OTHER_VERB [--side genre=news]

One server gets all the views in turn, as in a long visit, and starts with no lexicon. A view's time runs until its page
has no work left to wait for. `--side` is the part of the corpus that is compared with the rest.
"""

import argparse
import html
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from timing import ASC, header, row

import asc

FURTHER_SEEDS = 7
POLL_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def link(path, **arguments):
    return f"{path}?{urlencode(arguments)}"


def field(text, name, at=0):
    return html.unescape(re.findall(f'name="{name}" value="([^"]*)"', text)[at])


def content(text):
    return text.partition("<main")[2].partition("</main>")[0]


class Visit:
    """A browser without a screen. `costs` has each view by its name."""

    def __init__(self, server, lexicon, costs):
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.process = Path(f"/proc/{server.pid}")
        self.lexicon = lexicon
        self.costs = costs
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        self.home, _, token = address.partition("/?")
        self.fetch(f"/verbs?{token}")

    def fetch(self, path, form=None, back=""):
        headers = {"Origin": self.home, "Referer": self.home + back}
        with self.opener.open(Request(self.home + path, form and urlencode(form).encode(), headers)) as response:
            return response.read().decode(errors="replace")

    def finished(self, path, form=None, back="", until=None):
        """Ask again while the page is waiting, as its script does, or `until` it has some text."""
        text = self.fetch(path, form, back)
        while "data-waiting" in content(text) and not (until and until in text):
            time.sleep(POLL_SECONDS)
            text = self.fetch(back or path)
        if 'class="problem"' in content(text):
            raise SystemExit(f"{path} failed:\n{content(text)}")
        return text

    def note(self, name, seconds):
        """Keep a view's time, and the highest memory since the last view."""
        kilobytes = re.search(r"VmHWM:\s*(\d+)", (self.process / "status").read_text())[1]
        (self.process / "clear_refs").write_text("5")
        self.costs[name] = Cost(seconds, int(kilobytes) / 1e3)

    def view(self, name, *request, **options):
        start = time.perf_counter()
        text = self.finished(*request, **options)
        self.note(name, time.perf_counter() - start)
        return text


@contextmanager
def started(corpus, lexicon, costs, name):
    start = time.perf_counter()
    command = [*ASC, "serve", corpus, "--port", "0", "--lexicon", lexicon]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            visit = Visit(server, lexicon, costs)
            visit.note(f"{name}: the first page", time.perf_counter() - start)
            visit.finished("/verbs")
            visit.note(f"{name}: the list of verbs", time.perf_counter() - start)
            yield visit
        finally:
            server.terminate()


def entries(visit, verb):
    page = link("/verb", name=verb)
    text = visit.view("An entry", page)
    pattern = {name: field(text.partition('class="choices"')[2], name) for name in ("item", "revision")}
    visit.view("The verbs", "/verbs")
    visit.view("Why its slots were kept", link("/verb/why", name=verb))
    visit.view("A decision", "/edit", pattern | {"decision": "accept"}, page)
    visit.view("A pattern's lines", link("/lines", of=pattern["item"]))
    visit.view("A corrected pattern", "/correct", pattern | {"slots": "nsubj V obj (obl)"}, page)
    visit.view("The constructions", "/constructions")
    visit.view("A construction", link("/construction", slots="nsubj V obj"))


def senses(visit, verb):
    """Start two senses from the first lines, and then put doubtful lines into them by turns."""
    lexicon = asc.Lexicon(visit.lexicon)
    page = link("/senses", entry=lexicon.entry(verb).id)
    text = visit.view("Proposed senses", page)
    if 'id="line-1"' not in text:  # There is no language model.
        return
    times = []
    for number in range(2 + FURTHER_SEEDS):
        entry = lexicon.entry(verb)
        place = entry if number < 2 else entry.senses[number % 2]
        use = html.unescape(re.findall(r'type="hidden" name="use" value="([^"]*)"', text)[number])
        start = time.perf_counter()
        text = visit.finished("/senses/put", {"item": place.id, "revision": entry.revision, "use": use}, page)
        times.append(time.perf_counter() - start)
    visit.note("A further seed, the median", median(times[2:]))
    visit.note("A further seed, the slowest", max(times[2:]))
    visit.view("The entry after those seeds", link("/verb", name=verb))


def searches(visit, verb):
    query = f'pattern {{ V [lemma="{verb}"]; V -[obj]-> O }}'
    page = link("/search", q=query)
    visit.view("A search with no hit", link("/search", q=query.replace(verb, "qqq")))
    text = visit.view("The first page of hits", page, until="<mark>")
    visit.view("Then the count of all", page, until=" hits</b>")
    for at, name in enumerate(("The first mark and ranking", "A further mark and ranking")):
        hit = {name: field(text, name, at) for name in ("sent_id", "words", "sentence")}
        ranking = f"{page}&show=unmarked"
        visit.view(name, "/search/mark", hit | {"q": query, "label": "true"}, ranking, until="Ranked by")
    visit.view("The model's reading of the hits", page)
    visit.view("A tree", link("/tree", id=field(text, "sent_id")))
    visit.view("The hits of a construction", link("/search", construction="nsubj V obj", verb=verb), until="<mark>")
    visit.view("A collocate map", link("/collocates", headword=verb, relation="obj"))


def comparisons(visit, verb, other_verb, side):
    visit.view("Compare: the parts", "/compare/corpora")
    if side:
        visit.view("Compare: a part and the rest", link("/compare/corpora", a=side))
    visit.view("Compare: similar words", link("/compare/words", first=verb))
    visit.view("Compare: two words", link("/compare/words", first=verb, second=other_verb))
    visit.view("Likely alternations", "/compare/alternations")
    visit.view("One alternation", link("/compare/alternations", first="nsubj V obj", second="nsubj V"))
    visit.view("Productivity", "/compare/productivity")


def whole_corpus(visit):
    visit.view("Candidates", "/candidates?top=20")
    visit.view("A CSV export", "/export/csv")
    start = time.perf_counter()
    job = re.search(r"/jobs/\w+", visit.fetch("/add/pos?pos=adj", {"pos": "adj"}))
    visit.finished(job[0] if job else "/verbs?pos=adj")
    visit.note("Adding the adjectives", time.perf_counter() - start)
    visit.view("The adjectives", "/verbs?pos=adj")


def time_pages(corpus, verb, other_verb, side=None):
    """Return the `Cost` of each view, by its name."""
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        lexicon = Path(folder) / "pages.sqlite"
        with started(corpus, lexicon, costs, "First start") as visit:
            entries(visit, verb)
            senses(visit, verb)
            searches(visit, verb)
            comparisons(visit, verb, other_verb, side)
            whole_corpus(visit)
        with started(corpus, lexicon, costs, "Second start") as visit:
            visit.view("Second start: then an entry", link("/verb", name=verb))
    return costs


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("corpus", "verb", "other_verb", "--side"):
        parser.add_argument(name)
    costs = time_pages(**vars(parser.parse_args()))
    header("View", "Seconds", "Peak MB")
    for name, cost in costs.items():
        row(name, f"{cost.seconds:.2f}", f"{cost.megabytes:,.0f}")
