"""Showing a table: in a file if one was named, as a Rich table on a terminal, and as TSV in a pipe."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from asc.outputs import Output
from asc.progress import counted, log

if TYPE_CHECKING:
    import polars as pl

# Rich lays out about 3,000 rows in a second, and nobody reads more on a screen.
TERMINAL_ROWS = 1000
LONGEST_WORD = 16
CONTROL_CHARACTERS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"


def emit(data: bytes) -> None:
    """Write to standard output. It is UTF-8 whatever the locale, as the formats require."""
    sys.stdout.flush()
    view = memoryview(data)
    while view:
        view = view[sys.stdout.buffer.write(view) :]
    sys.stdout.buffer.flush()


def checked_output(path: Path, kind: str, force: bool, is_table: bool, inputs: Iterable[object]) -> Output:
    """Return the output for a table or a corpus, having refused a file or a name that will not do."""
    from asc.corpus.formats.rewriting import check_corpus_name
    from asc.tables import table_writer

    output = Output(path, kind, inputs, force)
    if is_table:
        table_writer(path)
    else:
        check_corpus_name(path)
    return output


def is_for_terminal(output: Output | None) -> bool:
    """Whether a result goes to someone's screen, and not to a file or a pipe."""
    return not output and sys.stdout.isatty()


def show(table: "pl.DataFrame", output: Output | None = None, title: str | None = None) -> None:
    from asc.tables import delimited, write_table

    if output:
        write_table(table, output)
        log.info("Wrote %s to %s", counted(len(table), "row"), output)
    elif sys.stdout.isatty():
        draw(table, title)
    else:
        emit(delimited(table))


def show_corpus(texts: Iterable[bytes], output: Output | None) -> None:
    from asc.corpus.formats.rewriting import write_corpus

    if output:
        write_corpus(texts, output)
        log.info("Wrote %s", output)
    else:
        for text in texts:
            emit(text)


def draw(table: "pl.DataFrame", title: str | None = None) -> None:
    """Print a table for reading. Cells are plain text to Rich and to the terminal."""
    import polars.selectors as cs
    from rich import box
    from rich.console import Console, JustifyMethod
    from rich.table import Table
    from rich.text import Text

    shown = table.head(TERMINAL_ROWS).with_columns(cs.string().str.replace_all(CONTROL_CHARACTERS, "\ufffd"))
    if len(shown):
        shown = shown.drop(column.name for column in shown.select(cs.string()) if (column == "").all())
    console = Console()
    names = shown.columns
    rows = [[_cell(value) for value in row] for row in shown.iter_rows()]
    least = [_least_width(column) for column in zip(names, *rows, strict=True)]
    heading = Text(title, "bold") if title else None
    if _table_width(least) > console.width:
        # No table fits without breaking words, so each row becomes a few lines.
        if heading and rows:
            console.print(heading)
        for row in rows:
            lines = (Text.assemble((f"{name}: ", "dim"), cell) for name, cell in zip(names, row, strict=True) if cell)
            console.print(Text("\n").join(lines), end="\n\n")
    else:
        grid = Table(title=heading, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
        for at, (name, width) in enumerate(zip(names, _widths(names, rows, least, console.width), strict=True)):
            justify: JustifyMethod = "right" if shown.dtypes[at].is_numeric() else "left"
            grid.add_column(Text(name), justify=justify, overflow="fold", width=width)
        for row in rows:
            grid.add_row(*map(Text, row))
        console.print(grid)
    _say_how_many(len(shown), len(table), "row")


def _least_width(column: Iterable[str]) -> int:
    """Return the width at which no word of a column breaks, unless it is a very long one."""
    from rich.cells import cell_len

    words = " ".join(column).split()
    return min(max(map(cell_len, words), default=1), LONGEST_WORD)


def _table_width(widths: list[int]) -> int:
    return sum(widths) + 2 * len(widths) + 1


def _widths(names: list[str], rows: list[list[str]], least: list[int], screen: int) -> list[int]:
    """Return the columns' widths. The widest give way first, but none so far that a word must break."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, "\n".join(column).split("\n"))) for column in zip(names, *rows, strict=True)]
    for limit in range(screen, 0, -1):
        capped = [max(min(width, limit), low) for width, low in zip(widths, least, strict=True)]
        if _table_width(capped) <= screen:
            return capped
    return least


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else str(value)


def concordance(hits: "pl.DataFrame") -> None:
    """Print the first hits, and say how many there are."""
    shown = hits.head(TERMINAL_ROWS)
    concordance_lines(shown)
    _say_how_many(len(shown), len(hits), "hit")
    if len(shown) == len(hits):
        log.info("%s", counted(len(hits), "hit"))


def concordance_lines(hits: "pl.DataFrame", stderr: bool = False) -> None:
    """Print one line for each hit, aligned at its start and cut to the terminal's width."""
    import polars as pl
    from rich.cells import cell_len, set_cell_size
    from rich.console import Console
    from rich.text import Text

    from asc.corpus.running_text import CLOSE, OPEN

    console = Console(stderr=stderr)
    shown = hits.cast(pl.String).fill_null("")
    shown = shown.select(pl.all().str.replace_all(CONTROL_CHARACTERS, "\ufffd"))
    id_width = min(max(map(cell_len, shown["sent_id"]), default=0), console.width // 5)
    left_width = max((console.width - id_width) * 2 // 5, 1)
    for row in shown.iter_rows(named=True):
        sent_id = row.pop("sent_id")
        if cell_len(sent_id) > id_width:
            sent_id = "…" + sent_id[1 - id_width :]
        sentence = row.pop("sentence")
        start = max(sentence.find(OPEN), 0)
        # Reversed, the left context is cut and padded at its start.
        left = set_cell_size(sentence[:start][::-1], left_width)[::-1]
        line = Text.assemble((set_cell_size(sent_id, id_width), "dim"), " ", left, sentence[start:])
        line.highlight_regex(f"{OPEN}.*?{CLOSE}", "bold")
        console.print(line, no_wrap=True, overflow="ellipsis")
        if further := "  ".join(f"{name}: {value}" for name, value in row.items() if value):
            console.print(Text(" " * (id_width + 1) + further, "dim"))


def _say_how_many(shown: int, total: int, noun: str) -> None:
    if total > shown:
        log.info("These are the first %s of %s. Use -o FILE or a pipe for all.", f"{shown:,}", counted(total, noun))
