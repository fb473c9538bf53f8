"""Serving the workbench to this computer alone."""

import errno
import logging
import os
import re
import socket
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import waitress
from flask import Flask
from waitress import wasyncore

from asc.corpus.corpus import Corpus
from asc.corpus.sources import CorpusSource, common_folder, plain_name
from asc.errors import AscError, setting
from asc.lexicon.origin import is_built_from
from asc.lexicon.storage import has_content
from asc.memory import give_back, share_one_heap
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
TELLING_SECONDS = 5.0
# On Windows, Ctrl-C ends a sleep but not the wait for a thread.
LOOK_SECONDS = 0.2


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
    share_one_heap()
    with _bound(port) as listener, ExitStack() as at_end:
        bench = Workbench(corpus, lexicon or default_lexicon(corpus), resources, lists, editor, other)
        at_end.callback(bench.jobs.close)
        token = lasting_token()
        server = at_end.enter_context(_answering(create_app(bench, token), listener))
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}"
        log.info("Your work is saved in %s", bench.lexicon)
        with suppress(KeyboardInterrupt):
            print(f"The workbench is at {url} (Ctrl-C stops it)", flush=True)
            if browser:
                bench.start.page_is_waiting = _open_browser(url, at_end)
            _prepare(bench)
            give_back()
            at_end.callback(log.setLevel, log.level)
            log.setLevel(logging.WARNING)  # Notes on each request's work would only clutter the terminal.
            _work_ahead(bench)
            while server.is_alive():
                time.sleep(LOOK_SECONDS)


@contextmanager
def _answering(app: Flask, listener: socket.socket) -> Iterator[threading.Thread]:
    """Yield the thread that answers requests until the block ends."""
    logging.getLogger("waitress").setLevel(logging.ERROR)
    logging.getLogger("waitress").addFilter(_is_fault)
    connections: dict[int, Any] = {}
    server: Any = waitress.create_server(
        app, connections, sockets=[listener], threads=THREADS, max_request_body_size=MAX_BODY_BYTES
    )
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        # A change that is being saved gets time to end.
        server.task_dispatcher.shutdown()
        if thread.is_alive():
            # Only the server's own thread may close its connections. With none left, it ends.
            server.trigger.pull_trigger(partial(wasyncore.close_all, connections))
            thread.join()


def _is_fault(record: logging.LogRecord) -> bool:
    """Ctrl-C also ends a request that is in Polars just then, and needs no traceback."""
    return not (record.exc_info and record.exc_info[0] is KeyboardInterrupt)


def _open_browser(url: str, at_end: ExitStack) -> bool:
    """Return whether a page is on its way. If none is, the printed address serves as well."""
    with suppress(OSError):
        page = opening_page(url)
        at_end.callback(page.unlink, missing_ok=True)
        # A browser that was not running yet may return only when it is closed.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        return True
    return False


def _prepare(bench: Workbench) -> None:
    """A failure ends the command, once a page that is waiting has had the time to show it."""
    try:
        bench.prepare()
    except Exception:
        if bench.start.page_is_waiting:
            bench.start.error_is_shown.wait(TELLING_SECONDS)
        raise


def _work_ahead(bench: Workbench) -> None:
    """Beside the first pages, make what the first entry and the first ranking would have to wait for."""

    def work() -> Iterator[object]:
        for pos in bench.built():
            bench.analysis(pos).prepare()
        yield bench.resources.corpus_vectors(bench.corpus)

    bench.jobs.get("ahead", "Analysing the corpus", "", work).listed = False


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
    """Take the port first, so that a second workbench on it touches no lexicon."""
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
