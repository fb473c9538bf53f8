"""The part of speech that a page is about: that of its entry, or else the `pos` in its address.

Links to the lists and the entries keep to it by themselves. Addresses about verbs have no `pos`.
"""

from typing import Any

from flask import Blueprint, g, request

from asc.lexicon.model import NAMED
from asc.parts_of_speech import DEFAULT_POS, PARTS_OF_SPEECH, unit_of

routes = Blueprint("word_classes", __name__)

# The pages that show one part of speech at a time.
BY_POS = {f"entries.{page}" for page in ("verbs", "verb", "following", "reasons", "constructions", "construction")}


@routes.app_template_global()
def page_pos() -> str:
    pos = g.get("pos") or request.args.get("pos", "")
    return pos if pos in PARTS_OF_SPEECH else DEFAULT_POS


@routes.app_template_global()
def word_class(pos: str | None = None) -> str:
    """Return "verb", "adjective" or "noun"."""
    return PARTS_OF_SPEECH[pos or page_pos()].name


@routes.app_template_global()
def page_unit() -> str:
    """Return "clause" or "use"."""
    return unit_of(page_pos())


@routes.app_template_global()
def in_address(pos: str) -> str | None:
    return None if pos in (DEFAULT_POS, NAMED) else pos


def is_about(pos: str) -> None:
    """Say that this page is about an entry with this part of speech."""
    g.pos = pos


@routes.app_url_defaults
def keep_pos(endpoint: str, values: dict[str, Any]) -> None:
    is_construction_search = endpoint == "search.search" and "construction" in values
    if endpoint in BY_POS or is_construction_search:
        values.setdefault("pos", in_address(page_pos()))
