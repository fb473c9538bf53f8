"""Pictures of a comparison and of an alternation, with a line for each of the table's first rows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from asc.comparing.differences import SUREST
from asc.outputs import Output
from asc.pictures import save_picture
from asc.progress import log

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LINES = 30
# Two words have a panel for their constructions, and one for each of their commonest slots.
PANELS = 4
PANEL_LINES = 12
LINE_INCHES = 0.27
# The width without the labels, for a page and for a telephone.
INCHES = 7
NARROW_INCHES = 3
MAX_LETTERS = 60
# Blue and orange are told apart with any colour vision.
COLOUR_A = "#1f6fb2"
COLOUR_B = "#d9771a"
GREY = "#9a9a9a"
NAMING = ("verb", "construction", "filler")


def plot_differences(rows: pl.DataFrame, names: Sequence[str], output: Output, narrow: bool = False) -> None:
    """Draw the surest differences, each as its log ratio with its interval. Those that may be chance are grey."""
    tested = rows.drop_nulls("g2")
    if tested.is_empty():
        log.warning("No row compares anything, so %s was not drawn.", output)
        return
    panels = tested.partition_by("slot")[:PANELS] if "slot" in rows.columns else [tested]
    lines = LINES if len(panels) == 1 else PANEL_LINES
    panels = [panel.sort(SUREST, maintain_order=True).head(lines) for panel in panels]

    figure, all_axes = _figure([len(panel) for panel in panels], narrow)
    for axes, panel in zip(all_axes, panels, strict=True):
        _draw_differences(axes, panel)
        if len(panels) > 1:
            axes.set_ylabel(panel["slot"][0] or "Constructions", fontweight="bold", parse_math=False)
    figure.align_ylabels()
    # A is on the left, as in the tables. The panels share this axis.
    all_axes[-1].invert_xaxis()
    all_axes[-1].set_xlabel("Log ratio, with its 95% interval.\nGrey is not significant")
    _name_sides(all_axes[0], left=f"More in {names[0]}", right=f"More in {names[1]}", narrow=narrow)
    save_picture(figure, output)


def _draw_differences(axes: "Axes", rows: pl.DataFrame) -> None:
    shown = rows.sort("log_ratio", descending=True, maintain_order=True)
    parts = [pl.col(name).replace("", None) for name in NAMING if name in shown.columns]
    _label_lines(axes, shown.select(pl.concat_str(parts, separator=": ", ignore_nulls=True)).to_series())

    side = pl.when(pl.col("log_ratio") > 0).then(pl.lit(COLOUR_A)).otherwise(pl.lit(COLOUR_B))
    colours = shown.select(pl.when("significant").then(side).otherwise(pl.lit(GREY))).to_series().to_list()
    places = range(len(shown))
    axes.hlines(places, shown["low"], shown["high"], colors=colours)
    axes.scatter(shown["log_ratio"], places, c=colours, zorder=3)


def plot_alternation(rows: pl.DataFrame, names: Sequence[str], output: Output, narrow: bool = False) -> None:
    """Draw each verb's clauses in the first construction to the left, and those in the second to the right."""
    shown = rows.head(LINES).sort("share_a", descending=True, maintain_order=True)
    figure, (axes,) = _figure([len(shown)], narrow)
    _label_lines(axes, shown["verb"])
    places = range(len(shown))
    for column, direction, colour in (("count_a", -1, COLOUR_A), ("count_b", 1, COLOUR_B)):
        bars = axes.barh(places, direction * shown[column], color=colour)
        axes.bar_label(bars, [f"{count:,}" if count else "" for count in shown[column]], padding=3)
    axes.set_xticks([])
    axes.set_xlabel("Clauses")
    axes.margins(x=0.2 if narrow else 0.1)
    _name_sides(axes, left=names[0], right=names[1], narrow=narrow)
    save_picture(figure, output)


def _figure(lines: list[int], narrow: bool) -> tuple["Figure", list["Axes"]]:
    """Return a figure with a panel for each number of lines, one above the other."""
    from matplotlib.figure import Figure

    heights = [1 + LINE_INCHES * count for count in lines]
    figure = Figure(figsize=(NARROW_INCHES if narrow else INCHES, sum(heights)))
    panels = figure.subplots(len(lines), sharex=True, squeeze=False, height_ratios=heights)
    return figure, list(panels[:, 0])


def _label_lines(axes: "Axes", labels: pl.Series) -> None:
    axes.set_yticks(range(len(labels)), labels.str.head(MAX_LETTERS).to_list(), parse_math=False)
    axes.set_ylim(len(labels), -1)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)


def _name_sides(axes: "Axes", left: str, right: str, narrow: bool) -> None:
    """A narrow picture has no room for both names on one line."""
    line_end = "\n" if narrow else ""
    axes.set_title(f"← {left[:MAX_LETTERS]}{line_end}", loc="left", color=COLOUR_A, fontsize=10, parse_math=False)
    axes.set_title(f"{right[:MAX_LETTERS]} →", loc="right", color=COLOUR_B, fontsize=10, parse_math=False)
