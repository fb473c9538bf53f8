"""What a workbook's cells have besides their text: comments, colours, formulas and errors.

The reader of tables sees none of these. To it, a cell that shows `#NAME?` is empty.
"""

import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from asc.tables.grids import WORKBOOKS
from asc.tables.naming import unreadable

ERROR = "#VALUE!"
BLACK_OR_WHITE = ("000000", "ffffff")
# The colours of a theme start with its white and its black.
PLAIN_THEMES = (0, 1)
PLAIN_INDEXES = (0, 1, 8, 9, 64, 65)
ODS_COLOURS = ("background-color", "color", "text-line-through-style")
ODS_PLAIN = (None, "transparent", "none", "#000000", "#ffffff")
# OpenDocument gives a style to the million empty rows below a table at once.
MAX_REPEATED = 1000


class Mark(NamedTuple):
    """A cell that has more than text. Its `row` counts from 1, and its `worksheet` and `column` from 0."""

    worksheet: int
    row: int
    column: int
    comment: str
    is_coloured: bool
    formula: str
    error: str


def marks(path: Path) -> list[Mark] | None:
    """Return the marked cells of a table's file, or None for a workbook of which they cannot be told, such as xls."""
    if path.suffix.lower() not in WORKBOOKS:
        return []
    if not zipfile.is_zipfile(path):
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            is_ods = "content.xml" in archive.namelist()
            cells = _ods_cells(ElementTree.fromstring(archive.read("content.xml"))) if is_ods else _xlsx_cells(path)
            return [cell for cell in cells if cell.comment or cell.is_coloured or cell.formula or cell.error]
    except Exception as cause:  # openpyxl has no error of its own for a damaged file.
        raise unreadable(path, cause) from None


def _xlsx_cells(path: Path) -> Iterator[Mark]:
    book = _loaded(path, results=False)
    results = None
    coloured: dict[int, bool] = {}
    for sheet in book.worksheets:
        number = book.sheetnames.index(sheet.title)
        # The public way would make a cell for every place up to the last one that has a style.
        for (row, column), cell in sheet._cells.items():
            formula = ""
            error = cell.value if cell.data_type == "e" else ""
            if cell.data_type == "f":
                results = results or _loaded(path, results=True)
                formula = getattr(cell.value, "text", cell.value)
                error = _error_of(results[sheet.title].cell(row, column))
            if cell.style_id not in coloured:
                coloured[cell.style_id] = _is_coloured(cell)
            comment = cell.comment.text if cell.comment else ""
            yield Mark(number, row, column - 1, comment, coloured[cell.style_id], str(formula), error)


def _loaded(path: Path, results: bool) -> Any:
    import openpyxl  # It is slow to import.

    # It warns of each feature that it would not save again.
    with warnings.catch_warnings(action="ignore"), open(path, "rb") as file:
        return openpyxl.load_workbook(file, data_only=results, keep_links=False)


def _error_of(result: Any) -> str:
    """A formula that no spreadsheet has worked out has no result, which is not the same as an empty text."""
    if result.data_type == "e":
        return result.value or ERROR
    return ERROR if result.value is None and result.data_type == "n" else ""


def _is_coloured(cell: Any) -> bool:
    """Striking a cell out counts too."""
    is_filled = getattr(cell.fill, "patternType", None) and not _is_plain(cell.fill.fgColor)
    return bool(is_filled or cell.font.strike or not _is_plain(cell.font.color))


def _is_plain(colour: Any) -> bool:
    if colour is None or colour.type == "auto":
        return True
    if colour.type == "rgb":
        return colour.rgb[-6:].lower() in BLACK_OR_WHITE
    return colour.value in (PLAIN_THEMES if colour.type == "theme" else PLAIN_INDEXES) and not colour.tint


def _ods_cells(content: ElementTree.Element) -> Iterator[Mark]:
    coloured = {
        _attributes(style)["name"]
        for style in content.iterfind(".//{*}style")
        if any(_attributes(part).get(name) not in ODS_PLAIN for part in style for name in ODS_COLOURS)
    }
    for number, table in enumerate(content.iterfind(".//{*}table")):
        for row, cells in _numbered(table.findall(".//{*}table-row"), "number-rows-repeated"):
            for column, cell in _numbered(list(cells), "number-columns-repeated"):
                comment = " ".join("".join(line.itertext()) for line in cell.iterfind("{*}annotation/{*}p"))
                attributes = _attributes(cell)
                is_coloured = attributes.get("style-name") in coloured
                formula = attributes.get("formula", "").removeprefix("of:")
                is_error = formula and "error" in cell.attrib.values()
                yield Mark(number, row + 1, column, comment, is_coloured, formula, ERROR if is_error else "")


def _numbered(elements: list[ElementTree.Element], repeated: str) -> Iterator[tuple[int, ElementTree.Element]]:
    """Yield each row or cell with its place. A run of like ones is written once, with its length."""
    place = 0
    for element in elements:
        times = int(_attributes(element).get(repeated, 1))
        for offset in range(times if times < MAX_REPEATED else 1):
            yield place + offset, element
        place += times


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
