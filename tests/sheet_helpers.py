"""Review sheets as lists of rows, which tests fill in as an editor would."""

import csv
from pathlib import Path

import openpyxl

from asc.lexicon.sheets.applying import apply_sheet
from asc.lexicon.sheets.review import write_review


def sheet(editor, *verbs):
    write_review(editor.path, Path("blank.csv"), verbs, force=True)
    with open("blank.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def row_of(rows, verb, construction, example=0):
    """Return a pattern's own row, or that of its first, second... example."""
    return [row for row in rows if (row["verb"], row["construction"]) == (verb, construction)][example]


def edited(rows, verb, construction, example=0, /, **cells):
    target = row_of(rows, verb, construction, example)
    return [row | cells if row is target else row for row in rows]


def new(verb, construction, **cells):
    return {"verb": verb, "construction": construction, **cells}


def save(rows, name="sheet.csv"):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        for cells in [columns, *([row.get(column) or None for column in columns] for row in rows)]:
            book.active.append(cells)
        book.save(name)
        return name
    with open(name, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(rows)
    return name


def apply(editor, rows, conflicts="stop", name="sheet.csv"):
    return apply_sheet(editor, save(rows, name), conflicts)


def shown(editor, *verbs):
    """Return what a new sheet would show."""
    return [{column: row[column] for column in row if column != "stamp"} for row in sheet(editor, *verbs)]
