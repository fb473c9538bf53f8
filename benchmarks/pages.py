"""Time the workbench's start and its pages, over HTTP, on one corpus. It reads the memory from Linux's /proc."""

import html
import re
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from timing import ASC

OPENER = build_opener(ProxyHandler({}), HTTPCookieProcessor())


def time_pages(index, verb, objects):
    """Return the seconds for each view, and the server's peak memory. `objects` is a query with the node V."""
    times, start = {}, time.perf_counter()
    command = [*ASC, "serve", index, "--port", "0", "--lexicon", "pages.sqlite"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    try:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        times["Start, from a new index with no lexicon"] = time.perf_counter() - start
        OPENER.open(address).close()  # This trades the token for the cookie.
        _browse(address.partition("/?")[0], verb, objects, times)
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1e3
    finally:
        server.terminate()
        server.wait()
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        server.stdout.readline()
        times["Start, again"] = time.perf_counter() - start
        server.terminate()
    Path("pages.sqlite").unlink()
    return times, peak


def _browse(home, verb, objects, times):
    def fetch(path, form=None, back=""):
        request = Request(home + path, form and urlencode(form).encode(), {"Origin": home, "Referer": home + back})
        with OPENER.open(request) as response:
            return response.read().decode(errors="replace")

    def view(name, path, until="<main", form=None, back=""):
        """Ask again until the page has what is waited for, as its script does."""
        start, text = time.perf_counter(), fetch(path, form, back)
        while until not in text:
            if "data-waiting" not in text:
                raise SystemExit(f"{name} failed:\n{text.partition('<main')[2]}")
            time.sleep(0.05)
            text = fetch(back or path)
        times[name] = time.perf_counter() - start
        return text

    def field(text, name, at=0):
        return html.unescape(re.findall(f'name="{name}" value="([^"]*)"', text)[at])

    view("The verbs", "/verbs")
    text = view("A verb", own := "/verb?" + urlencode({"name": verb}))
    pattern = {name: field(text.partition('class="choices"')[2], name) for name in ("item", "revision")}
    view("A decision", "/edit", form=pattern | {"decision": "accept"}, back=own)
    view("A pattern's lines", f"/lines?of={pattern['item']}")
    view("A corrected pattern", "/correct", form=pattern | {"slots": "nsubj V obj (obl)"}, back=own)
    view("The constructions", "/constructions")
    view("A construction", "/construction?slots=nsubj+V+obj")
    view("An export", "/export/csv", "verb")
    view("A search with no hit", "/search?" + urlencode({"q": objects.replace("upos=VERB", "lemma=qqq")}), "No hits")
    query = objects.replace("upos=VERB", f'lemma="{verb}"')
    text = view("The first page of hits", own := "/search?" + urlencode({"q": query}), "<mark>")
    total = re.search(r"<b>([\d,]+) hit", view("That and the count of all", own, " hits</b>"))[1]
    times["That and the count of all"] += times["The first page of hits"]
    for at, name in enumerate(("The first mark", "A further mark")):
        hit = {name: field(text, name, at) for name in ("sent_id", "words", "sentence")}
        view(name, "/search/mark", 'aria-pressed="true"', hit | {"q": query, "label": "true"}, own)
        marking = times[name]
        view(name, f"{own}&show=unmarked", "Ranked by")
        times[name] += marking
    times["Hits in that ranking"] = total
    view("A tree", "/tree?" + urlencode({"id": field(text, "sent_id")}))
    view("A collocate map", "/collocates?" + urlencode({"headword": verb, "relation": "obj"}), 'class="map"')
    view("Candidates", "/candidates?top=20", 'class="candidates')
