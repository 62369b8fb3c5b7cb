"""The one reader and the one writer of CSV, TSV and XLSX."""

from spreadsheets.limits import TableError
from spreadsheets.reading import Grid, Row, Table, column_key, read_grid, read_table
from spreadsheets.writing import CONTENT_TYPES, Cell, csv_chunks, write_table

__all__ = [
    "CONTENT_TYPES",
    "Cell",
    "Grid",
    "Row",
    "Table",
    "TableError",
    "column_key",
    "csv_chunks",
    "read_grid",
    "read_table",
    "write_table",
]
