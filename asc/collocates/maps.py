"""A map of one headword's collocates: similar words lie near each other, and a cluster has one colour.

t-SNE gives the places, and each word then moves to a cell of its own in a grid, so that no labels overlap.
"""

from math import ceil
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from asc.outputs import Output
from asc.pictures import save_picture
from asc.semantics.vectors import Matrix

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

MAX_WORDS = 80
MAX_LETTERS = 22
PAGE_LETTERS = 200
CELLS_PER_WORD = 3
ASPECT = 1.3  # A map's width over its height.
BETWEEN_CLUSTERS = 0.5  # Added to the distance between words of different clusters.
LETTER_INCHES = 0.095
LINE_INCHES = 0.36
GREY = (0.75, 0.75, 0.75)


class Map(NamedTuple):
    """`clusters` are a headword's rows, and `words` those that are shown, in a grid of cells for so many `letters`.

    `words` also has x and y, the `text` to show, and whether each is `leading` its cluster.
    """

    clusters: pl.DataFrame
    words: pl.DataFrame
    columns: int
    lines: int
    letters: int
    title: str


def arranged(table: pl.DataFrame, points: Matrix, line_letters: int = PAGE_LETTERS) -> Map:
    """Place one headword's rows (headword, collocate, cluster, exemplar, name, frequency), given a point for each.

    A line of the map has room for so many letters.
    """
    word = pl.col("collocate")
    title = table["headword"][0]
    shown = table.with_row_index().with_columns(leading=word == pl.col("exemplar"))
    if len(table) > MAX_WORDS:
        # A cluster's leading word comes along with its commonest, since the lines go to it.
        frequency = pl.col("frequency")
        weight = pl.when("leading").then(frequency.max().over("cluster")).otherwise(frequency)
        weightiest = shown.sort(weight, "leading", descending=True, maintain_order=True)
        shown = weightiest.head(MAX_WORDS).sort("index")
        title += f" ({MAX_WORDS} of {len(table):,} collocates)"

    letters = min(max(map(len, shown["collocate"])), MAX_LETTERS)
    cells = CELLS_PER_WORD * len(shown)
    best_columns = round((ASPECT * cells * LINE_INCHES / _cell_inches(letters)) ** 0.5)
    most_columns = line_letters // (letters + 4)
    columns = max(min(best_columns, most_columns), 2)
    lines = max(ceil(cells / columns), 4)

    points = points[shown["index"].to_numpy()]
    x, y = layout(points, shown["cluster"], columns, lines).T
    shortened = word.str.head(MAX_LETTERS - 1) + "…"
    text = pl.when(word.str.len_chars() > MAX_LETTERS).then(shortened).otherwise(word)
    return Map(table, shown.with_columns(x=x, y=y, text=text), columns, lines, letters, title)


def layout(points: Matrix, clusters: pl.Series, columns: int, lines: int) -> Matrix:
    """Return a column and a line for each point, no two the same."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    grid = np.array([columns, lines])
    places = _flattened(points, clusters)
    extent = np.ptp(places, axis=0).clip(1e-9)
    places = (places - places.min(axis=0)) / extent * (grid - 1)

    cells = np.indices((columns, lines)).reshape(2, -1).T
    distances = cdist(places / grid, cells / grid, "sqeuclidean")
    _, chosen = linear_sum_assignment(distances)
    return cells[chosen]


def _flattened(points: Matrix, clusters: pl.Series) -> np.ndarray:
    """Return two coordinates for each point. One or two points are too few for t-SNE, and go on a diagonal."""
    from sklearn.manifold import TSNE

    if len(points) <= 2:
        return np.arange(2.0 * len(points)).reshape(-1, 2)
    numbers = clusters.to_numpy()
    apart = numbers[:, None] != numbers
    distances = (1 - points @ points.T).clip(0) + BETWEEN_CLUSTERS * apart
    np.fill_diagonal(distances, 0)
    perplexity = min(12, len(points) / 3 + 0.5)
    tsne = TSNE(metric="precomputed", init="random", method="exact", perplexity=perplexity, random_state=0)
    return tsne.fit_transform(distances)


def _cell_inches(letters: int) -> float:
    return LETTER_INCHES * letters + 0.25


def draw_map(arrangement: Map, output: Output) -> None:
    from matplotlib import colormaps, rc_context
    from matplotlib.figure import Figure

    # This colour map has a strong and a pale shade of each hue in turn. The strong ones are used first.
    shades = [colormaps["tab20"](at)[:3] for at in range(20)]
    palette = shades[0::2] + shades[1::2]
    width = arrangement.columns * _cell_inches(arrangement.letters)
    height = arrangement.lines * LINE_INCHES
    with rc_context({"text.parse_math": False}):  # Words are no formulas.
        figure = Figure(figsize=(width, height))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_xlim(-0.5, arrangement.columns - 0.5)
        axes.set_ylim(-0.5, arrangement.lines - 0.5)
        axes.set_axis_off()
        axes.set_title(arrangement.title, fontsize=15, fontweight="bold", loc="left")

        keys: dict[str, Line2D] = {}
        for (number,), members in arrangement.words.sort("cluster").group_by("cluster", maintain_order=True):
            if len(members) == 1:
                _draw_cluster(axes, members, GREY)
                continue
            colour = palette[len(keys) % len(palette)]
            keys[f"{number}. {members['name'][0]}"] = _draw_cluster(axes, members, colour)
        if keys:
            legend = axes.legend(keys.values(), keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
            for line in legend.get_lines():
                line.set_linewidth(6)
    save_picture(figure, output)


def _draw_cluster(axes: "Axes", members: pl.DataFrame, colour: tuple[float, ...]) -> "Line2D":
    """Draw each word in a box, with a line to the leading one. Return one of the lines, for the legend."""
    centre_x, centre_y = members.filter("leading").select("x", "y").row(0)
    pale = [0.75 + 0.25 * part for part in colour]
    box = {"boxstyle": "round,pad=0.25", "facecolor": pale, "edgecolor": colour}
    for text, x, y, leading in members.select("text", "x", "y", "leading").iter_rows():
        (line,) = axes.plot([centre_x, x], [centre_y, y], color=colour, linewidth=1.2)
        weight = "bold" if leading else "normal"
        axes.text(x, y, text, ha="center", va="center", fontweight=weight, bbox=box)
    return line
