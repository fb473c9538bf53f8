"""Pictures of a comparison and of an alternation, with a line for each of the table's first rows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from asc.outputs import Output
from asc.pictures import save_picture

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LINES = 30
LINE_INCHES = 0.27
# The width without the labels, for a page and for a telephone.
INCHES = 7
NARROW_INCHES = 3
MAX_LETTERS = 60
# Blue and orange are told apart with any colour vision.
COLOUR_A = "#1f6fb2"
COLOUR_B = "#d9771a"
GREY = "#9a9a9a"
NAMING = ("verb", "construction", "slot", "filler")


def plot_differences(rows: pl.DataFrame, names: Sequence[str], output: Output, narrow: bool = False) -> None:
    """Draw the surest differences, each as its log ratio with its interval. Those that may be chance are grey."""
    surest = rows.drop_nulls("g2").sort("g2", descending=True, maintain_order=True).head(LINES)
    shown = surest.sort("log_ratio", descending=True, maintain_order=True)
    parts = [pl.col(name).replace("", None) for name in NAMING if name in shown.columns]
    figure, axes = _lines(shown.select(pl.concat_str(parts, separator=": ", ignore_nulls=True)).to_series(), narrow)

    side = pl.when(pl.col("log_ratio") > 0).then(pl.lit(COLOUR_A)).otherwise(pl.lit(COLOUR_B))
    colours = shown.select(pl.when("significant").then(side).otherwise(pl.lit(GREY))).to_series().to_list()
    places = range(len(shown))
    axes.hlines(places, shown["low"], shown["high"], colors=colours)
    axes.scatter(shown["log_ratio"], places, c=colours or None, zorder=3)
    axes.set_xlabel("Log ratio, with its 95% interval.\nGrey is not significant")
    _name_sides(axes, left=f"More in {names[1]}", right=f"More in {names[0]}", narrow=narrow)
    save_picture(figure, output)


def plot_alternation(rows: pl.DataFrame, names: Sequence[str], output: Output, narrow: bool = False) -> None:
    """Draw each verb's clauses in the first construction to the right, and those in the second to the left."""
    shown = rows.head(LINES).sort("share_a", descending=True, maintain_order=True)
    figure, axes = _lines(shown["verb"], narrow)
    places = range(len(shown))
    for column, direction, colour in (("count_a", 1, COLOUR_A), ("count_b", -1, COLOUR_B)):
        bars = axes.barh(places, direction * shown[column], color=colour)
        axes.bar_label(bars, [f"{count:,}" if count else "" for count in shown[column]], padding=3)
    axes.set_xticks([])
    axes.set_xlabel("Clauses")
    axes.margins(x=0.2 if narrow else 0.1)
    _name_sides(axes, left=names[1], right=names[0], narrow=narrow)
    save_picture(figure, output)


def _lines(labels: pl.Series, narrow: bool) -> tuple["Figure", "Axes"]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(NARROW_INCHES if narrow else INCHES, 1 + LINE_INCHES * len(labels)))
    axes = figure.subplots()
    axes.set_yticks(range(len(labels)), labels.str.head(MAX_LETTERS).to_list(), parse_math=False)
    axes.set_ylim(len(labels), -1)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _name_sides(axes: "Axes", left: str, right: str, narrow: bool) -> None:
    """A narrow picture has no room for both names on one line."""
    line_end = "\n" if narrow else ""
    axes.set_title(f"← {left[:MAX_LETTERS]}{line_end}", loc="left", color=COLOUR_B, fontsize=10, parse_math=False)
    axes.set_title(f"{right[:MAX_LETTERS]} →", loc="right", color=COLOUR_A, fontsize=10, parse_math=False)
