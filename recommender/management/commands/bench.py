from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console

from recommender.evaluation.benchmarks import BENCHMARKS
from recommender.evaluation.figures import Figure
from recommender.evaluation.installation import RunFailed
from recommender.management.figures import render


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
        self.stdout.write(render(results, as_json=options["json"], judged=not options["quick"]))
