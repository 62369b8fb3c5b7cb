import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.table import Column, Table

from recommender.evaluation.benchmarks import BENCHMARKS
from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import RunFailed


class Command(BaseCommand):
    help = "Measure speed and memory beside the baselines, in temporary installations."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)}; default all")
        parser.add_argument("--quick", action="store_true", help="tiny sizes, only to see that it runs")
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        results: dict[str, list[Figure]] = {name: [] for name in options["names"] or BENCHMARKS}
        if unknown := [name for name in results if name not in BENCHMARKS]:
            raise CommandError(f"There is no benchmark “{unknown[0]}”. Use one of {', '.join(BENCHMARKS)}.")
        progress = Console(stderr=True, markup=False)
        for name, figures in results.items():
            try:
                with progress.status(f"Measuring {name}"):
                    for figure in BENCHMARKS[name](options["quick"]):
                        figures.append(figure)
                        progress.print(f"{name}: {figure.label}", style="dim", highlight=False)
            except RunFailed as error:
                raise CommandError(str(error)) from error
        if options["json"]:
            self.stdout.write(json.dumps({name: list(map(_plain, found)) for name, found in results.items()}))
            return
        console = Console()
        with console.capture() as tables:
            for name, figures in results.items():
                console.print(_table(name, figures, judged=not options["quick"]))
        self.stdout.write(tables.get())


def _plain(figure: Figure) -> dict[str, Any]:
    return {name: getattr(figure, name) for name in ("label", "value", "unit", "target", "met")}


def _table(name: str, figures: list[Figure], *, judged: bool) -> Table:
    table = Table("Figure", Column("Value", justify="right"), "Unit", "Target", title=name)
    table.caption = None if judged else "Tiny sizes say nothing about the targets."
    for figure in figures:
        verdict = "[green]met[/]" if figure.met else "[red]missed[/]"
        target = f"{figure.target}: {verdict}" if judged and figure.target else ""
        table.add_row(
            figure.label, f"{figure.value:,.{0 if figure.value >= 100 else 2}f}", figure.unit, target
        )
    return table
