"""Serving the workbench to this computer alone."""

import errno
import logging
import os
import re
import socket
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

import waitress

from asc.corpus.corpus import Corpus
from asc.corpus.sources import CorpusSource, common_folder, plain_name
from asc.errors import AscError, setting
from asc.lexicon.origin import is_built_from
from asc.lexicon.storage import has_content
from asc.progress import log
from asc.semantics.resources import Resources
from asc.web.access import lasting_token, opening_page
from asc.web.app import create_app
from asc.web.editing.sheets import MAX_SHEET_BYTES
from asc.web.workbench import Lists, Workbench

LOOPBACK = "127.0.0.1"
THREADS = 12
# The application has lower limits, and explains them. The server just cuts a request off.
MAX_BODY_BYTES = 2 * MAX_SHEET_BYTES
ENDING = ".lexicon.sqlite"


def serve(
    corpus: Corpus,
    lexicon: Path | None,
    port: int,
    resources: Resources,
    lists: Lists,
    browser: bool,
    editor: str | None,
    other: "Corpus | CorpusSource | None" = None,
) -> None:
    """Run the workbench until Ctrl-C. Port 0 is any free one."""
    with _bound(port) as listener, ExitStack() as at_end:
        bench = Workbench(corpus, lexicon or default_lexicon(corpus), resources, lists, editor, other)
        logging.getLogger("waitress").setLevel(logging.ERROR)
        token = lasting_token()
        server = waitress.create_server(
            create_app(bench, token), sockets=[listener], threads=THREADS, max_request_body_size=MAX_BODY_BYTES
        )
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
        log.info("Your work is saved in %s", bench.lexicon)
        print(f"The workbench is at {url} (Ctrl-C stops it)", flush=True)
        level = log.level
        try:
            log.setLevel(logging.WARNING)  # Notes on each request's work would only clutter the terminal.
            _learn_vectors(bench)
            if browser:
                with suppress(OSError):  # The printed address serves as well.
                    page = opening_page(url)
                    at_end.callback(page.unlink, missing_ok=True)
                    webbrowser.open(page.as_uri())
            with suppress(KeyboardInterrupt):
                server.run()
        finally:
            log.setLevel(level)
            bench.jobs.close()


def _learn_vectors(bench: Workbench) -> None:
    """Learn the corpus's vectors beside the first pages, so that the first ranking need not wait for them."""

    def work() -> Iterator[object]:
        yield bench.resources.corpus_vectors(bench.corpus)

    bench.jobs.get("corpus vectors", "Learning vectors", "", work).listed = False


def default_lexicon(corpus: Corpus) -> Path:
    """Return a file in the working folder that is named after the corpus's one file, or after its folder.

    If another corpus of that name has `train.lexicon.sqlite`, this one gets `train-2.lexicon.sqlite`.
    """
    first, *others = corpus.sources
    name = Path(common_folder(one.path for one in corpus.sources)).name if others else Path(first.name).name
    stem = re.sub(r"[^\w.-]", "_", Path(plain_name(name)).stem or "corpus")
    usual = Path(stem + ENDING)
    numbered = re.compile(rf"{re.escape(stem)}-[0-9]+{re.escape(ENDING)}")
    for path in [usual, *sorted(one for one in Path().glob(f"*{ENDING}") if numbered.fullmatch(one.name))]:
        if has_content(path) and is_built_from(corpus, path):
            return path
    if not has_content(usual):
        return usual
    log.info("%s is the lexicon of another corpus. To use it for this one, name it with %s.", usual, setting("lexicon"))
    return next(path for number in count(2) if not has_content(path := Path(f"{stem}-{number}{ENDING}")))


def _bound(port: int) -> socket.socket:
    """Take the port before the slow work. Nothing can connect until that is done."""
    if not 0 <= port < 1 << 16:
        raise AscError(f"A port is a number up to 65535, not {port}.")
    listener = socket.socket()
    if os.name == "posix":  # It allows a quick restart here, but on Windows it would allow sharing the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((LOOPBACK, port))
    except OSError as cause:
        listener.close()
        taken = " Is a workbench running already?" * (cause.errno == errno.EADDRINUSE)
        raise AscError(
            f"Cannot use port {port}: {cause.strerror}.{taken} Choose another with {setting('port')}."
        ) from None
    return listener
