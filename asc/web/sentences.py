"""Sentences on a page: as text with their slots marked, and as trees."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from flask import Blueprint, render_template, request, url_for

from asc.constructions.notation import VERB
from asc.corpus.running_text import cut_at
from asc.corpus.trees import Tree, find_trees
from asc.files import clean
from asc.lexicon.model import Example, Line
from asc.web.workbench import workbench

routes = Blueprint("sentences", __name__)

# A word is pointed out as NAME:ID, and a stretch of the text as NAME:START:END.
MARK = re.compile(r"([^:]+):([0-9]{1,9})(?::([0-9]{1,9}))?")
COLOURS = 6
# In pixels.
LETTER, GAP, LEVEL, TOP = 9, 22, 30, 34


def tree_url(example: Example | Line) -> str:
    marks = ["{role}:{start}:{end}".format(**span) for span in example.spans]
    return url_for("sentences.tree", id=example.sent_id, mark=marks)


def colour(role: str, slots: Sequence[str]) -> str:
    """Return the class that gives a slot its colour on a page with these slots."""
    return "verb" if role == VERB else f"c{slots.index(role) % COLOURS}" if role in slots else "c0"


class Drawing(NamedTuple):
    """`words` have their `x`, the `top` of the arc that leads to them, and the `head_x` at which it starts.

    `pieces` are the stretches of its text, each with the class of its colour if it is pointed out.
    """

    tree: Tree
    words: list[dict[str, Any]]
    width: int
    floor: int
    pieces: list[tuple[str, str]]


@routes.get("/tree")
def tree() -> str:
    sent_id = clean(request.args.get("id", ""))
    drawings = [_drawing(one, asked_marks()) for one in find_trees(workbench().corpus, sent_id)]
    return render_template("tree.html", sent_id=sent_id, drawings=drawings)


def asked_marks() -> list[tuple[str, ...]]:
    return [match.groups() for one in request.args.getlist("mark")[:50] if (match := MARK.fullmatch(one))]


def with_roles(tree: Tree, marks: list[tuple[str, ...]]) -> pl.DataFrame:
    """Return a tree's words, each with the name of the mark that points it out as its `role`."""
    role = pl.lit("")
    for name, first, last in marks:
        inside = (pl.col("start") >= int(first)) & (pl.col("end") <= int(last)) if last else pl.col("id") == int(first)
        role = pl.when(inside).then(pl.lit(name)).otherwise(role)
    return tree.words.with_columns(role=role)


def _drawing(tree: Tree, marks: list[tuple[str, ...]]) -> Drawing:
    table = with_roles(tree, marks)
    letters = pl.max_horizontal(
        pl.col("form").str.len_chars()
        + pl.col("form").str.count_matches(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]"),
        pl.col("deprel", "upos", "role").str.len_chars() * 0.8,
    )
    widths = table.select(LETTER * letters + GAP).to_series().to_numpy().astype(int)
    x, heads = np.cumsum(widths) - widths // 2, table["head"].to_numpy() - 1
    levels = _levels(heads)
    floor = TOP + LEVEL * int(levels.max())
    # Higher arcs leave their head nearer its middle, so that none crosses another.
    start = x[heads] + np.sign(x - x[heads]) * np.maximum(16 - 3 * levels, 4)
    table = table.with_columns(x=x, head_x=start, top=floor - LEVEL * levels, width=widths)
    roles = list(dict.fromkeys(name for name, _, _ in marks if name != VERB))
    words = [word | {"colour": colour(word["role"], roles)} for word in table.to_dicts()]
    spans = [word | {"role": word["colour"]} for word in words if word["role"]]
    return Drawing(tree, words, int(widths.sum()), floor, cut_at(tree.text, spans))


def _levels(heads: np.ndarray) -> np.ndarray:
    """Return how high each word's arc goes: just above the shorter arcs between its ends. A root's is highest."""
    levels, gaps = np.zeros(len(heads), int), np.zeros(len(heads), int)
    for word in np.argsort(np.abs(heads - np.arange(len(heads))), kind="stable"):
        if heads[word] >= 0:
            between = slice(*sorted((word, heads[word])))
            levels[word] = gaps[between] = gaps[between].max() + 1
    return np.where(heads < 0, levels.max() + 1, levels)
