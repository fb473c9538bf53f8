"""Getting into the workbench from a test: as a client without a browser, or as a page in Chromium."""

import html
import os
import re
import secrets
import shutil
import signal
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from helpers import EN, started
from werkzeug.serving import make_server

import asc
from asc.semantics.resources import Resources
from asc.web.app import create_app
from asc.web.jobs import Jobs
from asc.web.workbench import Workbench

TOKEN = "only-for-tests"
BROWSER = os.environ.get("ASC_BROWSER") or next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# A new process or a stored copy for each page, and a simulated graphics card, only cost time.
QUIET += ["--disable-gpu", "--disable-software-rasterizer", "--disable-site-isolation-trials"]


def application(source=EN.corpus, lexicon="own.sqlite", resources=None, other=None, **options):
    """Return the workbench's Flask application for a corpus or its file. `options` are those of `asc.Corpus`."""
    corpus = source if isinstance(source, asc.Corpus) else asc.Corpus(source, **options)
    bench = Workbench(corpus, Path(lexicon), resources or Resources(), other=other)
    bench.prepare()
    return create_app(bench, TOKEN)


def shared_application(tmp_path_factory, *arguments, **options):
    """Return an `application` for a fixture that outlives a test, with a folder and a cache of its own."""
    folder = tmp_path_factory.mktemp("workbench")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASC_CACHE", str(folder))
        return application(*arguments, lexicon=folder / "own.sqlite", **options)


def signed_in(app):
    """Return a client that has the cookie, and whose posts come from the workbench's own pages."""
    client = app.test_client()
    client.get("/", query_string={"token": TOKEN})
    client.environ_base["HTTP_ORIGIN"] = "http://localhost"
    return client


def opened(*arguments, **options):
    """Return a signed-in client of a new `application`."""
    return signed_in(application(*arguments, **options))


@pytest.fixture(scope="session")
def sample_app(tmp_path_factory):
    """One workbench on the English sample, since each takes a second to start."""
    app = shared_application(tmp_path_factory)
    app.bench = app.extensions["asc"]
    app.as_built = app.bench.lexicon.read_bytes()
    return app


@pytest.fixture
def client(sample_app):
    """A signed-in client of that workbench, whose lexicon is as it was built."""
    sample_app.bench.jobs.close()
    sample_app.bench.jobs = Jobs()
    sample_app.bench.lexicon.write_bytes(sample_app.as_built)
    return signed_in(sample_app)


class Tab:
    """An editor's page, whose forms know only what it had when it was last loaded."""

    def __init__(self, app, editor, path="/verb?name=give"):
        self.client = signed_in(app)
        self.client.post("/editor", data={"editor": editor})
        self.window = secrets.token_hex(8)
        self.load(path)

    def load(self, path=None):
        self.path = path or self.path
        self.text = finished(self.client, self.path)
        return self.text

    def post(self, action, item=None, **fields):
        """Send a form about an item, and load the page again if that went through, as the script does."""
        own = {"window": self.window, "back": self.path, "revision": next(iter(values(self.text, "revision")), "")}
        response = self.client.post(action, data=own | ({"item": item.id} if item else {}) | fields)
        if response.status_code == 303:
            self.load()
        return response

    def press(self, button):
        """Press Undo or Redo."""
        (change,) = values(self.text.partition(f'id="{button.lower()}"')[2].partition("</form>")[0], "change")
        return self.post("/undo", change=change)


def as_read(text):
    """Return a page, or a part of one, as it reads."""
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", text)).split())


def finished(client, path, **arguments):
    """Return a page's text once its job has ended."""
    while True:
        text = client.get(path, query_string=arguments or None, follow_redirects=True).text
        if "data-waiting" not in text.partition("<main")[2]:
            return text
        time.sleep(0.01)


def values(text, name):
    """Return the values of a page's fields with this name."""
    return [html.unescape(value) for value in re.findall(f'name="{name}" value="([^"]*)"', text)]


@contextmanager
def serving(*words, page=None):
    """Run `asc serve` as a process, yield its address without the token once it is ready, and stop it with Ctrl-C.

    A browser's `page` is signed in at the address that the command prints.
    """
    with started("serve", *words) as process:
        try:
            line = process.stdout.readline().decode()
            assert line, process.stderr.read().decode()
            address = re.search(r"http://\S+", line)[0]
            visitor = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            while b'id="starting"' in visitor.open(address).read():
                pass
            if page:
                page.goto(address)
            yield address.partition("/?")[0]
        finally:
            process.send_signal(signal.SIGINT)
            assert b"Traceback" not in process.communicate()[1]


class Site:
    """An application served from this process at `url`. It stops and starts at once, so tests can share one."""

    def __init__(self, app):
        self.app = app
        self.port = 0
        self.start()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        self._server = make_server("127.0.0.1", self.port, self.app, threaded=True)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def visit(self, page, path):
        """Sign a browser's page in, and open this path."""
        page.request.get(f"{self.url}/?token={TOKEN}", max_redirects=0)
        page.goto(self.url + path)


@pytest.fixture(scope="module")
def browser():
    if not BROWSER:
        pytest.skip("there is no Chromium on PATH or in ASC_BROWSER")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def page(browser):
    """A page on which no script may fail or open a dialog, and which may load from this computer alone.

    A test that expects a dialog takes it out of `page.faults`.
    """
    faults = []
    local = ("http://127.0.0.1:", "file:")
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        own = context.new_page()
        own.faults = faults
        own.on("pageerror", lambda error: faults.append(error))
        own.on("dialog", lambda dialog: (faults.append(dialog.type), dialog.dismiss()))
        own.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        own.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        yield own
    assert faults == []
