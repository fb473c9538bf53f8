"""Sentences on a page: as text with their slots marked, and as trees."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from flask import Blueprint, abort, render_template, request, url_for

from asc.constructions.notation import VERB
from asc.corpus.corpus import Corpus
from asc.corpus.running_text import cut_at
from asc.corpus.trees import Tree, find_trees
from asc.files import clean
from asc.lexicon.model import Example, Line
from asc.web.workbench import workbench

routes = Blueprint("sentences", __name__)

# A word is pointed out as NAME:ID, and a stretch of the text as NAME:START:END.
MARK = re.compile(r"([^:]+):([0-9]{1,9})(?::([0-9]{1,9}))?")
MAX_MARKS = 50
COLOURS = 6
DOUBLE_WIDTH = r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]"
# In pixels.
LETTER = 9
GAP = 22
LEVEL = 30
TOP = 34


def tree_url(example: Example | Line, is_of_other: bool = False) -> str:
    marks = ["{role}:{start}:{end}".format(**span) for span in example.spans]
    return url_for("sentences.tree", id=example.sent_id, mark=marks, other=1 if is_of_other else None)


def colour(role: str, slots: Sequence[str]) -> str:
    """Return the class that gives a slot its colour on a page with these slots."""
    if role == VERB:
        return "verb"
    place = slots.index(role) if role in slots else 0
    return f"c{place % COLOURS}"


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
    marks = asked_marks()
    corpus = second_corpus() if request.args.get("other") else workbench().corpus
    drawings = [_drawing(one, marks) for one in find_trees(corpus, sent_id)]
    return render_template("tree.html", sent_id=sent_id, drawings=drawings)


def second_corpus() -> Corpus:
    return workbench().other or abort(404, "There is no second corpus. Start asc serve with the option “compare”.")


def asked_marks() -> list[tuple[str, ...]]:
    matches = map(MARK.fullmatch, request.args.getlist("mark")[:MAX_MARKS])
    return [match.groups() for match in matches if match]


def with_roles(tree: Tree, marks: list[tuple[str, ...]]) -> pl.DataFrame:
    """Return a tree's words, each with the name of the mark that points it out as its `role`."""
    return tree.words.with_columns(role=_role(marks))


def _drawing(tree: Tree, marks: list[tuple[str, ...]]) -> Drawing:
    table = with_roles(tree, marks)
    widths = _widths(table)
    x = np.cumsum(widths) - widths // 2
    heads = table["head"].to_numpy() - 1
    levels = _levels(heads)
    floor = TOP + LEVEL * int(levels.max())
    # Higher arcs leave their head nearer its middle, so that none crosses another.
    off_middle = np.maximum(16 - 3 * levels, 4)
    head_x = x[heads] + np.sign(x - x[heads]) * off_middle
    table = table.with_columns(x=x, head_x=head_x, top=floor - LEVEL * levels, width=widths)

    roles = list(dict.fromkeys(name for name, _, _ in marks if name != VERB))
    words = table.to_dicts()
    spans = []
    for word in words:
        word["colour"] = colour(word["role"], roles)
        if word["role"]:
            spans.append(word | {"role": word["colour"]})
    return Drawing(tree, words, int(widths.sum()), floor, cut_at(tree.text, spans))


def _role(marks: list[tuple[str, ...]]) -> pl.Expr:
    """Return the name of the last mark that points a word out, or an empty text."""
    role = pl.lit("")
    for name, first, last in marks:
        is_meant = pl.col("id") == int(first)
        if last:
            is_meant = (pl.col("start") >= int(first)) & (pl.col("end") <= int(last))
        role = pl.when(is_meant).then(pl.lit(name)).otherwise(role)
    return role


def _widths(words: pl.DataFrame) -> np.ndarray:
    """Return the room that each word needs for its form or for its labels, which are in smaller letters."""
    form = pl.col("form")
    form_letters = form.str.len_chars() + form.str.count_matches(DOUBLE_WIDTH)
    label_letters = pl.col("deprel", "upos", "role").str.len_chars() * 0.8
    width = LETTER * pl.max_horizontal(form_letters, label_letters) + GAP
    return words.select(width).to_series().to_numpy().astype(int)


def _levels(heads: np.ndarray) -> np.ndarray:
    """Return how high each word's arc goes: just above the shorter arcs between its ends. A root's is highest."""
    levels = np.zeros(len(heads), int)
    over_gaps = np.zeros(len(heads), int)
    lengths = np.abs(heads - np.arange(len(heads)))
    for word in np.argsort(lengths, kind="stable"):
        if heads[word] >= 0:
            left, right = sorted((word, heads[word]))
            levels[word] = over_gaps[left:right].max() + 1
            over_gaps[left:right] = levels[word]
    return np.where(heads < 0, levels.max() + 1, levels)
