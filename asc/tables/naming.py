"""How messages name a table's columns and its faults."""

from pathlib import Path

from asc.errors import TableError, first_line


def unreadable(path: Path, cause: Exception) -> TableError:
    return TableError(f"Cannot read {path} as a {path.suffix} table: {first_line(cause)}")


def column_letters(place: int) -> str:
    """Return a spreadsheet's name for a column: 0 is A, and 26 is AA."""
    before, last = divmod(place, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
