"""The time that a further seed takes in the workbench: saving it, and making the page with the new sorting.

python benchmarks/seeds.py CORPUS VERB...
"""

import html
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from timing import header, row

import asc
from asc.semantics.resources import Resources
from asc.web.app import create_app
from asc.web.workbench import Workbench

SEEDS = 10


def seed_times(client, lexicon, verb):
    """Start two senses from the first lines, and then yield the seconds for each doubtful line that is put into one."""
    url = f"/senses?entry={lexicon.entry(verb).id}"
    page = client.get(url).text
    while 'id="line-1"' not in page:
        page = client.get(url).text
    for number in range(SEEDS + 2):
        entry = lexicon.entry(verb)
        use = re.findall(r'type="hidden" name="use" value="([^"]*)"', page)[number]
        place = entry if number < 2 else entry.senses[number % 2]
        start = time.perf_counter()
        answer = client.post(
            "/senses/put", data={"item": place.id, "revision": entry.revision, "use": html.unescape(use)}
        )
        page = client.get(url).text
        assert answer.status_code == 303
        if number >= 2:
            yield time.perf_counter() - start


def main(corpus, *verbs):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "own.sqlite"
        client = create_app(Workbench(asc.Corpus(corpus), path, Resources()), "token").test_client()
        client.get("/?token=token")
        client.environ_base["HTTP_ORIGIN"] = "http://localhost"
        header("Verb", "Median", "Slowest")
        for verb in verbs:
            times = list(seed_times(client, asc.Lexicon(path), verb))
            row(verb, f"{median(times):.2f} s", f"{max(times):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
