"""The one door for tables and word lists: CSV, TSV, spreadsheets, JSON and Parquet, chosen by the file's ending."""

from asc.tables.grids import TableSource, same_table, table_name
from asc.tables.lists import read_list
from asc.tables.reading import read_table, truth_values, whole_numbers
from asc.tables.writing import delimited, table_writer, write_table

__all__ = [
    "TableSource",
    "delimited",
    "read_list",
    "read_table",
    "same_table",
    "table_name",
    "table_writer",
    "truth_values",
    "whole_numbers",
    "write_table",
]
