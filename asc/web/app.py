"""The Flask application: its pages, who may ask for them, and how faults are shown."""

import mimetypes
from functools import cache, partial

from flask import Flask, Response, render_template
from werkzeug.exceptions import HTTPException, InternalServerError, SecurityError
from werkzeug.local import LocalProxy

from asc.corpus.running_text import cut_at
from asc.errors import AscError
from asc.parts_of_speech import PARTS_OF_SPEECH, tagged
from asc.progress import counted
from asc.web import access, discovery, entries, exports, glossary, pages, search, sentences, word_classes
from asc.web.comparing import views
from asc.web.editing import building, changes, forms, history, lines, senses, sheets
from asc.web.jobs import UNEXPECTED
from asc.web.workbench import Workbench

MAX_REQUEST_BYTES = 2 << 20
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(bench: Workbench, token: str) -> Flask:
    """Return the application, which answers only requests that have the token or its cookie."""
    # Windows' registry may call scripts plain text, and a browser then refuses them.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    # A site that points its own name at this computer still sends that name as Host.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    app.extensions["asc"] = bench
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True

    @cache
    def corpus_glossary() -> glossary.Glossary:
        """The slots are known only once the corpus has been opened."""
        return glossary.Glossary(bench.counter.table.inventory.slots.values())

    app.jinja_env.globals.update(
        bench=bench,
        here=pages.here,
        PARTS_OF_SPEECH=PARTS_OF_SPEECH,
        glossary=LocalProxy(corpus_glossary),
        cut_at=cut_at,
        colour=sentences.colour,
        tree_url=sentences.tree_url,
    )
    app.jinja_env.filters.update(counted=counted, tagged=tagged, number="{:,}".format, percent="{:.0%}".format)
    app.before_request(partial(access.admit_owner, token))
    app.before_request(access.refuse_other_sites)
    app.before_request(pages.wait_for_start)
    for module in (pages, entries, exports, sentences, search, discovery, glossary, word_classes, views):
        app.register_blueprint(module.routes)
    for module in (forms, changes, lines, senses, history, sheets, building):
        app.register_blueprint(module.routes)
    app.after_request(_with_headers)
    for kind in (AscError, OSError, HTTPException):
        app.register_error_handler(kind, _problem)
    return app


def _with_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _problem(error: Exception) -> Response:
    if isinstance(error, SecurityError):  # A foreign host learns nothing, not even the corpus's name.
        return Response("The workbench answers only as 127.0.0.1 or localhost.\n", 400, mimetype="text/plain")
    status, message = (error.code or 400, error.description) if isinstance(error, HTTPException) else (400, str(error))
    message = UNEXPECTED if isinstance(error, InternalServerError) else message
    return Response(render_template("problem.html", message=message, status=status), status)
