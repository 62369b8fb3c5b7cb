"""Printing the figures of benchmarks and evaluations."""

import json
from typing import Any

from rich.box import SIMPLE
from rich.console import Console
from rich.markup import escape
from rich.table import Column, Table

from recommender.evaluation.figures import Figure, Grid, grids


def _plain(figure: Figure) -> dict[str, Any]:
    rest = ("series", "margin", "samples") if figure.series else ("target", "met")
    return {name: getattr(figure, name) for name in ("label", "value", "unit", *rest)}


def _comparison(name: str, grid: Grid) -> Table:
    """The shorter side runs across."""
    cells = {
        key: f"{f.value:.{3 if abs(f.value) < 1 else 2}f}±{f.margin:.{3 if abs(f.value) < 1 else 2}f}"
        for key, f in grid.cells.items()
    }
    rows, columns = grid.labels, grid.series
    if len(columns) > len(rows):
        rows, columns, cells = (
            columns,
            rows,
            {(series, label): text for (label, series), text in cells.items()},
        )
    headers = (Column(escape(column), justify="right", overflow="fold") for column in columns)
    table = Table("", *headers, title=f"{name}: {grid.unit}", caption="± 95% interval", box=SIMPLE, padding=0)
    for row in rows:
        table.add_row(escape(row), *(cells.get((row, column), "") for column in columns))
    return table


def _table(name: str, figures: list[Figure], *, judged: bool) -> Table:
    table = Table("Figure", Column("Value", justify="right"), "Unit", "Target", title=name)
    table.caption = None if judged else "Tiny sizes say nothing about the targets."
    for figure in figures:
        verdict = "[green]met[/]" if figure.met else "[red]missed[/]"
        target = f"{figure.target}: {verdict}" if judged and figure.target else ""
        table.add_row(
            escape(figure.label), f"{figure.value:,.{0 if figure.value >= 100 else 2}f}", figure.unit, target
        )
    return table


def render(results: dict[str, list[Figure]], *, as_json: bool, judged: bool = True) -> str:
    if as_json:
        return json.dumps({name: list(map(_plain, found)) for name, found in results.items()})
    console = Console()
    with console.capture() as tables:
        for name, figures in results.items():
            if single := [figure for figure in figures if not figure.series]:
                console.print(_table(name, single, judged=judged))
            for grid in grids(figures):
                console.print(_comparison(name, grid))
    return tables.get()
