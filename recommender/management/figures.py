"""Printing the figures of benchmarks and evaluations."""

import json
from typing import Any

from rich.console import Console
from rich.markup import escape
from rich.table import Column, Table

from recommender.evaluation.figures import Figure


def _plain(figure: Figure) -> dict[str, Any]:
    return {name: getattr(figure, name) for name in ("label", "value", "unit", "target", "met")}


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
            console.print(_table(name, figures, judged=judged))
    return tables.get()
